"""The tables of estimates and tests, each with its sentence."""

from collections.abc import Iterator, Mapping, Sequence

from ...inference.message import Message, gettext, pgettext
from ...rendering.numbers import Probability
from ...rendering.tables import ReportTable
from ..data.measures import FAMILY, INDEX, REPERTOIRE
from ..data.options import UNITS
from ..statistics.comparing import Contrast, Group
from .findings import Findings
from .wording import LEVEL_NAMES, LEVEL_TITLES, UNIT_NAMES, UNIT_SHARES, with_interval

CORRECTION_SERIES = (
    pgettext("report", "Corrected"),
    gettext("Audit alone"),
    pgettext("report", "Uncorrected"),
)
_MOST_COLUMNS = 4  # groups side by side; more go one under another
_OVERALL_TITLES = {
    FAMILY: gettext("Family intervals"),
    REPERTOIRE: gettext("Repertoire intervals"),
    INDEX: LEVEL_TITLES[INDEX],
}
_CORRECTED_TITLES = {
    FAMILY: gettext("Corrected families"),
    REPERTOIRE: gettext("Corrected repertoires"),
    INDEX: gettext("Corrected index"),
}


def overall_table(findings: Findings, level: str) -> ReportTable:
    """A level's shares in the whole study, by span and by word."""
    analysis, places, rows = findings.analysis, findings.measures.at(level), []
    for at in places:
        by_span, by_word = (findings.ranged(analysis.totals[unit], at) for unit in UNITS)
        if level == INDEX:
            rows.append([findings.name(at), by_span, by_word])
        else:
            spans, _, words, _ = analysis.counts.of_measure(level, findings.measures.names[at])
            rows.append([findings.name(at), spans, by_span, words, by_word])
    columns = [LEVEL_NAMES[level]]
    for unit, name in UNIT_NAMES.items():
        columns += (
            [with_interval(name)] if level == INDEX else [name, with_interval(UNIT_SHARES[unit])]
        )
    note = findings.say(findings.largest(analysis.total, level), findings.study())
    keys = [*map(findings.keys, places)]
    return findings.say.table(_OVERALL_TITLES[level], columns, rows, note, keys=keys)


def groups_table(
    findings: Findings, keys: Mapping[str, str], groups: Sequence[Group], note: Message | str
) -> ReportTable:
    """Each group's size, its families and its index. `keys` finds the comparison's spans."""
    say, places = findings.say, [*findings.measures.at(FAMILY), *findings.measures.at(INDEX)]
    column = say.column(keys["by"])
    columns = [column, gettext("Respondents"), gettext("Answers"), UNIT_NAMES["spans"]]
    columns += [with_interval(findings.name(at)) for at in places]
    rows = [
        [say.group(group.name), *group.sizes, *(findings.ranged(group, at) for at in places)]
        for group in groups
    ]
    behind = [{**keys, "group": group.name} for group in groups]
    return say.table(gettext("Groups by {column}", column=column), columns, rows, note, keys=behind)


def repertoires_table(
    findings: Findings, keys: Mapping[str, str], groups: Sequence[Group], note: Message
) -> ReportTable:
    """Each group's share of every repertoire that is used."""
    say, name, ranged = findings.say, findings.name, findings.ranged
    places = [
        at for at in findings.measures.at(REPERTOIRE) if any(g.bounds.value[at] for g in groups)
    ]
    column = say.column(keys["by"])
    title = gettext("Repertoire shares by {column}", column=column)
    if len(groups) <= _MOST_COLUMNS:
        columns = [LEVEL_NAMES[REPERTOIRE], *(with_interval(say.group(g.name)) for g in groups)]
        rows = [[name(at), *(ranged(each, at) for each in groups)] for at in places]
        return say.table(title, columns, rows, note, keys=[*map(findings.keys, places)])
    share = with_interval(UNIT_SHARES[findings.analysis.options.unit])
    cells = [(group, at) for group in groups for at in places if group.bounds.value[at]]
    rows = [[say.group(each.name), name(at), ranged(each, at)] for each, at in cells]
    behind = [{**keys, "group": each.name, **findings.keys(at)} for each, at in cells]
    return say.table(title, [column, LEVEL_NAMES[REPERTOIRE], share], rows, note, keys=behind)


def contrast_tables(
    findings: Findings, by: str, contrasts: Sequence[Contrast], groups: int, firm: bool
) -> Iterator[ReportTable]:
    """For the families, the repertoires and the index: the difference, its interval and its p."""
    column = findings.say.column(by)
    titles = {
        FAMILY: gettext("Family tests: {column}", column=column),
        REPERTOIRE: gettext("Repertoire tests: {column}", column=column),
        INDEX: gettext("Index test: {column}", column=column),
    }
    for level in findings.levels:
        if not (found := findings.among(contrasts, level)):
            continue
        columns: list[object] = [LEVEL_NAMES[level]]
        if groups > 2:
            value = pgettext("report", "Value")
            columns += [gettext("Lower group"), value, gettext("Higher group"), value]
        else:
            columns += [found[0].first.name, found[0].second.name]
        if level == INDEX:
            columns += [with_interval(gettext("Difference")), "p"]
        else:
            columns += [with_interval(gettext("Difference in points")), gettext("p (Holm)")]
        rows = []
        for each in found:
            cells: list[object] = [findings.name(each.measure)]
            for group in (each.first, each.second):
                share = findings.ranged(group, each.measure)
                cells += [group.name, share.value] if groups > 2 else [share]
            rows.append([*cells, findings.difference(each), Probability(each.p)])
        note = findings.differences(contrasts, level, firm)
        keys = [findings.keys(each.measure) for each in found]
        yield findings.say.table(titles[level], columns, rows, note, keys=keys)


def corrected_table(findings: Findings, corrected: Group, alone: Group, level: str) -> ReportTable:
    """A level's corrected shares, beside those of the audit alone and the uncorrected ones."""
    total, ranged = findings.analysis.total, findings.ranged
    places = [
        at
        for at in findings.measures.at(level)
        if level != REPERTOIRE or total.bounds.value[at] or corrected.bounds.value[at]
    ]
    *estimates, uncorrected = CORRECTION_SERIES
    columns = [LEVEL_NAMES[level], *map(with_interval, estimates), uncorrected]
    rows = [
        [findings.name(at), ranged(corrected, at), ranged(alone, at), ranged(total, at).value]
        for at in places
    ]
    note, keys = findings.largest(corrected, level), [*map(findings.keys, places)]
    return findings.say.table(_CORRECTED_TITLES[level], columns, rows, note, keys=keys)
