"""Labelling records in chunks, resumably."""
