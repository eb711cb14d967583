"""Tests whether groups differ, by permuting respondents.

What is permuted is a cell: all that one respondent said in one group.
"""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from ..data.measures import FAMILY, REPERTOIRE, Measures, Tally
from ..data.span_table import Floats, Integers
from .estimates import ROUNDING
from .z_scores import Between, Within

SEED = 0
BETWEEN, WITHIN, MIXED = "between", "within", "mixed"
_FEW_CELLS, _PERMUTATIONS_OF_FEW, _PERMUTATIONS = 2_000, 5_000, 2_000
_AT_ONCE = 50  # permutations
_FEW_GROUPS = 8  # up to which a dense product is the quicker


class PermutationTest(NamedTuple):
    design: str
    permutations: int
    overall: float
    p: Floats  # of each measure, before any correction; NaN where it never varies
    z_scores: Floats  # (group, measure), as observed


def permutation_test(
    tallies: Sequence[Tally], measures: Measures, permutations: int | None = None
) -> PermutationTest | None:
    """Tests whether groups differ, overall and in each measure, from one tally a group.

    It gives None where there is nothing to permute.
    """
    counts = np.array([len(tally.respondents) for tally in tallies])
    if len(counts) < 2 or not counts.all() or counts.max() < 2:
        return None
    respondents, totals, squares = (np.concatenate(part) for part in zip(*tallies, strict=True))
    people = np.unique(respondents, return_inverse=True)[1]
    groups = np.repeat(np.arange(len(counts)), counts)
    design = _design(people, groups)
    # A label with no weight takes the pooled mean, and so moves no group from it.
    measures = copy(measures)
    pooled = np.nan_to_num(measures.means(totals.sum(0)))
    measures.scores = np.where(measures.counted > 0, measures.scores, pooled)
    cells = (Within if design == WITHIN else Between)(Tally(people, totals, squares), measures)
    if permutations is None:
        permutations = _PERMUTATIONS_OF_FEW if len(people) <= _FEW_CELLS else _PERMUTATIONS

    varies = np.abs(cells.residuals).max(0) > np.sqrt(ROUNDING)
    varies &= np.all([tally.totals.sum(0) @ measures.counted for tally in tallies], axis=0)
    # Each level's sum is scaled to a like spread, or 24 repertoires would drown 3 families.
    overall = np.zeros(len(varies))
    for level in (FAMILY, REPERTOIRE):
        overall[measures.at(level)] = max(varies[measures.at(level)].sum(), 1) ** -0.5

    def statistics(z_scores: Floats) -> Floats:
        each = (z_scores**2).sum(2) * varies
        return np.dstack([each @ overall, each])

    observed = cells.z_scores(np.add.reduceat(cells.features, counts.cumsum() - counts)[None])
    threshold = statistics(observed) * (1 - 1e-9) - 1e-12  # so that a tie counts as one
    batches = _permuted_sums(cells.features, people, groups, design, permutations)
    as_large = np.hstack([statistics(cells.z_scores(sums)) >= threshold for sums in batches])
    made = as_large.shape[1]
    p = (1 + as_large.sum(1).max(0)) / (1 + made)
    # Permuting evens out how much the groups say. Where one says far less, a repertoire that
    # two or three people use then seems to differ, by the groups' sizes alone.
    floor = chdtrc(len(counts) - 1, cells.chi_square(groups))
    each = np.where(varies, np.maximum(p[1:], floor), np.nan)
    return PermutationTest(design, made, float(p[0]), each, observed[0, 0])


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


def _permuted_sums(
    features: Floats, people: Integers, groups: Integers, design: str, permutations: int
) -> Iterator[Floats]:
    """The groups' sums (permutation, group, feature), a batch at a time.

    Each of some shuffles of the groups meets each of some shuffles of the cells. Any two such
    permutations are independent, so p is as precise as if each were drawn anew, at a small part
    of the cost.
    """
    generator, count = np.random.default_rng(SEED), int(groups[-1]) + 1
    total = features.sum(0)
    if len(groups) > _FEW_CELLS:  # twice as quick, and too many for exact ties to matter
        features = features.astype(np.float32)
    shuffled = groups[_orders(people, design, _AT_ONCE, generator)]
    if count <= _FEW_GROUPS:
        members = (shuffled[:, None] == np.arange(count - 1)[:, None]).astype(features.dtype)
        members = members.reshape(-1, len(groups))
    else:
        from scipy.sparse import csc_array  # which is slow to import

        batch, cells = np.nonzero(shuffled < count - 1)
        places = batch * (count - 1) + shuffled[batch, cells], cells
        shape = _AT_ONCE * (count - 1), len(groups)
        members = csc_array((np.ones(len(cells), features.dtype), places), shape)
    for order in _orders(people, design, -(-permutations // _AT_ONCE), generator):
        sums = (members @ features.take(order, 0)).reshape(_AT_ONCE, count - 1, -1)
        yield np.concatenate([sums, total - sums.sum(1, keepdims=True)], axis=1)


def _orders(people: Integers, design: str, count: int, generator: np.random.Generator) -> Integers:
    """For each permutation, the cell that lands in each cell's place.

    A respondent's cells change places among themselves. Unless the design is within
    respondents, those with as many cells also change places with each other, whole.
    """
    by_person = np.argsort(people, kind="stable")
    cells = np.bincount(people)[people[by_person]]
    orders = np.empty((count, len(people)), np.int64)
    for size in np.unique(cells):
        places = by_person[cells == size].reshape(-1, size)
        who = np.tile(np.arange(len(places)), (count, 1))
        moved = places[who if design == WITHIN else generator.permuted(who, axis=1, out=who)]
        if size > 1:
            generator.permuted(moved, axis=2, out=moved)
        orders[:, places.ravel()] = moved.reshape(count, -1)
    return orders
