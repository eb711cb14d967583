"""What a figure rests on: all of its spans checked, a random sample of them, or nothing."""

from typing import NamedTuple

import numpy as np

from ...learning.audit import FEWEST_SAMPLED, needed, strata
from ..data.span_table import Floats, Integers, Mask, SpanTable

CHECKED, SAMPLE, NONE = "checked", "sample", "none"
MODEL = "model"  # the model's own labels are what is studied
TOLERANCE = 0.02  # of a figure's spans, which may be unread
SAMPLE_TOLERANCE = 0.05  # the same, of the spans of its sample
# A group may have a tenth unread, if that is two spans at most or the study is within tolerance.
_FEW, _FEW_SHARE = 2, 0.1
# A stratum that the sample missed in a group is left to the others, unless it is sampled this
# many times more thinly than they are.
_THINNER = 2
_NO_STRATUM = -1


class Shortfall(NamedTuple):
    """What is left to check before a figure has a basis, in texts."""

    unread: int  # all those with a span that nobody has read
    unfinished: int  # of these, the ones that were drawn for the sample
    uncovered: int  # and the ones that no sample stands for
    sampled: int  # read, and in the sample
    record: int  # the index of the first unread one

    @property
    def more(self) -> int:
        """The fewest further checks that could give a basis."""
        lacking = max(FEWEST_SAMPLED - self.sampled, self.unfinished, 1)
        return min(self.unread, max(lacking, FEWEST_SAMPLED * bool(self.uncovered)))


class Sample:
    """How many texts each text of a study stands for.

    In a stratum with a large enough sample, a drawn text stands for its share of the stratum, and
    the others for none, even if they were checked by choice. Any other text stands for itself.
    """

    def __init__(self, table: SpanTable) -> None:
        count = len(table.records)
        self.stratum: Integers = np.full(count, _NO_STRATUM)
        self.weights = np.ones(count)
        self.drawn: Mask = np.zeros(count, bool)
        self.stratum_weights: list[float] = []
        self._is_finished = table.read.mean() >= 1 - TOLERANCE
        if table.read.all() or all(record.audit is None for record in table.records):
            return
        spans = np.bincount(table.record, minlength=count)
        unread = np.bincount(table.record, ~table.read, count)
        found = strata(table.records)
        study = sum(len(each.members) for each in found)
        for each in found:
            members, sample = np.array(each.members), np.array(each.drawn)
            is_finished = unread[members].sum() <= TOLERANCE * spans[members].sum()
            if is_finished or len(sample) < needed(len(members), study):
                continue
            self.stratum[members] = len(self.stratum_weights)
            self.stratum_weights.append(len(members) / len(sample))
            self.weights[members] = 0
            self.weights[sample] = self.stratum_weights[-1]
            self.drawn[sample] = True

    @property
    def in_strata(self) -> Mask:
        """For each record, whether a sample stands for it."""
        return self.stratum != _NO_STRATUM

    def basis(self, spans: SpanTable) -> str:
        """Decides what a figure of these spans can rest on."""
        is_few = self._is_finished and (~spans.read).sum() <= _FEW_SHARE * len(spans)
        if is_few or _are_few(~spans.read):
            return CHECKED
        sampled = spans.read & self.drawn[spans.record]
        if (
            len(np.unique(spans.record[sampled])) < FEWEST_SAMPLED
            or len(np.unique(spans.respondent[sampled])) < 2
        ):
            return NONE
        weights = self.weights[spans.record]
        unread, missed = ~spans.read & (weights > 0), self._missed(spans)
        # By weight, since an unread span of the sample stands for many.
        unknown = (weights[unread].sum() + missed.sum()) / (weights.sum() + missed.sum())
        is_known = unknown <= SAMPLE_TOLERANCE or (
            not missed.any() and _are_few(unread[weights > 0])
        )
        return SAMPLE if is_known else NONE

    def unknown(self, spans: SpanTable) -> Floats:
        """Under a sample, how many spans of unknown label each row stands for."""
        return np.where(spans.read, 0, self.weights[spans.record]) + self._missed(spans)

    def shortfall(self, spans: SpanTable) -> Shortfall:
        """Counts what is left to check among spans that have no basis."""
        records = np.unique(spans.record)
        unread = np.unique(spans.record[~spans.read])
        unfinished = int(self.drawn[unread].sum())
        return Shortfall(
            len(unread),
            unfinished,
            int((~self.in_strata[unread]).sum()),
            int(self.drawn[records].sum()) - unfinished,
            int(unread[0]),
        )

    def _missed(self, spans: SpanTable) -> Mask:
        """The rows of strata that have no drawn text among these, and that no others stand for."""
        stratum, drawn = self.stratum[spans.record], self.drawn[spans.record]
        weights = self.weights[spans.record]
        usual = (weights**2).sum() / weights.sum()
        thin = np.flatnonzero(np.array(self.stratum_weights) > _THINNER * usual)
        return np.isin(stratum, np.setdiff1d(thin, stratum[drawn]))


def _are_few(unread: Mask) -> bool:
    return bool(unread.sum() <= max(TOLERANCE * len(unread), min(_FEW, _FEW_SHARE * len(unread))))
