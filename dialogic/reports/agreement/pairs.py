"""How far two codings of the same texts agree."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ...inference.repertoires import FAMILIES, LABELS, family_name, family_of, label_name
from ...inference.spans import word_starts
from ...rendering.numbers import Ranged, shown
from ...rendering.tables import ReportTable
from ..content.words import words_in
from ..data.respondents import find_respondents
from ..statistics.reliability import agreement_share, codes, cohen_kappa
from .label_columns import Units
from .matching import Item, cut_places, persons_label, stretches


class Stretch(NamedTuple):
    """Text that neither coder cut, and the label that each gave it."""

    place: str
    text: str
    first: str
    second: str


@dataclass
class Comparison:
    names: Sequence[str]
    stretches: list[Stretch] = field(default_factory=list)
    skipped: int = 0  # stretches that two people did not label
    cut_f1: float | None = None
    respondents: dict[str, Hashable] = field(default_factory=dict)  # of each place, where known
    same_coder: int = 0  # of the skipped, those that one person checked in both codings

    def add(self, place: str, text: str, first: str | None, second: str | None) -> None:
        if first and second:
            self.stretches.append(Stretch(place, text, first, second))
        else:
            self.skipped += 1

    def scores(self, group: Callable[[str], Any] = str, by_word: bool = False) -> dict[str, Any]:
        """Agreement and Cohen's kappa. Kappa is None where chance alone would agree in full."""
        places, texts, *labels = zip(*self.stretches, strict=True) if self.stretches else [()] * 4
        weights = np.array([len(word_starts(text)) if by_word else 1 for text in texts], float)
        if not weights.any():
            nothing = dict.fromkeys(("agreement", "kappa", "interval", "agreement_interval"))
            return {"count": 0, **nothing}
        grouped = {label: group(label) for label in {*labels[0], *labels[1]}}
        first, second = codes([grouped[label] for side in labels for label in side]).reshape(2, -1)
        respondents = codes([self.respondents.get(place, place) for place in places])
        observed = agreement_share(1.0 * (first == second), weights, respondents)
        kappa = cohen_kappa(first, second, weights, respondents)
        return {
            "count": int(weights.sum()),
            "agreement": observed.value,
            "kappa": kappa.value,
            "interval": kappa.interval,
            "agreement_interval": observed.interval,
        }

    def per_class(
        self, group: Callable[[str], str], order: Iterable[str]
    ) -> dict[str, dict[str, Any]]:
        """Each class against all the others."""
        pairs = [(group(each.first), group(each.second)) for each in self.stretches]
        used = sorted({name for pair in pairs for name in pair})
        classes = {}
        for name in (name for name in dict.fromkeys([*order, *used]) if name in used):
            scores = self.scores(lambda label, name=name: group(label) == name)  # type: ignore[misc]
            classes[name] = {
                "first": sum(one == name for one, _ in pairs),
                "second": sum(other == name for _, other in pairs),
                "both": pairs.count((name, name)),
                **{key: value for key, value in scores.items() if key != "count"},
            }
        return classes

    def results(self) -> dict[str, Any]:
        per_repertoire = self.per_class(str, LABELS)
        pairs = Counter((each.first, each.second) for each in self.stretches)
        places = {each.place for each in self.stretches}
        return {
            "coders": list(self.names),
            **self.scores(),
            "respondents": len({self.respondents.get(place, place) for place in places}),
            "by_word": self.scores(by_word=True),
            "family": {**self.scores(family_of), "by_word": self.scores(family_of, by_word=True)},
            "boundary_f1": self.cut_f1,
            "skipped": self.skipped,
            "per_family": self.per_class(family_of, FAMILIES),
            "per_repertoire": per_repertoire,
            "confusion": {
                first: {second: pairs[first, second] for second in per_repertoire}
                for first in per_repertoire
            },
            "disagreements": [
                each._asdict() for each in self.stretches if each.first != each.second
            ],
        }


def with_interval(value: float | None, interval: Sequence[float] | None) -> Ranged | None:
    low, high = interval or (np.nan, np.nan)
    return None if value is None else Ranged.of(float, value, low, high)


