"""Scores segmenters and labellers against coded text."""
