"""Training corpora: coded files as texts and spans, and their splits."""
