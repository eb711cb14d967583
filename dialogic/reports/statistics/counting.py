"""Counts of repertoires and families, by span and by word, overall and in groups."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...inference.repertoires import FAMILIES, LABELS, family_of
from ...rendering.numbers import Share
from ..data.measures import FAMILY
from ..data.span_table import Floats, SpanTable, cross_totals


@dataclass(frozen=True)
class Counts:
    """Spans and words by label. Spans with no label are not counted."""

    spans: Counter[str]
    words: Counter[str]
    texts: int
    checked: int  # by a person, one by one

    @property
    def checked_share(self) -> Share:
        return _share(self.checked, self.spans.total())

    @property
    def labels(self) -> list[str]:
        """The 24 repertoires, then any other label that a span has."""
        return list(dict.fromkeys([*LABELS, *self.spans]))

    @property
    def families(self) -> list[str]:
        return list(dict.fromkeys([*FAMILIES, *map(family_of, self.labels)]))

    def of(self, labels: Sequence[str]) -> tuple[int, Share, int, Share]:
        """The spans that have one of these labels and their share, then the same in words."""
        spans, words = (sum(each[label] for label in labels) for each in (self.spans, self.words))
        return spans, _share(spans, self.spans.total()), words, _share(words, self.words.total())

    def of_family(self, family: str) -> tuple[int, Share, int, Share]:
        return self.of([label for label in self.spans if family_of(label) == family])

    def of_measure(self, level: str, name: str) -> tuple[int, Share, int, Share]:
        return self.of_family(name) if level == FAMILY else self.of([name])

    def index(self, weights: Mapping[str, float]) -> list[float]:
        """The mean weight of a span, and of a word. A label with no weight is left out."""
        means = []
        for amounts in (self.spans, self.words):
            weighted = {label: count for label, count in amounts.items() if label in weights}
            total = sum(weights[label] * count for label, count in weighted.items())
            means.append(total / (sum(weighted.values()) or math.nan))
        return means


def _share(part: float, whole: float) -> Share:
    return Share(part / whole if whole else 0)


def count_spans(table: SpanTable) -> Counts:
    """Counts a table's spans and words by label, and its texts and checked spans."""
    words = np.bincount(table.label, table.words).astype(int).tolist()
    spans = Counter(table.label.tolist())
    return Counts(
        Counter({table.labels[at]: count for at, count in spans.items()}),
        Counter({table.labels[at]: words[at] for at in spans}),
        table.sizes().answers,
        int(table.read.sum()),
    )


def pairs_in_texts(table: SpanTable) -> Counter[tuple[str, str]]:
    """For each pair of labels, how many texts hold both."""
    shape = len(table.records), len(table.labels)
    present = cross_totals(table.record, table.label, shape).clip(max=1)
    return _by_pair(present.T @ present, table.labels)


def successions(table: SpanTable) -> Counter[tuple[str, str]]:
    """For each pair of labels, how often the second comes right after the first in a text."""
    rows = table.following()
    shape = len(table.labels), len(table.labels)
    return _by_pair(cross_totals(table.label[rows - 1], table.label[rows], shape), table.labels)


def _by_pair(counts: Floats, labels: Sequence[str]) -> Counter[tuple[str, str]]:
    return Counter({(labels[a], labels[b]): int(counts[a, b]) for a, b in np.argwhere(counts)})
