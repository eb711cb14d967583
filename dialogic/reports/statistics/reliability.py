"""Cohen's kappa and Krippendorff's alpha, with intervals by the jackknife over respondents."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import numpy as np

from ..data.span_table import Floats, Integers, cross_totals
from .estimates import ROUNDING, critical_value, wilson

Interval = list[float] | None  # its two ends; None where one respondent alone gives none


class Coefficient(NamedTuple):
    value: float | None  # None where chance alone would agree in full
    interval: Interval


def codes(values: Sequence[Hashable]) -> Integers:
    """Numbers the values, in an order that does not depend on where each first stands."""
    numbers = {value: at for at, value in enumerate(sorted(set(values), key=str))}
    return np.array([numbers[value] for value in values], np.int64)


def agreement_share(same: Floats, weights: Floats, respondents: Integers) -> Coefficient:
    """The weighted share of units on which two codings agree, with its interval."""
    sums = np.column_stack([np.bincount(respondents, weights * each) for each in (1, same)])
    return _coefficient(sums.astype(float), lambda totals: 0 * totals[..., 0], _worth(weights))


def cohen_kappa(
    first: Integers, second: Integers, weights: Floats, respondents: Integers
) -> Coefficient:
    """Cohen's kappa of two coders, with an interval that resamples respondents."""
    classes = int(max(first.max(), second.max())) + 1
    shape = int(respondents.max()) + 1, classes
    margins = [cross_totals(respondents, each, shape, weights) for each in (first, second)]
    agreed = np.bincount(respondents, weights * (first == second))

    def chance(totals: Floats) -> Floats:
        products = totals[..., 2 : 2 + classes] * totals[..., 2 + classes :]
        return products.sum(-1) / totals[..., 0] ** 2

    sums = np.column_stack([margins[0].sum(1), agreed, *margins])
    return _coefficient(sums, chance, _worth(weights))


def krippendorff_alpha(
    units: Sequence[Sequence[Hashable | None]], respondents: Integers
) -> Coefficient:
    """Nominal. Each unit has the labels of at least two coders, and None for the others."""
    given = [(at, label) for at, unit in enumerate(units) for label in unit if label is not None]
    rows, labels = np.array([at for at, _ in given]), codes([label for _, label in given])
    counts = cross_totals(rows, labels, (len(units), int(labels.max()) + 1))
    values = counts.sum(1)
    coincidences = (counts * (counts - 1)).sum(1) / (values - 1)
    sums = np.column_stack(
        [np.bincount(respondents, each) for each in (values, coincidences, *counts.T)]
    )

    def chance(totals: Floats) -> Floats:
        total, margins = totals[..., 0], totals[..., 2:]
        return (margins * (margins - 1)).sum(-1) / (total * (total - 1))

    return _coefficient(sums.astype(float), chance, len(units))


def _worth(weights: Floats) -> float:
    return float(weights.sum() ** 2 / (weights**2).sum())


def _coefficient(sums: Floats, chance: Callable[[Floats], Floats], units: float) -> Coefficient:
    """(observed - chance) / (1 - chance). Each respondent's sums begin: all, then agreed.

    The interval is Wilson's for the observed agreement, as wide as the coefficient's jackknife
    asks. So it stops at 1, and full agreement on a few spans still leaves a doubt.
    """
    sums = sums[sums[:, 0] > 0]
    totals = sums.sum(0)
    observed, expected = totals[1] / totals[0], float(chance(totals))
    if expected > 1 - 1e-12:
        return Coefficient(None, None)
    value = float((observed - expected) / (1 - expected))
    if len(sums) < 2:
        return Coefficient(value, None)
    without = totals - sums
    room = 1 - chance(without)
    # Without the only respondent of a second class there is no coefficient, and so no evidence.
    others = np.where(room > 1e-12, 1 - (1 - without[:, 1] / without[:, 0]) / room.clip(1e-12), 0)
    variance = ((others - value) ** 2).sum() * (len(sums) - 1) / len(sums) * (1 - expected) ** 2
    people = _worth(sums[:, 0])
    size = people
    if variance > ROUNDING and 0 < observed < 1:
        size = min(observed * (1 - observed) / variance, units)
    ends = wilson(observed, size, critical_value(max(people - 1, 1)))
    return Coefficient(value, [max(-1.0, float((end - expected) / (1 - expected))) for end in ends])
