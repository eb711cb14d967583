"""The figures of a report: what each shows, and with which numbers under it."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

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
from .findings import Wording

_MOST_BARS = 12  # in one figure, so that it fits a page
_MOST_BAR_FIGURES = 5


class Charts:
    def __init__(self, wording: Wording) -> None:
        self.wording, self.words, self.say = wording, wording.words, wording.say
        self.analysis, self.measures = wording.analysis, wording.measures
        self.families = self.measures.at(FAMILY)
        self.family_names = [wording.name(at) for at in self.families]
        values = self.analysis.total.bounds.value
        used = (at for at in self.measures.at(REPERTOIRE) if values[at])
        self.ranked = sorted(used, key=lambda at: -values[at])
        table = self.analysis.table
        self.caption = self.say("caption", share=Share(table.checked.mean()))
        self._taken: set[str] = set()

    def overall_families(self) -> Figure:
        total = self.analysis.total
        row = Row("", self._marks(total, self.families, {}), self.say.sizes(total.sizes))
        foot = self.say("foot_unit", unit=self.wording.unit)
        chart = self._chart(self.words["families"], [row], self.family_names, foot)
        return self._figure("families", chart, charts.stacked_bars(chart))

    def overall_repertoires(self) -> Figure:
        total = self.analysis.total
        rows = [Row(self.wording.name(at), self._marks(total, [at], {})) for at in self.ranked]
        present = [each for each in SIGNS if any(row.marks[0].family == each for row in rows)]
        legend = [family_name(each, self.wording.language) for each in present]
        foot = self._foot(total.sizes)
        chart = self._chart(self.words["with_intervals"], rows, legend, foot)
        return self._figure("repertoires", chart, charts.interval_bars(chart))

    def of_comparison(
        self, comparison: GroupComparison, keys: Mapping[str, str]
    ) -> Iterator[Figure]:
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
            kind = "over_time" if comparison.unmatched is None else "before_after"
            times = [day.toordinal() for day in days] if is_dated else [*range(len(named))]
            rows = [
                Row(each.name, self._of_group(each, keys), f"n = {each.sizes.respondents}")
                for _, each in sorted(zip(times, named, strict=True), key=lambda pair: pair[0])
            ]
            foot = self._foot(sizes)
            chart = self._chart(self.words[kind].format(shown), rows, self.family_names, foot)
            yield self._figure(f"{kind} {column}", chart, charts.lines(chart, sorted(times)))
        if len(groups) <= _MOST_BARS * (1 if is_dated else _MOST_BAR_FIGURES):
            yield from self._family_bars(groups, keys)
        if 1 < len(named) <= len(GROUP_COLOURS):
            series = [f"{each.name} (n = {each.sizes.respondents})" for each in named]
            sides = [(each, {**keys, "group": each.name}) for each in named]
            title = self.words["repertoires_by"].format(shown)
            yield self._dots(f"repertoires by {column}", title, self.ranked, sides, series, sizes)

    def corrected(self, corrected: Group, alone: Group) -> Figure:
        total = self.analysis.total
        series = [self.words[key] for key in ("corrected_value", "audit_alone", "uncorrected")]
        sides: list[tuple[Group, Mapping[str, str]]] = [(corrected, {}), (alone, {}), (total, {})]
        title, audit = self.words["corrected_title"], self.say.sizes(corrected.sizes)
        more = self.say("audit", sizes=audit)
        return self._dots("corrected", title, self.families, sides, series, total.sizes, more)

    def succession(self) -> Figure | None:
        table, language = self.analysis.table, self.wording.language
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
        foot = f"{self.words['succession_foot']} {self.say.sizes(sizes)}."
        chart = self._chart(self.words["succession_figure"], rows, [row.name for row in rows], foot)
        return self._figure("successions", chart, charts.heat_map(chart))

    def _family_bars(self, groups: Sequence[Group], keys: Mapping[str, str]) -> Iterator[Figure]:
        starts = range(0, len(groups), _MOST_BARS)
        for number, start in enumerate(starts, 1):
            rows = [
                Row(
                    self.wording.group_name(each),
                    self._of_group(each, keys),
                    self.say.sizes(each.sizes),
                )
                for each in groups[start : start + _MOST_BARS]
            ]
            title = self.words["families_by"].format(self.say.column(keys["by"]))
            title += f" ({number}/{len(starts)})" if len(starts) > 1 else ""
            foot = self.say("foot_unit", unit=self.wording.unit)
            chart = self._chart(title, rows, self.family_names, foot)
            yield self._figure(f"families by {keys['by']}", chart, charts.stacked_bars(chart))

    def _dots(
        self,
        name: str,
        title: str,
        places: Sequence[int],
        sides: Sequence[tuple[Group, Mapping[str, str]]],
        series: Sequence[str],
        sizes: Sizes,
        more: str = "",
    ) -> Figure:
        rows = [
            Row(self.wording.name(at), [self._marks(each, [at], keys)[0] for each, keys in sides])
            for at in places
        ]
        chart = self._chart(title, rows, series, f"{self._foot(sizes)} {more}".strip())
        return self._figure(name, chart, charts.interval_dots(chart))

    def _of_group(self, group: Group, keys: Mapping[str, str]) -> list[Mark]:
        return self._marks(group, self.families, {**keys, "group": group.name})

    def _marks(self, group: Group, places: Sequence[int], keys: Mapping[str, str]) -> list[Mark]:
        marks = []
        for at in places:
            name = self.measures.names[at]
            family = name if self.measures.levels[at] == FAMILY else family_of(name)
            behind = {**keys, **self.wording.keys(at)}
            marks.append(Mark(self.wording.ranged(group, at), family, behind))
        return marks

    def _foot(self, sizes: Sizes) -> str:
        return self.say("foot_intervals", unit=self.wording.unit, sizes=self.say.sizes(sizes))

    def _chart(self, title: str, rows: Sequence[Row], series: Sequence[str], foot: str) -> Chart:
        return Chart(title, rows, series, foot, self.wording.language)

    def _figure(self, name: str, chart: Chart, svg: str) -> Figure:
        letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
        free = stem = "-".join(re.findall(r"[a-z0-9]+", letters))[:60]
        copy = 1
        while free in self._taken:
            copy += 1
            free = f"{stem}-{copy}"
        self._taken.add(free)
        return Figure(free, chart.title, svg, self.caption)
