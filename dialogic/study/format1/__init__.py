"""Takes a study of format 1, which kept states and not decisions, to the log."""
