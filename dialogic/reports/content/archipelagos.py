"""A report's section on archipelagos of meaning: its sentences, tables and figures."""

from collections.abc import Iterator, Mapping, Sequence

from ...inference.message import Message, gettext, ngettext
from ...inference.repertoires import OTHER_FAMILY
from ...rendering.numbers import Points, Probability, Ranged, Share
from ...rendering.palette import GROUP_COLOURS
from ...rendering.tables import ReportTable
from ..data.measures import FAMILY, INDEX, REPERTOIRE
from ..drawing import charts as drawing
from ..drawing.charts import Mark, Row
from ..drawing.figures import Figure
from ..statistics.archipelagos import Archipelagos
from ..statistics.basis import NONE, SAMPLE
from ..statistics.comparing import SIGNIFICANT, Contrast, Group, GroupComparison
from .charting import Charts
from .findings import Findings, comparison_keys
from .weight_charts import MOST_PROFILES, WeightCharts
from .weighting import weights_source
from .wording import LEVEL_NAMES, UNIT_NAMES, UNIT_SHARES, interval, with_interval

TITLE, _THEME = gettext("Archipelagos of meaning"), gettext("Archipelago")
_WITHIN = gettext("Archipelagos within each repertoire")
_OF_EACH = gettext("Families and mean weight of each archipelago")
MOST_DRAWN, _MOST_NAMED = 15, 3  # themes in a figure, and in a sentence


