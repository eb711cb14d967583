"""Spreadsheets that analysts coded by hand, one row a span."""
