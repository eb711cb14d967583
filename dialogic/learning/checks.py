"""Which parts of a study are a person's, and which of those may be learnt from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, cast

from ..inference.spans import LabelledSpan
from ..records import Record, is_checked
from .copies import copy_key

_A_PERSONS = ("cut", "coder", "aside", "starred", "note", "themes", "no_themes", "fields")
_ACCEPTANCE = ("checked", "bulk", "coder")
_KNOWN = {*LabelledSpan.__annotations__}


class Lesson(NamedTuple):
    """A record to learn from."""

    record: Record
    number: int  # its index among the records given
    checks: list[int]  # the spans whose labels count
    earlier: bool  # whether it is of an earlier study


def is_untouched(record: Record) -> bool:
    """Whether all of its spans are the machine's alone, so that it may be cut again."""
    return all(
        span["label"]
        and not is_checked(span)
        and not any(span.get(key) for key in _A_PERSONS)
        and span.keys() <= _KNOWN
        for span in record.spans
    )


def is_uncoded(record: Record) -> bool:
    """Whether neither a person nor the machine has cut or labelled it."""
    bare = {"start", "end", "text", "label", "family", "checked"}
    return len(record.spans) <= 1 and all(
        span["label"] is None and span.keys() <= bare for span in record.spans
    )


def lessons(records: Sequence[Record], earlier: Sequence[Record] = ()) -> list[Lesson]:
    """The records with a checked span or a person's cut.

    An earlier study may be an earlier state of this one. So its copy of an answer is left out
    where this study has checked that answer too.
    """
    found = list(_lessons(enumerate(records), earlier=False))
    taken = {copy_key(lesson.record) for lesson in found if lesson.checks}
    others = (pair for pair in enumerate(earlier) if copy_key(pair[1]) not in taken)
    return [*found, *_lessons(others, earlier=True)]


def _lessons(records: Iterable[tuple[int, Record]], earlier: bool) -> Iterator[Lesson]:
    counted = set()
    for number, record in records:
        checks = []
        for at, span in enumerate(record.spans):
            if not is_checked(span) or not record.text[span["start"] : span["end"]].strip():
                continue
            # One decision on many copies counts once.
            decision = copy_key(record), span["start"], span["end"], span["label"]
            if span.get("bulk") and (_is_the_machines(span) or decision in counted):
                continue
            counted.add(decision)
            checks.append(at)
        if checks or any(map(is_cut_by_hand, record.spans)):
            yield Lesson(record, number, checks, earlier)


def is_cut_by_hand(span: LabelledSpan) -> bool:
    """Whether a person split or joined this very span, and not a copy of it."""
    return span.get("cut") == "person" and not span.get("bulk")


def reopened(record: Record) -> Record:
    """The record with the suggestions that were accepted unread left to check again."""
    spans = [
        cast(LabelledSpan, {key: value for key, value in span.items() if key not in _ACCEPTANCE})
        if span.get("bulk") and "score" in span and _is_the_machines(span)
        else span
        for span in record.spans
    ]
    return replace(record, spans=spans)


def _is_the_machines(span: LabelledSpan) -> bool:
    """Of a span checked in bulk: accepting it unread says nothing that the machine did not."""
    if "suggestion" in span:
        return span["suggestion"]["label"] == span["label"]
    return "score" in span
