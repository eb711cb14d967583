"""Knows the answers of a file that is added again, or has grown, without keeping what they say.

Only digests are compared, so an answer is still known after it was edited or erased.
"""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

from ..records import FILE_FIELD, RESPONDENT_FIELD, STRATUM_FIELD, Record, RowCount, as_text
from .log.entries import identity

TELLING = 30  # characters, from which two people seldom write the same
# Of the telling answers of the smaller file, the share in common that makes one continue the other.
_SURVEY_SHARE, _TRANSCRIPT_SHARE = 0.25, 0.8  # an interviewer's questions recur in every transcript
_ROW_NUMBER = re.compile(r"(?:.*:)?(#?\d+)")
_NOT_OF_THE_ANSWER = (FILE_FIELD, RESPONDENT_FIELD, STRATUM_FIELD)


class Fingerprint(NamedTuple):
    row: int  # the cells, and the respondent's other answers
    cells: int  # the text and its fields, wherever its row stands in the table
    answer: int  # the text, its question and its respondent, whatever the other columns are
    words: int  # the text alone, for a form whose columns have changed
    who: int  # the respondent's own id, or 0 for a row's number
    telling: bool


def fingerprints(records: Sequence[Record]) -> list[Fingerprint]:
    """Those of one file's records."""
    texts = [" ".join(record.text.split()) for record in records]
    people = [as_text(record.fields.get(RESPONDENT_FIELD)) for record in records]
    answers = defaultdict(list)
    for person, text in zip(people, texts, strict=True):
        answers[person].append(text)
    rows = {person: identity(*said) if person else 0 for person, said in answers.items()}
    found = []
    for record, text, person in zip(records, texts, people, strict=True):
        number = _ROW_NUMBER.fullmatch(person)
        values = sorted(
            (name, shown)
            for name, value in record.fields.items()
            if name not in _NOT_OF_THE_ANSWER and (shown := as_text(value).strip())
        )
        is_a_cell = any(person == shown for _, shown in values)  # whichever column is the id
        cells = identity(text, values, None if number or is_a_cell else person)
        answer = identity(text, record.question.strip(), number[1] if number else person)
        who = identity(person) if person and not is_counted(record) else 0
        row = identity(cells, rows[person])
        found.append(Fingerprint(row, cells, answer, identity(text), who, len(text) >= TELLING))
    return found


def clues(prints: Sequence[Fingerprint]) -> list[int]:
    """Digests, of which a file shares at least one with any that it continues."""
    chosen = [*prints[:1], *(each for each in prints if each.telling)]
    return list(dict.fromkeys(digest for each in chosen for digest in (each.cells, each.words)))


def continues(new: Sequence[Fingerprint], old: Sequence[Fingerprint], transcript: bool) -> bool:
    """Whether a file has answers that were imported before, and not just ones that read alike."""
    if all(one.cells == other.cells for one, other in zip(new, old, strict=False)):
        return True
    if [each.answer for each in new] == [each.answer for each in old]:
        return True
    share = _TRANSCRIPT_SHARE if transcript else _SURVEY_SHARE
    for digest in ("cells", "answer"):
        ours, theirs = (_unique(each, digest) for each in (new, old))
        if len(ours & theirs) > share * min(len(ours), len(theirs)):
            return True
    fewest = min(len(_unique(each, "words")) for each in (new, old))
    return len(_reworded(new, old, {})) > max(1, share * fewest)


def matched(new: Sequence[Fingerprint], old: Sequence[Fingerprint]) -> dict[int, int]:
    """For each answer of a file that continues another, its place among the old, if it has one."""
    pairs: dict[int, int] = {}
    for digest in ("row", "cells", "answer"):
        waiting: defaultdict[int, deque[int]] = defaultdict(deque)
        taken = set(pairs.values())
        for at, each in enumerate(old):
            if at not in taken:
                waiting[getattr(each, digest)].append(at)
        for at, each in enumerate(new):
            if at not in pairs and (places := waiting[getattr(each, digest)]):
                pairs[at] = places.popleft()
    pairs |= _reworded(new, old, pairs)
    # A short answer is known by its neighbours, since many people give the same one.
    taken = set(pairs.values())
    for step in (1, -1):
        for at in range(len(new))[::step]:
            place = pairs.get(at - step, -2) + step
            is_free = at not in pairs and place not in taken and 0 <= place < len(old)
            if is_free and _may_be_one(new[at], old[place]):
                pairs[at] = place
                taken.add(place)
    return pairs


def _reworded(
    new: Sequence[Fingerprint], old: Sequence[Fingerprint], pairs: dict[int, int]
) -> dict[int, int]:
    """Pairs the telling answers that are left by their words, whatever their row says of them."""
    once, taken = _unique(new, "words") & _unique(old, "words"), set(pairs.values())
    places = {each.words: at for at, each in enumerate(old) if at not in taken}
    found = ((at, places.get(each.words)) for at, each in enumerate(new) if each.words in once)
    return {
        at: place
        for at, place in found
        if at not in pairs and place is not None and _may_be_one(new[at], old[place])
    }


def _may_be_one(new: Fingerprint, old: Fingerprint) -> bool:
    """Two different ids are two people, whatever they say."""
    return new.words == old.words and (new.who == old.who or not (new.who and old.who))


def is_counted(record: Record) -> bool:
    """Whether a record's respondent is only a row's number."""
    return isinstance(record.fields.get(RESPONDENT_FIELD), RowCount)


def _unique(prints: Sequence[Fingerprint], digest: str) -> set[int]:
    """Of the telling answers, those given once: a long one that recurs was chosen from a list."""
    counts = Counter(getattr(each, digest) for each in prints if each.telling)
    return {value for value, count in counts.items() if count == 1}
