"""Zipped files, read in memory: the parts of a document, and the one file of an export."""
