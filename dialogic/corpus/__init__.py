"""Coded corpora: reading, repairing and splitting them."""
