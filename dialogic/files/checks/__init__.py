"""Checks on what a file says, whatever its format: its accents and its language."""