class ArchipelagoContent:
    """Puts the estimates of a study's themes in words, tables and figures."""

    def __init__(self, found: Archipelagos, findings: Findings) -> None:
        self.found, self.findings, self.say = found, findings, findings.say
        self.themes, self.basis = found.measures.names, found.basis
        self.unit = findings.analysis.options.unit
        self.title = findings.mark(TITLE, self.basis)
        self._drawn = range(min(len(self.themes), MOST_DRAWN))

    def findings_text(self) -> str:
        """The findings: the most frequent themes, and how groups differ."""
        total, say = self.found.total, self.say
        if self.basis == NONE:
            return say(self._looked_at(), _to_do())
        values = total.bounds.value
        items = [
            gettext(
                "{name} ({share}{interval})",
                name=say.quoted(self.themes[at]),
                share=Share(values[at]),
                interval=interval(*(Share(end[at]) for end in total.bounds[1:])),
            )
            for at in sorted(range(len(values)), key=lambda at: -values[at])[:_MOST_NAMED]
        ]
        frequent = ngettext(
            "As a share {unit}, the most frequent archipelago is {items}.",
            "As shares {unit}, the most frequent archipelagos are {items}.",
            len(items),
            unit=self.findings.unit,
            items=say.listed(items),
        )
        return say(frequent, *map(self._compared, self.found.comparisons))

    def methods(self) -> Iterator[Message]:
        """The sentences of the methods on themes."""
        yield gettext(
            "Archipelagos of meaning, which are a span's content, were given by a person. A span "
            "may have several, so their shares need not add up to 100%."
        )
        yield self._looked_at()
        if self.basis == SAMPLE:
            yield gettext("Their shares were estimated from the random sample alone.")
        if any(each.test for each in self.found.comparisons):
            yield gettext(
                "Groups were compared on them as on repertoires, with Holm's correction among "
                "the archipelagos."
            )

    def figures(self, charts: Charts) -> Iterator[Figure]:
        """The frequencies, by group too, the themes in each repertoire, and each theme's weight."""
        yield self.frequencies(charts)
        for comparison in self.found.comparisons:
            groups = WeightCharts(charts).named(comparison, comparison_keys(comparison))
            if 1 < len(groups) <= MOST_PROFILES:
                yield self._by_group(charts, comparison, groups)
        rows = [
            Row(
                self.say.measure(REPERTOIRE, each.name),
                self._marks(each, {REPERTOIRE: each.name}),
                str(each.sizes.spans),
            )
            for each in self.found.within_repertoires
        ]
        yield self._grid(charts, "archipelagos within repertoires", _WITHIN, rows, self.basis)
        yield self.weights(charts)

    def frequencies(self, charts: Charts) -> Figure:
        """The most frequent themes, as bars."""
        total = self.found.total
        rows = [Row(mark.keys["theme"], [mark]) for mark in self._marks(total, {})]
        foot = self.say(charts.foot(total.sizes, self.basis), self._only_drawn())
        chart = charts.chart(TITLE, rows, [], foot, self.basis)
        return charts.figure("archipelagos", chart, drawing.interval_bars(chart), self.basis)

    def weights(self, charts: Charts) -> Figure:
        """The families and the mean weight of the most frequent themes."""
        groups = [(each, {"theme": each.name}) for each in self.found.each[:MOST_DRAWN]]
        groups = [each for each in groups if len(each[0].tally.respondents)]
        return WeightCharts(charts).profiles("archipelagos weight", _OF_EACH, groups, self.basis)

    def frequency_table(self) -> ReportTable:
        """Each theme's spans, and their share."""
        found = self.found
        amount = gettext("Spans in the sample") if self.basis == SAMPLE else UNIT_NAMES["spans"]
        columns = [_THEME, amount, self.findings.header(UNIT_SHARES[self.unit], self.basis)]
        rows = [
            [each.name, each.sizes.spans, _share(found.total, at)]
            for at, each in enumerate(found.each)
        ]
        behind = [{"theme": theme} for theme in self.themes]
        return self._table(TITLE, columns, rows, behind, self._looked_at())

    def tables(self) -> Iterator[ReportTable]:
        """The numbers behind each figure, for every theme."""
        found, findings, say = self.found, self.findings, self.say
        share = findings.header(UNIT_SHARES[self.unit], self.basis)
        behind = [{"theme": theme} for theme in self.themes]
        yield self.frequency_table()
        for comparison in found.comparisons:
            yield from self._comparison_tables(comparison)

        cells = [(each, at) for each in found.within_repertoires for at in _present(each)]
        rows: list[list[object]] = [
            [say.measure(REPERTOIRE, each.name), self.themes[at], _share(each, at)]
            for each, at in cells
        ]
        keys = [{REPERTOIRE: each.name, **behind[at]} for each, at in cells]
        yield self._table(_WITHIN, [LEVEL_NAMES[REPERTOIRE], _THEME, share], rows, keys)

        places = [*findings.measures.at(FAMILY), *findings.measures.at(INDEX)]
        columns = [_THEME, *(findings.header(findings.name(at), self.basis) for at in places)]
        rows = [[each.name, *(findings.ranged(each, at) for at in places)] for each in found.each]
        yield self._table(
            _OF_EACH, columns, rows, behind, weights_source(findings.analysis.options)
        )

        repertoires = findings.measures.at(REPERTOIRE)
        cells = [(each, at) for each in found.each for at in _present(each) if at in repertoires]
        rows = [[each.name, findings.name(at), findings.ranged(each, at)] for each, at in cells]
        keys = [{"theme": each.name, **findings.keys(at)} for each, at in cells]
        title = gettext("Repertoires of each archipelago")
        yield self._table(title, [_THEME, LEVEL_NAMES[REPERTOIRE], share], rows, keys)

    def _comparison_tables(self, comparison: GroupComparison) -> Iterator[ReportTable]:
        findings, basis, keys = self.findings, comparison.basis, comparison_keys(comparison)
        column = self.say.column(comparison.column)
        cells = [(group, at) for group in comparison.groups for at in _present(group)]
        rows = [
            [findings.group_name(each), self.themes[at], _share(each, at)] for each, at in cells
        ]
        behind = [{**keys, "group": each.name, "theme": self.themes[at]} for each, at in cells]
        share = findings.header(UNIT_SHARES[self.unit], *(each.basis for each in comparison.groups))
        title = gettext("Archipelagos by {column}", column=column)
        yield self._table(title, [column, _THEME, share], rows, behind, basis=basis)
        if contrasts := comparison.contrasts:
            tests = [
                [
                    self.themes[each.measure],
                    f"{each.second.name} − {each.first.name}",
                    Ranged.of(Points, each.value, each.low, each.high),
                    Probability(each.p),
                ]
                for each in contrasts
            ]
            difference = with_interval(gettext("Difference in points"))
            columns = [_THEME, gettext("Groups"), difference, gettext("p (Holm)")]
            title = gettext("Archipelago tests: {column}", column=column)
            yield self._table(title, columns, tests, [], self._compared(comparison), basis)

    def _table(
        self,
        title: Message,
        columns: Sequence[object],
        rows: Sequence[Sequence[object]],
        keys: Sequence[Mapping[str, str]],
        note: Message | str = "",
        basis: str | None = None,
    ) -> ReportTable:
        basis = basis or self.basis
        note = self.say(note, self.findings.caption(basis))
        return self.say.table(self.findings.mark(title, basis), columns, rows, note, keys=keys)

    def _by_group(
        self,
        charts: Charts,
        comparison: GroupComparison,
        groups: Sequence[tuple[Group, Mapping[str, str]]],
    ) -> Figure:
        name, basis = f"archipelagos by {comparison.column}", comparison.basis
        title = gettext("Archipelagos by {column}", column=self.say.column(comparison.column))
        rows = [
            Row(self.findings.group_name(each), self._marks(each, keys), str(each.sizes.spans))
            for each, keys in groups
        ]
        if len(groups) > len(GROUP_COLOURS):
            return self._grid(charts, name, title, rows, basis)
        by_theme = [Row(self.themes[at], [row.marks[at] for row in rows]) for at in self._drawn]
        foot = self.say(charts.foot(self.found.total.sizes, basis), self._only_drawn())
        chart = charts.chart(title, by_theme, [row.name for row in rows], foot, basis)
        return charts.figure(name, chart, drawing.interval_dots(chart), basis)

    def _grid(
        self, charts: Charts, name: str, title: Message, rows: Sequence[Row], basis: str
    ) -> Figure:
        about = gettext("Grey: each archipelago's share of the row. On the right: the row's spans.")
        series = [self.themes[at] for at in self._drawn]
        chart = charts.chart(title, rows, series, self.say(about, self._only_drawn()), basis)
        return charts.figure(name, chart, drawing.heat_map(chart), basis)

    def _marks(self, group: Group, keys: Mapping[str, str]) -> list[Mark]:
        return [
            Mark(_share(group, at), OTHER_FAMILY, {**keys, "theme": self.themes[at]})
            for at in self._drawn
        ]

    def _compared(self, comparison: GroupComparison) -> Message | str:
        if comparison.test is None:
            return ""
        column = self.say.quoted_column(comparison.column)
        found = [each for each in comparison.contrasts if each.p < SIGNIFICANT]
        if not found:
            return gettext(
                "By {column}, the data do not show a difference in any one archipelago.",
                column=column,
            )
        items = [*map(self._contrast, sorted(found, key=lambda each: -abs(each.value)))]
        listed = self.say.listed(items, _MOST_NAMED)
        return gettext(
            "By {column}, there is a difference in {items}.", column=column, items=listed
        )

    def _contrast(self, contrast: Contrast) -> Message:
        return self.findings.contrast(contrast, self.themes[contrast.measure], _share)

    def _looked_at(self) -> Message:
        return ngettext(
            "Archipelagos are counted in the answers in which a person looked for them: {looked} "
            "of {count} answer.",
            "Archipelagos are counted in the answers in which a person looked for them: {looked} "
            "of {count} answers.",
            self.findings.analysis.total.sizes.answers,
            looked=self.found.total.sizes.answers,
        )

    def _only_drawn(self) -> Message | str:
        if len(self.themes) <= MOST_DRAWN:
            return ""
        facts = {"drawn": MOST_DRAWN, "all": len(self.themes)}
        return gettext("The {drawn} most frequent archipelagos of {all} are drawn.", **facts)


def _to_do() -> Message:
    return gettext(
        "Their counts are provisional until every text, or every text of the random sample, is "
        "checked and either has an archipelago or is marked as having none."
    )


def _share(group: Group, at: int) -> Ranged:
    return Ranged.of(Share, *(each[at] for each in group.bounds))


def _present(group: Group) -> list[int]:
    """The places of the measures that a group has some of."""
    return [at for at, value in enumerate(group.bounds.value) if value > 0]
