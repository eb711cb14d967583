"""How far two codings of the same texts agree."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ...inference.message import Message, gettext, ngettext, pgettext
from ...inference.repertoires import FAMILIES, LABELS, family_of
from ...inference.spans import word_starts
from ...rendering.numbers import Ranged, Share
from ...rendering.tables import ReportTable
from ..content.wording import (
    LEVEL_NAMES,
    LEVEL_TITLES,
    UNIT_NAMES,
    ReportWording,
    interval,
    with_interval,
)
from ..data.measures import FAMILY, REPERTOIRE
from ..data.respondents import find_respondents
from ..statistics.reliability import agreement_share, codes, cohen_kappa
from .label_columns import Unit, Units
from .matching import Item, cut_places, persons_label, stretches


class Stretch(NamedTuple):
    """Text that neither coder cut, and the label that each gave it."""

    place: str
    text: str
    first: str
    second: str


@dataclass
class Comparison:
    """Two coders' labels for the same stretches of text."""

    names: Sequence[str]
    respondents: dict[str, Hashable]  # of each place, where known
    stretches: list[Stretch] = field(default_factory=list)
    skipped: int = 0  # stretches that two people did not label
    same_coder: int = 0  # of the skipped, those that one person checked in both codings
    cut_f1: float | None = None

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
        """Scores each family or repertoire against all the others."""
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
        """Gives every figure of the pair as JSON data."""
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
            "disagreements": [each._asdict() for each in self.disagreements()],
        }

    def disagreements(self) -> list[Stretch]:
        return [each for each in self.stretches if each.first != each.second]

    def sentence(self, say: ReportWording) -> Message:
        """Gives the two coders' agreement and kappa in words."""
        scores, (first, second) = self.scores(), map(say.quoted, self.names)
        if scores["kappa"] is None:
            return gettext(
                "{first} and {second} used one and the same repertoire throughout, so kappa "
                "is undefined.",
                first=first,
                second=second,
            )
        return ngettext(
            "On {count} span that both labelled, agreement between {first} and {second} "
            "is {agreement}, with a Cohen's kappa of {kappa}{interval}.",
            "On {count} spans that both labelled, agreement between {first} and {second} "
            "is {agreement}, with a Cohen's kappa of {kappa}{interval}.",
            scores["count"],
            first=first,
            second=second,
            agreement=Share(scores["agreement"]),
            kappa=scores["kappa"],
            interval=interval(*scores["interval"] or (None, None)),
        )


def ranged(
    value: float | None, ends: Sequence[float] | None, kind: type[float] = float
) -> Ranged | None:
    """An estimate and the ends of its interval as one cell, which is empty with no estimate."""
    low, high = ends or (np.nan, np.nan)
    return None if value is None else Ranged.of(kind, value, low, high)


def agreement_tables(results: Mapping[str, Any], say: ReportWording) -> list[ReportTable]:
    """Lays out two coders' `results`: overall, by family, by repertoire, and their confusions."""
    names, title = results["coders"], pgettext("report", "Agreement")
    measures = [with_interval(title), with_interval(gettext("Cohen's kappa"))]

    def measured(scores: Mapping[str, Any]) -> list[Ranged | None]:
        return [
            ranged(scores["agreement"], scores["agreement_interval"]),
            ranged(scores["kappa"], scores["interval"]),
        ]

    rows = [
        [
            say(LEVEL_TITLES[level]),
            say(UNIT_NAMES[unit]).lower(),
            scores["count"],
            *measured(scores),
        ]
        for level, by_span in ((REPERTOIRE, results), (FAMILY, results["family"]))
        for unit, scores in (("spans", by_span), ("words", by_span["by_word"]))
    ]
    notes = []
    if skipped := results["skipped"]:
        notes.append(
            gettext(
                "Spans left out because two people did not label them: {skipped}.", skipped=skipped
            )
        )
    if results["boundary_f1"] is not None:
        notes.append(
            gettext(
                "Where the cuts differ, each stretch between two cuts counts as a span. "
                "Agreement on cuts (F1): {score}.",
                score=results["boundary_f1"],
            )
        )
    columns = [pgettext("report", "Level"), pgettext("report", "Unit"), pgettext("report", "Count")]
    tables = [say.table(title, [*columns, *measures], rows, say(*notes))]
    for level in (FAMILY, REPERTOIRE):
        rows = [
            [say.measure(level, name), each["first"], each["second"], each["both"], *measured(each)]
            for name, each in results[f"per_{level}"].items()
        ]
        columns = [LEVEL_NAMES[level], *names, pgettext("report", "Both"), *measures]
        tables.append(say.table(LEVEL_TITLES[level], columns, rows))
    if confusion := results["confusion"]:
        rows = [[say.measure(REPERTOIRE, label), *row.values()] for label, row in confusion.items()]
        note = gettext("Rows: {rows}. Columns: {columns}.", rows=names[0], columns=names[1])
        labels = ["", *(row[0] for row in rows)]
        tables.append(say.table(gettext("Confusion table"), labels, rows, note, matrix=True))
    return tables


def disagreements_table(
    names: Sequence[str], units: Sequence[Unit], say: ReportWording
) -> ReportTable:
    """Lists stretches of text, with the label that each coder gave."""
    rows = [
        [place, text, *(label and say.measure(REPERTOIRE, label) for label in labels)]
        for place, text, labels in units
    ]
    columns = [pgettext("report", "Where"), gettext("Span"), *names]
    return say.table(pgettext("report", "Disagreements"), columns, rows)


def respondents_of(items: Mapping[str, Item], id_column: str | None = None) -> dict[str, Hashable]:
    """For each item's place, who gave the answer."""
    records = [next(filter(None, item)) for item in items.values()]
    return dict(zip(items, find_respondents(records, id_column).of_record, strict=True))


def compare_items(
    names: Sequence[str], items: Mapping[str, Item], respondents: dict[str, Hashable]
) -> Comparison:
    """Compares two coders' labels and cuts. Each place has their two records of a text."""
    comparison = Comparison(names, respondents)
    shared = cuts = 0
    for place, (first, second) in items.items():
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
    """Compares two of a table's label columns, given by their places."""
    comparison = Comparison([coded.names[first], coded.names[second]], coded.respondents)
    for place, text, labels in coded.units:
        comparison.add(place, text, labels[first], labels[second])
    return comparison
