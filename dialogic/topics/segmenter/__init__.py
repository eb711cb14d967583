"""The shipped topic segmenter, and the stored models that can stand in for it."""
