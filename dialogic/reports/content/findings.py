"""Puts an analysis in plain sentences: findings, cautions, and what each table shows."""

from collections.abc import Iterator, Sequence

from ...inference.repertoires import family_name, label_name
from ...rendering.numbers import Points, Ranged, Share, shown
from ..data.measures import FAMILY, INDEX, REPERTOIRE
from ..statistics.analysis import Analysis
from ..statistics.comparing import (
    MOST_GROUPS,
    SIGNIFICANT,
    SMALL_GROUP,
    Contrast,
    Group,
    GroupComparison,
)
from ..statistics.correction import FEWEST_AUDITED
from .phrases import Phrases
from .words import words_in


class Wording:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.measures = analysis, analysis.measures
        self.language = analysis.options.language
        self.words, self.say = words_in(self.language), Phrases(self.language)
        self.unit = self.say(f"of_{analysis.options.unit}")
        self.levels = list(dict.fromkeys(self.measures.levels))

    def name(self, at: int) -> str:
        level, name = self.measures.levels[at], self.measures.names[at]
        if level == INDEX:
            return self.words[INDEX]
        return (family_name if level == FAMILY else label_name)(name, self.language)

    def keys(self, at: int) -> dict[str, str]:
        level = self.measures.levels[at]
        return {} if level == INDEX else {level: self.measures.names[at]}

    def group_name(self, group: Group) -> str:
        return group.name or self.words["blank"]

    def ranged(self, group: Group, at: int) -> Ranged:
        kind = Share if self.measures.is_share[at] else float
        return Ranged.of(kind, *(each[at] for each in group.bounds))

    def difference(self, contrast: Contrast) -> Ranged:
        kind = Points if self.measures.is_share[contrast.measure] else float
        return Ranged.of(kind, contrast.value, contrast.low, contrast.high)

    def among(self, contrasts: Sequence[Contrast], level: str) -> list[Contrast]:
        return [each for each in contrasts if self.measures.levels[each.measure] == level]

    def largest(self, group: Group, level: str) -> str:
        at = max(self.measures.at(level), key=lambda at: group.bounds.value[at])
        found = self.ranged(group, at)
        interval = self.say.interval(found.low, found.high)
        if level == INDEX:
            return self.say(INDEX, value=found.value, interval=interval)
        name = self.say.quoted(self.name(at))
        return self.say(
            f"top_{level}", name=name, share=found.value, unit=self.unit, interval=interval
        )

    def overall(self, comparison: GroupComparison) -> str:
        column, count = self.say.quoted_column(comparison.column), comparison.grouping.named
        if count > MOST_GROUPS:
            return self.say("too_many", column=column, count=count, most=MOST_GROUPS)
        if comparison.test is None:
            return self.say("no_test", column=column)
        subject = "groups" if comparison.unmatched is None else "times"
        key = f"{subject}_{'differ' if comparison.differs else 'alike'}"
        return self.say(key, column=column, p=self.say.p(comparison.test.overall))

    def pairs(self, comparison: GroupComparison) -> str:
        unmatched = comparison.unmatched or 0
        matched = self.analysis.total.sizes.respondents - unmatched
        return self.say("pairs", matched=matched, unmatched=unmatched)

    def differences(self, contrasts: Sequence[Contrast], level: str, firm: bool = True) -> str:
        """What differs at a level. Unless the overall test is `firm`, it is only a lead."""
        if not (items := self._differing_at(contrasts, level)):
            return self.say(f"alike_{level}")
        key = "differ" if firm or level == INDEX else "leads"
        return self.say(key, items=self.say.listed(items, most=3))

    def corrected_shares(self, group: Group) -> str:
        items = []
        for at in self.measures.at(FAMILY):
            share = self.ranged(group, at)
            interval = self.say.interval(share.low, share.high).removeprefix(", ")
            items.append(f"{self.name(at)} {shown(share.value, 3, self.language)} ({interval})")
        return self.say("corrected_shares", unit=self.unit, items=self.say.listed(items))

    def halving(self) -> str:
        correction = self.analysis.correction
        assert correction is not None
        if (more := correction.more_to_halve()) is not None:
            return self.say("halve", count=more)
        audited, records = int(correction.audited.sum()), int(correction.included.sum())
        return self.say("cannot_halve", count=records - audited, more=3 * audited)

    def study(self) -> str:
        said = [self.say("study", sizes=self.say.sizes(self.analysis.total.sizes))]
        if where := self.analysis.options.where:
            said.append(self.say("filtered", where="; ".join(where)))
        return " ".join(said)

    def findings(self) -> list[str]:
        analysis = self.analysis
        plain = [" ".join(self.largest(analysis.total, level) for level in self.levels)]
        for comparison in analysis.all_comparisons:
            said = [self.overall(comparison)]
            said += self._differing(comparison.contrasts, comparison.differs)
            said += [] if comparison.unmatched is None else [self.pairs(comparison)]
            plain.append(" ".join(said))
        if analysis.correction is None or analysis.correction.total is None:
            return [self.study(), *plain]
        corrected = [f"{self.corrected_shares(analysis.correction.total)} {self.halving()}"]
        for each in analysis.corrected:
            if each is not None and each.contrasts:
                said = self._differing(each.contrasts, True) or [self.say("alike_family")]
                column = self.say.quoted_column(each.column)
                corrected.append(
                    self.say("corrected_by", column=column, said=_lower(" ".join(said)))
                )
        plain = [self.say("uncorrected", said=_lower(each)) for each in plain]
        return [self.study(), *corrected, *plain]

    def cautions(self) -> Iterator[str]:
        analysis, say = self.analysis, self.say
        if analysis.total.sizes.respondents < SMALL_GROUP:
            yield say("small_study", fewest=SMALL_GROUP)
        questions = {record.question for record in analysis.table.records}
        if analysis.respondents.column is None and len(questions - {""}) > 1:
            yield say("no_respondent")
        for comparison in analysis.all_comparisons:
            small = [
                f"{say.quoted(group.name)} ({group.sizes.respondents})"
                for group in comparison.groups
                if group.name and group.sizes.respondents < SMALL_GROUP
            ]
            if small:
                column, groups = say.quoted_column(comparison.column), say.listed(small, most=6)
                yield say("small_groups", column=column, fewest=SMALL_GROUP, groups=groups)
        yield from self._audit_cautions()

    def _audit_cautions(self) -> Iterator[str]:
        analysis, say, correction = self.analysis, self.say, self.analysis.correction
        if analysis.filter_divides_audit:
            yield say("audit_divided", column=say.quoted("; ".join(analysis.options.where)))
        if correction is None:
            return
        audited, drawn = int(correction.audited.sum()), int(correction.drawn.sum())
        facts = {"audited": audited, "drawn": drawn, "fewest": FEWEST_AUDITED}
        if correction.total is None:
            key = "audit_unchecked" if audited < drawn else "audit_small"
            yield say(key, needed=correction.needed, **facts)
            return
        if audited < drawn:
            yield say("audit_partly", **facts)
        if correction.audit_alone_because:
            yield say(f"audit_{correction.audit_alone_because}")
        for comparison, corrected in zip(analysis.all_comparisons, analysis.corrected, strict=True):
            column = say.quoted_column(comparison.column)
            if corrected is None:
                yield say("audit_divided", column=column)
            elif corrected.left_out:
                groups = say.listed([*map(say.quoted, corrected.left_out)], most=6)
                yield say("audit_left_out", column=column, groups=groups, **facts)

    def _differing(self, contrasts: Sequence[Contrast], firm: bool) -> list[str]:
        """One sentence for all levels, or none. The index is no part of the overall test."""
        levels = (FAMILY, INDEX, REPERTOIRE) if firm else (INDEX,)
        items = [item for level in levels for item in self._differing_at(contrasts, level)]
        return [self.say("differ", items=self.say.listed(items))] if items else []

    def _differing_at(self, contrasts: Sequence[Contrast], level: str) -> list[str]:
        found = [each for each in self.among(contrasts, level) if each.p < SIGNIFICANT]
        return [*map(self._contrast, sorted(found, key=lambda each: -abs(each.value)))]

    def _contrast(self, contrast: Contrast) -> str:
        at, say = contrast.measure, self.say
        name, p = say.quoted(self.name(at)), say.p(contrast.p)
        if not contrast.has_direction:
            return say("undirected", name=name, p=p)
        lower, higher = sorted(contrast[1:3], key=lambda group: group.bounds.value[at])
        low, high = (self.ranged(group, at).value for group in (lower, higher))
        names = {"lower": say.quoted(lower.name), "higher": say.quoted(higher.name)}
        return say("against", name=name, p=p, low=low, high=high, **names)


def _lower(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]
