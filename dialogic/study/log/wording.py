"""Follows a place in a text from one wording to another."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import accumulate

from rapidfuzz.distance import Levenshtein

from ...editing.edits import Edit
from ...inference.spans import trim
from ...records import complete_span
from ..decisions import Spans

Changes = Sequence[tuple[int, int, int]]  # as in `Edit`: old start, old end and new end
Move = Callable[[int, int], tuple[int, int] | None]  # None: nothing is left of the range
_TOKEN = re.compile(r"\w+|\W")
_SPACE = re.compile(r"\s*")


def followed(changes: Changes, offset: int) -> int:
    """An offset after these changes. One that lies inside a change goes to its end."""
    if not (before := bisect_left(changes, (offset,))):
        return offset
    _, old_end, new_end = changes[before - 1]
    return new_end + max(0, offset - old_end)


def reversed_changes(edit: Edit) -> Changes:
    """The changes that lead from an edited text back to the old one."""
    back, shift = [], 0
    for start, end, new_end in edit.changes:
        back.append((start + shift, new_end, end))
        shift = new_end - end
    return back


def differences(old: str, new: str) -> list[tuple[int, int, str]]:
    """The ranges of `old` to replace, word by word, to get `new`."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    starts = [0, *accumulate(map(len, before))]
    found = []
    for each in Levenshtein.editops(before, after, score_hint=32):
        end = starts[each.src_pos + (each.tag != "insert")]
        found.append((starts[each.src_pos], end, after[each.dest_pos] * (each.tag != "delete")))
    return found


def mover(old: str, new: str) -> Move:
    """Moves ranges of `old` to `new`. Ranges that covered the one cover the other."""
    if old == new:
        return lambda start, end: (start, end)
    changes, first = Edit.of(old, differences(old, new)).changes, len(old) - len(old.lstrip())

    def cut(offset: int) -> int:
        offset = space.end() if (space := _SPACE.match(old, offset)) else offset
        if offset <= first:
            return 0
        return len(new) if offset == len(old) else followed(changes, offset)

    def move(start: int, end: int) -> tuple[int, int] | None:
        span = trim(new, cut(start), cut(end))
        return span and (span.start, span.end)

    return move


def moved_spans(spans: Spans, old: str, new: str) -> Spans:
    """The spans of one wording of a text, on another."""
    move = mover(old, new)
    return [
        complete_span(new, {**span, "start": place[0], "end": place[1]})
        for span in spans
        if (place := move(span["start"], span["end"]))
    ]
