"""Agreement among any number of coders and, apart from it, between the model and a person."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from ...files.coded import read_coded
from ...files.options import ReadOptions
from ...files.registry import TABLE_SUFFIXES
from ...files.workbook.layout import suggestion_of
from ...inference.errors import InputError
from ...inference.repertoires import family_of, label_name
from ...inference.spans import LabelledSpan
from ...records import Record
from ...rendering.numbers import Ranged, Share
from ...rendering.tables import ReportTable
from ..content.phrases import Phrases
from ..content.words import words_in
from ..statistics.reliability import agreement_share, codes, krippendorff_alpha
from .label_columns import Unit, Units, is_label_column, label_tables, read_label_columns
from .matching import Item, cut_places, match_records, persons_label, stretches
from .pairs import (
    Comparison,
    agreement_tables,
    compare_items,
    compare_units,
    placed,
    respondents_of,
    with_interval,
)


@dataclass
class Agreement:
    coded: Units
    pairs: Sequence[Comparison]  # each coder with each other
    model: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # against each coder

    @property
    def names(self) -> Sequence[str]:
        return self.coded.names

    @cached_property
    def shared(self) -> list[Unit]:
        """What at least two people labelled."""
        return [unit for unit in self.coded.units if sum(map(bool, unit.labels)) > 1]

    @cached_property
    def _pair_results(self) -> list[dict[str, Any]]:
        return [pair.results() for pair in self.pairs]

    def results(self) -> dict[str, Any]:
        """Of two coders, their own figures are at the top. Of more, each pair's are in `pairs`."""
        top: dict[str, Any] = {"coders": list(self.names), "count": len(self.shared)}
        top |= dict.fromkeys(("agreement", "kappa", "interval"))
        if len(self.pairs) == 1:
            top |= self._pair_results[0]
        elif self.pairs:
            top["pairs"] = self._pair_results
            top["disagreements"] = [unit._asdict() for unit in self.disagreements()]
        top |= self._alpha(by_family=False)
        top["family"] = top.get("family", {}) | self._alpha(by_family=True)
        return top | {"model": [{"coder": name, **each} for name, each in self.model.items()]}

    def between_coders(self, language: str) -> list[str]:
        """The sentences on agreement. None where no span was labelled by two people."""
        say, said = Phrases(language), []
        if len(self.names) > 2 and (alpha := self._alpha(by_family=False))["alpha"] is not None:
            interval = say.interval(*alpha["alpha_interval"] or (None, None))
            spans = say("spans", count=len(self.shared))
            facts = {"spans": spans, "coders": len(self.names), "alpha": alpha["alpha"]}
            said.append(say("alpha", interval=interval, **facts))
        for pair in (pair for pair in self.pairs if pair.stretches):
            scores, (first, second) = pair.scores(), map(say.quoted, pair.names)
            said.append(
                say(
                    "kappa_undefined" if scores["kappa"] is None else "kappa",
                    first=first,
                    second=second,
                    spans=say("spans", count=scores["count"]),
                    agreement=Share(scores["agreement"]),
                    kappa=scores["kappa"],
                    interval=say.interval(*scores["interval"] or (None, None)),
                )
            )
        return said

    def findings(self, language: str) -> list[str]:
        say = Phrases(language)
        said = self.between_coders(language) or [say("no_kappa")]
        if same := sum(pair.same_coder for pair in self.pairs):
            said.append(say("same_coder", spans=say("spans", count=same)))
        if self.shared and len(self.model) > 1:
            said.append(say("not_blind"))
        model = [model_sentence(each, say.quoted(name), say) for name, each in self.model.items()]
        return said + [" ".join([*model, say("model_person_note")])] * bool(model)

    def tables(self, language: str) -> list[ReportTable]:
        """The last one lists the disagreements, if two people labelled anything."""
        model = [self._model_table(language)] if self.model else []
        if not self.shared:
            return model
        if len(self.pairs) == 1:
            *tables, disagreements = agreement_tables(self._pair_results[0], language)
            return [*tables, *model, disagreements]
        words, tables = words_in(language), [self._alpha_table(language)]
        for number, results in enumerate(self._pair_results, 1):
            pair = ", ".join(results["coders"])
            tables += [
                replace(table, title=f"{number}. {table.title}: {pair}")
                for table in agreement_tables(results, language)[:-1]
                if results["count"]
            ]
        rows = [
            [place, text, *(label and label_name(label, language) for label in labels)]
            for place, text, labels in self.disagreements()
        ]
        columns = [words["place"], words["span"], *self.names]
        return [*tables, *model, ReportTable(words["disagreements"], columns, rows)]

    def to_page(self, language: str) -> dict[str, Any]:
        tables = [table.to_page(language) for table in self.tables(language)]
        return {"findings": self.findings(language), "tables": tables}

    def check_not_empty(self) -> None:
        if not self.shared and not self.model:
            raise InputError(" ".join(self.findings("en")), code="agree_nothing")

    def disagreements(self) -> list[Unit]:
        return [unit for unit in self.shared if len(set(filter(None, unit.labels))) > 1]

    def _alpha(self, by_family: bool) -> dict[str, Any]:
        if not self.shared:
            return {"alpha": None, "alpha_interval": None}
        units = [
            [family_of(label) if label and by_family else label for label in unit.labels]
            for unit in self.shared
        ]
        respondents = codes([self.coded.respondents[unit.place] for unit in self.shared])
        return dict(
            zip(("alpha", "alpha_interval"), krippendorff_alpha(units, respondents), strict=True)
        )

    def _alpha_table(self, language: str) -> ReportTable:
        words = words_in(language)
        rows = [
            [words[level], len(self.shared), with_interval(*self._alpha(by_family).values())]
            for level, by_family in (("repertoires", False), ("families", True))
        ]
        columns = [words["level"], words["spans"], words["with_interval"].format(words["alpha"])]
        return ReportTable(words["alpha"], columns, rows)

    def _model_table(self, language: str) -> ReportTable:
        words = words_in(language)
        rows = [
            [
                name,
                each["count"],
                Ranged.of(Share, each["share"], *each["interval"] or [np.nan] * 2),
            ]
            for name, each in self.model.items()
        ]
        columns = [words["coder"], words["checked"], words["with_interval"].format(words["kept"])]
        note = Phrases(language)("model_person_note")
        return ReportTable(words["model_person"], columns, rows, note)


