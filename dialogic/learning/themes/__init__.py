"""Learns the themes that an analyst gives, and helps her to find them."""
