"""Cuts Italian text into spans, and suggests a discursive repertoire for each.

Importing the package registers `pipeline("dialogic-repertoires")`, without importing torch.
"""

from .registration import register_with_transformers

__version__ = "0.1.0"

register_with_transformers()
