"""Text to spans. Flat, with no `from ..`, since the Hub loads it as remote code."""
