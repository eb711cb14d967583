"""A study in one SQLite file: its texts, the suggestions, each decision and its history."""
