"""The figures of a report: what each shows, and with which numbers under it."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ...inference.message import Message, gettext
from ...inference.repertoires import family_name, family_of, label_name
from ...rendering.numbers import Ranged, Share
from ...rendering.palette import GROUP_COLOURS, SIGNS
from ..data.measures import FAMILY, REPERTOIRE
from ..data.span_table import Sizes
from ..drawing import charts
from ..drawing.charts import Chart, Mark, Row
from ..drawing.figures import Figure
from ..statistics.basis import CHECKED, NONE, SAMPLE
from ..statistics.comparing import Group, GroupComparison
from ..statistics.counting import successions
from .findings import Findings
from .weight_charts import MOST_PANELS, WeightCharts, has_dates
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
        self.unit_foot = gettext("Shares {unit}.", unit=findings.unit)
        self._taken: set[str] = set()

    def overall_families(self) -> Figure:
        total = self.analysis.total
        row = Row("", self.marks(total, self.families, {}), self.say(counted(total.sizes)))
        chart = self.chart(
            LEVEL_TITLES[FAMILY], [row], self.family_names, self.unit_foot, total.basis
        )
        return self.figure("families", chart, charts.stacked_bars(chart), total.basis)

    def overall_repertoires(self) -> Figure:
        total = self.analysis.total
        rows = [Row(self.findings.name(at), self.marks(total, [at], {})) for at in self.ranked]
        present = [each for each in SIGNS if any(row.marks[0].family == each for row in rows)]
        legend = [family_name(each, self.say.language) for each in present]
        title, basis = gettext("Repertoires, with 95% intervals"), total.basis
        title = LEVEL_TITLES[REPERTOIRE] if basis == NONE else title
        chart = self.chart(title, rows, legend, self.foot(total.sizes, basis), basis)
        return self.figure("repertoires", chart, charts.interval_bars(chart), basis)

    def of_comparison(
        self, comparison: GroupComparison, keys: Mapping[str, str]
    ) -> Iterator[Figure]:
        """The figures that suit a comparison: curves, bars, dots and semi-radial tables."""
        groups = [each for each in comparison.groups if len(each.estimate.respondents)]
        named, column = [group for group in groups if group.name], comparison.column
        shown = self.say.column(column)
        grouping, basis = comparison.grouping, comparison.basis
        in_named = np.bincount(grouping.rows, grouping.groups < grouping.named)
        sizes = self.analysis.table.select(np.flatnonzero(in_named)).sizes()
        weights, is_dated = WeightCharts(self), len(named) > 1 and has_dates(comparison)
        yield from filter(None, [weights.over_time(comparison, keys)])
        if len(groups) <= _MOST_BARS * (1 if is_dated else _MOST_BAR_FIGURES):
            yield from self._family_bars(groups, keys, basis)
        if 1 < len(named) <= len(GROUP_COLOURS):
            series = [
                f"{self.findings.group_name(each)} (n = {each.sizes.respondents})" for each in named
            ]
            sides = [(each, {**keys, "group": each.name}) for each in named]
            title = gettext("Repertoires by {column}", column=shown)
            yield self._dots(f"repertoires by {column}", title, sides, series, sizes, basis)
        if not is_dated:
            yield from filter(None, [weights.profiles_by(comparison, keys)])
        if not is_dated or len(named) <= MOST_PANELS:
            yield from weights.tables(comparison, keys)

    def succession(self) -> Figure | None:
        """A heat map of which repertoire follows which, or None if no text has two spans."""
        table, language = self.analysis.counted, self.say.language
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
            self.findings.sample_alone(),
        )
        title = gettext("Which repertoire follows which")
        # These are plain counts of checked spans, even where the shares are corrected.
        basis = CHECKED if self.analysis.basis == SAMPLE else self.analysis.basis
        chart = self.chart(title, rows, [row.name for row in rows], foot, basis)
        return self.figure("successions", chart, charts.heat_map(chart), basis)

    def _family_bars(
        self, groups: Sequence[Group], keys: Mapping[str, str], basis: str
    ) -> Iterator[Figure]:
        starts = range(0, len(groups), _MOST_BARS)
        for number, start in enumerate(starts, 1):
            rows = [
                Row(
                    self.findings.group_name(each),
                    self._of_group(each, keys),
                    self.say(counted(each.sizes)),
                )
                for each in groups[start : start + _MOST_BARS]
            ]
            title = self.say(gettext("Families by {column}", column=self.say.column(keys["by"])))
            title += f" ({number}/{len(starts)})" if len(starts) > 1 else ""
            chart = self.chart(title, rows, self.family_names, self.unit_foot, basis)
            yield self.figure(f"families by {keys['by']}", chart, charts.stacked_bars(chart), basis)

    def _dots(
        self,
        name: str,
        title: Message,
        sides: Sequence[tuple[Group, Mapping[str, str]]],
        series: Sequence[str],
        sizes: Sizes,
        basis: str,
    ) -> Figure:
        rows = [
            Row(self.findings.name(at), [self.marks(each, [at], keys)[0] for each, keys in sides])
            for at in self.ranked
        ]
        chart = self.chart(title, rows, series, self.foot(sizes, basis), basis)
        return self.figure(name, chart, charts.interval_dots(chart), basis)

    def _of_group(self, group: Group, keys: Mapping[str, str]) -> list[Mark]:
        return self.marks(group, self.families, {**keys, "group": group.name})

    def marks(self, group: Group, places: Sequence[int], keys: Mapping[str, str]) -> list[Mark]:
        marks = []
        for at in places:
            name = self.measures.names[at]
            family = name if self.measures.levels[at] == FAMILY else family_of(name)
            behind = {**keys, **self.findings.keys(at)}
            marks.append(Mark(self.findings.ranged(group, at), family, behind))
        return marks

    def foot(self, sizes: Sizes, basis: str) -> Message:
        facts = {"unit": self.findings.unit, "sizes": counted(sizes)}
        if basis == NONE:
            return gettext("Shares {unit}; {sizes}.", **facts)
        return gettext("Shares {unit}, with 95% intervals; {sizes}.", **facts)

    def chart(
        self,
        title: Message | str,
        rows: Sequence[Row],
        series: Sequence[str],
        foot: Message | str,
        basis: str,
    ) -> Chart:
        """The basis is drawn into the picture, which may be pasted without its caption."""
        foot = self.say(foot, "" if basis == CHECKED else self.findings.caption(basis))
        return Chart(self.findings.mark(title, basis), rows, series, foot, self.say.language)

    def figure(self, name: str, chart: Chart, svg: str, basis: str) -> Figure:
        letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
        free = stem = "-".join(re.findall(r"[a-z0-9]+", letters))[:60]
        copy = 1
        while free in self._taken:
            copy += 1
            free = f"{stem}-{copy}"
        self._taken.add(free)
        return Figure(free, chart.title, svg, self.findings.caption(basis))
