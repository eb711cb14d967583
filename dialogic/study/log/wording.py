"""Follows a place in a text from one wording to another."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from rapidfuzz.distance import Indel, Levenshtein

from ...editing.edits import Edit
from ...inference.spans import trim
from ...records import complete_span
from ..decisions import Spans

Changes = Sequence[tuple[int, int, int]]  # as in `Edit`: old start, old end and new end
Move = Callable[[int, int], tuple[int, int] | None]  # None: nothing is left of the range
_TOKEN = re.compile(r"\w+|\W")
_WORD = re.compile(r"\w+|\S")  # or a sign
_MOST_PAIRS = 10**8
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
    """The ranges of `old` to replace to get `new`: word by word, between the words that stay."""
    before, after = list(_WORD.finditer(old)), list(_WORD.finditer(new))
    words = [each[0] for each in before], [each[0] for each in after]
    # Indel keeps the most words, but its table has a bit for each pair of them.
    small = len(before) * len(after) < _MOST_PAIRS
    edits = Indel.editops(*words) if small else Levenshtein.editops(*words, score_hint=32)
    kept = [
        (before[block.a + at].span(), after[block.b + at].span())
        for block in edits.as_matching_blocks()
        for at in range(block.size)
    ]
    found: list[tuple[int, int, str]] = []
    old_end = new_end = 0
    for in_old, in_new in (*kept, ((len(old), 0), (len(new), 0))):
        gone, come = old[old_end : in_old[0]], new[new_end : in_new[0]]
        if gone != come:
            found += _between(gone, come, old_end)
        old_end, new_end = in_old[1], in_new[1]
    return found


def _between(old: str, new: str, offset: int) -> Iterator[tuple[int, int, str]]:
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    starts = list(accumulate(map(len, before), initial=offset))
    for each in Levenshtein.editops(before, after):
        end = starts[each.src_pos + (each.tag != "insert")]
        yield starts[each.src_pos], end, "" if each.tag == "delete" else after[each.dest_pos]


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
        return None if span is None else (span.start, span.end)

    return move


def moved_spans(spans: Spans, old: str, new: str) -> Spans:
    """The spans of one wording of a text, on another."""
    move = mover(old, new)
    return [
        complete_span(new, {**span, "start": place[0], "end": place[1]})
        for span in spans
        if (place := move(span["start"], span["end"]))
    ]
