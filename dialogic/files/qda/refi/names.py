"""What our own codes, user and memo are called in a project, and how they are known again."""

import re
from collections.abc import Sequence
from functools import lru_cache
from uuid import UUID, uuid5

from ....inference.repertoires import find_label, fold

ORIGIN = "dialogic"
THEMES = {"it": "Temi", "en": "Themes"}
UNCHECKED = {"it": "da controllare", "en": "to check"}
MODEL_USER = {"it": "dialogic (modello)", "en": "dialogic (model)"}
PERSON_USER = {"it": "Codificatore", "en": "Coder"}  # where no span names its coder
MEMO = "dialogic"
# Tools keep a code's description, so this finds the code also after it is renamed.
UNCHECKED_TAG = "[dialogic:unchecked]"
_NAMESPACE = UUID("6f0b6f0e-5d0c-4b53-9a52-1d1a10c1c000")
_THEME_SUFFIX = " (tema)"
_THEME_SUFFIXES = re.compile(rf"(?:{re.escape(_THEME_SUFFIX)}){{1,9}}\Z")


@lru_cache(maxsize=4096)
def guid(*key: str) -> str:
    """Makes a GUID that is the same in every export, so that a tool can merge two codebooks."""
    return str(uuid5(_NAMESPACE, ascii(key)))


def plain_guid(spelling: str | None) -> str:
    return (spelling or "").strip("{} ").lower()


def theme_code(theme: str, labels: Sequence[str]) -> str:
    """Names a theme's code apart from ours, since QualCoder drops the second code of a name."""
    return theme + _THEME_SUFFIX if _is_taken(theme, labels) else theme


def theme_of(code: str, labels: Sequence[str]) -> str:
    return code.removesuffix(_THEME_SUFFIX) if _is_taken(code, labels) else code


def _is_taken(name: str, labels: Sequence[str]) -> bool:
    name = _THEME_SUFFIXES.sub("", name)
    return bool(find_label(name, tuple(labels))) or fold(name) in map(fold, UNCHECKED.values())
