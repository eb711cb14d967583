"""Every figure of a report as plain data: nested for JSON, and one row a respondent."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np

from ... import __version__
from ...dialogical_weights import LEVELS
from ...inference.message import gettext
from ...inference.repertoires import family_of
from ...records import is_blank
from ...rendering.tables import ReportTable
from ..content.next_checks import next_checks
from ..content.results import Results
from ..content.weighting import places_source, unweighted
from ..data.columns import as_number
from ..data.measures import FAMILY, INDEX, REPERTOIRE, Measures
from ..data.respondents import plain
from ..data.span_table import Floats, SpanTable, cross_totals
from ..statistics.analysis import Analysis
from ..statistics.archipelagos import Archipelagos
from ..statistics.basis import SAMPLE
from ..statistics.comparing import SMALL_GROUP, Contrast, Group, GroupComparison
from ..statistics.counting import pairs_in_texts, successions
from ..statistics.permutation import SEED

_LISTS = {FAMILY: "families", REPERTOIRE: "repertoires"}
_MOST_TIMES = 12  # with columns of their own in the respondents' sheet


def report_data(results: Results) -> dict[str, Any]:
    """Gives every figure of a report as JSON data, with none of the texts.

    Shares run from 0 to 1, and a figure that cannot be had is None.
    """
    analysis, counts = results.analysis, results.counts
    measures, table = analysis.measures, analysis.table
    shares = _shares(analysis.total, measures)
    for level, key in _LISTS.items():
        for at, entry in zip(measures.at(level), shares[key], strict=True):
            found = counts.of_measure(level, entry[level])
            entry |= {"spans": found[0], "words": found[2]}
            entry |= {f"by_{unit[:-1]}": _share(each, at) for unit, each in analysis.totals.items()}
    if shares[INDEX]:
        shares[INDEX] |= {"left_out": sum(unweighted(analysis).values())}
    comparisons = [_comparison(each, analysis) for each in analysis.all_comparisons]
    return {
        "version": __version__,
        "basis": analysis.basis,
        "unit": results.options.unit,
        "where": list(results.options.where),
        "respondent_column": analysis.respondents.column,
        **analysis.total.sizes._asdict(),
        "words": int(table.words.sum()),
        "checked": int(table.read.sum()),
        "findings": results.findings,
        "cautions": results.cautions,
        **shares,
        "comparisons": comparisons[: len(analysis.comparisons)],
        "paired": comparisons[-1] if analysis.paired else None,
        "weights": {
            "source": "own" if results.options.weights else "default",
            "note": results.say(places_source(results.options)),
            "values": dict(results.options.weights_in_use),
            "levels": LEVELS,
        },
        "archipelagos": results.archipelagos and _archipelagos(results.archipelagos),
        "sample": _sample(analysis),
        "to_check": [
            {"by": each.by, "group": each.group, "more": each.more}
            for each in next_checks(analysis)
        ],
        "co_occurrence": [
            {"first": first, "second": second, "texts": count}
            for (first, second), count in pairs_in_texts(analysis.counted).items()
        ],
        "successions": [
            {"first": first, "second": second, "count": count}
            for (first, second), count in sorted(successions(analysis.counted).items())
        ],
        "methods": results.methods,
    }


def respondent_table(results: Results) -> ReportTable:
    """Gives one row a respondent, with column names that SPSS takes.

    `n_` counts spans, and `share_` is in the report's unit. Both take only the spans that the
    figures count, and are blank for a respondent who has none.
    """
    analysis, say = results.analysis, results.say
    table, measures = analysis.table, analysis.measures
    measure_names = [*map(say.measure, measures.levels, measures.names)]
    people, rows = np.unique(table.respondent, return_inverse=True)

    def totals(spans: SpanTable, unit: str) -> Floats:
        shape = len(people), len(table.labels)
        places = np.searchsorted(people, spans.respondent)
        return cross_totals(places, spans.label, shape, spans.amounts(unit))

    def shares(spans: SpanTable, suffix: str) -> list[tuple[str, Sequence[object]]]:
        values = measures.means(totals(spans, results.options.unit)).round(6)
        return [
            (f"{'share ' * (level == FAMILY)}{measure_names[at]} {suffix}", values[:, at].tolist())
            for level in (FAMILY, INDEX)
            for at in measures.at(level)
        ]

    first_rows = np.unique(table.record, return_index=True)[1]
    counted = (totals(analysis.counted, "spans") @ measures.scores).astype(int).astype(object)
    counted[~np.isin(people, analysis.counted.respondent)] = None
    columns: list[tuple[str, Sequence[object]]] = [
        ("respondent", [analysis.codes[at] for at in people.tolist()]),
        *_attributes(analysis, people.tolist()),
        (say(gettext("Answers")).lower(), np.bincount(rows[first_rows]).tolist()),
        (say(gettext("Spans")).lower(), np.bincount(rows).tolist()),
        (say(gettext("Words")).lower(), np.bincount(rows, table.words).astype(int).tolist()),
        (say(gettext("checked spans")), np.bincount(rows, table.read).astype(int).tolist()),
        *shares(analysis.counted, ""),
    ]
    if analysis.paired and len(analysis.paired.groups) <= _MOST_TIMES:
        grouping = analysis.paired.grouping
        for name, members in zip(grouping.names, grouping.members, strict=True):
            columns += shares(table.select(np.intersect1d(members, analysis.total.counted)), name)
    for at in np.flatnonzero(measures.is_share).tolist():
        columns.append((f"n {measure_names[at]}", counted[:, at].tolist()))
    columns.append(("basis", [analysis.basis] * len(people)))
    names, cells = zip(*columns, strict=True)
    in_file_order = np.argsort(np.unique(rows, return_index=True)[1]).tolist()
    grid = list(zip(*cells, strict=True))
    return ReportTable(
        results.mark(gettext("By respondent")),
        _variables(names),
        [grid[at] for at in in_file_order],
    )


def _attributes(analysis: Analysis, people: Sequence[int]) -> list[tuple[str, Sequence[object]]]:
    """The compared columns that have one value for each respondent, and the named columns.

    Any other field may hold a name, an address or a diagnosis.
    """
    found: dict[str, dict[int, object]] = {}
    for comparison in analysis.comparisons:
        grouping = comparison.grouping.keep(comparison.grouping.groups < comparison.grouping.named)
        members = analysis.table.respondent[grouping.rows].tolist()
        pairs = set(zip(members, grouping.groups.tolist(), strict=True))
        if len(pairs) == len(set(members)):
            numbers = [as_number(name) for name in grouping.names[: grouping.named]]
            values = grouping.names if None in numbers else numbers
            found[comparison.column] = {person: values[group] for person, group in pairs}
    for name in (each for each in analysis.columns if each not in found):
        cells: dict[int, dict[str, object]] = {}
        for person, (record, span) in zip(
            analysis.table.respondent.tolist(), analysis.table.spans(), strict=True
        ):
            if not is_blank(cell := span.get("fields", {}).get(name, record.fields.get(name))):
                cells.setdefault(person, {}).setdefault(plain(cell).casefold(), cell)
        found[name] = {person: _one_cell([*each.values()]) for person, each in cells.items()}
    return [(name, [values.get(each) for each in people]) for name, values in found.items()]


def _one_cell(values: Sequence[object]) -> object:
    return values[0] if len(values) == 1 else "; ".join(map(plain, values))


def _variables(names: Sequence[str]) -> list[str]:
    variables: dict[str, str] = {}
    for name in names:
        letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
        stem = "_".join(re.findall("[A-Za-z0-9]+", letters))[:56].rstrip("_")
        free = stem = stem if stem[:1].isalpha() else f"v{stem}"
        copy = 1
        while free.lower() in variables:
            copy += 1
            free = f"{stem}_{copy}"
        variables[free.lower()] = free
    return list(variables.values())


def _number(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


def _share(group: Group, at: int, name: str = "share") -> dict[str, float | None]:
    return {
        key: _number(each[at])
        for key, each in zip((name, "low", "high"), group.bounds, strict=True)
    }


def _names(measures: Measures, at: int) -> dict[str, str]:
    level, name = measures.levels[at], measures.names[at]
    return {level: name} | ({FAMILY: family_of(name)} if level == REPERTOIRE else {})


def _shares(group: Group, measures: Measures) -> dict[str, Any]:
    shares: dict[str, Any] = {
        key: [_names(measures, at) | _share(group, at) for at in measures.at(level)]
        for level, key in _LISTS.items()
    }
    return shares | {INDEX: next((_share(group, at, "value") for at in measures.at(INDEX)), None)}


def _contrast(contrast: Contrast) -> dict[str, Any]:
    return {
        "first": contrast.first.name,
        "second": contrast.second.name,
        "difference": _number(contrast.value),
        "low": _number(contrast.low),
        "high": _number(contrast.high),
        "p": contrast.p,
        "p_uncorrected": contrast.uncorrected,
    }


def _archipelagos(found: Archipelagos) -> dict[str, Any]:
    names = found.measures.names

    def described(group: Group) -> dict[str, Any]:
        themes = [{"theme": name, **_share(group, at)} for at, name in enumerate(names)]
        return {"basis": group.basis, **group.sizes._asdict(), "themes": themes}

    data = described(found.total)
    for entry, group in zip(data["themes"], found.each, strict=True):
        entry |= {"spans": group.sizes.spans, **_shares(group, found.analysis.measures)}
    return data | {
        "within_repertoires": [
            {REPERTOIRE: each.name, **described(each)} for each in found.within_repertoires
        ],
        "comparisons": [
            {
                "by": each.column,
                "basis": each.basis,
                "groups": [{"group": group.name, **described(group)} for group in each.groups],
                "themes": [
                    {"theme": names[one.measure], **_contrast(one)} for one in each.contrasts
                ],
            }
            for each in found.comparisons
        ],
    }


def _groups_and_contrasts(
    groups: Sequence[Group], contrasts: Sequence[Contrast], measures: Measures
) -> dict[str, Any]:
    tested: dict[str, list[dict[str, Any]]] = {FAMILY: [], REPERTOIRE: [], INDEX: []}
    for each in contrasts:
        level = measures.levels[each.measure]
        tested[level].append(
            {
                **({} if level == INDEX else _names(measures, each.measure)),
                **_contrast(each),
            }
        )
    return {
        "groups": [
            {
                "group": group.name,
                "basis": group.basis,
                **group.sizes._asdict(),
                "small": len(group.tally.respondents) < SMALL_GROUP,
                **_shares(group, measures),
            }
            for group in groups
        ],
        **{key: tested[level] for level, key in _LISTS.items()},
        INDEX: next(iter(tested[INDEX]), None),
    }


def _comparison(comparison: GroupComparison, analysis: Analysis) -> dict[str, Any]:
    test, groups = comparison.test, comparison.groups
    data = {
        "by": comparison.column,
        "basis": comparison.basis,
        "p": test and test.overall,
        "design": test and test.design,
        "permutations": test and test.permutations,
        "seed": SEED,
    }
    if comparison.unmatched is not None:
        data |= {"matched": analysis.matched(comparison), "unmatched": comparison.unmatched}
    return data | _groups_and_contrasts(groups, comparison.contrasts, analysis.measures)


def _sample(analysis: Analysis) -> dict[str, Any] | None:
    if analysis.basis != SAMPLE:
        return None
    evidence = analysis.evidence
    return {
        **analysis.counted.sizes()._asdict(),
        "strata": len(evidence.sample.stratum_weights),
        "power": evidence.correction.power(analysis.options.unit),
    }
