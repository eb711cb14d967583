"""How far two codings of the same texts agree."""

import logging
from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from sklearn.metrics import cohen_kappa_score

from ..corpus.convention import LABEL_NAMES, SPAN_NAMES
from ..formats.alignment import skeleton
from ..formats.cells import as_text
from ..formats.tables import TEXT_NAMES, Table
from ..inference.errors import InputError, did_you_mean
from ..inference.repertoires import (
    FAMILIES,
    LABELS,
    family_name,
    family_of,
    find_label,
    fold,
    known_names,
    label_name,
)
from ..inference.spans import word_starts
from ..records import Record
from ..rendering.tables import ReportTable
from .words import words_in

logger = logging.getLogger(__name__)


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
    skipped: int = 0  # stretches that one coder left without a label
    cut_f1: float | None = None

    def add(self, place: str, text: str, first: str | None, second: str | None) -> None:
        if first and second:
            self.stretches.append(Stretch(place, text, first, second))
        else:
            self.skipped += 1

    def scores(self, group: Callable[[str], Any] = str, by_word: bool = False) -> dict[str, Any]:
        """Agreement and Cohen's kappa. Kappa is None where chance alone would agree in full."""
        pairs: Counter[tuple[Any, Any]] = Counter()
        for each in self.stretches:
            pairs[group(each.first), group(each.second)] += (
                len(word_starts(each.text)) if by_word else 1
            )
        if not (total := pairs.total()):
            return {"count": 0, "agreement": None, "kappa": None}
        first, second = zip(*(pairs := +pairs), strict=True)
        observed = sum(count for (one, other), count in pairs.items() if one == other) / total
        kappa = None
        if len({*first, *second}) > 1:
            kappa = float(cohen_kappa_score(first, second, sample_weight=list(pairs.values())))
        return {"count": total, "agreement": observed, "kappa": kappa}

    def per_class(
        self, group: Callable[[str], str], order: Iterable[str]
    ) -> dict[str, dict[str, Any]]:
        """Each class against all the others."""
        pairs = [(group(each.first), group(each.second)) for each in self.stretches]
        used = dict.fromkeys(name for pair in pairs for name in pair)
        classes = {}
        for name in (name for name in dict.fromkeys([*order, *used]) if name in used):
            scores = self.scores(lambda label, name=name: group(label) == name)  # type: ignore[misc]
            classes[name] = {
                "first": sum(one == name for one, _ in pairs),
                "second": sum(other == name for _, other in pairs),
                "both": pairs.count((name, name)),
                "agreement": scores["agreement"],
                "kappa": scores["kappa"],
            }
        return classes

    def results(self) -> dict[str, Any]:
        return {
            "coders": list(self.names),
            **self.scores(),
            "by_word": self.scores(by_word=True),
            "family": {**self.scores(family_of), "by_word": self.scores(family_of, by_word=True)},
            "boundary_f1": self.cut_f1,
            "skipped": self.skipped,
            "per_family": self.per_class(family_of, FAMILIES),
            "per_repertoire": self.per_class(str, LABELS),
            "disagreements": [
                each._asdict() for each in self.stretches if each.first != each.second
            ],
        }


def agreement_tables(results: dict[str, Any], language: str) -> list[ReportTable]:
    words, names = words_in(language), results["coders"]
    overall = [
        [
            words[level],
            words[unit].lower(),
            *(scores[key] for key in ("count", "agreement", "kappa")),
        ]
        for level, own in (("repertoires", results), ("families", results["family"]))
        for unit, scores in (("spans", own), ("words", own["by_word"]))
    ]
    notes = [words["skipped"].format(results["skipped"])] * bool(results["skipped"])
    notes += (
        [] if results["boundary_f1"] is None else [words["cuts"].format(results["boundary_f1"])]
    )
    measures = [words["agreement"], words["kappa"]]
    columns = [*(words[key] for key in ("level", "unit", "count")), *measures]
    tables = [ReportTable(words["agreement"], columns, overall, " ".join(notes))]
    for title, key, name in (
        ("families", "family", family_name),
        ("repertoires", "repertoire", label_name),
    ):
        rows = [
            [name(each, language), *own.values()] for each, own in results[f"per_{key}"].items()
        ]
        tables.append(
            ReportTable(words[title], [words[key], *names, words["both"], *measures], rows)
        )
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


