"""The log of what people did to a study, and the rule by which everything else follows from it.

A step is one thing that a coder did. It has changes, each on one text or on the study as a whole.
"""

import unicodedata


def coder_key(name: str) -> str:
    """What tells one coder from another: names that differ only in letter case are one."""
    plain = unicodedata.normalize("NFC", " ".join(name.split()).casefold())
    return plain.encode(errors="replace").decode()
