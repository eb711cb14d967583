"""Groups side by side: their shares, the differences between them, and the tests."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from ..data.grouping import Grouping
from ..data.measures import Measures, Tally
from ..data.span_table import Floats, Sizes, SpanTable
from .estimates import LEVEL, Bounds, Estimate, difference, estimate, holm
from .permutation import PermutationTest, permutation_test

SIGNIFICANT = 0.05
SMALL_GROUP = 20  # respondents
MOST_GROUPS = 400  # enough for the days of a year; a column with more gets counts alone


@dataclass(frozen=True)
class Group:
    name: str
    sizes: Sizes
    estimate: Estimate
    bounds: Bounds

    @classmethod
    def of(cls, name: str, sizes: Sizes, found: Estimate) -> "Group":
        return cls(name, sizes, found, found.bounds())


class Contrast(NamedTuple):
    """One measure in the second group, less that in the first."""

    measure: int
    first: Group
    second: Group
    value: float
    low: float
    high: float
    p: float  # after Holm's correction, among the families or among the repertoires
    uncorrected: float
    has_direction: bool  # False where the pooled shares point one way, and the test the other


@dataclass(frozen=True)
class GroupComparison:
    grouping: Grouping
    groups: Sequence[Group]  # with the blank group, which no test takes in
    test: PermutationTest | None
    contrasts: Sequence[Contrast]
    unmatched: int | None = None  # respondents left out of a paired comparison

    @property
    def column(self) -> str:
        return self.grouping.column

    @property
    def differs(self) -> bool:
        return self.test is not None and self.test.overall < SIGNIFICANT


def compare_groups(
    table: SpanTable,
    grouping: Grouping,
    measures: Measures,
    unit: str = "spans",
    permutations: int | None = None,
) -> GroupComparison:
    """Estimates each group's shares, and tests whether the groups differ."""
    if grouping.named > MOST_GROUPS:
        return GroupComparison(grouping, [], None, [])
    groups, compared, tallies = [], [], []
    for name, rows in zip(grouping.names, grouping.members, strict=True):
        spans = table.select(rows)
        tally = Tally.of(spans, unit)
        groups.append(Group.of(name, spans.sizes(), estimate(tally, measures)))
        if name and len(tally.respondents):
            compared.append(groups[-1])
            tallies.append(tally)
    if (test := permutation_test(tallies, measures, permutations)) is None:
        return GroupComparison(grouping, groups, None, [])
    return GroupComparison(
        grouping, groups, test, contrasts(compared, measures, test.z_scores, test.p)
    )


def contrasts(
    groups: Sequence[Group], measures: Measures, z_scores: Floats, p: Floats
) -> list[Contrast]:
    """Gives the difference between two groups for each measure that was tested.

    Of three groups or more, it takes the two that stand furthest apart. Since the data chose
    them, their interval is one that holds for all pairs at once (Bonferroni).
    """
    level = 1 - (1 - LEVEL) / math.comb(len(groups), 2)
    between = cache(lambda a, b: difference(groups[a].estimate, groups[b].estimate, level))
    corrected = np.empty(len(p))
    for name in set(measures.levels):
        corrected[measures.at(name)] = holm(p[measures.at(name)])
    found = []
    for at in np.flatnonzero(np.isfinite(p)).tolist():
        order = np.argsort(z_scores[:, at], kind="stable").tolist()
        a, b = (0, 1) if len(groups) == 2 else (order[0], order[-1])
        value, low, high = (float(each[at]) for each in between(a, b))
        agrees = bool(value * (z_scores[b, at] - z_scores[a, at]) > 0)
        tested = float(corrected[at]), float(p[at])
        found.append(Contrast(at, groups[a], groups[b], value, low, high, *tested, agrees))
    return found
