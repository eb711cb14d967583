"""Estimates any part of a study from the evidence that it has."""

from dataclasses import replace

import numpy as np

from ..data.measures import Measures, Tally
from ..data.span_table import NO_LABEL, Integers, SpanTable
from .basis import CHECKED, MODEL, NONE, SAMPLE, Sample
from .comparing import Group
from .correction import Correction, PredictorOf
from .estimates import allowing_for, estimate


class Evidence:
    """A study's checks and its sample. With `of_model`, every label counts as it stands."""

    def __init__(
        self, whole: SpanTable, measures: Measures, predictor_of: PredictorOf | None, of_model: bool
    ) -> None:
        self.measures, self.of_model = measures, of_model
        self.sample = Sample(whole)
        self.correction = Correction(whole, self.sample, measures, predictor_of)

    def group(
        self, name: str, table: SpanTable, rows: Integers, unit: str, predicted: bool
    ) -> Group:
        """Decides the basis of these rows of a table, and estimates them on it.

        `predicted` is False where the checking itself chose the rows, as it does for a theme.
        """
        spans, sample = table.select(rows), self.sample
        basis = MODEL if self.of_model else sample.basis(spans)
        labelled = spans.label != NO_LABEL
        weights, unknown = labelled.astype(float), np.zeros(len(spans))
        if basis == CHECKED:
            weights, unknown = spans.read.astype(float), (~spans.read).astype(float)
        elif basis == SAMPLE:
            weights, unknown = sample.weights[spans.record] * spans.read, sample.unknown(spans)

        tally = Tally.of(spans, unit, weights)
        if basis == SAMPLE and predicted:
            found = self.correction.corrected(spans, unit)
        elif basis == SAMPLE:
            found = self.correction.alone(spans, unit)
        else:
            found = estimate(tally, self.measures)
        if basis == NONE:
            found = replace(found, freedom=0)  # which leaves it no interval
        elif unread := unknown @ spans.amounts(unit):
            found = allowing_for(found, unread / (unread + tally.totals.sum()), self.measures)
        sizes = (spans if labelled.all() else spans.select(labelled)).sizes()
        shortfall = sample.shortfall(spans) if basis == NONE else None
        return Group(name, sizes, found, found.bounds(), tally, rows[weights > 0], basis, shortfall)
