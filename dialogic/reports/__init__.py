"""What analysts take from coded files: distributions, and agreement between coders."""
