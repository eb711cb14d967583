"""Spreadsheets and delimited files, as rows of cells."""
