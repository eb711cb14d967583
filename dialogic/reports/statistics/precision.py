"""How wide the families' intervals are so far, cheaply enough to follow each check."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...learning.audit import FEWEST_SAMPLED
from ...records import Record
from ..data.measures import FAMILY, Measures, Tally
from ..data.respondents import find_respondents
from ..data.span_table import SpanTable
from .estimates import estimate


class Precision(NamedTuple):
    widths: dict[str, float]  # of each family's 95% interval, from 0 to 1
    sampled: int  # texts
    members: int  # those that the sample was drawn from

    @property
    def widest(self) -> float:
        return max(self.widths.values())

    def more_for(self, width: float) -> int | None:
        """About how many more texts would bring every family to this width. None if none would."""
        wanted = math.ceil(self.sampled * (self.widest / width) ** 2)
        return max(wanted - self.sampled, 0) if wanted <= self.members else None


def precision(samples: Sequence[tuple[int, Sequence[Record]]]) -> Precision | None:
    """Measures the intervals of a sample alone, or gives None while it is too small.

    Each stratum is given as its number of texts, and the checked records of its sample.
    """
    records = [record for _, sample in samples for record in sample]
    if len(records) < FEWEST_SAMPLED:
        return None
    table = SpanTable.of(records, find_respondents(records).of_record)
    weights = np.array([members / len(sample) for members, sample in samples for _ in sample])
    measures = Measures(table.labels)
    tally = Tally.of(table, "spans", weights[table.record] * table.read)
    if len(tally.respondents) < 2:
        return None
    _, low, high = estimate(tally, measures).bounds()
    widths = {measures.names[at]: float(high[at] - low[at]) for at in measures.at(FAMILY)}
    return Precision(widths, len(records), sum(members for members, _ in samples))
