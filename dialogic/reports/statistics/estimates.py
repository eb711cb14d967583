"""Pooled shares and their intervals, by the jackknife over respondents.

A share's interval is Wilson's, on as many independent spans as would give the jackknife's
variance. So it stays between 0 and 1, and has a width even for a repertoire that nobody used.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from ..data.measures import Measures, Tally
from ..data.span_table import Floats, Integers, Mask

LEVEL = 0.95
ROUNDING = 1e-18  # a variance under this is only the error of floating point


class Bounds(NamedTuple):
    """Each measure's value and interval, which is NaN where there is one respondent alone."""

    value: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True)
class Estimate:
    value: Floats  # one a measure
    respondents: Integers
    deviations: Floats  # how much each respondent moves each value; their squares sum to variance
    variance: Floats
    independent: Floats  # how many independent spans each share is worth
    freedom: float  # degrees of freedom
    is_share: Mask
    # How far the spans that nobody read could lower and raise each value.
    below: Floats | float = 0.0
    above: Floats | float = 0.0

    def bounds(self, level: float = LEVEL) -> Bounds:
        value, low, high = self.sampling_bounds(level)
        low, high = low - self.below, high + self.above
        return Bounds(value, *(np.where(self.is_share, x.clip(0, 1), x) for x in (low, high)))

    def sampling_bounds(self, level: float = LEVEL) -> Bounds:
        """The interval that it would have with no unread span."""
        critical = critical_value(self.freedom, level)
        low, high = wilson(np.where(self.is_share, self.value, 0), self.independent, critical)
        margin = critical * np.sqrt(self.variance)
        low = np.where(self.is_share, low, self.value - margin)
        return Bounds(self.value, low, np.where(self.is_share, high, self.value + margin))


def estimate(tally: Tally, measures: Measures) -> Estimate:
    """Estimates every measure from a tally, with an error that resamples respondents."""
    sums, sizes = tally.totals @ (measures.scores * measures.counted), tally.totals.sum(1)
    count, total, is_share = len(sizes), sizes.sum(), measures.is_share
    unknown = np.full(len(is_share), np.nan)
    value = measures.means(tally.totals.sum(0))
    if count < 2:
        return Estimate(value, tally.respondents, 0 * sums, unknown, unknown, 0, is_share)
    # The whole ratio, less the ratio without this respondent.
    bases = tally.totals @ measures.counted
    rest = bases.sum(0) - bases
    deviations = (sums - bases * value) / np.where(rest > 0, rest, np.nan)
    deviations *= np.sqrt((count - 1) / count)
    variance = (deviations**2).sum(0)

    people = total**2 / (sizes**2).sum()  # Kish's effective number: a few may give most spans
    spans = total**2 / tally.squares.sum()
    spread, varies = value * (1 - value), is_share & (variance > ROUNDING)
    # A share of 0 or 1 has no variance to go by, and borrows the design effect of the others.
    independent = np.full(
        len(value), spread[varies].sum() / variance[varies].sum() if varies.any() else people
    )
    independent[varies] = spread[varies] / variance[varies]
    independent = independent.clip(max=spans)
    freedom = max(people - 1, 1)
    return Estimate(value, tally.respondents, deviations, variance, independent, freedom, is_share)


def allowing_for(found: Estimate, unread: float, measures: Measures) -> Estimate:
    """Widens an estimate's intervals to hold whatever labels this share of its spans may have."""
    lowest, highest = measures.scores.min(0), measures.scores.max(0)
    below, above = unread * (found.value - lowest), unread * (highest - found.value)
    return replace(found, below=below, above=above)


def difference(first: Estimate, second: Estimate, level: float = LEVEL) -> Bounds:
    """The second less the first, by Newcombe's method, which combines the two intervals.

    Respondents who are in both make the two correlated, and the interval narrower.
    """
    _, ours, theirs = np.intersect1d(
        first.respondents, second.respondents, assume_unique=True, return_indices=True
    )
    covariance = (first.deviations[ours] * second.deviations[theirs]).sum(0)
    varies = (first.variance > ROUNDING) & (second.variance > ROUNDING)
    scale = np.sqrt(np.where(varies, first.variance * second.variance, np.inf))
    correlation = covariance / scale

    def margin(one: Floats, other: Floats) -> Floats:
        return np.sqrt((one**2 + other**2 - 2 * correlation * one * other).clip(min=0))

    a, b = first.sampling_bounds(level), second.sampling_bounds(level)
    value = b.value - a.value
    low = value - margin(b.value - b.low, a.high - a.value)
    high = value + margin(b.high - b.value, a.value - a.low)
    return Bounds(value, low - second.below - first.above, high + second.above + first.below)


def difference_p(first: Estimate, second: Estimate) -> Floats:
    """The two-sided p of a difference, under 0.05 just where its interval leaves out 0."""
    value, low, high = difference(first, second)
    freedom = min(first.freedom, second.freedom)
    error = np.where(value > 0, value - low, high - value) / critical_value(freedom)
    return 2 * stdtr(freedom, -np.abs(value) / error.clip(min=np.sqrt(ROUNDING)))


def critical_value(freedom: float, level: float = LEVEL) -> float:
    """Student's two-sided critical value, or NaN with no degree of freedom."""
    return float(stdtrit(freedom, (1 + level) / 2)) if freedom > 0 else np.nan


def wilson(share: ArrayLike, size: ArrayLike, critical: float) -> tuple[Floats, Floats]:
    """The ends of Wilson's interval for a share of `size` independent units."""
    share, pull = np.clip(share, 0, 1), critical**2 / np.asarray(size)
    centre = (share + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return (centre - margin).round(12).clip(0, 1), (centre + margin).round(12).clip(0, 1)


def holm(p: Floats) -> Floats:
    """Holm's correction. NaN stands for a test that was not made."""
    made = int(np.isfinite(p).sum())
    order = np.argsort(p)[:made]
    corrected = np.full(len(p), np.nan)
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(made, 0, -1)).clip(max=1)
    return corrected
