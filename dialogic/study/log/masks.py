"""Replaced names. The log is overwritten where a name stood, and a mask says what to show there.

Overwriting keeps every length, so the offsets in the log still hold, and a mask can take the name
out of a colleague's copy without carrying it there.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from ...editing.edits import Edit

# The keys under which a change holds people's own words. The rest is offsets, labels and coders.
PERSONAL = (
    "text",
    "fields",
    "question",
    "file",
    "column",
    "note",
    "custom",
    "theme",
    "definition",
    "setting",
)
_FILLER = "#"


class Mask(NamedTuple):
    string: int  # which of the change's `strings`
    start: int
    end: int
    clock: int
    replacement: str


def strings(value: Any) -> list[tuple[str, str]]:
    """People's own words in a change, in a fixed order, each with the key that it lies under."""
    found: list[tuple[str, str]] = []
    _rewritten(value, lambda key, string: found.append((key, string)))
    return found


def overwritten(value: Any, masks: Iterable[Mask]) -> Any:
    """A change as it is stored: with nothing left of what the masks cover."""

    def fill(string: str, its_masks: list[Mask]) -> str:
        ranges = _ranges(its_masks)
        return Edit.of(string, ((a, b, _FILLER * (b - a)) for a, b, _ in ranges)).text

    return _masked(value, masks, fill)


def shown(value: Any, masks: Iterable[Mask]) -> Any:
    """A stored change, with each replacement in its place."""
    return _masked(value, masks, lambda string, its_masks: showing(string, its_masks).text)


def showing(string: str, masks: Iterable[Mask]) -> Edit:
    """From a stored string to the one that is shown."""
    return Edit.of(string, _ranges(masks))


def united(*groups: Iterable[Mask]) -> list[Mask]:
    """All the masks, less each that a wider or a later one covers."""
    kept: list[Mask] = []
    latest_first = sorted({mask for group in groups for mask in group}, reverse=True)
    for mask in sorted(latest_first, key=lambda mask: (mask.string, mask.start, -mask.end)):
        if not kept or kept[-1].string != mask.string or kept[-1].end < mask.end:
            kept.append(mask)
    return kept


def _ranges(masks: Iterable[Mask]) -> Sequence[tuple[int, int, str]]:
    """Where two people replaced overlapping words, the first replacement stands for both."""
    ranges: list[tuple[int, int, str]] = []
    for mask in united(masks):
        if ranges and mask.start < ranges[-1][1]:
            ranges[-1] = ranges[-1][0], mask.end, ranges[-1][2]
        else:
            ranges.append((mask.start, mask.end, mask.replacement))
    return ranges


def _masked(value: Any, masks: Iterable[Mask], change: Callable[[str, list[Mask]], str]) -> Any:
    by_string, at = defaultdict(list), -1
    for mask in masks:
        by_string[mask.string].append(mask)

    def rewrite(_: str, string: str) -> str | None:
        nonlocal at
        at += 1
        return change(string, by_string[at]) if at in by_string else None

    return _rewritten(value, rewrite) if by_string else value


def _rewritten(value: Any, rewrite: Callable[[str, str], str | None], key: str = "") -> Any:
    """A number counts as a string, since it may be an id or a telephone's."""
    if isinstance(value, dict):
        return {
            name: _rewritten(each, rewrite, key or (name if name in PERSONAL else ""))
            for name, each in value.items()
        }
    if isinstance(value, list):
        return [_rewritten(each, rewrite, key) for each in value]
    if key and type(value) in (str, int, float) and (new := rewrite(key, str(value))) is not None:
        return new
    return value
