"""Merges a file that was exported and corrected: only what was changed in it counts."""
