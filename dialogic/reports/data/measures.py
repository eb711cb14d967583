"""What a report estimates: each family's share, each repertoire's, and the weighted index."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...inference.repertoires import FAMILIES, family_of
from .span_table import Floats, Integers, SpanTable, cross_totals

FAMILY, REPERTOIRE, INDEX = "family", "repertoire", "index"


class Measures:
    """Each measure is the mean, over spans or words, of a score that every label has."""

    def __init__(self, labels: Sequence[str], weights: Mapping[str, float] | None = None) -> None:
        families = list(dict.fromkeys([*FAMILIES, *map(family_of, labels)]))
        scores = [[family_of(label) == family for label in labels] for family in families]
        index = [[weights.get(label, np.nan) for label in labels]] if weights else []
        # A label that no span has needs no weight. Only the machine's side of an audit can meet
        # it, where any value leaves the correction unbiased.
        index = [np.nan_to_num(row, nan=float(np.nanmean(row))).tolist() for row in index]
        self.scores: Floats = np.array([*scores, *np.eye(len(labels)), *index], float).T
        self.names = [*families, *labels, *[INDEX] * len(index)]
        self.levels = [FAMILY] * len(families) + [REPERTOIRE] * len(labels) + [INDEX] * len(index)
        self.is_share = np.array(self.levels) != INDEX

    def at(self, level: str) -> list[int]:
        """The places of the measures of one level."""
        return [at for at, each in enumerate(self.levels) if each == level]


class Tally(NamedTuple):
    """Spans or words by label, with one row a respondent."""

    respondents: Integers  # ascending
    totals: Floats
    squares: Floats  # each respondent's sum of squared amounts, one amount a span

    @classmethod
    def of(cls, table: SpanTable, unit: str) -> "Tally":
        amounts = table.amounts(unit)
        counted = amounts > 0  # a span of punctuation has no words
        respondents, rows = np.unique(table.respondent[counted], return_inverse=True)
        shape, amounts = (len(respondents), len(table.labels)), amounts[counted]
        totals = cross_totals(rows, table.label[counted], shape, amounts)
        return cls(respondents, totals, np.bincount(rows, amounts**2, shape[0]).astype(float))
