"""Puts an analysis in plain sentences: the findings, and what each table shows."""

from collections.abc import Sequence

from ...inference.message import Message, gettext, ngettext
from ...rendering.numbers import Points, Ranged, Share
from ..data.measures import FAMILY, INDEX, REPERTOIRE
from ..statistics.analysis import Analysis
from ..statistics.comparing import MOST_GROUPS, SIGNIFICANT, Contrast, Group, GroupComparison
from .wording import ReportWording, counted, interval

_OF_UNIT = {"spans": gettext("of spans"), "words": gettext("of words")}
_ALIKE = {
    FAMILY: gettext("The data do not show a difference in any one family."),
    REPERTOIRE: gettext("The data do not show a difference in any one repertoire."),
    INDEX: gettext("The data do not show a difference in the weighted index."),
}


class Findings:
    """The estimates of an analysis as a reader meets them. `at` is a measure's place."""

    def __init__(self, analysis: Analysis, say: ReportWording) -> None:
        self.analysis, self.measures, self.say = analysis, analysis.measures, say
        self.unit = _OF_UNIT[analysis.options.unit]
        self.levels = list(dict.fromkeys(self.measures.levels))

    def name(self, at: int) -> str:
        return self.say.measure(self.measures.levels[at], self.measures.names[at])

    def keys(self, at: int) -> dict[str, str]:
        """What `spans_behind` needs to find the spans of a measure."""
        level = self.measures.levels[at]
        return {} if level == INDEX else {level: self.measures.names[at]}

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

    def largest(self, group: Group, level: str) -> Message:
        """Names a group's most frequent family or repertoire, or gives its index."""
        at = max(self.measures.at(level), key=lambda at: group.bounds.value[at])
        found = self.ranged(group, at)
        ends = interval(found.low, found.high)
        if level == INDEX:
            return gettext(
                "The weighted index is {value}{interval}.", value=found.value, interval=ends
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

    def overall(self, comparison: GroupComparison) -> Message:
        """Gives the result of a comparison's overall test, or says why it has none."""
        column, groups = self.say.quoted_column(comparison.column), comparison.grouping.named
        if groups > MOST_GROUPS:
            return gettext(
                "There are counts alone for {column}: it has {count} groups, and the test "
                "takes {most}.",
                column=column,
                count=groups,
                most=MOST_GROUPS,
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
                matched=self.analysis.total.sizes.respondents - unmatched,
                unmatched=unmatched,
            )
        ]

    def differences(self, contrasts: Sequence[Contrast], level: str, firm: bool = True) -> Message:
        """Says what differs at a level. Unless the overall test is `firm`, it is only a lead."""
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
                    "Each p is for all the groups. The difference is between the two that stand "
                    "furthest apart, and its interval allows for that choice. Shares are {unit}.",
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

    def audit(self, corrected: Group) -> Message:
        """Says how large a sample the corrected shares rest on."""
        return gettext(
            "The correction rests on the checked random sample: {sizes}.",
            sizes=counted(corrected.sizes),
        )

    def halving(self) -> Message:
        """Says how much more checking would halve the widest interval of a family."""
        correction = self.analysis.correction
        assert correction is not None
        if (more := correction.more_to_halve()) is not None:
            return ngettext(
                "About {count} more record in the audit would halve the widest family interval.",
                "About {count} more records in the audit would halve the widest family interval.",
                more,
            )
        audited, records = int(correction.audited.sum()), int(correction.included.sum())
        return ngettext(
            "Even checking the one more record that there is would not halve the widest "
            "family interval: that would take a study four times as large, with about "
            "{more} more records in its audit.",
            "Even checking the {count} more records that there are would not halve the "
            "widest family interval: that would take a study four times as large, with "
            "about {more} more records in its audit.",
            records - audited,
            more=3 * audited,
        )

    def filter(self) -> Message | str:
        """Names the conditions that chose the spans, if there are any."""
        where = "; ".join(self.analysis.options.where)
        return gettext("Filter: {where}.", where=where) if where else ""

    def study(self) -> str:
        """Says how many respondents, answers and spans the report covers."""
        sizes = counted(self.analysis.total.sizes)
        return self.say(gettext("The analysis covers {sizes}.", sizes=sizes), self.filter())

    def paragraphs(self) -> list[str]:
        """The findings that open a report. Corrected ones, where there are any, come first."""
        analysis, say = self.analysis, self.say
        plain = [say(*(self.largest(analysis.total, level) for level in self.levels))]
        for comparison in analysis.all_comparisons:
            differing = self._differing(comparison.contrasts, comparison.differs)
            plain.append(say(self.overall(comparison), differing, *self.matching(comparison)))
        if analysis.correction is None or analysis.correction.total is None:
            return [self.study(), *plain]
        corrected = [say(self._corrected_shares(analysis.correction.total), self.halving())]
        for each in analysis.corrected:
            if each is not None and each.contrasts:
                said = _lower(say(self._differing(each.contrasts, True) or _ALIKE[FAMILY]))
                by = gettext(
                    "Corrected, by {column}: {said}",
                    column=say.quoted_column(each.column),
                    said=said,
                )
                corrected.append(say(by))
        plain = [say(gettext("Uncorrected: {said}", said=_lower(each))) for each in plain]
        return [self.study(), *corrected, *plain]

    def _corrected_shares(self, group: Group) -> Message:
        items = []
        for at in self.measures.at(FAMILY):
            share = self.ranged(group, at)
            ends = self.say(interval(share.low, share.high)).removeprefix(", ")
            items.append(f"{self.name(at)} {self.say(share.value)} ({ends})")
        return gettext(
            "Corrected for the model's error, the shares {unit} are: {items}.",
            unit=self.unit,
            items=self.say.listed(items),
        )

    def _differing(self, contrasts: Sequence[Contrast], firm: bool) -> Message | str:
        """One sentence for all levels, or none. The index is no part of the overall test."""
        levels = (FAMILY, INDEX, REPERTOIRE) if firm else (INDEX,)
        items = [item for level in levels for item in self._differing_at(contrasts, level)]
        return (
            gettext("There is a difference in {items}.", items=self.say.listed(items))
            if items
            else ""
        )

    def _differing_at(self, contrasts: Sequence[Contrast], level: str) -> list[Message]:
        found = [each for each in self.among(contrasts, level) if each.p < SIGNIFICANT]
        return [*map(self._contrast, sorted(found, key=lambda each: -abs(each.value)))]

    def _contrast(self, contrast: Contrast) -> Message:
        at, say = contrast.measure, self.say
        name, p = say.quoted(self.name(at)), say.p(contrast.p)
        if not contrast.has_direction:
            return gettext(
                "{name} ({p} within the same people, in the direction opposite to the pooled "
                "shares)",
                name=name,
                p=p,
            )
        lower, higher = sorted(contrast[1:3], key=lambda group: group.bounds.value[at])
        low, high = (self.ranged(group, at).value for group in (lower, higher))
        names = {"lower": say.quoted(lower.name), "higher": say.quoted(higher.name)}
        return gettext(
            "{name} ({high} in {higher} against {low} in {lower}, {p})",
            name=name,
            p=p,
            low=low,
            high=high,
            **names,
        )


def _lower(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]
