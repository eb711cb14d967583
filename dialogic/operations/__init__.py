"""One function and one options class for each thing that a user does. Every front calls these."""
