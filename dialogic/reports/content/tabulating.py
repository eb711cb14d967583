"""The tables of estimates and tests, each with its sentence."""

from collections.abc import Iterator, Mapping

from ...inference.message import gettext, pgettext
from ...rendering.numbers import Probability
from ...rendering.tables import ReportTable
from ..data.measures import FAMILY, INDEX, REPERTOIRE
from ..data.options import UNITS
from ..statistics.basis import NONE, SAMPLE
from ..statistics.comparing import GroupComparison
from .findings import Findings
from .wording import LEVEL_NAMES, LEVEL_TITLES, UNIT_NAMES, UNIT_SHARES, with_interval

_IN_SAMPLE = {"spans": gettext("Spans in the sample"), "words": gettext("Words in the sample")}
_MOST_COLUMNS = 4  # groups side by side; more go one under another
_OVERALL_TITLES = {
    FAMILY: gettext("Family intervals"),
    REPERTOIRE: gettext("Repertoire intervals"),
    INDEX: LEVEL_TITLES[INDEX],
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
    basis, say = analysis.basis, findings.say
    columns: list[object] = [LEVEL_NAMES[level]]
    for unit, name in UNIT_NAMES.items():
        if level == INDEX:
            columns.append(findings.header(name, basis))
        else:
            amount = _IN_SAMPLE[unit] if basis == SAMPLE else name
            columns += [amount, findings.header(UNIT_SHARES[unit], basis)]
    title = findings.mark((LEVEL_TITLES if basis == NONE else _OVERALL_TITLES)[level], basis)
    said = findings.weight() if level == INDEX else findings.largest(analysis.total, level)
    note = say(said, findings.study(), findings.caption(basis))
    return say.table(title, columns, rows, note, keys=[*map(findings.keys, places)])


def groups_table(
    findings: Findings, keys: Mapping[str, str], comparison: GroupComparison, note: str
) -> ReportTable:
    """Each group's size, its families and its index. `keys` finds the comparison's spans."""
    say, places = findings.say, [*findings.measures.at(FAMILY), *findings.measures.at(INDEX)]
    column, groups, basis = say.column(keys["by"]), comparison.groups, comparison.basis
    columns: list[object] = [
        column,
        gettext("Respondents"),
        gettext("Answers"),
        UNIT_NAMES["spans"],
    ]
    columns += [findings.header(findings.name(at), *(g.basis for g in groups)) for at in places]
    rows = [
        [findings.group_name(group), *group.sizes, *(findings.ranged(group, at) for at in places)]
        for group in groups
    ]
    behind = [{**keys, "group": group.name} for group in groups]
    title = findings.mark(gettext("Groups by {column}", column=column), basis)
    note = say(note, findings.caption(basis), findings.weights_source)
    return say.table(title, columns, rows, note, keys=behind)


def repertoires_table(
    findings: Findings, keys: Mapping[str, str], comparison: GroupComparison, note: str
) -> ReportTable:
    """Each group's share of every repertoire that is used."""
    say, name, ranged = findings.say, findings.name, findings.ranged
    groups, note = comparison.groups, say(note, findings.caption(comparison.basis))
    places = [
        at for at in findings.measures.at(REPERTOIRE) if any(g.bounds.value[at] for g in groups)
    ]
    column = say.column(keys["by"])
    title = findings.mark(gettext("Repertoire shares by {column}", column=column), comparison.basis)
    if len(groups) <= _MOST_COLUMNS:
        columns = [
            LEVEL_NAMES[REPERTOIRE],
            *(findings.header(findings.group_name(g), g.basis) for g in groups),
        ]
        rows = [[name(at), *(ranged(each, at) for each in groups)] for at in places]
        return say.table(title, columns, rows, note, keys=[*map(findings.keys, places)])
    share = findings.header(UNIT_SHARES[findings.analysis.options.unit], *(g.basis for g in groups))
    cells = [(group, at) for group in groups for at in places if group.bounds.value[at]]
    rows = [[findings.group_name(each), name(at), ranged(each, at)] for each, at in cells]
    behind = [{**keys, "group": each.name, **findings.keys(at)} for each, at in cells]
    return say.table(title, [column, LEVEL_NAMES[REPERTOIRE], share], rows, note, keys=behind)


def contrast_tables(
    findings: Findings, comparison: GroupComparison, groups: int
) -> Iterator[ReportTable]:
    """For the families, the repertoires and the index: the difference, its interval and its p."""
    column, contrasts = findings.say.column(comparison.column), comparison.contrasts
    titles = {
        FAMILY: gettext("Family tests: {column}", column=column),
        REPERTOIRE: gettext("Repertoire tests: {column}", column=column),
        INDEX: gettext("Weight test: {column}", column=column),
    }
    for level in findings.levels:
        if not (found := findings.among(contrasts, level)):
            continue
        columns: list[object] = [LEVEL_NAMES[level]]
        if groups > 2:
            value = pgettext("report", "Value")
            columns += [gettext("From group"), value, gettext("To group"), value]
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
        note = findings.differences(contrasts, level, comparison.differs)
        if level == INDEX:
            note = findings.say(note, findings.weights_source)
        keys = [findings.keys(each.measure) for each in found]
        yield findings.say.table(
            findings.mark(titles[level], comparison.basis), columns, rows, note, keys=keys
        )
