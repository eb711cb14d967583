"""The labelled spans of a study as columns of numbers, which every count and test reads."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...inference.repertoires import LABELS
from ...inference.spans import LabelledSpan, Span, count_words, word_counts, word_starts
from ...records import Record, complete_span, is_checked

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
NO_LABEL = -1
_STRETCH = 3  # spans of the usual length, from which a gap in a coded text is work left undone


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
    read: Mask  # checked, and not in bulk: the only spans that are evidence

    @classmethod
    def of(cls, records: Sequence[Record], respondents: Sequence[int] | None = None) -> "SpanTable":
        """Tabulates the labelled spans. Without `respondents`, each record is a respondent."""
        labels = {label: at for at, label in enumerate(LABELS)}
        cells: list[int] = []
        for number, record in enumerate(records):
            words = words_of(record.text, record.spans)
            for position, span in enumerate(record.spans):
                if label := span["label"]:
                    checked = is_checked(span)
                    at = labels.setdefault(label, len(labels))
                    suggested = at if "score" in span or not checked else NO_LABEL
                    if checked and (suggestion := span.get("suggestion")):
                        suggested = labels.setdefault(suggestion["label"], len(labels))
                    read = checked and not span.get("bulk")
                    cells += number, position, at, suggested, words[position], checked, read
        numbers, positions, given, suggestions, lengths, checks, reads = (
            np.array(cells, np.int64).reshape(-1, 7).T.copy()
        )
        people = numbers if respondents is None else np.array(respondents, np.int64)[numbers]
        columns = numbers, positions, people, given, suggestions, lengths, checks > 0, reads > 0
        return cls(records, list(labels), *columns)

    def with_uncoded(self, respondents: Sequence[int]) -> "SpanTable":
        """Adds rows with NO_LABEL at the end, for the words that nobody has coded yet.

        These are a text with no label, a span set aside with none, and a long stretch in a coded
        text. A short gap is taken for the coder's choice. Each gets as many rows as it would have
        spans of the usual length.
        """
        records, usual, cells = list(self.records), max(self.words.mean(), 1), []
        labelled = np.bincount(self.record, minlength=len(records))
        is_open = (labelled == 0) | (labelled < [len(record.spans) for record in records])
        for at in np.flatnonzero(is_open).tolist():
            text = records[at].text
            if not records[at].spans:
                whole = complete_span(text, {"start": 0, "end": len(text), "label": None})
                records[at] = replace(records[at], spans=[whole])
            for position, span in enumerate(records[at].spans):
                if span["label"] or not (words := count_words(span["text"])):
                    continue
                count = max(round(words / usual), 1)
                if not labelled[at] or span.get("aside") or count >= _STRETCH:
                    cells += [(at, position, respondents[at], words // count)] * count
        numbers, positions, people, lengths = np.array(cells, np.int64).reshape(-1, 4).T
        none, never = np.full(len(cells), NO_LABEL), np.zeros(len(cells), bool)
        added = SpanTable(
            records, [], numbers, positions, people, none, none, lengths, never, never
        )
        columns: dict[str, Any] = {
            name: np.concatenate([column, getattr(added, name)])
            for name, column in vars(self).items()
            if isinstance(column, np.ndarray)
        }
        return replace(self, records=records, **columns)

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
        return Sizes(_distinct(self.respondent), _distinct(self.record), len(self))

    def following(self) -> Integers:
        """The rows whose span comes right after that of the row above, in the same text."""
        return 1 + np.flatnonzero((np.diff(self.record) == 0) & (np.diff(self.position) == 1))


def _distinct(numbers: Integers) -> int:
    return int(np.count_nonzero(np.bincount(numbers)))


def words_of(text: str, spans: Sequence[Mapping[str, Any]]) -> list[int]:
    """Counts the words in each span of a text."""
    counts, start = [], 0
    for span in spans[1:]:
        if not text[span["start"] - 1].isspace():  # a word lies across the cut
            return word_counts(word_starts(text), [Span(x["start"], x["end"]) for x in spans])
        counts.append(count_words(text[start : span["start"]]))
        start = span["start"]
    return [*counts, count_words(text[start:])]


def cross_totals(
    rows: Integers, columns: Integers, shape: tuple[int, int], amounts: Floats | None = None
) -> Floats:
    """The sum of `amounts`, or the count, for each row and column."""
    totals = np.bincount(rows * shape[1] + columns, amounts, shape[0] * shape[1])
    return totals.reshape(shape).astype(float)
