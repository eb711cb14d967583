"""Groups side by side: their shares, the differences between them, and the tests."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from ..data.grouping import Grouping
from ..data.measures import FAMILY, REPERTOIRE, Measures, Tally
from ..data.span_table import Floats, Integers, Sizes, SpanTable
from .basis import CHECKED, NONE, SAMPLE, Shortfall
from .estimates import LEVEL, ROUNDING, Bounds, Estimate, difference, difference_p, estimate, holm
from .permutation import PermutationTest, permutation_test

SIGNIFICANT = 0.05
SMALL_GROUP = 20  # respondents
MOST_GROUPS = 400  # enough for the days of a year; a column with more gets counts alone


@dataclass(frozen=True)
class Group:
    """Some spans of a study, with their one set of figures."""

    name: str
    sizes: Sizes  # of all that it covers, checked or not
    estimate: Estimate
    bounds: Bounds
    tally: Tally
    counted: Integers  # the rows of the span table whose labels its figures count
    basis: str = CHECKED
    shortfall: Shortfall | None = None  # where it has no basis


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
    basis: str = CHECKED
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
    """Estimates each group's shares and tests whether they differ, taking every label as true."""
    groups = []
    for name, rows in zip(grouping.names, grouping.members, strict=True):
        spans = table.select(rows)
        found = estimate(tally := Tally.of(spans, unit), measures)
        groups.append(Group(name, spans.sizes(), found, found.bounds(), tally, rows))
    return compare(grouping, groups, measures, permutations)


def compare(
    grouping: Grouping, groups: Sequence[Group], measures: Measures, permutations: int | None = None
) -> GroupComparison:
    """Tests whether groups differ, on the weakest basis that any of them has."""
    bases = [group.basis for group in groups if group.name] or [groups[0].basis]
    basis = next((each for each in (NONE, SAMPLE) if each in bases), bases[0])
    compared = [group for group in groups if group.name and len(group.tally.respondents)]
    test = None
    if basis == SAMPLE:
        test = _wald_test(compared, measures)
    elif basis != NONE and (
        test := permutation_test([group.tally for group in compared], measures, permutations)
    ):
        test = _allowing_for_unread(test, compared)
    found = contrasts(compared, measures, test.z_scores, test.p) if test else []
    return GroupComparison(grouping, groups, test, found, basis)


def _wald_test(groups: Sequence[Group], measures: Measures) -> PermutationTest | None:
    """Tests estimates from a sample, whose respondents have unequal weights and cannot be shuffled.

    Each measure has the p of the pair that stands furthest apart, times the number of pairs. The
    overall p is Simes's, with half of its level for the families and half for the repertoires.
    """
    value, low, high = (np.array(each) for each in zip(*(g.bounds for g in groups), strict=True))
    if len(groups) < 2 or np.isnan(low[:, measures.is_share]).any():
        return None
    between = cache(lambda a, b: difference_p(groups[a].estimate, groups[b].estimate))
    z_scores, p = np.zeros_like(value), np.full(value.shape[1], np.nan)
    for at in np.flatnonzero(value.any(0) & np.isfinite(low).all(0)).tolist():
        rises, falls = high[:, at] - value[:, at], value[:, at] - low[:, at]
        apart = (value[:, at] - value[:, at, None]) / (np.hypot(rises[:, None], falls) + ROUNDING)
        np.fill_diagonal(apart, -np.inf)
        lower, higher = divmod(int(apart.argmax()), len(groups))
        z_scores[[lower, higher], at] = -1, 1
        p[at] = min(between(*sorted((lower, higher)))[at] * math.comb(len(groups), 2), 1)
    overall = 1.0
    for level in (FAMILY, REPERTOIRE):
        ranked = np.sort([each for each in p[measures.at(level)] if np.isfinite(each)])
        overall = (2 * ranked * len(ranked) / np.arange(1, len(ranked) + 1)).min(initial=overall)
    return PermutationTest(SAMPLE, 0, float(overall), p, z_scores)


def _allowing_for_unread(test: PermutationTest, groups: Sequence[Group]) -> PermutationTest:
    """Weakens each p by the part of its difference that the unread spans could account for."""
    if not any(np.any(group.estimate.above) for group in groups):
        return test
    found = [group.estimate for group in groups]
    value = np.array([each.value for each in found])
    least = np.array([each.value - each.below for each in found])
    most = np.array([each.value + each.above for each in found])
    left = ((least.max(0) - most.min(0)) / (np.ptp(value, axis=0) + ROUNDING)).clip(0, 1)
    p = 2 * ndtr(ndtri(test.p.clip(min=ROUNDING) / 2) * left)
    strongest = np.nan_to_num(left[np.nan_to_num(p, nan=2).argmin()])
    return test._replace(p=p, overall=float(2 * ndtr(ndtri(test.overall / 2) * strongest)))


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
