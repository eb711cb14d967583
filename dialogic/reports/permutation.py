"""Tests whether groups differ, by permuting respondents.

What is permuted is a cell: all that one respondent said in one group.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from .estimates import ROUNDING
from .measures import FAMILY, REPERTOIRE, Measures, Tally
from .span_table import Floats, Integers

SEED = 0
BETWEEN, WITHIN, MIXED = "between", "within", "mixed"
_FEW_CELLS, _PERMUTATIONS_OF_FEW, _PERMUTATIONS = 2_000, 4_999, 1_999
_BATCH = 500_000  # numbers held at once

# From the groups' sums (permutation, group, feature), how far each group leans on each measure,
# in standard errors.
Leaning = Callable[[Floats], Floats]


class Test(NamedTuple):
    design: str
    permutations: int
    overall: float
    p: Floats  # of each measure, before any correction; NaN where it never varies
    leaning: Floats  # (group, measure), as observed


def permutation_test(
    tallies: Sequence[Tally], measures: Measures, permutations: int | None = None
) -> Test | None:
    """One tally a group. None where there is nothing to permute."""
    counts = np.array([len(tally.respondents) for tally in tallies])
    if len(counts) < 2 or not counts.all() or counts.max() < 2:
        return None
    respondents, totals, squares = (np.concatenate(part) for part in zip(*tallies, strict=True))
    people = np.unique(respondents, return_inverse=True)[1]
    design = _design(people, np.repeat(np.arange(len(counts)), counts))
    if design == WITHIN:
        features, lean = _within(totals, people, measures)
    else:
        features, lean = _between(totals, squares, measures)
    if permutations is None:
        permutations = _PERMUTATIONS_OF_FEW if len(people) <= _FEW_CELLS else _PERMUTATIONS

    def leanings(orders: Integers) -> Floats:
        edges = np.concatenate([[0], np.tile(counts, len(orders)).cumsum()])
        shape = len(edges) - 1, len(people)
        chosen = csr_array((np.ones(orders.size), orders.ravel(), edges), shape)
        return lean((chosen @ features).reshape(len(orders), len(counts), -1))

    observed = leanings(np.arange(len(people))[None])
    varies = np.abs(features[:, : len(measures.names)]).max(0) > np.sqrt(ROUNDING)
    # Each level's sum is scaled to a like spread, or 24 repertoires would drown 3 families.
    overall = np.zeros(len(varies))
    for level in (FAMILY, REPERTOIRE):
        overall[measures.at(level)] = max(varies[measures.at(level)].sum(), 1) ** -0.5

    def statistics(leaning: Floats) -> Floats:
        each = (leaning**2).sum(1) * varies
        return np.column_stack([each @ overall, each])

    threshold = statistics(observed) * (1 - 1e-9) - 1e-12  # so that a tie counts as one
    batch = max(1, _BATCH // max(len(people), len(counts) * features.shape[1]))
    as_large = sum(
        (statistics(leanings(orders)) >= threshold).sum(0)
        for orders in _orders(people, design, permutations, batch)
    )
    p = (1 + np.asarray(as_large)) / (1 + permutations)
    return Test(design, permutations, float(p[0]), np.where(varies, p[1:], np.nan), observed[0])


def _design(people: Integers, groups: Integers) -> str:
    """Within respondents, if most are in several groups and these link all the groups."""
    cells = np.bincount(people)
    if cells.max() == 1:
        return BETWEEN
    linked = groups == 0
    while True:
        reached = np.isin(groups, groups[np.isin(people, people[linked])])
        if (reached == linked).all():
            return WITHIN if linked.all() and (cells > 1).mean() >= 0.5 else MIXED
        linked = reached


def _orders(people: Integers, design: str, permutations: int, batch: int) -> Iterator[Integers]:
    """For each permutation, the cell that lands in each cell's place.

    A respondent's cells change places among themselves. Unless the design is within
    respondents, those with as many cells also change places with each other, whole.
    """
    generator = np.random.default_rng(SEED)
    by_person = np.argsort(people, kind="stable")
    cells = np.bincount(people)[people[by_person]]
    strata = [by_person[cells == count].reshape(-1, count) for count in np.unique(cells)]
    for done in range(0, permutations, batch):
        size = min(batch, permutations - done)
        orders = np.empty((size, len(people)), np.int64)
        for places in strata:
            who = np.tile(np.arange(len(places)), (size, 1))
            moved = places[who if design == WITHIN else generator.permuted(who, axis=1, out=who)]
            if places.shape[1] > 1:
                generator.permuted(moved, axis=2, out=moved)
            orders[:, places.ravel()] = moved.reshape(size, -1)
        yield orders


def _between(totals: Floats, squares: Floats, measures: Measures) -> tuple[Floats, Leaning]:
    """Each group's share against the others', over its standard error.

    That error follows from the sizes of the group's cells and from how alike one cell's spans
    are. Without it, a few talkative people would seem to differ from many who say little.
    """
    sizes = totals.sum(1)
    mix = totals.sum(0) / sizes.sum()
    mean = mix @ measures.scores
    spread = (mix @ measures.scores**2 - mean**2).clip(min=ROUNDING)
    residuals = totals @ measures.scores - sizes[:, None] * mean
    pairs = max((sizes**2 - squares).sum(), 1)
    alike = (((residuals**2).sum(0) / spread - squares.sum()) / pairs).clip(0, 1)

    def lean(sums: Floats) -> Floats:
        size, apart, together = (sums[..., at, None] for at in (-3, -2, -1))
        shares = sums[..., :-3] / size
        precision = size**2 / (spread * ((1 - alike) * apart + alike * together))
        centre = (shares * precision).sum(1, keepdims=True) / precision.sum(1, keepdims=True)
        return (shares - centre) * np.sqrt(precision)

    return np.column_stack([residuals, sizes, squares, sizes**2]), lean


def _within(totals: Floats, people: Integers, measures: Measures) -> tuple[Floats, Leaning]:
    """Each cell against its respondent's own share, as in Mantel and Haenszel's test."""
    sums, sizes = totals @ measures.scores, totals.sum(1)
    personal = np.zeros((people.max() + 1, sums.shape[1]))
    np.add.at(personal, people, sums)
    part = sizes / np.bincount(people, sizes)[people]
    residuals = sums - part[:, None] * personal[people]
    room = sizes * (1 - part)  # in proportion to a residual's variance
    spread = ((residuals**2).sum(0) / room.sum()).clip(min=ROUNDING)

    def lean(sums: Floats) -> Floats:
        return sums[..., :-1] / np.sqrt(spread * sums[..., -1:])

    return np.column_stack([residuals, room]), lean
