"""The figures that show the dialogical weight: the semi-radial table, profiles and curves."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...dialogical_weights import PLACES
from ...inference.message import Message, gettext
from ...inference.repertoires import FAMILIES
from ...rendering.numbers import Ranged, shown
from ..data.columns import as_day
from ..data.measures import INDEX
from ..drawing.charts import Row
from ..drawing.curves import FEW_TIMES, WeightAxis, curves
from ..drawing.figures import Figure
from ..drawing.profiles import profiles
from ..drawing.semiradial import Disc, semiradial
from ..statistics.basis import NONE
from ..statistics.comparing import Group, GroupComparison
from .weighting import places_source, weights_source
from .wording import LEVEL_TITLES, counted

if TYPE_CHECKING:
    from .charting import Charts

Keyed = tuple[Group, Mapping[str, str]]  # a group, and what finds its spans

MOST_PANELS = 6  # of the semi-radial table in one figure, so that it fits a page
MOST_PROFILES = 40
_MOST_PANEL_FIGURES = 4


class WeightCharts:
    """Makes these figures for the report that `charts` belongs to."""

    def __init__(self, charts: "Charts") -> None:
        self.charts, self.findings, self.say = charts, charts.findings, charts.say
        self.options, self.measures = charts.analysis.options, charts.measures
        self.axis = WeightAxis(self.say(LEVEL_TITLES[INDEX]), self.options.weight_scale)

    def overall_table(self) -> Figure | None:
        """The whole study on the semi-radial table."""
        total = self.charts.analysis.total
        return self._table("semi-radial", gettext("Semi-radial table"), [(total, {})], total.basis)

    def tables(self, comparison: GroupComparison, keys: Mapping[str, str]) -> Iterator[Figure]:
        """A comparison on the semi-radial table, one panel a group."""
        groups = self.named(comparison, keys)
        starts = range(0, len(groups), MOST_PANELS)
        if len(groups) < 2 or len(starts) > _MOST_PANEL_FIGURES:
            return
        column = self.say.column(comparison.column)
        for number, start in enumerate(starts, 1):
            title = self.say(gettext("Semi-radial table by {column}", column=column))
            title += f" ({number}/{len(starts)})" if len(starts) > 1 else ""
            name, panels = (
                f"semi-radial by {comparison.column}",
                groups[start : start + MOST_PANELS],
            )
            if figure := self._table(name, title, panels, comparison.basis):
                yield figure

    def profiles_by(self, comparison: GroupComparison, keys: Mapping[str, str]) -> Figure | None:
        """Each group's families and mean weight, on one line."""
        if not 1 < len(groups := self.named(comparison, keys)) <= MOST_PROFILES:
            return None
        column = self.say.column(comparison.column)
        title = gettext("Families and mean weight by {column}", column=column)
        return self.profiles(f"weight by {comparison.column}", title, groups, comparison.basis)

    def profiles(self, name: str, title: Message, groups: Sequence[Keyed], basis: str) -> Figure:
        """The families and mean weight of any groups, one on each line."""
        foot = self.say(
            self.charts.unit_foot,
            gettext("Intervals are at 95%.") if _any_interval(groups) else "",
            gettext("n: respondents."),
            weights_source(self.options),
        )
        rows = [self._row(*each, self.charts.families) for each in groups]
        chart = self.charts.chart(title, rows, self.charts.family_names, foot, basis)
        return self.charts.figure(name, chart, profiles(chart, self.axis), basis)

    def over_time(self, comparison: GroupComparison, keys: Mapping[str, str]) -> Figure | None:
        """The curves of a comparison by date, or of one before and after. Others have none."""
        groups, column = self.named(comparison, keys), self.say.column(comparison.column)
        is_dated, times = has_dates(comparison), [*range(len(groups))]
        if len(groups) < 2 or not (is_dated or comparison.unmatched is not None):
            return None
        if is_dated:
            days = {each.name: day for each, _ in groups if (day := as_day(each.name))}
            groups.sort(key=lambda each: days[each[0].name])
            times = [days[each.name].toordinal() for each, _ in groups]
        if comparison.unmatched is None:
            kind = "over_time"
            title = gettext("Mean weight and families over time: {column}", column=column)
        else:
            kind, title = "before_after", gettext("Before and after: {column}", column=column)
        rows = [self._row(*each, self.charts.families) for each in groups]
        grouping = comparison.grouping
        spans = self.charts.analysis.table.select(
            np.unique(grouping.rows[grouping.groups < grouping.named])
        )
        foot = self.say(
            self.charts.foot(spans.sizes(), comparison.basis),
            gettext("n: respondents.") if len(rows) <= FEW_TIMES else "",
            weights_source(self.options),
        )
        chart = self.charts.chart(title, rows, self.charts.family_names, foot, comparison.basis)
        svg = curves(chart, times, self.axis, bands=comparison.unmatched is None)
        return self.charts.figure(f"{kind} {comparison.column}", chart, svg, comparison.basis)

    def named(self, comparison: GroupComparison, keys: Mapping[str, str]) -> list[Keyed]:
        """The groups that have a name and something to show, in the reader's order."""
        groups = (each for each in comparison.groups if each.name and len(each.tally.respondents))
        ordered = sorted(groups, key=lambda each: self.say.place(each.name))
        return [(each, {**keys, "group": each.name}) for each in ordered]

    def _table(
        self, name: str, title: Message | str, groups: Sequence[Keyed], basis: str
    ) -> Figure | None:
        weights, labels = self.options.weights_in_use, self.measures.names
        places = [at for at in self.charts.ranked if labels[at] in PLACES and labels[at] in weights]
        if not places:
            return None
        discs = [Disc(labels[at], self.findings.name(at), weights[labels[at]]) for at in places]
        rows = []
        for group, keys in groups:
            row = self._row(group, keys, places)
            size = row.detail if group.name else self.say(counted(group.sizes))
            weight = shown(row.weight, 2, self.say.language)
            detail = gettext("{size}; mean weight {weight}", size=size, weight=weight)
            rows.append(row._replace(name=group.name and row.name, detail=self.say(detail)))
        others = [self.findings.name(at) for at in self.charts.ranked if at not in places]
        foot = self.say(
            gettext(
                "Angle: weight. Ring: level. Area: share {unit}. Dashed ray: mean weight.",
                unit=self.findings.unit,
            ),
            gettext("Thick arc: its 95% interval.") if _any_interval(groups) else "",
            gettext("n: respondents.") if groups[0][0].name else "",
            places_source(self.options),
            gettext("With no place here: {names}.", names=self.say.listed(others))
            if others
            else "",
        )
        families = self.charts.family_names[: len(FAMILIES)]
        chart = self.charts.chart(title, rows, families, foot, basis)
        return self.charts.figure(name, chart, semiradial(chart, discs, self.axis), basis)

    def _row(self, group: Group, keys: Mapping[str, str], places: Sequence[int]) -> Row:
        marks, size = self.charts.marks(group, places, keys), f"n = {group.sizes.respondents}"
        return Row(self.findings.group_name(group), marks, size, self._weight(group))

    def _weight(self, group: Group) -> Ranged | None:
        return next((self.findings.ranged(group, at) for at in self.measures.at(INDEX)), None)


def has_dates(comparison: GroupComparison) -> bool:
    """Whether the groups of a comparison are days, weeks, months or years."""
    return all(as_day(group.name) for group in comparison.groups if group.name)


def _any_interval(groups: Sequence[Keyed]) -> bool:
    return any(group.basis != NONE for group, _ in groups)
