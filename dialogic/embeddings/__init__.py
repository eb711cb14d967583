"""Features of texts and spans, and their cache."""
