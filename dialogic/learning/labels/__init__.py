"""Learns which repertoire a study gives a span."""
