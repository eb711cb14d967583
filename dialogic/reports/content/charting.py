"""The figures of a report: what each shows, and with which numbers under it."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ...inference.message import Message, gettext
from ...inference.repertoires import family_name, family_of, label_name
from ...rendering.numbers import Ranged, Share
from ...rendering.palette import GROUP_COLOURS, SIGNS
from ..data.columns import as_day
from ..data.measures import FAMILY, REPERTOIRE
from ..data.span_table import Sizes
from ..drawing import charts
from ..drawing.charts import Chart, Mark, Row
from ..drawing.figures import Figure
from ..statistics.comparing import Group, GroupComparison
from ..statistics.counting import successions
from .findings import Findings
from .tabulating import CORRECTION_SERIES
from .wording import LEVEL_TITLES, counted

_MOST_BARS = 12  # in one figure, so that it fits a page
_MOST_BAR_FIGURES = 5


class Charts:
    """Makes the figures of one report, each with a file name of its own."""

    def __init__(self, findings: Findings) -> None:
        self.findings, self.say = findings, findings.say
        self.analysis, self.measures = findings.analysis, findings.measures
        self.families = self.measures.at(FAMILY)
        self.family_names = [findings.name(at) for at in self.families]
        values = self.analysis.total.bounds.value
        used = (at for at in self.measures.at(REPERTOIRE) if values[at])
        self.ranked = sorted(used, key=lambda at: -values[at])
        checked = self.analysis.counts.checked_share
        self.caption = self.say(gettext("Spans checked by a person: {share}.", share=checked))
        self.unit_foot = gettext("Shares {unit}.", unit=findings.unit)
        self._taken: set[str] = set()

    def overall_families(self) -> Figure:
        total = self.analysis.total
        row = Row("", self._marks(total, self.families, {}), self.say(counted(total.sizes)))
        chart = self._chart(LEVEL_TITLES[FAMILY], [row], self.family_names, self.unit_foot)
        return self._figure("families", chart, charts.stacked_bars(chart))

    def overall_repertoires(self) -> Figure:
        total = self.analysis.total
        rows = [Row(self.findings.name(at), self._marks(total, [at], {})) for at in self.ranked]
        present = [each for each in SIGNS if any(row.marks[0].family == each for row in rows)]
        legend = [family_name(each, self.say.language) for each in present]
        foot = self._foot(total.sizes)
        chart = self._chart(gettext("Repertoires, with 95% intervals"), rows, legend, foot)
        return self._figure("repertoires", chart, charts.interval_bars(chart))

    def of_comparison(
        self, comparison: GroupComparison, keys: Mapping[str, str]
    ) -> Iterator[Figure]:
        """The figures that suit a comparison: lines over time, bars of families, and dots."""
        groups = [each for each in comparison.groups if len(each.estimate.respondents)]
        named, column = [group for group in groups if group.name], comparison.column
        shown = self.say.column(column)
        grouping = comparison.grouping
        sizes = self.analysis.table.select(
            np.unique(grouping.rows[grouping.groups < grouping.named])
        ).sizes()
        days = [day for group in named if (day := as_day(group.name))]
        is_dated = len(days) == len(named) > 1
        if len(named) > 1 and (is_dated or comparison.unmatched is not None):
            if comparison.unmatched is None:
                kind, title = "over_time", gettext("Families over time: {column}", column=shown)
            else:
                kind, title = "before_after", gettext("Before and after: {column}", column=shown)
            times = [day.toordinal() for day in days] if is_dated else [*range(len(named))]
            rows = [
                Row(each.name, self._of_group(each, keys), f"n = {each.sizes.respondents}")
                for _, each in sorted(zip(times, named, strict=True), key=lambda pair: pair[0])
            ]
            chart = self._chart(title, rows, self.family_names, self._foot(sizes))
            yield self._figure(f"{kind} {column}", chart, charts.lines(chart, sorted(times)))
        if len(groups) <= _MOST_BARS * (1 if is_dated else _MOST_BAR_FIGURES):
            yield from self._family_bars(groups, keys)
        if 1 < len(named) <= len(GROUP_COLOURS):
            series = [f"{each.name} (n = {each.sizes.respondents})" for each in named]
            sides = [(each, {**keys, "group": each.name}) for each in named]
            title = gettext("Repertoires by {column}", column=shown)
            yield self._dots(f"repertoires by {column}", title, self.ranked, sides, series, sizes)

    def corrected(self, title: Message, corrected: Group, alone: Group) -> Figure:
        total = self.analysis.total
        series = [*map(self.say, CORRECTION_SERIES)]
        sides: list[tuple[Group, Mapping[str, str]]] = [(corrected, {}), (alone, {}), (total, {})]
        more = self.findings.audit(corrected)
        return self._dots("corrected", title, self.families, sides, series, total.sizes, more)

    def succession(self) -> Figure | None:
        """A heat map of which repertoire follows which, or None if no text has two spans."""
        table, language = self.analysis.table, self.say.language
        if not (pairs := successions(table)):
            return None
        labels = [label for label in table.labels if any(label in pair for pair in pairs)]
        rows = []
        for first in labels:
            total = sum(pairs[first, second] for second in labels)
            marks = [
                Mark(
                    Ranged.of(Share, pairs[first, second] / max(total, 1), np.nan, np.nan),
                    family_of(second),
                    {"after": first, "repertoire": second},
                )
                for second in labels
            ]
            rows.append(Row(label_name(first, language), marks, str(total)))
        following = table.following()
        sizes = table.select(np.union1d(following, following - 1)).sizes()
        foot = self.say(
            gettext(
                "Rows: the span before. Columns: the span after. The grey is the share of the "
                "row, whose number of successions is on the right."
            ),
            f"{self.say(counted(sizes))}.",
        )
        title = gettext("Which repertoire follows which")
        chart = self._chart(title, rows, [row.name for row in rows], foot)
        return self._figure("successions", chart, charts.heat_map(chart))

    def _family_bars(self, groups: Sequence[Group], keys: Mapping[str, str]) -> Iterator[Figure]:
        starts = range(0, len(groups), _MOST_BARS)
        for number, start in enumerate(starts, 1):
            rows = [
                Row(
                    self.say.group(each.name),
                    self._of_group(each, keys),
                    self.say(counted(each.sizes)),
                )
                for each in groups[start : start + _MOST_BARS]
            ]
            title = self.say(gettext("Families by {column}", column=self.say.column(keys["by"])))
            title += f" ({number}/{len(starts)})" if len(starts) > 1 else ""
            chart = self._chart(title, rows, self.family_names, self.unit_foot)
            yield self._figure(f"families by {keys['by']}", chart, charts.stacked_bars(chart))

    def _dots(
        self,
        name: str,
        title: Message,
        places: Sequence[int],
        sides: Sequence[tuple[Group, Mapping[str, str]]],
        series: Sequence[str],
        sizes: Sizes,
        more: Message | str = "",
    ) -> Figure:
        rows = [
            Row(self.findings.name(at), [self._marks(each, [at], keys)[0] for each, keys in sides])
            for at in places
        ]
        chart = self._chart(title, rows, series, self.say(self._foot(sizes), more))
        return self._figure(name, chart, charts.interval_dots(chart))

    def _of_group(self, group: Group, keys: Mapping[str, str]) -> list[Mark]:
        return self._marks(group, self.families, {**keys, "group": group.name})

    def _marks(self, group: Group, places: Sequence[int], keys: Mapping[str, str]) -> list[Mark]:
        marks = []
        for at in places:
            name = self.measures.names[at]
            family = name if self.measures.levels[at] == FAMILY else family_of(name)
            behind = {**keys, **self.findings.keys(at)}
            marks.append(Mark(self.findings.ranged(group, at), family, behind))
        return marks

    def _foot(self, sizes: Sizes) -> Message:
        return gettext(
            "Shares {unit}, with 95% intervals; {sizes}.",
            unit=self.findings.unit,
            sizes=counted(sizes),
        )

    def _chart(
        self, title: Message | str, rows: Sequence[Row], series: Sequence[str], foot: Message | str
    ) -> Chart:
        return Chart(self.say(title), rows, series, self.say(foot), self.say.language)

    def _figure(self, name: str, chart: Chart, svg: str) -> Figure:
        letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
        free = stem = "-".join(re.findall(r"[a-z0-9]+", letters))[:60]
        copy = 1
        while free in self._taken:
            copy += 1
            free = f"{stem}-{copy}"
        self._taken.add(free)
        return Figure(free, chart.title, svg, self.caption)
