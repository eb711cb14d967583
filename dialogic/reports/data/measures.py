"""What a report estimates: each family's share, each repertoire's, and the mean weight."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...inference.repertoires import FAMILIES, family_of
from .span_table import Floats, Integers, Mask, SpanTable, cross_totals

FAMILY, REPERTOIRE, INDEX = "family", "repertoire", "index"


class Measures:
    """Each measure is the mean, over spans or words, of a score that every label has."""

    def __init__(self, labels: Sequence[str], weights: Mapping[str, float] | None = None) -> None:
        families = list(dict.fromkeys([*FAMILIES, *map(family_of, labels)]))
        scores = [[family_of(label) == family for label in labels] for family in families]
        given = np.array([(weights or {}).get(label, np.nan) for label in labels], float)
        has_weight = np.isfinite(given)
        index = [np.where(has_weight, given, given[has_weight].mean())] if has_weight.any() else []
        self.scores: Floats = np.array([*scores, *np.eye(len(labels)), *index], float).T
        # Whether a label counts in a measure at all. One with no weight is left out of the index.
        self.counted: Floats = np.ones_like(self.scores)
        if index:
            self.counted[:, -1] = has_weight
        self.names = [*families, *labels, *[INDEX] * len(index)]
        self.levels = [FAMILY] * len(families) + [REPERTOIRE] * len(labels) + [INDEX] * len(index)
        self.is_share = np.array(self.levels) != INDEX

    def means(self, totals: Floats) -> Floats:
        """Each measure of amounts by label, or NaN where none of them counts in it."""
        sizes = totals @ self.counted
        return totals @ (self.scores * self.counted) / np.where(sizes > 0, sizes, np.nan)

    def at(self, level: str) -> list[int]:
        """The places of the measures of one level."""
        return [at for at, each in enumerate(self.levels) if each == level]


class Tally(NamedTuple):
    """Spans or words by label, with one row a respondent."""

    respondents: Integers  # ascending
    totals: Floats
    squares: Floats  # each respondent's sum of squared amounts, one amount a span

    @classmethod
    def of(cls, table: SpanTable, unit: str, weights: Floats | Mask | None = None) -> "Tally":
        """Tallies a table's spans, each as many times as its weight."""
        amounts = table.amounts(unit) * (1 if weights is None else weights)
        counted = amounts > 0  # a span of punctuation has no words
        respondents, rows = np.unique(table.respondent[counted], return_inverse=True)
        shape, amounts = (len(respondents), len(table.labels)), amounts[counted]
        totals = cross_totals(rows, table.label[counted], shape, amounts)
        return cls(respondents, totals, np.bincount(rows, amounts**2, shape[0]).astype(float))

    @classmethod
    def joined(cls, *parts: "Tally") -> "Tally":
        """Sums tallies, whose respondents may repeat and come in any order."""
        people, totals, squares = (np.concatenate(each) for each in zip(*parts, strict=True))
        order = np.argsort(people, kind="stable")
        respondents, starts = np.unique(people[order], return_index=True)
        return cls(
            respondents, *(np.add.reduceat(each[order], starts) for each in (totals, squares))
        )
