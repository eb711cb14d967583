"""Counts of repertoires and families, by span and by word, overall and in groups."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from ..formats.cells import as_text
from ..formats.tables import QUESTION_NAMES
from ..inference.errors import InputError, did_you_mean
from ..inference.repertoires import family_of, fold
from ..inference.spans import LabelledSpan, Span, word_counts, word_starts
from ..records import Record, is_checked
from ..rendering.tables import Share

_THEME_NAMES = ("temi", "tema", "themes", "theme")
_DATE_LENGTHS = {"day": 10, "month": 7, "year": 4}
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[ T].*)?")
_ITALIAN_DATE = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-](\d{4})(?: .*)?")


@dataclass
class Counts:
    """Spans and words by label. Spans with no label are not counted."""

    spans: Counter[str] = field(default_factory=Counter)
    words: Counter[str] = field(default_factory=Counter)
    texts: set[int] = field(default_factory=set)
    checked: int = 0

    def of(self, labels: Sequence[str]) -> tuple[int, Share, int, Share]:
        """The spans that have one of these labels and their share, then the same in words."""
        spans, words = (sum(each[label] for label in labels) for each in (self.spans, self.words))
        return spans, share(spans, self.spans.total()), words, share(words, self.words.total())

    def of_family(self, family: str) -> tuple[int, Share, int, Share]:
        return self.of([label for label in self.spans if family_of(label) == family])

    def index(self, weights: Mapping[str, float]) -> list[float]:
        """The mean weight of a span, and of a word."""
        return [
            sum(weights[label] * count for label, count in each.items()) / max(each.total(), 1)
            for each in (self.spans, self.words)
        ]


def share(part: float, whole: float) -> Share:
    return Share(part / whole if whole else 0)


def count(
    records: Sequence[Record], by: str | None = None, dates: str = "day"
) -> dict[str, Counts]:
    """Counts for each value of a column, in order. With no column, one group named ""."""
    column = by and _find_column(records, by)
    groups: dict[str, Counts] = {} if by else {"": Counts()}
    names: dict[str, str] = {}  # "Donna" and "donna " are one group
    for number, record in enumerate(records):
        spans = [Span(span["start"], span["end"]) for span in record.spans]
        for span, words in zip(
            record.spans, word_counts(word_starts(record.text), spans), strict=True
        ):
            if not span["label"]:
                continue
            values = _values(record, span, by, column) if by else [""]
            own = (_group_name(value, dates) for value in values)
            for name in {names.setdefault(name.casefold(), name) for name in own}:
                counts = groups.setdefault(name, Counts())
                counts.spans[span["label"]] += 1
                counts.words[span["label"]] += words
                counts.texts.add(number)
                counts.checked += is_checked(span)
    return {name: groups[name] for name in sorted(groups, key=_natural)}


def co_occurrence(records: Sequence[Record]) -> Counter[tuple[str, str]]:
    """For each pair of labels, the texts that hold both."""
    present = ({span["label"] for span in record.spans if span["label"]} for record in records)
    return Counter(pair for labels in present for pair in product(labels, labels))


def _find_column(records: Sequence[Record], by: str) -> str | None:
    """A field's name, or None for the question and the themes, which have their own places."""
    holders = (
        fields
        for each in records
        for fields in (each.fields, *(span.get("fields", {}) for span in each.spans))
    )
    names = list(dict.fromkeys(name for fields in holders for name in fields))
    if fold(by) in QUESTION_NAMES and any(record.question for record in records):
        return None
    if fold(by) in _THEME_NAMES and any(
        span.get("themes") for each in records for span in each.spans
    ):
        return None
    if found := [by] * (by in names) or [name for name in names if fold(name) == fold(by)]:
        return found[0]
    if fold(by) in _THEME_NAMES:
        raise InputError(
            "No span has a theme yet. Type themes in the review workbook's TEMI column."
        )
    listed = ", ".join(f'"{name}"' for name in names) or "none"
    raise InputError(f'There is no column "{by}". The columns: {listed}.{did_you_mean(by, names)}')


def _values(record: Record, span: LabelledSpan, by: str, column: str | None) -> list[Any]:
    if column is not None:
        return [span.get("fields", {}).get(column, record.fields.get(column))]
    return (span.get("themes") or [""]) if fold(by) in _THEME_NAMES else [record.question]


def _group_name(value: Any, dates: str) -> str:
    name = " ".join(as_text(value).split())
    if dates != "day" and (date := _ITALIAN_DATE.fullmatch(name)):
        if int(date[2]) > 12:
            raise InputError(
                f'"{name}" is not a date as day/month/year. Write dates as 2024-12-31.'
            )
        name = f"{date[3]}-{date[2]:0>2}-{date[1]:0>2}"
    return name[: _DATE_LENGTHS[dates]] if _ISO_DATE.fullmatch(name) else name


def _natural(name: str) -> tuple[bool, list[str]]:
    """So that 9 comes before 10, dates are in order, and the blank group is last."""
    date = _ITALIAN_DATE.fullmatch(name)
    parts = date.groups()[::-1] if date else re.split(r"(\d+)", name.casefold())
    return not name, [part.zfill(20) if part.isdecimal() else part for part in parts]
