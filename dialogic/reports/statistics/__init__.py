"""Counts, shares, intervals and tests."""
