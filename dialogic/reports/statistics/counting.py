"""Counts of repertoires and families, by span and by word, overall and in groups."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ...inference.repertoires import family_of
from ...rendering.numbers import Share
from ..data.grouping import Grouping
from ..data.span_table import SpanTable, cross_totals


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


def count_spans(table: SpanTable) -> Counts:
    counts = Counts(texts=set(table.record.tolist()), checked=int(table.checked.sum()))
    for label, words in zip(table.label.tolist(), table.words.tolist(), strict=True):
        counts.spans[table.labels[label]] += 1
        counts.words[table.labels[label]] += words
    return counts


def count_groups(table: SpanTable, grouping: Grouping) -> dict[str, Counts]:
    groups = zip(grouping.names, grouping.members, strict=True)
    return {name: count_spans(table.select(rows)) for name, rows in groups}


def pairs_in_texts(table: SpanTable) -> Counter[tuple[str, str]]:
    shape = len(table.records), len(table.labels)
    present = cross_totals(table.record, table.label, shape).clip(max=1)
    both = present.T @ present
    return Counter(
        {(table.labels[a], table.labels[b]): int(both[a, b]) for a, b in np.argwhere(both)}
    )


def successions(table: SpanTable) -> Counter[tuple[str, str]]:
    """For each pair of labels, how often the second comes right after the first in a text."""
    rows = table.following()
    pairs = zip(table.label[rows - 1].tolist(), table.label[rows].tolist(), strict=True)
    return Counter((table.labels[first], table.labels[second]) for first, second in pairs)
