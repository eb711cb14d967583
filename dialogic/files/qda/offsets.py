"""Offsets as other tools count them, turned into code points."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


def from_utf16(text: str) -> Callable[[int], int]:
    """Makes a converter for the offsets of a tool that counts an emoji as two."""
    pairs = [match.start() + before for before, match in enumerate(_TWO_UNITS.finditer(text))]
    return lambda offset: offset - bisect_right(pairs, offset - 2)


def from_single_line_ends(text: str) -> Callable[[int], int]:
    """Makes a converter for the offsets of a tool that counts CRLF as one."""
    ends = [match.start() - before for before, match in enumerate(re.finditer("\r\n", text))]
    return lambda offset: offset + bisect_left(ends, offset)