def compare_files(
    names: Sequence[str], first: Sequence[Record], second: Sequence[Record]
) -> Comparison:
    """Pairs texts by their letters, so their order, case and spacing may differ."""
    comparison = Comparison(names)
    waiting: dict[str, deque[Record]] = defaultdict(deque)
    for record in second:
        waiting[skeleton(record.text)].append(record)
    alone = shared = cuts = 0
    for number, record in enumerate(first, 1):
        if not (matches := waiting[skeleton(record.text)]):
            alone += 1
            continue
        other = matches.popleft()
        if not (record.spans and other.spans):
            continue
        own, theirs = _letter_starts(record), _letter_starts(other)
        shared += len({*own} & {*theirs}) - 1
        cuts += len({*own}) + len({*theirs}) - 2
        edges = sorted({*own, *theirs})
        letters = [at for at, character in enumerate(record.text) if skeleton(character)]
        starts = dict(zip(own[::-1], (span["start"] for span in record.spans[::-1]), strict=True))
        offsets = [
            starts[edge] if edge in starts else [*letters, len(record.text)][edge] for edge in edges
        ]
        for edge, (start, end) in zip(edges, pairwise([*offsets, len(record.text)]), strict=True):
            labels = (
                each.spans[bisect_right(at, edge) - 1]["label"]
                for each, at in ((record, own), (other, theirs))
            )
            comparison.add(f"record {number}", record.text[start:end].strip(), *labels)
    for name, count in zip(names, (alone, sum(map(len, waiting.values()))), strict=True):
        if count:
            logger.warning("%d texts are only in %s, and are left out.", count, name)
    comparison.cut_f1 = 2 * shared / cuts if cuts else None
    return comparison


def _letter_starts(record: Record) -> list[int]:
    return list(accumulate((len(skeleton(span["text"])) for span in record.spans[:-1]), initial=0))


def compare_columns(
    tables: Iterable[Table], chosen: Sequence[str] | None, extra_labels: Sequence[str]
) -> Comparison:
    """Two coders' labels side by side. A name outside the repertoires counts as typed."""
    comparison = Comparison([])
    unknown: Counter[str] = Counter()
    for table in tables:
        columns = _label_columns(table, chosen)
        comparison.names = [table.columns[at] for at in columns]
        pieces = [
            at
            for at, name in enumerate(table.columns)
            if any(word in fold(name) for word in SPAN_NAMES)
        ]
        pieces += [at for at, name in enumerate(table.columns) if fold(name) in TEXT_NAMES]
        for row in table.rows:
            labels = []
            for spelling in (as_text(row.cells[at]).strip().lower() for at in columns):
                labels.append(find_label(spelling, tuple(extra_labels)) or spelling)
                unknown[spelling] += bool(spelling) and not find_label(
                    spelling, tuple(extra_labels)
                )
            text = next(
                (as_text(row.cells[at]) for at in pieces if as_text(row.cells[at]).strip()), ""
            )
            comparison.add(f"{table.sheet or ''} #{row.number}".strip(), text, *labels)
    for name, count in (+unknown).items():
        hint = did_you_mean(name, known_names())
        logger.warning(
            '"%s" (%d times) is not a repertoire, and counts as typed.%s', name, count, hint
        )
    return comparison


def is_label_column(name: str) -> bool:
    return fold(name).startswith(LABEL_NAMES)


def _label_columns(table: Table, chosen: Sequence[str] | None) -> list[int]:
    found = [table.find((), name, "--columns") for name in chosen or ()]
    found = found or [at for at, name in enumerate(table.columns) if is_label_column(name)]
    if len(found) != 2:
        raise InputError(
            f"{table.source}: expected two columns of labels, and found {len(found)}. "
            "Name them with --columns, or give a second file."
        )
    return [at for at in found if at is not None]
