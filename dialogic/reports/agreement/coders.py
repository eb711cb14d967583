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
from ...inference.message import Message, Option, gettext, ngettext, pgettext
from ...inference.repertoires import family_of
from ...inference.spans import LabelledSpan
from ...records import Record
from ...rendering.numbers import Share
from ...rendering.tables import ReportTable
from ..content.wording import LEVEL_TITLES, UNIT_NAMES, ReportWording, interval, with_interval
from ..data.measures import FAMILY, REPERTOIRE
from ..statistics.reliability import agreement_share, codes, krippendorff_alpha
from .label_columns import Unit, Units, is_label_column, label_tables, read_label_columns
from .matching import Item, cut_places, match_records, persons_label, stretches
from .pairs import (
    Comparison,
    agreement_tables,
    compare_items,
    compare_units,
    disagreements_table,
    placed,
    ranged,
    respondents_of,
)

_NOT_AGREEMENT = gettext(
    "This share is no agreement between coders: the person saw the suggestion, "
    "and may have chosen which spans to check."
)


@dataclass
class Agreement:
    """How far several coders agree, and how often each kept the model's suggestion."""

    coded: Units
    pairs: Sequence[Comparison]  # each coder with each other
    model: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # against each coder

    @property
    def names(self) -> Sequence[str]:
        return self.coded.names

    @cached_property
    def shared(self) -> list[Unit]:
        """The stretches that at least two people labelled."""
        return [unit for unit in self.coded.units if sum(map(bool, unit.labels)) > 1]

    @cached_property
    def _pair_results(self) -> list[dict[str, Any]]:
        return [pair.results() for pair in self.pairs]

    def results(self) -> dict[str, Any]:
        """Gives every figure as JSON data.

        Of two coders, their own figures are at the top. Of more, each pair's are in `pairs`.
        """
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
        """The sentences on agreement, which are none if no span was labelled by two people."""
        say, said = ReportWording(language), []
        if len(self.names) > 2 and (alpha := self._alpha(by_family=False))["alpha"] is not None:
            said.append(
                ngettext(
                    "On {count} span that at least two of {coders} coders labelled, "
                    "Krippendorff's alpha is {alpha}{interval}.",
                    "On {count} spans that at least two of {coders} coders labelled, "
                    "Krippendorff's alpha is {alpha}{interval}.",
                    len(self.shared),
                    coders=len(self.names),
                    alpha=alpha["alpha"],
                    interval=interval(*alpha["alpha_interval"] or (None, None)),
                )
            )
        said += [pair.sentence(say) for pair in self.pairs if pair.stretches]
        return [*map(say, said)]

    def findings(self, language: str) -> list[str]:
        """Every sentence of the agreement report: between coders, then against the model."""
        say = ReportWording(language)
        said = self.between_coders(language) or [say(_no_kappa())]
        said += map(say, self._same_coder())
        if self.shared and len(self.model) > 1:
            said.append(
                say(
                    gettext(
                        "At least two codings start from the model's suggestions: if the coders "
                        "saw them, agreement is higher than blind coding would give."
                    )
                )
            )
        model = [model_sentence(each, say.quoted(name)) for name, each in self.model.items()]
        return said + [say(*model, _NOT_AGREEMENT)] * bool(model)

    def tables(self, language: str) -> list[ReportTable]:
        """The tables of the agreement report, ending with the disagreements."""
        say = ReportWording(language)
        model = [self._model_table(say)] if self.model else []
        if not self.shared:
            return model
        if len(self.pairs) == 1:
            (pair,) = self.pairs
            units = [Unit(each.place, each.text, each[2:]) for each in pair.disagreements()]
            tables = agreement_tables(self._pair_results[0], say)
            return [*tables, *model, disagreements_table(pair.names, units, say)]
        tables = [self._alpha_table(say)]
        for number, results in enumerate(self._pair_results, 1):
            coders = ", ".join(results["coders"])
            tables += [
                replace(table, title=f"{number}. {table.title}: {coders}")
                for table in agreement_tables(results, say)
                if results["count"]
            ]
        return [*tables, *model, disagreements_table(self.names, self.disagreements(), say)]

    def to_page(self, language: str) -> dict[str, Any]:
        """The findings and tables as JSON data, for a page that lays them out by itself."""
        tables = [table.to_page(language) for table in self.tables(language)]
        return {"findings": self.findings(language), "tables": tables}

    def check_not_empty(self) -> None:
        """Refuses codings that leave nothing to compare."""
        if not self.shared and not self.model:
            raise InputError(_no_kappa(), *self._same_coder())

    def disagreements(self) -> list[Unit]:
        return [unit for unit in self.shared if len(set(filter(None, unit.labels))) > 1]

    def _same_coder(self) -> list[Message]:
        same = sum(pair.same_coder for pair in self.pairs)
        return (
            [
                ngettext(
                    "Left out: {count} span with the same coder's name in both codings.",
                    "Left out: {count} spans with the same coder's name in both codings.",
                    same,
                )
            ]
            if same
            else []
        )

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

    def _alpha_table(self, say: ReportWording) -> ReportTable:
        rows = [
            [
                say(LEVEL_TITLES[level]),
                len(self.shared),
                ranged(*self._alpha(level == FAMILY).values()),
            ]
            for level in (REPERTOIRE, FAMILY)
        ]
        alpha = gettext("Krippendorff's alpha")
        columns = [pgettext("report", "Level"), UNIT_NAMES["spans"], with_interval(alpha)]
        return say.table(alpha, columns, rows)

    def _model_table(self, say: ReportWording) -> ReportTable:
        rows = [
            [name, each["count"], ranged(each["share"], each["interval"], Share)]
            for name, each in self.model.items()
        ]
        columns = [
            pgettext("report", "Coder"),
            pgettext("report", "Spans checked by a person"),
            with_interval(gettext("Suggestion kept")),
        ]
        return say.table(gettext("Model against person"), columns, rows, _NOT_AGREEMENT)


def agreement_of(
    codings: Mapping[str, Sequence[Record]], id_column: str | None = None, matched: bool = False
) -> Agreement:
    """Compares codings, given as one list of records a coder.

    With `matched`, the same text has the same index in each.
    """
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
    from ...study.files import read_codings

    codings = read_codings(path)
    return agreement_of(codings, matched=True) if len(codings) > 1 else None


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


def model_sentence(model: Mapping[str, Any], name: Message | str) -> Message:
    """Puts in words what `model_against_person` found in the coding called `name`."""
    return ngettext(
        "Model against person: in {name}, the suggestion equals the final label for "
        "{same} of {count} checked span ({share}).",
        "Model against person: in {name}, the suggestion equals the final label for "
        "{same} of {count} checked spans ({share}).",
        model["count"],
        name=name,
        same=model["same"],
        share=Share(model["share"]),
    )


def _no_kappa() -> Message:
    return gettext(
        "No kappa: no span was labelled by two people. A suggestion that is "
        "unchecked, or was accepted in bulk, does not count."
    )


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
