"""Finds the codings to compare: in several files, in a table's columns, or in a study."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from ...files.coded import read_coded
from ...files.options import ReadOptions
from ...files.registry import TABLE_SUFFIXES
from ...inference.errors import InputError
from ...inference.message import Option, gettext
from ...records import Record
from ...study import teams
from ...study.store import Study
from .against_model import model_against_person
from .coders import Agreement
from .label_columns import Unit, Units, is_label_column, label_tables, read_label_columns
from .matching import Item, cut_places, match_records, persons_label, stretches
from .pairs import (
    compare_items,
    compare_units,
    respondents_of,
)


def agreement_of(
    codings: Mapping[str, Sequence[Record]], id_column: str | None = None
) -> Agreement:
    """Compares codings, given as one list of records a coder."""
    names = list(codings)
    items: list[Item]
    if len(names) == 1:
        items = [[record] for record in codings[names[0]]]
    else:
        items = match_records(names, list(codings.values()), id_column)
    return _compare(names, _placed(range(1, len(items) + 1), items), id_column)


def agreement_of_study(study: Study) -> Agreement | None:
    """Compares a study's coders, or gives None if no text has two.

    Only blind samples count towards a kappa. Other overlaps give disagreements.
    """
    blind, others = (
        _compare(list(by_coder), _placed(numbers, zip(*by_coder.values(), strict=True)))
        for numbers, by_coder in (teams.blind_codings(study), teams.open_codings(study))
    )
    if not (blind.pairs or others.pairs):
        return None
    return replace(blind, blind=True, overlaps=others.coded)


def agreement_in_file(
    path: Path, columns: Sequence[str] | None, extra_labels: Sequence[str], options: ReadOptions
) -> Agreement:
    """Compares the codings in one file: a table's label columns, or a study's coders.

    Where the file holds one coding, it compares the model's suggestions with that.
    """
    if path.suffix.lower() in TABLE_SUFFIXES:
        tables = label_tables(path, columns, options)
        if columns or any(sum(map(is_label_column, each.columns)) > 1 for each in tables):
            coded = read_label_columns(tables, columns, extra_labels, options.id_column)
            places = combinations(range(len(coded.names)), 2)
            return Agreement(coded, [compare_units(coded, *pair) for pair in places])
    elif columns:
        raise InputError(
            gettext("{file} has no columns to compare. Give a second file.", file=path)
        )
    elif (agreement := agreement_in_study(path)) is not None:
        return agreement
    records = read_coded(path, extra_labels, options).records
    agreement = agreement_of({path.name: records}, options.id_column)
    if not agreement.model:
        raise InputError(
            gettext(
                "No kappa: {file} holds one coding, so no span was labelled by two people.",
                file=path,
            ),
            gettext(
                "Give a second file, or name two columns of labels with {option}.",
                option=Option("columns"),
            ),
        )
    return agreement


def agreement_in_study(path: Path) -> Agreement | None:
    """Compares a study's coders. It gives None for another file, or a study with one coder."""
    if path.suffix.lower() != ".dialogic":
        return None
    with closing(Study.open(path, migrate=False)) as study:
        return agreement_of_study(study)


def coder_names(paths: Sequence[Path]) -> list[str]:
    """Names each coder after her file, or after its path where two names are the same."""
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError(
            gettext(
                "No kappa: the same file is given twice, so no span was labelled by two people."
            )
        )
    names = [path.name for path in paths]
    return names if len(set(names)) == len(names) else [str(path) for path in paths]


def _placed(numbers: Iterable[int], items: Iterable[Sequence[Record | None]]) -> dict[str, Item]:
    return {f"record {number}": list(item) for number, item in zip(numbers, items, strict=True)}


def _compare(
    names: Sequence[str], items: Mapping[str, Item], id_column: str | None = None
) -> Agreement:
    """Compares texts that are matched already, each under the name of its place."""
    respondents = respondents_of(items, id_column)
    pairs = [
        compare_items(
            [names[a], names[b]],
            {place: [item[a], item[b]] for place, item in items.items()},
            respondents,
        )
        for a, b in combinations(range(len(names)), 2)
    ]
    model = {
        name: model_against_person(
            (respondents[place], span)
            for place, item in items.items()
            if (record := item[coder])
            for span in record.spans
        )
        for coder, name in enumerate(names)
    }
    units = Units(names, [*_units(items)] if pairs else [], respondents)
    return Agreement(units, pairs, {name: each for name, each in model.items() if each})


def _units(items: Mapping[str, Item]) -> Iterator[Unit]:
    """The stretches that no coder cut. One person's check counts once, in whichever coding."""
    for place, item in items.items():
        present = {
            coder: record
            for coder, record in enumerate(item)
            if record and any(map(persons_label, record.spans))
        }
        if len(present) < 2:
            continue
        records = list(present.values())
        for text, spans in stretches(records, [cut_places(each, records[0]) for each in records]):
            labels: list[str | None] = [None] * len(item)
            seen = set()
            for coder, span in zip(present, spans, strict=True):
                person = span.get("coder") or coder
                if (label := persons_label(span)) and person not in seen:
                    seen.add(person)
                    labels[coder] = label
            yield Unit(place, text, labels)
