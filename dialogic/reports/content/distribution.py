"""The plain counts of a report, and how far the model behind them may be wrong."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...inference.repertoires import FAMILIES, LABELS, family_name, family_of, label_name
from ...records import Record
from ...rendering.tables import ReportTable
from ..data.grouping import Grouping, group_spans
from ..data.options import ReportOptions
from ..data.span_table import SpanTable
from ..statistics.counting import (
    Counts,
    count_groups,
    count_spans,
    pairs_in_texts,
    share,
    successions,
)
from .words import words_in


@dataclass
class Report:
    records: Sequence[Record]
    language: str = "it"
    by: Sequence[str] = ()
    dates: str = "day"
    weights: Mapping[str, float] | None = None
    quality: Mapping[str, Any] = field(default_factory=dict)
    quality_assumed: bool = False
    table: SpanTable | None = None  # the spans to count, where they are at hand or filtered
    groupings: Mapping[str, Grouping] = field(default_factory=dict)  # of `table`, for `by`

    def __post_init__(self) -> None:
        self.words = words_in(self.language)
        self.spans = SpanTable.of(self.records) if self.table is None else self.table
        self.total = count_spans(self.spans)
        options = ReportOptions(dates=self.dates)
        self.groups = {
            column: count_groups(
                self.spans, self.groupings.get(column) or group_spans(self.spans, column, options)
            )
            for column in self.by
        }
        self.labels = list(dict.fromkeys([*LABELS, *self.total.spans]))
        self.families = list(dict.fromkeys([*FAMILIES, *map(family_of, self.labels)]))
        self.unchecked = self.total.spans.total() - self.total.checked

    def caution(self) -> str:
        """How much a person checked, and how wrong the rest may be."""
        if not self.unchecked:
            return self.words["all_checked"]
        said = [
            self.words["unchecked"].format(unchecked=self.unchecked, spans=self.total.spans.total())
        ]
        if not self.quality:
            return " ".join([*said, self.words["error_unknown"]])
        worst = {
            level: 100
            * max(abs(error) for test in self.quality.values() for error in test[level].values())
            for level in ("repertoires", "families")
        }
        said.append(self.words["error_size"].format(**worst))
        return " ".join(said + [self.words["error_assumed"]] * self.quality_assumed)

    def tables(self) -> list[ReportTable]:
        grouped = [
            table(column) for column in self.by for table in (self.families_by, self.repertoires_by)
        ]
        errors = [self.errors()] if self.unchecked and self.quality else []
        return [
            self.summary(),
            self.by_family(),
            self.by_repertoire(),
            *grouped,
            self.together(),
            *errors,
        ]

    def summary(self) -> ReportTable:
        total, spans = self.total, self.total.spans.total()
        figures: dict[str, Any] = {
            "texts": len(self.records),
            "spans": spans,
            "words": total.words.total(),
            "checked": total.checked,
            "checked_share": share(total.checked, spans),
        }
        if unlabelled := sum(not span["label"] for each in self.records for span in each.spans):
            figures["unlabelled"] = unlabelled
        figures.update(zip(("span_index", "word_index"), self._index(total), strict=False))
        rows = [[self.words[key], value] for key, value in figures.items()]
        return ReportTable(self.words["summary"], ["", ""], rows, self.caution())

    def by_family(self) -> ReportTable:
        rows = [
            [family_name(each, self.language), *self.total.of_family(each)]
            for each in self.families
        ]
        return ReportTable(self.words["families"], self._headers("family"), rows)

    def by_repertoire(self) -> ReportTable:
        rows = [self._row(self.total, label) for label in self.labels]
        return ReportTable(self.words["repertoires"], self._headers("repertoire", "family"), rows)

    def families_by(self, column: str) -> ReportTable:
        measures = self._headers()
        columns = [column, *(self.words[key] for key in ("texts", "checked_share"))]
        columns += [
            f"{family_name(each, self.language)}: {name}"
            for each in self.families
            for name in measures
        ]
        columns += [self.words[key] for key in ("span_index", "word_index") if self.weights]
        rows = [
            [
                name or self.words["blank"],
                len(counts.texts),
                share(counts.checked, counts.spans.total()),
                *(figure for family in self.families for figure in counts.of_family(family)),
                *self._index(counts),
            ]
            for name, counts in self.groups[column].items()
        ]
        return ReportTable(self.words["families_by"].format(column), columns, rows)

    def repertoires_by(self, column: str) -> ReportTable:
        rows = [
            [name or self.words["blank"], *self._row(counts, label)]
            for name, counts in self.groups[column].items()
            for label in self.labels
            if counts.spans[label]
        ]
        columns = [column, *self._headers("repertoire", "family")]
        return ReportTable(self.words["repertoires_by"].format(column), columns, rows)

    def together(self) -> ReportTable:
        return self._matrix("together", pairs_in_texts(self.spans))

    def in_succession(self) -> ReportTable:
        return self._matrix("succession", successions(self.spans))

    def errors(self) -> ReportTable:
        rows = [
            [
                name(key, self.language),
                *(round(100 * test[level].get(key, 0.0), 1) for test in self.quality.values()),
            ]
            for level, keys, name in (
                ("families", self.families, family_name),
                ("repertoires", self.labels, label_name),
            )
            for key in keys
        ]
        columns = [
            "",
            *(f"{source} (n = {test['texts']})" for source, test in self.quality.items()),
        ]
        return ReportTable(self.words["error"], columns, rows, self.words["error_note"], digits=1)

    def _matrix(self, title: str, pairs: Counter[tuple[str, str]]) -> ReportTable:
        names = {
            label: label_name(label, self.language)
            for label in self.labels
            if self.total.spans[label]
        }
        rows = [[name, *(pairs[label, other] for other in names)] for label, name in names.items()]
        columns, note = ["", *names.values()], self.words[f"{title}_note"]
        return ReportTable(self.words[title], columns, rows, note, matrix=True)

    def _headers(self, *first: str) -> list[str]:
        return [self.words[key] for key in (*first, "spans", "span_share", "words", "word_share")]

    def _row(self, counts: Counts, label: str) -> list[Any]:
        names = label_name(label, self.language), family_name(family_of(label), self.language)
        return [*names, *counts.of([label])]

    def _index(self, counts: Counts) -> list[float]:
        return counts.index(self.weights) if self.weights else []
