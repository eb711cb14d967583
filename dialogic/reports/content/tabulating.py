"""The tables of estimates and tests, each with its sentence."""

from collections.abc import Mapping, Sequence

from ...rendering.numbers import Probability
from ...rendering.tables import ReportTable
from ..data.measures import FAMILY, INDEX, REPERTOIRE
from ..data.options import UNITS
from ..statistics.comparing import Contrast, Group
from ..statistics.counting import Counts
from .findings import Wording

_MOST_COLUMNS = 4  # groups side by side; more go one under another


def overall_table(wording: Wording, counts: Counts, level: str) -> ReportTable:
    """A level's shares in the whole study, by span and by word."""
    words, analysis, interval = wording.words, wording.analysis, wording.words["with_interval"]
    places, rows = wording.measures.at(level), []
    for at in places:
        name = wording.measures.names[at]
        by_span, by_word = (wording.ranged(analysis.totals[unit], at) for unit in UNITS)
        if level == INDEX:
            rows.append([wording.name(at), by_span, by_word])
        else:
            spans, _, length, _ = counts.of_family(name) if level == FAMILY else counts.of([name])
            rows.append([wording.name(at), spans, by_span, length, by_word])
    if level == INDEX:
        title = words[INDEX]
        columns = [words["measure"], *(interval.format(words[unit]) for unit in UNITS)]
    else:
        title, columns = words[f"{level}_intervals"], [words[level]]
        for unit, share in zip(UNITS, ("span_share", "word_share"), strict=True):
            columns += [words[unit], interval.format(words[share])]
    note = f"{wording.largest(analysis.total, level)} {wording.study()}"
    return ReportTable(title, columns, rows, note, keys=[*map(wording.keys, places)])


def groups_table(
    wording: Wording, keys: Mapping[str, str], groups: Sequence[Group], note: str
) -> ReportTable:
    """Each group's size, its families and its index. `keys` finds the comparison's spans."""
    words, places = wording.words, [*wording.measures.at(FAMILY), *wording.measures.at(INDEX)]
    column = wording.say.column(keys["by"])
    columns = [column, words["respondents"], words["answers"], words["spans"]]
    columns += [words["with_interval"].format(wording.name(at)) for at in places]
    rows = [
        [wording.group_name(group), *group.sizes, *(wording.ranged(group, at) for at in places)]
        for group in groups
    ]
    behind = [{**keys, "group": group.name} for group in groups]
    return ReportTable(words["groups_by"].format(column), columns, rows, note, keys=behind)


def repertoires_table(
    wording: Wording, keys: Mapping[str, str], groups: Sequence[Group], note: str
) -> ReportTable:
    words, interval = wording.words, wording.words["with_interval"]
    places = [
        at
        for at in wording.measures.at(REPERTOIRE)
        if any(each.bounds.value[at] for each in groups)
    ]
    column = wording.say.column(keys["by"])
    title = words["shares_by"].format(column)
    if len(groups) <= _MOST_COLUMNS:
        columns = [words[REPERTOIRE], *(interval.format(wording.group_name(g)) for g in groups)]
        rows = [[wording.name(at), *(wording.ranged(each, at) for each in groups)] for at in places]
        return ReportTable(title, columns, rows, note, keys=[*map(wording.keys, places)])
    share = words["word_share" if wording.analysis.options.unit == "words" else "span_share"]
    cells = [(group, at) for group in groups for at in places if group.bounds.value[at]]
    return ReportTable(
        title,
        [column, words[REPERTOIRE], interval.format(share)],
        [
            [wording.group_name(each), wording.name(at), wording.ranged(each, at)]
            for each, at in cells
        ],
        note,
        keys=[{**keys, "group": each.name, **wording.keys(at)} for each, at in cells],
    )


def test_tables(
    wording: Wording, column: str, contrasts: Sequence[Contrast], groups: int, firm: bool
) -> list[ReportTable]:
    """For the families, the repertoires and the index: the difference, its interval and its p."""
    words, tables = wording.words, []
    for level in wording.levels:
        if not (found := wording.among(contrasts, level)):
            continue
        sides = [found[0].first.name, found[0].second.name]
        if groups > 2:
            sides = [words["lower"], words["value"], words["higher"], words["value"]]
        last = [words["difference"], "p"] if level == INDEX else [words["points"], words["holm"]]
        last[0] = words["with_interval"].format(last[0])
        rows = []
        for each in found:
            cells: list[object] = [wording.name(each.measure)]
            for group in (each.first, each.second):
                value = wording.ranged(group, each.measure)
                cells += [group.name, value.value] if groups > 2 else [value]
            rows.append([*cells, wording.difference(each), Probability(each.p)])
        tables.append(
            ReportTable(
                words[f"{level}_tests"].format(wording.say.column(column)),
                [words["measure" if level == INDEX else level], *sides, *last],
                rows,
                wording.differences(contrasts, level, firm),
                keys=[wording.keys(each.measure) for each in found],
            )
        )
    return tables


def corrected_table(wording: Wording, corrected: Group, alone: Group, level: str) -> ReportTable:
    words, total = wording.words, wording.analysis.total
    places = [
        at
        for at in wording.measures.at(level)
        if level != REPERTOIRE or total.bounds.value[at] or corrected.bounds.value[at]
    ]
    columns = [
        words["measure" if level == INDEX else level],
        *(words["with_interval"].format(words[key]) for key in ("corrected_value", "audit_alone")),
        words["uncorrected"],
    ]
    rows = [
        [
            wording.name(at),
            *(wording.ranged(group, at) for group in (corrected, alone)),
            wording.ranged(total, at).value,
        ]
        for at in places
    ]
    title = {FAMILY: "families", REPERTOIRE: "repertoires", INDEX: "index"}[level]
    note = wording.largest(corrected, level)
    keys = [*map(wording.keys, places)]
    return ReportTable(words[f"corrected_{title}"], columns, rows, note, keys=keys)
