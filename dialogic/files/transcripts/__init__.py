"""Interviews and focus groups, as one record a turn."""
