"""Shares from a checked random sample, narrowed by predictions of the person's labels.

    corrected = person's share in the sample + power * (predicted in all - predicted in the sample)

The bracket is 0 on average, since the sample is random and no prediction depends on its own
text's checks. So it takes noise away and adds no bias, however wrong the predictions are. This is
prediction-powered inference, with power tuning and cross-prediction.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...records import Record
from ..data.measures import FAMILY, REPERTOIRE, Measures, Tally
from ..data.span_table import Floats, Integers, SpanTable
from .basis import Sample
from .estimates import ROUNDING, Estimate, estimate

if TYPE_CHECKING:
    from ...learning.cross_prediction import CrossPredictor

PredictorOf = Callable[[Sequence[Record]], "CrossPredictor"]

# Texts outside the sample, in all and for each one in it: more would hardly narrow an interval.
MOST_PREDICTED, _FOR_EACH_DRAWN = 3000, 15
_MOST_CHOSEN = 600  # texts checked by choice that the model reads only to learn from them
_RARE = 5  # spans of the sample; under this, their variance says little
_MOST_POWER = 1.5  # over 1, since a fit to few checks is drawn towards the mean
_SEED = 0


class _Predicted(NamedTuple):
    """A random part of each stratum that includes its sample, one row a record."""

    records: Integers
    weights: Floats  # how many of its stratum's records each stands for
    totals: dict[str, Floats]  # for each unit, the amount that it is expected to have of each label


class _Parts(NamedTuple):
    """The terms of the formula, over the same respondents."""

    person: Estimate
    shift: Floats
    person_deviations: Floats
    shift_deviations: Floats
    respondents: Integers


class Correction:
    """Estimates the shares of any part of a study from its sample.

    The model runs on first use. Without `predictor_of`, the estimates are the sample's alone.
    """

    def __init__(
        self, whole: SpanTable, sample: Sample, measures: Measures, predictor_of: PredictorOf | None
    ) -> None:
        self.whole, self.sample, self.measures = whole, sample, measures
        self._predictor_of = predictor_of
        self._spans_of_record = np.bincount(whole.record, minlength=len(whole.records))
        self._respondent = np.zeros(len(whole.records), np.int64)
        self._respondent[whole.record] = whole.respondent
        self._powers: dict[str, float] = {}

    def alone(self, spans: SpanTable, unit: str) -> Estimate:
        """The person's shares in the sample, with each text weighted by how many it stands for."""
        weights = self.sample.weights[spans.record] * spans.read
        found = estimate(Tally.of(spans, unit, weights), self.measures)
        # A thinly sampled stratum gives most of the variance, from few texts (Satterthwaite).
        squares = self.sample.weights[np.unique(spans.record[weights > 0])] ** 2
        freedom = max(squares.sum() ** 2 / (squares**2).sum() - 1, 1)
        return replace(found, freedom=min(found.freedom, freedom))

    def corrected(self, spans: SpanTable, unit: str) -> Estimate:
        """The shares of these spans. Predictions are of whole texts, and help only with those."""
        is_whole = self._spans_of_record[np.unique(spans.record)].sum() == len(spans)
        if not is_whole or not (power := self.power(unit)):
            return self.alone(spans, unit)
        parts = self._parts(spans, unit)
        person = parts.person
        value = self._consistent(person.value + power * parts.shift, person.value)
        deviations = parts.person_deviations + power * parts.shift_deviations
        variance = (deviations**2).sum(0)
        sampled = (spans.read & self.sample.drawn[spans.record]).sum()
        # A sample that found no error in n spans still allows about 3 in n.
        worth = (value * (1 - value) / np.maximum(variance, 2 / sampled**2)).clip(max=len(spans))
        least = np.minimum(np.minimum(person.value, value), 1 - np.maximum(person.value, value))
        return replace(
            person,
            value=value,
            respondents=parts.respondents,
            deviations=deviations,
            variance=variance,
            independent=np.where(least * sampled < _RARE, person.independent, worth),
        )

    def power(self, unit: str) -> float:
        """The power with the least summed variance: one for all shares, so that they add up."""
        if self._predictor_of is not None and unit not in self._powers:
            parts, shares = self._parts(self.whole, unit), self.measures.is_share
            person, shift = parts.person_deviations[:, shares], parts.shift_deviations[:, shares]
            noise = (shift**2).sum()
            best = -(person * shift).sum() / noise if noise > ROUNDING else 0
            self._powers[unit] = float(np.clip(best, 0, _MOST_POWER))
        return self._powers.get(unit, 0.0)

    @cached_property
    def _predicted(self) -> _Predicted:
        assert self._predictor_of is not None
        whole, sample, generator = self.whole, self.sample, np.random.default_rng(_SEED)
        has_spans = self._spans_of_record > 0
        others = generator.permutation(np.flatnonzero(has_spans & (sample.weights == 0)))
        drawn = np.flatnonzero(has_spans & sample.drawn)
        records = np.union1d(drawn, others[: min(MOST_PREDICTED, _FOR_EACH_DRAWN * len(drawn))])
        is_read = has_spans.copy()
        is_read[whole.record[~whole.read]] = False
        chosen = generator.permutation(np.setdiff1d(np.flatnonzero(is_read), records))
        seen = np.union1d(records, chosen[:_MOST_CHOSEN])
        texts = [whole.records[number] for number in seen.tolist()]
        found = self._predictor_of(texts).predict(texts, self._respondent[seen], whole.labels)
        stratum, rows = sample.stratum[records], np.searchsorted(seen, records)
        members = np.bincount(sample.stratum[has_spans & sample.in_strata])
        totals = {"spans": found.spans[rows], "words": found.words[rows]}
        return _Predicted(records, members[stratum] / np.bincount(stratum)[stratum], totals)

    def _parts(self, spans: SpanTable, unit: str) -> _Parts:
        person, predicted = self.alone(spans, unit), self._predicted
        # A text that stands for itself needs no prediction, and counts alike on both sides.
        known = Tally.of(spans, unit, spans.read & ~self.sample.in_strata[spans.record])

        def machine(weights: Floats) -> Estimate:
            rows = np.flatnonzero(weights)
            totals = predicted.totals[unit][rows] * weights[rows, None]
            tally = Tally(self._respondent[predicted.records[rows]], totals, totals.sum(1) ** 2)
            return estimate(Tally.joined(tally, known), self.measures)

        is_counted = np.isin(predicted.records, spans.record[spans.read])
        in_sample = machine(self.sample.weights[predicted.records] * is_counted)
        in_all = machine(predicted.weights * np.isin(predicted.records, spans.record))
        respondents = np.union1d(in_all.respondents, person.respondents)

        def spread(found: Estimate) -> Floats:
            deviations = np.zeros((len(respondents), len(found.value)))
            deviations[np.searchsorted(respondents, found.respondents)] = found.deviations
            return deviations

        shift = np.nan_to_num(in_all.value - in_sample.value)
        return _Parts(
            person, shift, spread(person), spread(in_all) - spread(in_sample), respondents
        )

    def _consistent(self, value: Floats, sampled: Floats) -> Floats:
        """Makes the shares add up, with none under 0 and none for a label that she never gave."""
        families, repertoires = self.measures.at(FAMILY), self.measures.at(REPERTOIRE)
        # Where the correction overshoots a rare label, the sample's own share stands.
        shares = np.where((value > 0) & (sampled > 0), value, sampled)
        shares[families] /= shares[families].sum()
        members = self.measures.scores[:, families]
        summed = shares[repertoires] @ members
        shares[repertoires] *= members @ (shares[families] / np.where(summed > 0, summed, 1))
        return np.where(self.measures.is_share, shares, value)
