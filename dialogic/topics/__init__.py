"""Topic changes in English text."""