def agreement_of(
    codings: Mapping[str, Sequence[Record]], id_column: str | None = None, matched: bool = False
) -> Agreement:
    """One list of records a coder. With `matched`, the same text has the same index in each."""
    names = list(codings)
    items: list[Item]
    if matched or len(names) == 1:
        items = [list(each) for each in zip(*codings.values(), strict=True)]
    else:
        items = match_records(names, list(codings.values()), id_column)
    respondents = respondents_of(items, id_column)
    pairs = [
        compare_items([names[a], names[b]], [[item[a], item[b]] for item in items], respondents)
        for a, b in combinations(range(len(names)), 2)
    ]
    model = {
        name: model_against_person(
            (respondents[place], span)
            for place, item in placed(items)
            if (record := item[coder])
            for span in record.spans
        )
        for coder, name in enumerate(names)
    }
    units = Units(names, [*_units(items)] if pairs else [], respondents)
    return Agreement(units, pairs, {name: each for name, each in model.items() if each})


def agreement_in_file(
    path: Path, columns: Sequence[str] | None, extra_labels: Sequence[str], options: ReadOptions
) -> Agreement:
    """Of a table's label columns, or a study's coders. Of one coding, the model against it."""
    if path.suffix.lower() in TABLE_SUFFIXES:
        tables = label_tables(path, columns, options)
        if columns or any(sum(map(is_label_column, each.columns)) > 1 for each in tables):
            coded = read_label_columns(tables, columns, extra_labels, options.id_column)
            places = combinations(range(len(coded.names)), 2)
            return Agreement(coded, [compare_units(coded, *pair) for pair in places])
    elif columns:
        raise InputError(f"{path} has no columns to compare. Give a second file.")
    elif (agreement := agreement_in_study(path)) is not None:
        return agreement
    records = read_coded(path, extra_labels, options).records
    agreement = agreement_of({path.name: records}, options.id_column)
    if not agreement.model:
        raise InputError(
            f"No kappa: {path} holds one coding, so no span was labelled by two people. "
            "Give a second file, or name two columns of labels with --columns."
        )
    return agreement


def agreement_in_study(path: Path) -> Agreement | None:
    """None for any other file, and for a study with one coder."""
    if path.suffix.lower() != ".dialogic":
        return None
    from ...study.files import read_codings

    codings = read_codings(path)
    return agreement_of(codings, matched=True) if len(codings) > 1 else None


def coder_names(paths: Sequence[Path]) -> list[str]:
    """The files' names, or their paths where two names are the same."""
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError(
            "No kappa: the same file is given twice, so no span was labelled by two people."
        )
    names = [path.name for path in paths]
    return names if len(set(names)) == len(names) else [str(path) for path in paths]


def model_against_person(spans: Iterable[tuple[Hashable, LabelledSpan]]) -> dict[str, Any]:
    """How often a checked span kept its suggestion. Empty where none had one."""
    kept = [
        (respondent, suggested == span["label"])
        for respondent, span in spans
        if persons_label(span) and (suggested := suggestion_of(span).get("label"))
    ]
    if not kept:
        return {}
    respondents, same = zip(*kept, strict=True)
    found = agreement_share(np.array(same, float), np.ones(len(same)), codes(respondents))
    return {"count": len(same), "same": sum(same), "share": found.value, "interval": found.interval}


def model_sentence(model: Mapping[str, Any], name: str, say: Phrases) -> str:
    facts = {"same": model["same"], "count": model["count"], "share": Share(model["share"])}
    return say("model_person", name=name, **facts)


def _units(items: Sequence[Item]) -> Iterator[Unit]:
    """The stretches that no coder cut. One person's check counts once, in whichever coding."""
    for place, item in placed(items):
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
