"""Finds the study's text for each record of a corrected file."""

from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from ...records import Record
from ..store import Study
from .stamps import handle, handle_in, shown, visible

_SAME_TEXT = 70  # out of 100: a text with its names replaced is still about this similar
_Placed = tuple[Record, int | None]  # with the text that its RECORD cell would mean
_IDS = ("id", "respondent", "speaker", "file")


class Match(NamedTuple):
    record: Record  # as the file has it
    text_id: str | None  # where it has a stamp


def match_records(
    study: Study, records: Sequence[Record], positions: Sequence[int] = ()
) -> dict[int, Match]:
    """Gives the records by the numbers of their texts, less those that the study does not have.

    A record goes by its stamp. One with none goes by what it says, and by its RECORD cell, which
    `positions` has. Stamps that are all another study's count as none.
    """
    numbers = study.numbers()
    ids = dict(zip(numbers, study.text_ids(numbers), strict=True))
    by_handle = {handle(text_id): number for number, text_id in ids.items()}
    matches: dict[int, Match] = {}
    for record in records:
        if (number := by_handle.get(handle_in(record.origin) or "")) is not None:
            matches.setdefault(number, Match(record, ids[number]))
    at = dict(enumerate(numbers, 1))
    unstamped = [
        (record, at.get(position))
        for record, position in zip(records, positions or [0] * len(records), strict=True)
        if not (matches and handle_in(record.origin))
    ]
    if unstamped:
        free = {
            number: Record(record.text, record.fields, record.question_field)
            for number, record in study.records([each for each in numbers if each not in matches])
        }
        for number, record in _by_content(free, unstamped).items():
            matches[number] = Match(record, None)
    return dict(sorted(matches.items()))


def _by_content(free: dict[int, Record], left: list[_Placed]) -> dict[int, Record]:
    """Tries the surest way first. `free` loses the texts that are found."""
    ways: list[tuple[bool, slice]] = [  # whether the position counts, and how much of the content
        (True, slice(None)),
        (False, slice(None)),
        (True, slice(0)),  # it was edited
        (False, slice(1, None)),  # and has moved too, since something was erased
        (False, slice(2)),  # its columns were deleted
    ]
    found: dict[int, Record] = {}
    for placed, part in ways:
        having: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for number, record in free.items() if left else ():
            having[placed and number, _content(record)[part]].append(number)
        waiting, left = left, []
        for record, position in waiting:
            numbers = having[placed and position, _content(record)[part]]
            if numbers and _alike(free[numbers[0]], record):
                del free[numbers[0]]
                found[numbers.popleft()] = record
            else:
                left.append((record, position))
    return found


def _content(record: Record) -> tuple[str, ...]:
    ids = (shown(record.fields.get(name)) for name in _IDS)
    return visible(record.text), visible(record.question), *ids


def _alike(ours: Record, theirs: Record) -> bool:
    """The same answer by the same person, perhaps after an edit or with columns deleted."""
    mine, other = _content(ours), _content(theirs)
    same_ids = all(a == b or not (a and b) for a, b in zip(mine[1:], other[1:], strict=True))
    return same_ids and fuzz.ratio(mine[0], other[0]) >= _SAME_TEXT
