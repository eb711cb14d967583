"""Puts an analysis in plain sentences: the findings, and what each table shows."""

import math
from collections.abc import Callable, Sequence

from ...inference.message import Message, gettext
from ...rendering.numbers import Points, Ranged, Share
from ..data.measures import FAMILY, INDEX, REPERTOIRE
from ..statistics.analysis import Analysis
from ..statistics.basis import CHECKED, MODEL, NONE, SAMPLE
from ..statistics.comparing import MOST_GROUPS, SIGNIFICANT, Contrast, Group, GroupComparison
from . import next_checks
from .weighting import left_out, weights_source
from .wording import ReportWording, counted, interval, with_interval

_OF_UNIT = {"spans": gettext("of spans"), "words": gettext("of words")}
_ALIKE = {
    FAMILY: gettext("The data do not show a difference in any one family."),
    REPERTOIRE: gettext("The data do not show a difference in any one repertoire."),
    INDEX: gettext("The data do not show a difference in the mean weight."),
}
_CAPTIONS = {
    CHECKED: gettext("A person checked the spans that are counted."),
    SAMPLE: gettext("Corrected shares, estimated from a random sample that a person checked."),
    NONE: gettext("Provisional counts: too few of these texts are checked to draw any conclusion."),
    MODEL: gettext("These are the model's labels, and not a person's."),
}


