"""Changes to a text that keep its spans in place."""
