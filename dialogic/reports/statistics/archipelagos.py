"""Archipelagos of meaning: how often a person gave each theme, and with which repertoires.

Only the texts whose themes she has looked at are counted. They have a basis of their own, by the
rule that labels have: she looked at all of them, or at all of a random sample.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ...learning.audit import FEWEST_SAMPLED
from ...records import themes_are_decided
from ..data.columns import names_themes
from ..data.measures import REPERTOIRE, Measures, Tally
from ..data.respondents import plain
from ..data.span_table import NO_LABEL, Integers, Mask, SpanTable
from .analysis import Analysis
from .basis import CHECKED, MODEL, NONE, SAMPLE
from .comparing import Group, GroupComparison, compare
from .estimates import allowing_for, estimate
from .evidence import Evidence


class ThemeShares(Measures):
    """Each theme's share of the spans. A span may have several, so its label is its set of them."""

    def __init__(self, themes: Sequence[str], sets: Sequence[frozenset[str]]) -> None:
        self.scores = np.array([[theme in each for theme in themes] for each in sets], float)
        self.counted = np.ones_like(self.scores)
        # Tests are corrected within a level, and the themes make one as the repertoires do.
        self.names, self.levels = list(themes), [REPERTOIRE] * len(themes)
        self.is_share = np.ones(len(themes), bool)


class Archipelagos:
    """The estimates of a study's themes, which are in order of frequency."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self._unit = analysis, analysis.options.unit
        self._decided = np.array([*map(themes_are_decided, analysis.table.records)])
        self._spellings: dict[str, str] = {}  # "Lavoro" and "lavoro " are one theme
        sets = self._theme_sets(analysis.covered)
        counts = Counter(theme for each in sets if each for theme in each)
        themes = sorted(counts, key=lambda theme: (-counts[theme], theme))
        distinct = [each for each in dict.fromkeys(sets) if each is not None]
        self.measures = ThemeShares(themes, distinct)
        places = {each: at for at, each in enumerate(distinct)}
        self._table = replace(
            self._looked_at(analysis.covered),
            labels=[str(at) for at in places.values()],
            label=np.array([NO_LABEL if each is None else places[each] for each in sets]),
        )
        self._evidence = Evidence(self._looked_at(analysis.whole), self.measures, None, False)
        self.total = self._group("", np.arange(len(self._table)))
        if any(map(names_themes, analysis.options.where)):
            # Such a filter keeps only texts that she has looked at, and so hides those that she
            # has not.
            whole = self._evidence.sample.basis(self._looked_at(analysis.whole))
            self.total = self.total if whole == self.total.basis else _provisional(self.total)
        self.basis = self.total.basis

    @classmethod
    def of(cls, analysis: Analysis) -> "Archipelagos | None":
        """Gives None where no span has a theme, or where the model's labels are what is studied."""
        records = analysis.table.records
        has_themes = any(span.get("themes") for record in records for span in record.spans)
        if not has_themes or analysis.basis == MODEL:
            return None
        has_words = analysis.table.amounts(analysis.options.unit) > 0
        spans = analysis.table.select(has_words).spans()
        return cls(analysis) if any(span.get("themes") for _, span in spans) else None

    def rows_of(self, theme: int) -> Integers:
        """The counted spans that have a theme."""
        rows = self.total.counted
        return rows[self.measures.scores[self._table.label[rows], theme] > 0]

    @cached_property
    def comparisons(self) -> list[GroupComparison]:
        """The themes' shares in the groups of each of the report's comparisons."""
        found = []
        for each in self.analysis.all_comparisons:
            if names_themes(each.column) or not each.groups:
                continue
            groups = []
            for labelled, rows in zip(each.groups, each.grouping.members, strict=True):
                group = self._group(labelled.name, rows)
                groups.append(_provisional(group) if labelled.basis == NONE else group)
            compared = compare(each.grouping, groups, self.measures)
            found.append(replace(compared, unmatched=each.unmatched))
        return found

    @cached_property
    def within_repertoires(self) -> list[Group]:
        """The themes' shares of each repertoire's spans, the most frequent repertoire first."""
        table, rows = self.analysis.table, self.total.counted
        given = table.label[rows]
        return [
            self._part(table.labels[label], self._table, rows[given == label], self.measures)
            for label, _ in Counter(given.tolist()).most_common()
        ]

    @cached_property
    def each(self) -> list[Group]:
        """The families, repertoires and mean weight of each theme's spans."""
        table, measures = self.analysis.table, self.analysis.measures
        return [
            self._part(theme, table, self.rows_of(at), measures)
            for at, theme in enumerate(self.measures.names)
        ]

    def _theme_sets(self, table: SpanTable) -> list[frozenset[str] | None]:
        """Each span's themes, or None where nobody has looked at them."""
        counted: Mask = self._decided[table.record] & (table.label != NO_LABEL)
        sets: list[frozenset[str] | None] = [None] * len(table)
        rows = np.flatnonzero(counted).tolist()
        for row, (_, span) in zip(rows, table.select(counted).spans(), strict=True):
            names = map(plain, span.get("themes") or ())
            sets[row] = frozenset(self._spellings.setdefault(n.casefold(), n) for n in names)
        return sets

    def _looked_at(self, table: SpanTable) -> SpanTable:
        return replace(table, read=table.read & self._decided[table.record])

    def _group(self, name: str, rows: Integers) -> Group:
        return self._evidence.group(name, self._table, rows, self._unit, predicted=False)

    def _part(self, name: str, table: SpanTable, rows: Integers, measures: Measures) -> Group:
        """Estimates spans that the coding itself chose, which take the basis of the whole."""
        spans, sample = table.select(rows), self._evidence.sample
        weights = sample.weights[spans.record] if self.basis == SAMPLE else None
        tally = Tally.of(spans, self._unit, weights)
        found, sizes = estimate(tally, measures), spans.sizes()
        if self._unknown and len(tally.respondents):  # every such span might belong here
            found = allowing_for(
                found, self._unknown / (self._unknown + tally.totals.sum()), measures
            )
        group = Group(name, sizes, found, found.bounds(), tally, rows, self.basis)
        is_thin = self.basis == SAMPLE and sizes.answers < FEWEST_SAMPLED
        return _provisional(group) if self.basis == NONE or is_thin else group

    @cached_property
    def _unknown(self) -> float:
        """The spans or words that the whole's basis tolerates unread."""
        table = self._table
        unknown = ~table.read if self.basis == CHECKED else self._evidence.sample.unknown(table)
        return float(unknown @ table.amounts(self._unit))


def _provisional(group: Group) -> Group:
    found = replace(group.estimate, freedom=0)  # which leaves it no interval
    return replace(group, estimate=found, bounds=found.bounds(), basis=NONE)