class Findings:
    """The estimates of an analysis as a reader meets them. `at` is a measure's place."""

    def __init__(self, analysis: Analysis, say: ReportWording) -> None:
        self.analysis, self.measures, self.say = analysis, analysis.measures, say
        self.unit = _OF_UNIT[analysis.options.unit]
        self.levels = list(dict.fromkeys(self.measures.levels))
        self.weights_source = weights_source(analysis.options)
        groups = (group for each in analysis.all_comparisons for group in each.groups)
        self._any_has_basis = any(group.basis != NONE for group in groups)

    def name(self, at: int) -> str:
        return self.say.measure(self.measures.levels[at], self.measures.names[at])

    def keys(self, at: int) -> dict[str, str]:
        """What `spans_behind` needs to find the spans of a measure."""
        level = self.measures.levels[at]
        return {} if level == INDEX else {level: self.measures.names[at]}

    def mark(self, title: object, basis: str) -> str:
        """A title that says so if its figures are provisional, or the model's."""
        if basis == NONE:
            return self.say(gettext("{title} (provisional)", title=title))
        if basis == MODEL:
            return self.say(gettext("{title} (the model's labels)", title=title))
        return self.say(title)

    def caption(self, basis: str) -> str:
        """The sentence that says what a table or a figure rests on."""
        return self.say(_CAPTIONS[basis])

    def sample_alone(self) -> Message | str:
        """The sentence for plain counts, which leave out the texts that a sample stands for."""
        is_sample = self.analysis.basis == SAMPLE
        return gettext("Counted in the checked sample alone.") if is_sample else ""

    def header(self, name: object, *bases: str) -> object:
        """The header of a column of estimates, which names an interval only if any has one."""
        return name if set(bases) == {NONE} else with_interval(name)

    def group_name(self, group: Group) -> str:
        """A group's name in a table or a figure, where others beside it may have a basis."""
        name = self.say.group(group.name)
        return self.mark(name, NONE) if group.basis == NONE and self._any_has_basis else name

    def ranged(self, group: Group, at: int) -> Ranged:
        """A group's estimate of a measure, with its interval."""
        kind = Share if self.measures.is_share[at] else float
        return Ranged.of(kind, *(each[at] for each in group.bounds))

    def difference(self, contrast: Contrast) -> Ranged:
        kind = Points if self.measures.is_share[contrast.measure] else float
        return Ranged.of(kind, contrast.value, contrast.low, contrast.high)

    def among(self, contrasts: Sequence[Contrast], level: str) -> list[Contrast]:
        """The contrasts of one level."""
        return [each for each in contrasts if self.measures.levels[each.measure] == level]

    def largest(self, group: Group, level: str) -> str:
        """Names a group's most frequent family or repertoire, or gives its index, on a basis."""
        return "" if group.basis == NONE else self.claim(self._largest(group, level))

    def weight(self) -> str:
        """Gives the study's mean weight, says whose the weights are, and counts what has none."""
        total, places = self.analysis.total, self.measures.at(INDEX)
        has_mean = any(math.isfinite(total.bounds.value[at]) for at in places)
        mean = self.largest(total, INDEX) if has_mean else ""
        return self.say(mean, self.weights_source, left_out(self.analysis, self.say))

    def overall(self, comparison: GroupComparison) -> str:
        """Gives the result of a comparison's overall test, or says why it has none."""
        said = self._overall(comparison)
        return self.claim(said) if comparison.test else self.say(said)

    def differences(self, contrasts: Sequence[Contrast], level: str, firm: bool = True) -> str:
        """Says what differs at a level. Unless the overall test is `firm`, it is only a lead."""
        return self.claim(self._differences(contrasts, level, firm))

    def claim(self, sentence: object) -> str:
        """Words a finding. One about the model's labels says so, since it may be quoted alone."""
        said = self.say(sentence)
        if not said or self.analysis.basis != MODEL:
            return said
        return self.say(gettext("By the model's labels: {said}", said=said[0].lower() + said[1:]))

    def _largest(self, group: Group, level: str) -> Message:
        at = max(self.measures.at(level), key=lambda at: group.bounds.value[at])
        found = self.ranged(group, at)
        ends = interval(found.low, found.high)
        if level == INDEX:
            return gettext(
                "The mean dialogical weight is {value}{interval}.", value=found.value, interval=ends
            )
        name = self.say.quoted(self.name(at))
        facts = {"name": name, "share": found.value, "unit": self.unit, "interval": ends}
        if level == FAMILY:
            return gettext(
                "The most frequent family is {name} ({share} {unit}{interval}).", **facts
            )
        return gettext(
            "The most frequent repertoire is {name} ({share} {unit}{interval}).", **facts
        )

    def _overall(self, comparison: GroupComparison) -> Message:
        column, groups = self.say.quoted_column(comparison.column), comparison.grouping.named
        if groups > MOST_GROUPS:
            return gettext(
                "There are counts alone for {column}: it has {count} groups, and the test "
                "takes {most}.",
                column=column,
                count=groups,
                most=MOST_GROUPS,
            )
        if comparison.basis == NONE:
            return gettext(
                "The counts by {column} are provisional, and have no test.", column=column
            )
        if comparison.test is None:
            return gettext(
                "There is no test for {column}: it needs two groups, and more than one "
                "respondent in at least one.",
                column=column,
            )
        facts = {"column": column, "p": self.say.p(comparison.test.overall)}
        if comparison.unmatched is None and comparison.differs:
            return gettext(
                "The groups of {column} differ in their use of repertoires (overall test, {p}).",
                **facts,
            )
        if comparison.unmatched is None:
            return gettext(
                "The data do not show a difference between the groups of {column} (overall "
                "test, {p}).",
                **facts,
            )
        if comparison.differs:
            return gettext(
                "In the same people, the use of repertoires changes with {column} (overall "
                "test, {p}).",
                **facts,
            )
        return gettext(
            "In the same people, the data do not show a difference by {column} (overall "
            "test, {p}).",
            **facts,
        )

    def matching(self, comparison: GroupComparison) -> list[Message]:
        """Says how many respondents a paired comparison matched. Any other needs no sentence."""
        if (unmatched := comparison.unmatched) is None:
            return []
        return [
            gettext(
                "Respondents matched: {matched}. Could not be matched, and so left out: "
                "{unmatched}.",
                matched=self.analysis.matched(comparison),
                unmatched=unmatched,
            )
        ]

    def _differences(self, contrasts: Sequence[Contrast], level: str, firm: bool) -> Message:
        if not (found := self._differing_at(contrasts, level)):
            return _ALIKE[level]
        items = self.say.listed(found, most=3)
        if firm or level == INDEX:
            return gettext("There is a difference in {items}.", items=items)
        return gettext(
            "The overall test does not show a difference, so that in {items} is only a lead.",
            items=items,
        )

    def how_to_read(self, contrasts: Sequence[Contrast], groups: int) -> list[Message]:
        """Says which groups each difference is between."""
        if not contrasts:
            return []
        if groups > 2:
            return [
                gettext(
                    "Each p is for all the groups. The difference is between the two for which it "
                    "is clearest, and its interval allows for that choice. Shares are {unit}.",
                    unit=self.unit,
                )
            ]
        first, second = (self.say.quoted(group.name) for group in contrasts[0][1:3])
        return [
            gettext(
                "Each difference is {second} minus {first}. Shares are {unit}.",
                first=first,
                second=second,
                unit=self.unit,
            )
        ]

    def to_check(self, comparison: GroupComparison) -> list[Message]:
        """Names the groups that a comparison waits for, unless the whole study is unchecked."""
        if not (self._any_has_basis or self.analysis.evidence.sample.drawn.any()):
            return []
        return [*next_checks.for_comparison(comparison, self.say)]

    def filter(self) -> Message | str:
        """Names the conditions that chose the spans, if there are any."""
        where = "; ".join(self.analysis.options.where)
        return gettext("Filter: {where}.", where=where) if where else ""

    def study(self) -> str:
        """Says how many respondents, answers and spans the report covers."""
        sizes = counted(self.analysis.total.sizes)
        return self.say(gettext("The analysis covers {sizes}.", sizes=sizes), self.filter())

    def paragraphs(self) -> list[str]:
        """The findings that open a report."""
        said, total = self.opening(), self.analysis.total
        if not total.shortfall:
            largest = (self.largest(total, level) for level in (FAMILY, REPERTOIRE))
            said.append(self.say(*largest, self.weight()))
        return [*said, *map(self.comparison, self.analysis.all_comparisons)]

    def opening(self) -> list[str]:
        """Says what the report covers. With no basis, it says first what to check."""
        if shortfall := self.analysis.total.shortfall:
            has_sample = bool(self.analysis.evidence.sample.drawn.any())
            return [self.say(*next_checks.for_report(shortfall, has_sample)), self.study()]
        return [self.say(self.study(), self._sample())]

    def comparison(self, comparison: GroupComparison) -> str:
        """Says whether the groups differ and, if they do, in what."""
        contrasts, unexplained = comparison.contrasts, ""
        differing = self._differing(contrasts, comparison.differs)
        if comparison.differs and not self._differing_at(contrasts, REPERTOIRE):
            unexplained = self.say(gettext("No single repertoire accounts for the difference."))
        rest = *self.to_check(comparison), *self.matching(comparison)
        return self.say(self.overall(comparison), differing, unexplained, *rest)

    def comparison_title(self, comparison: GroupComparison) -> str:
        column = self.say.column(comparison.column)
        if comparison.unmatched is None:
            title = gettext("Comparison by {column}", column=column)
        else:
            title = gettext("Before and after: {column}", column=column)
        return self.mark(title, comparison.basis)

    def _sample(self) -> Message | str:
        if self.analysis.basis != SAMPLE:
            return ""
        return gettext(
            "The shares are corrected: they are estimated from a random sample that a person "
            "checked ({sizes}).",
            sizes=counted(self.analysis.counted.sizes()),
        )

    def _differing(self, contrasts: Sequence[Contrast], firm: bool) -> str:
        """Says what differs, if anything. The mean weight is no part of the overall test."""
        levels = (FAMILY, INDEX) if firm else (INDEX,)
        said = []
        if items := [item for level in levels for item in self._differing_at(contrasts, level)]:
            said.append(gettext("There is a difference in {items}.", items=self.say.listed(items)))
        if firm and (items := self._differing_at(contrasts, REPERTOIRE)):
            listed = self.say.listed(items, most=3)
            said.append(
                gettext("Among the repertoires, there is a difference in {items}.", items=listed)
            )
        return self.say(*map(self.claim, said))

    def _differing_at(self, contrasts: Sequence[Contrast], level: str) -> list[Message]:
        found = [each for each in self.among(contrasts, level) if each.p < SIGNIFICANT]
        found.sort(key=lambda each: -abs(each.value))
        return [self.contrast(each, self.name(each.measure), self.ranged) for each in found]

    def contrast(
        self, contrast: Contrast, name: str, ranged: Callable[[Group, int], Ranged]
    ) -> Message:
        """Words a difference in the measure called `name`, which `ranged` reads from a group."""
        at, say = contrast.measure, self.say
        name, p = say.quoted(name), say.p(contrast.p)
        if not contrast.has_direction:
            return gettext(
                "{name} ({p} within the same people, in the direction opposite to the pooled "
                "shares)",
                name=name,
                p=p,
            )
        lower, higher = sorted(contrast[1:3], key=lambda group: group.bounds.value[at])
        low, high = (ranged(group, at).value for group in (lower, higher))
        names = {"lower": say.quoted(lower.name), "higher": say.quoted(higher.name)}
        return gettext(
            "{name} ({high} in {higher} against {low} in {lower}, {p})",
            name=name,
            p=p,
            low=low,
            high=high,
            **names,
        )


def comparison_keys(comparison: GroupComparison) -> dict[str, str]:
    """What `spans_behind` needs to find a comparison."""
    return {"by": comparison.column} | ({} if comparison.unmatched is None else {"paired": "yes"})
