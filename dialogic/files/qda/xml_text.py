"""Any string as XML can hold it, and so as a tool whose codes are declared in XML can."""

import re
from collections.abc import Callable
from typing import Any
from xml.sax.saxutils import escape, quoteattr

# XML 1.0 has no way to write these. They become _xHHHH_, as in Office files.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-F]{4})")
_STAND_IN = re.compile("_x([0-9A-F]{4})_")


def content(text: str) -> str:
    """Escapes a text to stand between XML tags."""
    return escape(with_stand_ins(text), {"\r": "&#13;"})  # a parser would read it as \n


def attribute(text: str) -> str:
    """Escapes a text as an XML attribute's value, with its quotes."""
    return quoteattr(with_stand_ins(text))


def without_stand_ins(text: str) -> str:
    return _STAND_IN.sub(lambda match: chr(int(match[1], 16)), text)


def with_stand_ins(text: str) -> str:
    return _FORBIDDEN.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def in_strings(change: Callable[[str], str], value: Any) -> Any:
    """Copies a JSON value with each of its strings changed, its keys too."""
    if isinstance(value, dict):
        return {in_strings(change, key): in_strings(change, each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [in_strings(change, each) for each in value]
    return change(value) if isinstance(value, str) else value
