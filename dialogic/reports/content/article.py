"""What goes in a paper: the participants, each finding with one figure, and the excerpts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...dialogical_weights import PLACES
from ...files.tables.table import QUESTION_NAMES
from ...inference.message import gettext, ngettext, pgettext
from ...inference.repertoires import LABELS, family_of, fold
from ...rendering.tables import ReportTable
from ...study.definitions import DEFINITIONS
from ..data.columns import names_themes
from ..data.grouping import crossed_columns
from ..data.measures import FAMILY, INDEX, REPERTOIRE
from ..data.respondents import plain
from ..data.span_table import Sizes
from ..drawing.figures import Figure
from ..statistics.basis import MODEL, NONE, SAMPLE
from ..statistics.comparing import SIGNIFICANT, Group, GroupComparison
from .archipelagos import MOST_DRAWN, ArchipelagoContent
from .cautions import cautions
from .charting import Charts
from .excerpts import choose_excerpts
from .findings import Findings, comparison_keys
from .questions import QuestionWording
from .results import Results
from .weight_charts import WeightCharts, has_dates
from .weighting import LEVEL, WEIGHT, level_of, places_source
from .wording import LEVEL_NAMES, LEVEL_TITLES, UNIT_NAMES, interval

_MOST_GROUPS = 8  # of one column, in the table of participants
_MOST_PANELS = 4  # of the semi-radial table; more groups are drawn one on a line
_MOST_QUESTIONS = 25  # listed though not compared; more are an interviewer's turns
_QUOTED_REPERTOIRES = 5
_SIZES = [gettext("Respondents"), gettext("Answers"), UNIT_NAMES["spans"]]


class Finding(NamedTuple):
    title: str
    text: str
    figure: Figure | None
    table: ReportTable | None = None


class Excerpt(NamedTuple):
    text: str
    source: str  # the respondent's code, groups and question


class Article:
    """A report's content in the order and at the length of a paper."""

    def __init__(self, results: Results) -> None:
        self.results, self.analysis = results, results.analysis
        self._quoted: dict[str, list[int]] = {}
        if results.options.texts and results.basis != MODEL:
            self._quoted = choose_excerpts(self.analysis.table, self._labels_to_quote())
        self.say = QuestionWording(results.options.language, self._questions())
        self._findings = Findings(self.analysis, self.say)
        self._charts = Charts(self._findings)

    def covered(self) -> list[str]:
        """Says how many people and texts the report covers, and what its figures rest on."""
        return self._findings.opening()

    def participants(self) -> ReportTable:
        """The respondents, answers and spans of the study, and of each compared group."""
        say, total, table = self.say, self.analysis.total, self.analysis.table
        has_sample = self.analysis.basis == SAMPLE

        def counts(sizes: Sizes, *groups: Group) -> list[int]:
            if not has_sample:
                return [*sizes]
            counted = np.concatenate([np.zeros(0, int), *(group.counted for group in groups)])
            return [*sizes, len(np.unique(table.record[counted[table.read[counted]]]))]

        rows: list[list[object]] = [[say(gettext("Whole study")), "", *counts(total.sizes, total)]]
        for comparison in filter(self._is_of_people, self.analysis.all_comparisons):
            column, groups = say.column(comparison.column), comparison.groups
            if 0 < len(groups) <= _MOST_GROUPS:
                rows += [
                    [column * (at == 0), say.group(group.name), *counts(group.sizes, group)]
                    for at, group in enumerate(groups)
                ]
                continue
            grouping = comparison.grouping
            sizes = table.select(np.unique(grouping.rows)).sizes()
            count = ngettext("{count} group", "{count} groups", grouping.named)
            rows.append([column, say(count), *counts(sizes, *groups or [total])])
        columns = [gettext("Variable"), gettext("Group"), *_SIZES]
        columns += [gettext("Checked answers")] * has_sample
        return say.table(gettext("Participants"), columns, rows)

    def questions(self) -> ReportTable | None:
        """Each question's code and wording, and how many answered it."""
        if not self.say.questions:
            return None
        records, answers = self.analysis.table.records, dict.fromkeys(self.say.questions, 0)
        for number in np.unique(self.analysis.table.record).tolist():
            if (key := plain(records[number].question).casefold()) in answers:
                answers[key] += 1
        rows = [
            [self.say.code(text), text, answers[key]] for key, text in self.say.questions.items()
        ]
        columns = [gettext("Code"), gettext("Question"), gettext("Answers")]
        return self.say.table(gettext("Questions"), columns, rows)

    def findings(self) -> Iterator[Finding]:
        """The repertoires, their weight, each comparison, and the archipelagos."""
        findings, charts, say, total = self._findings, self._charts, self.say, self.analysis.total
        said = say(self._families(), findings.largest(total, REPERTOIRE))
        title = self.results.mark(LEVEL_TITLES[REPERTOIRE])
        yield Finding(title, said, charts.overall_repertoires())
        if INDEX in findings.levels:
            title = self.results.mark(gettext("Dialogical weight"))
            yield Finding(title, findings.weight(), WeightCharts(charts).overall_table())
        for comparison in self.analysis.all_comparisons:
            title, said = findings.comparison_title(comparison), findings.comparison(comparison)
            yield Finding(title, said, self._figure(comparison), self._table(comparison))
        if found := self.results.archipelagos:
            content = ArchipelagoContent(found, findings)
            table = content.frequency_table()
            yield Finding(
                content.title,
                content.findings_text(),
                content.weights(charts),
                replace(table, rows=table.rows[:MOST_DRAWN], note=""),
            )

    def cautions(self) -> list[str]:
        return cautions(self.analysis, self.say)

    def excerpts(self) -> dict[str, list[Excerpt]]:
        """The quotations under the name of each repertoire, those with a starred span first."""
        return {
            self.say.measure(REPERTOIRE, label): [*map(self._excerpt, rows)]
            for label, rows in self._quoted.items()
        }

    def definitions(self, own: Mapping[str, str]) -> ReportTable:
        """The repertoires that the figures and excerpts name. `own` has the study's wordings."""
        say, options, names = self.say, self.results.options, self.analysis.measures.names
        named = {*(names[at] for at in self._charts.ranked), *self._quoted}
        rows = [
            [
                say.measure(REPERTOIRE, label)
                + (f" ({PLACES[label].code})" if label in PLACES else ""),
                say.measure(FAMILY, family_of(label)),
                level_of(label),
                float(options.weights_in_use.get(label, np.nan)),
                own.get(label) or say(DEFINITIONS.get(label, "")),
            ]
            for label in [*LABELS, *sorted(named.difference(LABELS))]
            if label in named
        ]
        columns = [LEVEL_NAMES[REPERTOIRE], LEVEL_NAMES[FAMILY], LEVEL, WEIGHT]
        title, note = gettext("The repertoires in this report"), places_source(options)
        return say.table(title, [*columns, gettext("Definition")], rows, note, digits=2)

    def _families(self) -> str:
        findings, total = self._findings, self.analysis.total
        if total.basis == NONE:
            return findings.caption(NONE)
        items = []
        for at in findings.measures.at(FAMILY):
            share = findings.ranged(total, at)
            facts = {"share": share.value, "interval": interval(share.low, share.high)}
            items.append(
                gettext(
                    "{name} ({share}{interval})", name=self.say.quoted(findings.name(at)), **facts
                )
            )
        said = gettext(
            "As shares {unit}, the families are {items}.",
            unit=findings.unit,
            items=self.say.listed(items),
        )
        return findings.claim(said)

    def _figure(self, comparison: GroupComparison) -> Figure | None:
        charts, keys = WeightCharts(self._charts), comparison_keys(comparison)
        if has_dates(comparison) or comparison.unmatched is not None:
            return charts.over_time(comparison, keys)
        if comparison.grouping.named <= _MOST_PANELS:
            return next(charts.tables(comparison, keys), None)
        return charts.profiles_by(comparison, keys)

    def _table(self, comparison: GroupComparison) -> ReportTable | None:
        """The families and mean weight of a few groups, whose figure gives no such numbers."""
        findings, say = self._findings, self.say
        groups = [each for each, _ in WeightCharts(self._charts).named(comparison, {})]
        if not 1 < len(groups) <= _MOST_PANELS:
            return None
        places = [*findings.measures.at(FAMILY), *findings.measures.at(INDEX)]
        column, bases = say.column(comparison.column), [each.basis for each in groups]
        columns = [column, *(findings.header(findings.name(at), *bases) for at in places)]
        rows = [
            [findings.group_name(each), *(findings.ranged(each, at) for at in places)]
            for each in groups
        ]
        title = gettext("Families and mean weight by {column}", column=column)
        note = say(self._charts.unit_foot, findings.weights_source)
        return say.table(findings.mark(title, comparison.basis), columns, rows, note)

    def _labels_to_quote(self) -> list[str]:
        """The most frequent repertoire, those in which groups differ most, then frequent ones."""
        measures, values = self.analysis.measures, self.analysis.total.bounds.value
        frequent = sorted(measures.at(REPERTOIRE), key=lambda at: -values[at])
        differing = sorted(
            (-abs(each.value), each.measure)
            for comparison in self.analysis.all_comparisons
            for each in comparison.contrasts
            if comparison.differs and each.p < SIGNIFICANT and each.measure in frequent
        )
        places = dict.fromkeys([frequent[0], *(at for _, at in differing), *frequent])
        return [measures.names[at] for at in places][:_QUOTED_REPERTOIRES]

    def _questions(self) -> Sequence[str]:
        """The questions to list, in the file's order."""
        table = self.analysis.table
        asked = {at: plain(table.records[at].question) for at in np.unique(table.record).tolist()}
        questions = list(dict.fromkeys(asked.values()))
        is_compared = any(
            fold(column) in QUESTION_NAMES
            for each in self.analysis.all_comparisons
            for column in crossed_columns(table, each.column)
        )
        if is_compared or (self.results.options.texts and len(questions) <= _MOST_QUESTIONS):
            return questions
        quoted = {asked[int(table.record[row])] for rows in self._quoted.values() for row in rows}
        return [each for each in questions if each in quoted]

    def _is_of_people(self, comparison: GroupComparison) -> bool:
        is_of_questions = fold(comparison.column) in QUESTION_NAMES and bool(self.say.questions)
        return not (is_of_questions or names_themes(comparison.column))

    def _excerpt(self, row: int) -> Excerpt:
        table, say = self.analysis.table, self.say
        record = table.records[table.record[row]]
        parts = [self.analysis.codes[table.respondent[row]]]
        for comparison in filter(self._is_of_people, self.analysis.all_comparisons):
            grouping = comparison.grouping
            names = (grouping.names[at] for at in grouping.groups[grouping.rows == row])
            parts += [f"{say.column(grouping.column)}: {say.group(name)}" for name in names if name]
        parts.append(say.code(record.question))
        if not table.read[row]:
            parts.append(say(pgettext("excerpt", "repertoire not checked")))
        text = record.spans[table.position[row]]["text"]
        return Excerpt(text, "; ".join(filter(None, dict.fromkeys(parts))))
