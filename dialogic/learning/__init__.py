"""Fits a study's way of coding to its checked spans, and chooses what to review next."""
