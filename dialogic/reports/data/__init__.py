"""The spans that a report covers, and their groups."""
