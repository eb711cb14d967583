"""A whole report: findings, cautions, sections of figures and tables, and the methods."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ...inference.checkpoint import Checkpoint
from ...records import Record
from ...rendering.tables import ReportTable
from ..data.measures import FAMILY, INDEX, REPERTOIRE
from ..data.options import ReportOptions
from ..drawing.figures import Figure
from ..output.page import render_part
from ..statistics.analysis import Analysis
from ..statistics.comparing import Contrast, GroupComparison
from ..statistics.correction import Correction
from . import tabulating
from .charting import Charts
from .distribution import Report
from .findings import Wording
from .methods import methods

if TYPE_CHECKING:
    from ...provenance import Provenance
    from ..agreement.coders import Agreement

_BATCH = 250  # texts that a page shows at once


@dataclass
class Section:
    key: str
    title: str
    notes: list[str] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    tables: list[ReportTable] = field(default_factory=list)


def build_results(
    records: Sequence[Record],
    options: ReportOptions | None = None,
    info: "Provenance | None" = None,
    agreement: "Agreement | None" = None,
) -> "Results":
    """`agreement`, between the study's coders, goes in the methods."""
    quality, models = (info.quality, info.models) if info else (None, ())
    return Results(records, options or ReportOptions(), quality, agreement, models)


class Results:
    def __init__(
        self,
        records: Sequence[Record],
        options: ReportOptions,
        quality: Mapping[str, Any] | None = None,
        agreement: "Agreement | None" = None,
        models: Sequence[str] = (),
    ) -> None:
        """`quality` is the model's measured error. None: the file does not say which model."""
        self.options, self.agreement = options, agreement
        self.analysis = analysis = Analysis(records, options)
        self.wording = Wording(analysis)
        self.words, self.spans_behind = self.wording.words, analysis.spans_behind
        kept = np.unique(analysis.table.record).tolist() if options.where else range(len(records))
        self.texts = [(number + 1, records[number]) for number in kept]

        shipped = Checkpoint().settings.quality
        self.counts = Report(
            [record for _, record in self.texts],
            options.language,
            [each.column for each in analysis.comparisons],
            options.dates,
            options.weights,
            shipped if quality is None else quality,
            quality is None,
            analysis.table,
            {each.column: each.grouping for each in analysis.comparisons},
        )
        self.findings = self.wording.findings()
        self.cautions = [*self._model_caution(), *self.wording.cautions()]
        between_coders = agreement.between_coders(options.language) if agreement else []
        model = "assumed" if quality is None else "shipped" if quality == shipped else "other"
        self.methods = methods(self.wording, model, between_coders, models)

    @cached_property
    def sections(self) -> list[Section]:
        analysis, words, charts = self.analysis, self.words, Charts(self.wording)
        sections = []
        if analysis.correction is not None and analysis.correction.total is not None:
            sections.append(self._corrected(analysis.correction, charts))
        for level, title, figures in (
            (FAMILY, "families", [charts.overall_families()]),
            (REPERTOIRE, "repertoires", [charts.overall_repertoires()]),
            (INDEX, "index", []),
        ):
            if level in self.wording.levels:
                table = tabulating.overall_table(self.wording, self.counts.total, level)
                sections.append(Section(title, words[title], [], figures, [table]))
        for number, comparison in enumerate(analysis.all_comparisons, 1):
            sections.append(self._comparison(f"comparison-{number}", comparison, charts))

        sequences = Section("sequences", words["sequences"], tables=[self.counts.together()])
        if figure := charts.succession():
            sequences.figures.append(figure)
            sequences.tables.insert(0, self.counts.in_succession())
        summary = replace(self.counts.summary(), columns=[words["measure"], words["value"]])
        errors = [self.counts.errors()] if self.counts.unchecked and self.counts.quality else []
        return [
            *sections,
            sequences,
            Section("summary", words["summary"], [], [], [summary, *errors]),
        ]

    @property
    def figures(self) -> list[Figure]:
        return [figure for section in self.sections for figure in section.figures]

    def sheets(self) -> list[ReportTable]:
        """The workbook's tables: the plain counts, then the estimates and tests."""
        counts = self.counts.tables()
        titles = {table.title for table in counts}
        estimates = (table for section in self.sections for table in section.tables)
        said = [[each] for each in (*self.findings, *self.cautions, self.methods)]
        return [
            *counts,
            *(table for table in estimates if table.title not in titles),
            ReportTable(self.words["findings"], [self.words["findings"]], said),
        ]

    def page(self, name: str) -> str:
        texts = self.texts if self.options.texts else []
        batches = [texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH)]
        language = self.options.language
        return render_part("report.html", language, results=self, name=name, batches=batches)

    def to_page(self) -> dict[str, Any]:
        """As JSON data, for a page that lays it out by itself."""
        sections = [
            vars(section)
            | {
                "figures": [figure._asdict() for figure in section.figures],
                "tables": [table.to_page(self.options.language) for table in section.tables],
            }
            for section in self.sections
        ]
        said = {"findings": self.findings, "cautions": self.cautions, "methods": self.methods}
        return {**said, "sections": sections}

    def _model_caution(self) -> Iterator[str]:
        if self.counts.unchecked:
            correction = self.analysis.correction
            key = "prefer_corrected" if correction and correction.total else "sampling_only"
            yield f"{self.counts.caution()} {self.wording.say(key)}"

    def _comparison(self, key: str, comparison: GroupComparison, charts: Charts) -> Section:
        wording, column, groups = self.wording, comparison.column, comparison.groups
        is_paired, overall = comparison.unmatched is not None, wording.overall(comparison)
        title = self.words["before_after" if is_paired else "comparison"]
        title = title.format(wording.say.column(column))
        section = Section(key, title, [overall, *([wording.pairs(comparison)] * is_paired)])
        if not groups:
            section.tables = [] if is_paired else [self.counts.families_by(column)]
            return section
        keys = _keys(comparison)
        compared = sum(bool(each.name and len(each.estimate.respondents)) for each in groups)
        section.notes += self._how_to_read(comparison.contrasts, compared)
        section.notes += [] if groups[-1].name else [wording.say("blank")]
        section.figures = [*charts.of_comparison(comparison, keys)]
        section.tables = [
            tabulating.groups_table(wording, keys, groups, overall),
            *tabulating.test_tables(
                wording, column, comparison.contrasts, compared, comparison.differs
            ),
        ]
        if not (len(groups) == 2 and comparison.test):  # or the tests have shown every share
            note = overall
            if comparison.test:
                note = wording.differences(comparison.contrasts, REPERTOIRE, comparison.differs)
            section.tables.append(tabulating.repertoires_table(wording, keys, groups, note))
        return section

    def _corrected(self, correction: Correction, charts: Charts) -> Section:
        wording, say, total, alone = (
            self.wording,
            self.wording.say,
            correction.total,
            correction.alone,
        )
        assert total is not None and alone is not None
        notes = [say("audit", sizes=say.sizes(total.sizes)), wording.halving()]
        tables = [
            tabulating.corrected_table(wording, total, alone, each) for each in wording.levels
        ]
        for plain, each in zip(self.analysis.all_comparisons, self.analysis.corrected, strict=True):
            if each is None or not each.groups:
                continue
            said = [wording.differences(each.contrasts, FAMILY)] if each.contrasts else []
            said += [say("audit_sizes"), *self._how_to_read(each.contrasts, len(each.groups))]
            grouped = [
                tabulating.groups_table(wording, _keys(plain), each.groups, " ".join(said)),
                *tabulating.test_tables(
                    wording, each.column, each.contrasts, len(each.groups), True
                ),
            ]
            prefix = self.words["corrected_prefix"]
            tables += [replace(table, title=prefix.format(table.title)) for table in grouped]
        figures = [charts.corrected(total, alone)]
        return Section("corrected", self.words["corrected_title"], notes, figures, tables)

    def _how_to_read(self, contrasts: Sequence[Contrast], groups: int) -> list[str]:
        say, unit = self.wording.say, self.wording.unit
        if not contrasts:
            return []
        if groups > 2:
            return [say("many_groups", unit=unit)]
        first, second = (say.quoted(group.name) for group in contrasts[0][1:3])
        return [say("two_groups", first=first, second=second, unit=unit)]


def _keys(comparison: GroupComparison) -> dict[str, str]:
    """What `spans_behind` needs to find a comparison."""
    return {"by": comparison.column} | ({} if comparison.unmatched is None else {"paired": "yes"})
