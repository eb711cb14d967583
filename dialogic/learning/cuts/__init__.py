"""Learns where a study cuts."""
