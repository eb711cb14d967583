"""The tables of plain counts, which have no intervals."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from ...inference.message import Message, gettext, pgettext
from ...inference.repertoires import family_of
from ...records import Record
from ...rendering.numbers import Share
from ...rendering.tables import ReportTable
from ..data.measures import FAMILY, REPERTOIRE
from ..data.options import UNITS
from ..statistics.basis import MODEL, SAMPLE
from ..statistics.comparing import GroupComparison
from ..statistics.counting import Counts, pairs_in_texts, successions
from .findings import Findings
from .wording import LEVEL_NAMES, LEVEL_TITLES, UNIT_NAMES, UNIT_SHARES

_FIGURES = [names[unit] for unit in UNITS for names in (UNIT_NAMES, UNIT_SHARES)]
_REPERTOIRE_COLUMNS = [LEVEL_NAMES[REPERTOIRE], LEVEL_NAMES[FAMILY], *_FIGURES]
_INDEXES = [gettext("Mean weight, by span"), gettext("Mean weight, by word")]


class CountTables:
    def __init__(self, findings: Findings) -> None:
        self.findings, self.analysis, self.say = findings, findings.analysis, findings.say
        self.counts, self.basis = self.analysis.counts, self.analysis.basis

    def summary(self, records: Sequence[Record]) -> ReportTable:
        """The size of the study, and how much of it a person checked."""
        table = self.analysis.table
        figures: list[tuple[Message, float]] = [
            (gettext("Texts"), len(records)),
            (UNIT_NAMES["spans"], len(table)),
            (UNIT_NAMES["words"], int(table.words.sum())),
        ]
        if self.basis != MODEL:
            figures.append((pgettext("report", "Spans checked by a person"), int(table.read.sum())))
            figures.append((gettext("Share checked"), Share(table.read.mean())))
        if unlabelled := sum(not span["label"] for each in records for span in each.spans):
            figures.append((gettext("Spans with no label, not counted"), unlabelled))
        if self.basis != SAMPLE:
            figures += zip(_INDEXES, self._index(self.counts), strict=False)
        rows = [[self.say(name), value] for name, value in figures]
        return self._table(
            pgettext("report", "Summary"), ["", ""], rows, self.basis, weights=self.basis != SAMPLE
        )

    def distributions(self) -> Iterator[ReportTable]:
        """The families and the repertoires: in the whole study, then by each compared column.

        Corrected shares are no ratios of counts, so they have no such tables.
        """
        say, total = self.say, self.counts
        if self.basis != SAMPLE:
            rows: list[list[object]] = [
                [say.measure(FAMILY, each), *total.of_family(each)] for each in total.families
            ]
            yield self._table(
                LEVEL_TITLES[FAMILY], [LEVEL_NAMES[FAMILY], *_FIGURES], rows, self.basis
            )
            rows = [self._row(total, label) for label in total.labels]
            yield self._table(LEVEL_TITLES[REPERTOIRE], _REPERTOIRE_COLUMNS, rows, self.basis)
        for comparison in self.analysis.comparisons:
            if any(group.basis == SAMPLE for group in comparison.groups):
                continue
            column, groups = comparison.column, self.analysis.group_counts(comparison)
            yield self.families_by(comparison, groups)
            rows = [
                [say.group(name), *self._row(counts, label)]
                for name, counts in groups.items()
                for label in self.analysis.table.labels
                if counts.spans[label]
            ]
            title = gettext("Repertoires by {column}", column=column)
            yield self._table(title, [column, *_REPERTOIRE_COLUMNS], rows, comparison.basis)

    def families_by(self, comparison: GroupComparison, groups: Mapping[str, Counts]) -> ReportTable:
        """One row a group, with its counts and shares of each family."""
        say, families, column = self.say, self.counts.families, comparison.column
        columns: list[object] = [column, gettext("Texts"), gettext("Share checked")]
        columns += [
            f"{say.measure(FAMILY, each)}: {say(name)}" for each in families for name in _FIGURES
        ]
        columns += _INDEXES
        rows: list[list[object]] = [
            [
                say.group(name),
                counts.texts,
                counts.checked_share,
                *(figure for family in families for figure in counts.of_family(family)),
                *self._index(counts),
            ]
            for name, counts in groups.items()
        ]
        title = gettext("Families by {column}", column=column)
        return self._table(title, columns, rows, comparison.basis, weights=True)

    def co_occurrence(self) -> ReportTable:
        note = gettext(
            "Texts that hold both repertoires. The diagonal counts the texts that hold the one."
        )
        return self._matrix(gettext("Co-occurrence"), pairs_in_texts(self.analysis.counted), note)

    def successions(self) -> ReportTable:
        note = gettext("How often the column's repertoire comes right after the row's.")
        return self._matrix(gettext("Successions"), successions(self.analysis.counted), note)

    def _matrix(
        self, title: Message, pairs: Counter[tuple[str, str]], note: Message
    ) -> ReportTable:
        used = (label for label in self.counts.labels if self.counts.spans[label])
        names = {label: self.say.measure(REPERTOIRE, label) for label in used}
        rows = [[name, *(pairs[label, other] for other in names)] for label, name in names.items()]
        said = self.say(note, self.findings.sample_alone() or self.findings.caption(self.basis))
        marked = self.findings.mark(title, self.basis)
        return self.say.table(marked, ["", *names.values()], rows, said, matrix=True)

    def _table(
        self,
        title: Message,
        columns: Sequence[object],
        rows: Sequence[list[object]],
        basis: str,
        weights: bool = False,
    ) -> ReportTable:
        findings = self.findings
        note = self.say(findings.caption(basis), findings.weights_source if weights else "")
        return self.say.table(findings.mark(title, basis), columns, rows, note)

    def _row(self, counts: Counts, label: str) -> list[object]:
        names = self.say.measure(REPERTOIRE, label), self.say.measure(FAMILY, family_of(label))
        return [*names, *counts.of([label])]

    def _index(self, counts: Counts) -> list[float]:
        return counts.index(self.analysis.options.weights_in_use)
