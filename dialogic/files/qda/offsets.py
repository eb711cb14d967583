"""Offsets as other tools count them, turned into code points."""

import re
from bisect import bisect_right
from collections.abc import Callable

_TWO_UNITS = "[\U00010000-\U0010ffff]"


def from_units(text: str, line_end: str = "", utf16: bool = False) -> Callable[[int], int]:
    """Makes a converter for the offsets of a tool that does not count code points.

    What the pattern `line_end` matches counts as one, and with `utf16` an emoji counts as two.
    """
    pattern = "|".join(filter(None, [line_end, _TWO_UNITS if utf16 else ""]))
    ends, shifts = [], [0]  # where each match ends as the tool counts, and the shift from there on
    for match in re.finditer(pattern, text) if pattern else ():
        units = 1 if match[0].endswith("\n") else 2
        shifts.append(shifts[-1] + len(match[0]) - units)
        ends.append(match.end() - shifts[-1])
    return lambda offset: offset + shifts[bisect_right(ends, offset)]
