"""The tables of plain counts, which have no intervals."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from ...inference.message import Message, gettext, pgettext
from ...inference.repertoires import family_of
from ...records import Record
from ...rendering.tables import ReportTable
from ..data.measures import FAMILY, REPERTOIRE
from ..data.options import UNITS
from ..statistics.analysis import Analysis
from ..statistics.counting import Counts, pairs_in_texts, successions
from .wording import LEVEL_NAMES, LEVEL_TITLES, UNIT_NAMES, UNIT_SHARES, ReportWording

_FIGURES = [names[unit] for unit in UNITS for names in (UNIT_NAMES, UNIT_SHARES)]
_REPERTOIRE_COLUMNS = [LEVEL_NAMES[REPERTOIRE], LEVEL_NAMES[FAMILY], *_FIGURES]
_INDEXES = [gettext("Weighted index, by span"), gettext("Weighted index, by word")]


class CountTables:
    def __init__(self, analysis: Analysis, say: ReportWording) -> None:
        self.analysis, self.counts, self.say = analysis, analysis.counts, say

    def summary(self, records: Sequence[Record], note: str) -> ReportTable:
        """The size of the study, and how much of it a person checked."""
        counts = self.counts
        figures: list[tuple[Message, float]] = [
            (gettext("Texts"), len(records)),
            (UNIT_NAMES["spans"], counts.spans.total()),
            (UNIT_NAMES["words"], counts.words.total()),
            (pgettext("report", "Spans checked by a person"), counts.checked),
            (gettext("Share checked"), counts.checked_share),
        ]
        if unlabelled := sum(not span["label"] for each in records for span in each.spans):
            figures.append((gettext("Spans with no label, not counted"), unlabelled))
        figures += zip(_INDEXES, self._index(counts), strict=False)
        rows = [[self.say(name), value] for name, value in figures]
        return self.say.table(pgettext("report", "Summary"), ["", ""], rows, note)

    def distributions(self) -> Iterator[ReportTable]:
        """The families and the repertoires: in the whole study, then by each compared column."""
        say, total = self.say, self.counts
        rows: list[list[object]] = [
            [say.measure(FAMILY, each), *total.of_family(each)] for each in total.families
        ]
        yield say.table(LEVEL_TITLES[FAMILY], [LEVEL_NAMES[FAMILY], *_FIGURES], rows)
        rows = [self._row(total, label) for label in total.labels]
        yield say.table(LEVEL_TITLES[REPERTOIRE], _REPERTOIRE_COLUMNS, rows)
        for comparison in self.analysis.comparisons:
            column, groups = comparison.column, self.analysis.group_counts(comparison)
            yield self.families_by(column, groups)
            labels = total.labels
            rows = [
                [say.group(name), *self._row(counts, label)]
                for name, counts in groups.items()
                for label in labels
                if counts.spans[label]
            ]
            title = gettext("Repertoires by {column}", column=column)
            yield say.table(title, [column, *_REPERTOIRE_COLUMNS], rows)

    def families_by(self, column: str, groups: Mapping[str, Counts]) -> ReportTable:
        """One row a group, with its counts and shares of each family."""
        say, families = self.say, self.counts.families
        columns: list[object] = [column, gettext("Texts"), gettext("Share checked")]
        columns += [
            f"{say.measure(FAMILY, each)}: {say(name)}" for each in families for name in _FIGURES
        ]
        columns += _INDEXES if self.analysis.options.weights else []
        rows = [
            [
                say.group(name),
                counts.texts,
                counts.checked_share,
                *(figure for family in families for figure in counts.of_family(family)),
                *self._index(counts),
            ]
            for name, counts in groups.items()
        ]
        return say.table(gettext("Families by {column}", column=column), columns, rows)

    def co_occurrence(self) -> ReportTable:
        note = gettext(
            "Texts that hold both repertoires. The diagonal counts the texts that hold the one."
        )
        return self._matrix(gettext("Co-occurrence"), pairs_in_texts(self.analysis.table), note)

    def successions(self) -> ReportTable:
        note = gettext("How often the column's repertoire comes right after the row's.")
        return self._matrix(gettext("Successions"), successions(self.analysis.table), note)

    def _matrix(
        self, title: Message, pairs: Counter[tuple[str, str]], note: Message
    ) -> ReportTable:
        used = (label for label in self.counts.labels if self.counts.spans[label])
        names = {label: self.say.measure(REPERTOIRE, label) for label in used}
        rows = [[name, *(pairs[label, other] for other in names)] for label, name in names.items()]
        return self.say.table(title, ["", *names.values()], rows, note, matrix=True)

    def _row(self, counts: Counts, label: str) -> list[object]:
        names = self.say.measure(REPERTOIRE, label), self.say.measure(FAMILY, family_of(label))
        return [*names, *counts.of([label])]

    def _index(self, counts: Counts) -> list[float]:
        weights = self.analysis.options.weights
        return counts.index(weights) if weights else []
