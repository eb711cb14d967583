"""Records to and from other coding tools: REFI-QDA projects and Label Studio tasks."""
