"""Each group's distance from the rest, in standard errors: what a permutation test ranks.

Both designs take a tally with one row a cell, and give each cell `features`. `z_scores` reads the
groups' sums of these (permutation, group, feature), and gives scores for each way to measure
the error. `chi_square` is for the groups as they are, with the more cautious error.
"""

import numpy as np

from ..data.measures import Measures, Tally
from ..data.span_table import Floats, Integers
from .estimates import ROUNDING

# Of how alike one cell's spans are in all measures, the least part that any one is taken to have.
# Chosen on simulated studies: a quarter or more makes the test too cautious in lopsided designs.
_LEAST_ALIKE = 0.1


class Between:
    """Each group's share against the others', over its standard error.

    One error follows from the sizes of the group's cells and from how alike one cell's spans are.
    It misleads where a group says little, since a single use of a rare repertoire then stands
    out. The other grows with the scatter of the group's own cells, and misleads where a few
    talkative people stand against many. So a difference must show by both.
    """

    def __init__(self, cells: Tally, measures: Measures) -> None:
        sizes = cells.totals.sum(1)
        mix = cells.totals.sum(0) / sizes.sum()
        mean = mix @ measures.scores
        self.spread = (mix @ measures.scores**2 - mean**2).clip(min=ROUNDING)
        self.residuals = cells.totals @ measures.scores - sizes[:, None] * mean
        excess = (self.residuals**2).sum(0) / self.spread - cells.squares.sum()
        alike = (excess / max((sizes**2 - cells.squares).sum(), 1)).clip(0, 1)
        # Where no talkative person has a rare repertoire, nothing shows that it comes in runs. Its
        # absence from their many spans would then count as many independent observations.
        shares = measures.is_share
        typical = np.average(alike[shares], weights=self.spread[shares])
        self.alike = np.maximum(alike, _LEAST_ALIKE * typical)
        moments = self.residuals, self.residuals**2, self.residuals * sizes[:, None]
        self.features = np.column_stack([*moments, sizes, cells.squares, sizes**2])

    def z_scores(self, sums: Floats) -> Floats:
        size, apart, together = (sums[..., at, None] for at in (-3, -2, -1))
        residuals, squares, products = np.split(sums[..., :-3], 3, axis=-1)
        shares = residuals / size
        expected = self.spread * ((1 - self.alike) * apart + self.alike * together)
        shown = squares + shares * (shares * together - 2 * products)
        precision = size**2 / np.stack([expected, np.maximum(expected, shown)])
        centre = (shares * precision).sum(2, keepdims=True) / precision.sum(2, keepdims=True)
        return (shares - centre) * np.sqrt(precision)

    def chi_square(self, groups: Integers) -> Floats:
        return (self.z_scores(_sums(self.features, groups)[None])[-1, 0] ** 2).sum(0)


class Within:
    """Each cell against its respondent's own share, as in Mantel and Haenszel's test."""

    def __init__(self, cells: Tally, measures: Measures) -> None:
        people, sizes = cells.respondents, cells.totals.sum(1)
        size, squares = (np.bincount(people, each)[people] for each in (sizes, cells.squares))
        mix = _sums(cells.totals, people)[people] / size[:, None]
        mean = mix @ measures.scores
        self.residuals = cells.totals @ measures.scores - sizes[:, None] * mean
        self.room = sizes * (1 - sizes / size)  # in proportion to a residual's variance
        self.features = np.column_stack([self.residuals, self.room])
        # A residual's variance, if the respondent's spans fell among their cells by chance.
        scale = self.room * squares * size / (size**2 - squares).clip(min=1)
        self.expected = scale[:, None] * (mix @ measures.scores**2 - mean**2)
        # A rare repertoire that never fell in a short answer leaves small residuals of one sign.
        # Measured by their own scatter alone, they would look like a difference.
        variance = np.maximum((self.residuals**2).sum(0), self.expected.sum(0))
        self.spread = (variance / self.room.sum()).clip(min=ROUNDING)

    def z_scores(self, sums: Floats) -> Floats:
        return (sums[..., :-1] / np.sqrt(self.spread * sums[..., -1:]))[None]

    def chi_square(self, groups: Integers) -> Floats:
        sums = _sums(self.residuals, groups)
        means = sums / np.bincount(groups, self.room)[:, None]
        shown = _sums((self.residuals - self.room[:, None] * means[groups]) ** 2, groups)
        variance = np.maximum(_sums(self.expected, groups), shown).clip(min=ROUNDING)
        return (sums**2 / variance).sum(0) * (1 - 1 / len(sums))


def _sums(values: Floats, groups: Integers) -> Floats:
    return np.column_stack([np.bincount(groups, column) for column in values.T])
