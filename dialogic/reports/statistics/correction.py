"""Shares corrected for the model's error, by prediction-powered inference with power tuning.

    corrected = person's share in the audit + power * (machine's in all - machine's in the audit)

The bracket is 0 on average, because the audit is drawn at random. So it takes noise away and
adds no bias, however wrong the machine is, as long as the machine's coding is of one kind in
and out of the audit. That is why a span checked outside the audit counts by its suggestion.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, compress
from typing import Any, NamedTuple

import numpy as np

from ...records import Record, is_checked
from ..data.measures import FAMILY, Measures, Tally
from ..data.span_table import NO_LABEL, Floats, Integers, Mask, SpanTable, words_of
from .comparing import Contrast, Group, GroupComparison, contrasts
from .estimates import ROUNDING, Estimate, difference_p, estimate

FEWEST_AUDITED = 10  # checked records, for a corrected share of the study or of a group
# Of the audit. Those checked first are the ones that the analyst chose, or that the file's order
# puts first, and so are no random sample.
_LEAST_CHECKED = 0.8
_MOST_UNSUGGESTED = 0.05  # of the spans outside the audit
_UNLIKE = 4  # standard errors between the machine's shares in the audit and in all
_RARE = 5  # spans of the audit; under this, their variance says little


class _Parts(NamedTuple):
    """The terms of the formula, over the same respondents."""

    person: Estimate
    shift: Floats
    person_deviations: Floats
    shift_deviations: Floats
    respondents: Integers
    # A span checked outside the audit keeps the suggestion of its day, and a model that has
    # since learnt would say something nearer the person's label. This is how far that could
    # move the machine's shares. It counts as error, in the tuning and in the interval.
    drift: Floats
    audited_spans: int
    spans: int


@dataclass(frozen=True)
class CorrectedComparison:
    column: str
    groups: Sequence[Group]  # their sizes are those of their part of the audit
    left_out: Sequence[str]  # groups with too few records in the audit
    contrasts: Sequence[Contrast]


def is_audited(record: Record) -> bool:
    """Whether a person has read and checked the whole of a record of the audit."""
    labelled = [span for span in record.spans if span["label"]] if record.audit is not None else []
    return bool(labelled) and all(is_checked(span) and not span.get("bulk") for span in labelled)


class Correction:
    """The audit among a table's records. `total` is None while too little of it is checked."""

    def __init__(self, table: SpanTable, measures: Measures, unit: str = "spans") -> None:
        self.table, self.measures, self.unit = table, measures, unit
        self.included = np.bincount(table.record, minlength=len(table.records)) > 0
        self.drawn = self.included & [record.audit is not None for record in table.records]
        self.audited = self.drawn.copy()
        self.audited[self.drawn] = [*map(is_audited, compress(table.records, self.drawn))]
        self.needed = max(FEWEST_AUDITED, math.ceil(_LEAST_CHECKED * self.drawn.sum()))
        self.power = 0.0
        self.audit_alone_because: str | None = None
        self.total: Group | None = None
        self.alone: Group | None = None
        if self.audited.sum() < self.needed or not self._is_enough(self.included):
            return

        outside = table.select(~self.drawn[table.record])
        suggested = outside.select(outside.suggested != NO_LABEL)
        sample = self._machine_in_audit()
        self.machine = _joined(sample, replace(suggested, label=suggested.suggested))
        self.machine_corrected = _joined(sample, outside)
        parts = self._parts(self.included)
        if len(outside) - len(suggested) > _MOST_UNSUGGESTED * len(outside):
            self.audit_alone_because = "unsuggested"
        elif self._is_unlike(parts):
            self.audit_alone_because = "unlike"
        else:
            self.power = self._tuned(parts)
        self.total = self._group("", self.included)
        self.alone = Group.of("", self.total.sizes, parts.person)

    def compare(self, comparison: GroupComparison) -> CorrectedComparison | None:
        """None where the groups divide a record's spans: the machine's own spans have none."""
        grouping = comparison.grouping
        members = [self.table.select(rows) for rows in grouping.members[: grouping.named]]
        if not all(spans.holds_whole_records() for spans in members):
            return None
        groups, left_out = [], []
        for name, spans in zip(grouping.names, members, strict=False):
            records = np.bincount(spans.record, minlength=len(self.included)) > 0
            if self._is_enough(records):
                groups.append(self._group(name, records))
            else:
                left_out.append(name)
        found = self._contrasts(groups) if len(groups) > 1 else []
        return CorrectedComparison(grouping.column, groups, left_out, found)

    def more_to_halve(self) -> int | None:
        """Records to add to the audit to halve the widest family interval. None if none would.

        Checking more shrinks only the audit's part of the variance, which goes as 1/n - 1/N.
        The rest comes from having these respondents and not others.
        """
        assert self.total is not None
        variance = self.total.estimate.variance
        widest = max(self.measures.at(FAMILY), key=lambda at: variance[at])
        floor = estimate(Tally.of(self.table, self.unit), self.measures).variance[widest]
        if floor >= variance[widest] / 4:
            return None
        audited, records = int(self.audited.sum()), int(self.included.sum())
        shrink = (variance[widest] / 4 - floor) / (variance[widest] - floor)
        return math.ceil(1 / (shrink * (1 / audited - 1 / records) + 1 / records)) - audited

    def _is_enough(self, records: Mask) -> bool:
        audited = records & self.audited
        tally = Tally.of(self.table.select(audited[self.table.record]), self.unit)
        return audited.sum() >= FEWEST_AUDITED and len(tally.respondents) > 1

    def _machine_in_audit(self) -> SpanTable:
        table, rows = self.table, []
        respondent = dict(zip(table.record.tolist(), table.respondent.tolist(), strict=True))
        for number in np.flatnonzero(self.drawn).tolist():
            record = table.records[number]
            spans = record.audit["spans"] if record.audit else []
            for at, words in enumerate(words_of(record.text, spans)):
                label = table.labels.index(spans[at]["label"])
                rows.append((number, at, respondent[number], label, label, words))
        columns = np.array(rows, np.int64).reshape(-1, 6).T
        return SpanTable(table.records, table.labels, *columns, np.zeros(len(rows), bool))  # type: ignore[call-arg]

    def _parts(self, records: Mask) -> _Parts:
        def among(table: SpanTable, chosen: Mask) -> Estimate:
            return estimate(Tally.of(table.select(chosen[table.record]), self.unit), self.measures)

        audited = records & self.audited
        person, in_audit = among(self.table, audited), among(self.machine, audited)
        in_all = among(self.machine, records)
        respondents = np.union1d(in_all.respondents, person.respondents)

        def spread(found: Estimate) -> Floats:
            deviations = np.zeros((len(respondents), len(found.value)))
            deviations[np.searchsorted(respondents, found.respondents)] = found.deviations
            return deviations

        return _Parts(
            person,
            np.nan_to_num(in_all.value - in_audit.value),
            spread(person),
            spread(in_all) - spread(in_audit),
            respondents,
            np.nan_to_num(among(self.machine_corrected, records).value - in_all.value),
            int(audited[self.table.record].sum()),
            int(records[self.table.record].sum()),
        )

    def _is_unlike(self, parts: _Parts) -> bool:
        """Whether the machine's coding of the audit cannot be a random part of all its coding."""
        families = self.measures.at(FAMILY)
        variance = (parts.shift_deviations**2).sum(0) + parts.audited_spans**-2.0
        return bool((parts.shift**2 > _UNLIKE**2 * variance)[families].any())

    def _tuned(self, parts: _Parts) -> float:
        """The power with the least summed variance: one for all shares, so that they add up."""
        shares = self.measures.is_share
        person, shift = parts.person_deviations[:, shares], parts.shift_deviations[:, shares]
        noise = (shift**2).sum() + (parts.drift[shares] ** 2).sum()
        return float(np.clip(-(person * shift).sum() / noise, 0, 1)) if noise > ROUNDING else 0.0

    def _group(self, name: str, records: Mask) -> Group:
        parts, is_share = self._parts(records), self.measures.is_share
        person = parts.person
        value = person.value + self.power * parts.shift
        value = np.where(is_share, value.clip(0, 1), value)
        deviations = parts.person_deviations + self.power * parts.shift_deviations
        variance = (deviations**2).sum(0) + (self.power * parts.drift) ** 2
        independent = person.independent
        if self.power:
            # An audit that found no error in n spans still allows about 3 in n.
            floor = 2 / parts.audited_spans**2
            worth = (value * (1 - value) / np.maximum(variance, floor)).clip(max=parts.spans)
            least = np.minimum(person.value, value), 1 - np.maximum(person.value, value)
            is_rare = np.minimum(*least) * parts.audited_spans < _RARE
            independent = np.where(is_rare, person.independent, worth)
        found = Estimate(
            value, parts.respondents, deviations, variance, independent, person.freedom, is_share
        )
        sizes = self.table.select((records & self.audited)[self.table.record]).sizes()
        return Group.of(name, sizes, found)

    def _contrasts(self, groups: Sequence[Group]) -> list[Contrast]:
        """For each measure the pair with the least p, which is multiplied by the pairs tried."""
        pairs = list(combinations(range(len(groups)), 2))
        p = np.array([difference_p(groups[a].estimate, groups[b].estimate) for a, b in pairs])
        values = np.array([group.estimate.value for group in groups])
        z_scores = np.zeros_like(values)
        for at, best in enumerate(p.argmin(0).tolist()):
            lower, higher = sorted(pairs[best], key=lambda group: values[group, at])
            z_scores[[lower, higher], at] = -1, 1
        least = np.where(values.any(0), (p.min(0) * len(pairs)).clip(max=1), np.nan)
        return contrasts(groups, self.measures, z_scores, least)


def _joined(first: SpanTable, second: SpanTable) -> SpanTable:
    columns: dict[str, Any] = {
        name: np.concatenate([column, getattr(second, name)])
        for name, column in vars(first).items()
        if isinstance(column, np.ndarray)
    }
    return replace(first, **columns)
