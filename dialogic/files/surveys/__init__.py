"""Uncoded tables, as one record an answer."""
