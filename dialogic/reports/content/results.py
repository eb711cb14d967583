"""A whole report: findings, cautions, sections of figures and tables, and the methods."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ...inference.message import gettext, pgettext
from ...records import Record
from ...rendering.tables import ReportTable
from ..data.measures import FAMILY, INDEX, REPERTOIRE
from ..data.options import ReportOptions
from ..drawing.figures import Figure
from ..output.page import render_part
from ..statistics.analysis import Analysis
from ..statistics.archipelagos import Archipelagos
from ..statistics.comparing import GroupComparison
from ..statistics.correction import PredictorOf
from . import tabulating
from .archipelagos import ArchipelagoContent
from .cautions import cautions
from .charting import Charts
from .count_tables import CountTables
from .findings import Findings, comparison_keys
from .methods import methods
from .next_checks import next_checks
from .weight_charts import WeightCharts
from .weighting import weights_table
from .wording import LEVEL_NAMES, LEVEL_TITLES, ReportWording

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
    predictor_of: PredictorOf | None = None,
) -> "Results":
    """Analyses coded records, and gives the report that every output is written from.

    `info` tells which model made the suggestions. `agreement`, between the study's coders, goes
    in the methods. `predictor_of` lets the model narrow a sample's intervals.
    """
    return Results(Analysis(records, options or ReportOptions(), predictor_of), info, agreement)


class Results:
    """An analysis in words, figures and tables."""

    def __init__(
        self, analysis: Analysis, info: "Provenance | None", agreement: "Agreement | None"
    ) -> None:
        self.analysis, self.options, self.counts = analysis, analysis.options, analysis.counts
        self.spans_behind = analysis.spans_behind
        self.basis = analysis.basis
        table, records = analysis.table, analysis.table.records
        kept = np.unique(table.record).tolist() if self.options.where else range(len(records))
        self.texts = [(number + 1, records[number]) for number in kept]

        self.say = say = ReportWording(self.options.language)
        self._findings = Findings(analysis, say)
        self._count_tables = CountTables(self._findings)
        self.title = self.mark(self.options.title or pgettext("report", "Discursive repertoires"))
        self.definitions: Mapping[str, str] = {}  # the study's own wordings, for a paper
        self.findings = self._findings.paragraphs()
        self.cautions = cautions(analysis, say)
        between_coders = agreement.between_coders(say.language) if agreement else []
        self.method_paragraphs = methods(self._findings, info, between_coders)
        self.archipelagos = found = Archipelagos.of(analysis)
        self._archipelagos = content = found and ArchipelagoContent(found, self._findings)
        if content:
            self.findings.append(content.findings_text())
            self.method_paragraphs.append(say(*content.methods()))
        self.methods = " ".join(self.method_paragraphs)

    def heading(self, name: str) -> str:
        """The title that was chosen, or else one with the study's name."""
        return self.title if self.options.title else f"{self.title}: {name}"

    @cached_property
    def sections(self) -> list[Section]:
        """The figures and tables of a page or a document, under their headings."""
        analysis, say, charts = self.analysis, self.say, Charts(self._findings)
        sections = []
        for level, key, figures in (
            (FAMILY, "families", [charts.overall_families()]),
            (REPERTOIRE, "repertoires", [charts.overall_repertoires()]),
            (INDEX, "index", [*filter(None, [WeightCharts(charts).overall_table()])]),
        ):
            if level in self._findings.levels:
                tables = [tabulating.overall_table(self._findings, level)]
                tables += [weights_table(analysis, say)] if level == INDEX else []
                sections.append(Section(key, self.mark(LEVEL_TITLES[level]), [], figures, tables))
        for number, comparison in enumerate(analysis.all_comparisons, 1):
            sections.append(self._comparison(f"comparison-{number}", comparison, charts))
        if content := self._archipelagos:
            parts = [content.findings_text()], [*content.figures(charts)], [*content.tables()]
            sections.append(Section("archipelagos", content.title, *parts))

        sequences = Section("sequences", self.mark(gettext("Repertoires in one text")))
        if figure := charts.succession():
            sequences.figures.append(figure)
            sequences.tables.append(self._count_tables.successions())
        sequences.tables.append(self._count_tables.co_occurrence())
        columns = [say(LEVEL_NAMES[INDEX]), say(pgettext("report", "Value"))]
        summary = replace(self._summary(), columns=columns)
        return [*sections, sequences, Section("summary", summary.title, tables=[summary])]

    @property
    def figures(self) -> list[Figure]:
        return [figure for section in self.sections for figure in section.figures]

    def sheets(self) -> list[ReportTable]:
        """The workbook's tables: the plain counts, then the estimates and tests."""
        counts = [
            self._summary(),
            *self._count_tables.distributions(),
            self._count_tables.co_occurrence(),
        ]
        titles = {table.title for table in counts}
        estimates = (table for section in self.sections for table in section.tables)
        heading = pgettext("report", "Findings")
        said = [[each] for each in (*self.findings, *self.cautions, self.methods)]
        return [
            *counts,
            *(table for table in estimates if table.title not in titles),
            self.say.table(heading, [heading], said),
        ]

    def page(self, name: str) -> str:
        """The report as one HTML page. `name` is the study's, for the title."""
        texts = self.texts if self.options.texts else []
        batches = [texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH)]
        language = self.options.language
        return render_part("report.html", language, results=self, name=name, batches=batches)

    def to_page(self) -> dict[str, Any]:
        """The report as JSON data, for a page that lays it out by itself."""
        sections = [
            vars(section)
            | {
                "figures": [figure._asdict() for figure in section.figures],
                "tables": [table.to_page(self.options.language) for table in section.tables],
            }
            for section in self.sections
        ]
        said = {"findings": self.findings, "cautions": self.cautions, "methods": self.methods}
        to_check = [each._asdict() for each in next_checks(self.analysis)]
        return {**said, "basis": self.basis, "to_check": to_check, "sections": sections}

    def _summary(self) -> ReportTable:
        return self._count_tables.summary([each for _, each in self.texts])

    def mark(self, title: object) -> str:
        """A title that says so if the report is provisional, or of the model's labels."""
        return self._findings.mark(title, self.basis)

    def _comparison(self, key: str, comparison: GroupComparison, charts: Charts) -> Section:
        findings, say, groups = self._findings, self.say, comparison.groups
        contrasts, overall = comparison.contrasts, findings.overall(comparison)
        notes = overall, *findings.to_check(comparison), *findings.matching(comparison)
        section = Section(key, findings.comparison_title(comparison), [*map(say, notes)])
        if not groups:
            if comparison.unmatched is None:
                counts = self.analysis.group_counts(comparison)
                section.tables = [self._count_tables.families_by(comparison, counts)]
            return section
        keys = comparison_keys(comparison)
        compared = sum(bool(each.name and len(each.estimate.respondents)) for each in groups)
        section.notes += map(say, findings.how_to_read(contrasts, compared))
        if comparison.test and not groups[-1].name:
            section.notes.append(
                say(gettext("The group with no value is shown, but takes no part in the tests."))
            )
        section.figures = [*charts.of_comparison(comparison, keys)]
        section.tables = [
            tabulating.groups_table(findings, keys, comparison, overall),
            *tabulating.contrast_tables(findings, comparison, compared),
        ]
        if not (len(groups) == 2 and comparison.test):  # or the tests have shown every share
            note = overall
            if comparison.test:
                note = findings.differences(contrasts, REPERTOIRE, comparison.differs)
            section.tables.append(tabulating.repertoires_table(findings, keys, comparison, note))
        return section