def agreement_tables(results: dict[str, Any], language: str) -> list[ReportTable]:
    """The last one lists the disagreements."""
    words, names = words_in(language), results["coders"]

    def measured(scores: Mapping[str, Any]) -> list[Ranged | None]:
        return [
            with_interval(scores["agreement"], scores.get("agreement_interval")),
            with_interval(scores["kappa"], scores.get("interval")),
        ]

    overall = [
        [words[level], words[unit].lower(), scores["count"], *measured(scores)]
        for level, by_span in (("repertoires", results), ("families", results["family"]))
        for unit, scores in (("spans", by_span), ("words", by_span["by_word"]))
    ]
    notes = [words["skipped"].format(results["skipped"])] * bool(results["skipped"])
    if results["boundary_f1"] is not None:
        notes.append(words["cuts"].format(shown(results["boundary_f1"], 3, language)))
    measures = [words["with_interval"].format(words[key]) for key in ("agreement", "kappa")]
    columns = [*(words[key] for key in ("level", "unit", "count")), *measures]
    tables = [ReportTable(words["agreement"], columns, overall, " ".join(notes))]
    for title, key, name in (
        ("families", "family", family_name),
        ("repertoires", "repertoire", label_name),
    ):
        rows = [
            [
                name(each, language),
                *(found[at] for at in ("first", "second", "both")),
                *measured(found),
            ]
            for each, found in results[f"per_{key}"].items()
        ]
        tables.append(
            ReportTable(words[title], [words[key], *names, words["both"], *measures], rows)
        )
    if confusion := results.get("confusion"):
        labels = [label_name(label, language) for label in confusion]
        rows = [[label_name(label, language), *row.values()] for label, row in confusion.items()]
        note = words["confusion_note"].format(*names)
        tables.append(ReportTable(words["confusion"], ["", *labels], rows, note, matrix=True))
    rows = [
        [
            each["place"],
            each["text"],
            *(label_name(each[key], language) for key in ("first", "second")),
        ]
        for each in results["disagreements"]
    ]
    return [
        *tables,
        ReportTable(words["disagreements"], [words["place"], words["span"], *names], rows),
    ]


def respondents_of(items: Sequence[Item], id_column: str | None = None) -> dict[str, Hashable]:
    """For each item's place, who gave the answer."""
    records = [next(filter(None, item)) for item in items]
    people = find_respondents(records, id_column).of_record
    return {place: person for (place, _), person in zip(placed(items), people, strict=True)}


def placed(items: Sequence[Item]) -> Iterator[tuple[str, Item]]:
    return ((f"record {number}", item) for number, item in enumerate(items, 1))


def compare_items(
    names: Sequence[str], items: Sequence[Item], respondents: dict[str, Hashable]
) -> Comparison:
    """Each item holds two coders' records of one text."""
    comparison = Comparison(names, respondents=respondents)
    shared = cuts = 0
    for place, (first, second) in placed(items):
        if not (first and second and first.spans and second.spans):
            continue
        places = [cut_places(each, first) for each in (first, second)]
        skipped = comparison.skipped
        for text, (one, other) in stretches([first, second], places):
            labels = persons_label(one), persons_label(other)
            if all(labels) and one.get("coder") and one["coder"] == other.get("coder"):
                comparison.same_coder += 1
                labels = None, None
            comparison.add(place, text, *labels)
        if comparison.skipped == skipped:  # elsewhere a cut may be the model's, in both codings
            shared += len({*places[0]} & {*places[1]}) - 1
            cuts += len({*places[0]}) + len({*places[1]}) - 2
    comparison.cut_f1 = 2 * shared / cuts if cuts else None
    return comparison


def compare_units(coded: Units, first: int, second: int) -> Comparison:
    comparison = Comparison(
        [coded.names[first], coded.names[second]], respondents=coded.respondents
    )
    for place, text, labels in coded.units:
        comparison.add(place, text, labels[first], labels[second])
    return comparison
