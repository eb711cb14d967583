"""The labelled spans of a study as columns of numbers, which every count and test reads."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...inference.repertoires import LABELS
from ...inference.spans import LabelledSpan, Span, word_counts, word_starts
from ...records import Record, is_checked

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
NO_LABEL = -1


class Sizes(NamedTuple):
    """What stands behind a figure."""

    respondents: int
    answers: int
    spans: int


@dataclass(frozen=True)
class SpanTable:
    """One row a span, in the order of the records."""

    records: Sequence[Record]
    labels: Sequence[str]
    record: Integers  # its place in `records`
    position: Integers  # its place in the record
    respondent: Integers
    label: Integers  # its place in `labels`
    suggested: Integers  # the model's label, or NO_LABEL where the file does not keep it
    words: Integers
    checked: Mask

    @classmethod
    def of(cls, records: Sequence[Record], respondents: Sequence[int] | None = None) -> "SpanTable":
        """Tabulates the labelled spans. Without `respondents`, each record is a respondent."""
        labels = {label: at for at, label in enumerate(LABELS)}
        rows = []
        for number, record in enumerate(records):
            words = words_of(record.text, record.spans)
            for position, span in enumerate(record.spans):
                if label := span["label"]:
                    checked = is_checked(span)
                    at = labels.setdefault(label, len(labels))
                    suggested = at if "score" in span or not checked else NO_LABEL
                    if checked and (suggestion := span.get("suggestion")):
                        suggested = labels.setdefault(suggestion["label"], len(labels))
                    rows.append((number, position, at, suggested, words[position], checked))
            for predicted in record.audit["spans"] if record.audit else ():
                labels.setdefault(predicted["label"], len(labels))
        numbers, positions, *counted, marks = np.array(rows, np.int64).reshape(-1, 6).T
        people = numbers if respondents is None else np.array(respondents, np.int64)[numbers]
        given, suggestions, lengths = counted
        return cls(
            records,
            list(labels),
            numbers,
            positions,
            people,
            given,
            suggestions,
            lengths,
            marks.astype(bool),
        )

    def __len__(self) -> int:
        return len(self.record)

    def select(self, rows: Mask | Integers) -> "SpanTable":
        """A table of these rows alone."""
        columns: dict[str, Any] = {
            name: column[rows]
            for name, column in vars(self).items()
            if isinstance(column, np.ndarray)
        }
        return replace(self, **columns)

    def spans(self) -> Iterator[tuple[Record, LabelledSpan]]:
        for number, position in zip(self.record.tolist(), self.position.tolist(), strict=True):
            yield self.records[number], self.records[number].spans[position]

    def amounts(self, unit: str) -> Floats:
        """What each span adds to a share."""
        return self.words.astype(float) if unit == "words" else np.ones(len(self))

    def sizes(self) -> Sizes:
        return Sizes(len(np.unique(self.respondent)), len(np.unique(self.record)), len(self))

    def holds_whole_records(self) -> bool:
        """Whether it has every labelled span of each record that it touches."""
        records = (self.records[number] for number in np.unique(self.record).tolist())
        return len(self) == sum(bool(span["label"]) for each in records for span in each.spans)

    def following(self) -> Integers:
        """The rows whose span comes right after that of the row above, in the same text."""
        return 1 + np.flatnonzero((np.diff(self.record) == 0) & (np.diff(self.position) == 1))


def words_of(text: str, spans: Sequence[Mapping[str, Any]]) -> list[int]:
    """Counts the words in each span of a text."""
    if len(spans) == 1:
        return [len(word_starts(text))]
    return word_counts(word_starts(text), [Span(span["start"], span["end"]) for span in spans])


def cross_totals(
    rows: Integers, columns: Integers, shape: tuple[int, int], amounts: Floats | None = None
) -> Floats:
    """The sum of `amounts`, or the count, for each row and column."""
    totals = np.bincount(rows * shape[1] + columns, amounts, shape[0] * shape[1])
    return totals.reshape(shape).astype(float)
