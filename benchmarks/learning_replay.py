"""An analyst who checks whole texts, and the scores of what is suggested for the others."""

import random
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from itertools import accumulate, product

import numpy as np
from learning_studies import Study

from dialogic.embeddings.store import PieceStore
from dialogic.evaluation.confidence import calibration_error
from dialogic.evaluation.measures import measures, tally
from dialogic.inference.analysis import Document, as_spans
from dialogic.inference.spans import LabelledSpan
from dialogic.learning.cuts.segmenter import StudySegmenter
from dialogic.learning.learner import Learner
from dialogic.learning.order import ORDERS, review_order
from dialogic.records import Record, complete_span
from dialogic.rendering.tables import ReportTable

Scores = dict[str, float]

DRAWS = 5
ORDER_CHECKS = 200
ORDER_DRAWS = 10  # since the orders differ by less than the draws do
_ROUND = 50  # checks, after which "least sure" is decided again


def split(ordered: Study, checks: int) -> tuple[Study, Study]:
    """The first whole texts that hold so many spans, and the others."""
    count = sum(total < checks for total in accumulate((len(x.spans) for x in ordered), initial=0))
    return ordered[:count], ordered[count:]


def drawn(study: Study, checks: int, draw: int) -> tuple[Study, Study]:
    """The texts that she checks in this draw, and the others."""
    return split(random.Random(draw).sample(study, len(study)), checks)


def unchecked(record: Record) -> Record:
    """The analysts' cuts, with no labels."""
    spans = [{"start": x["start"], "end": x["end"], "label": None} for x in record.spans]
    return replace(record, spans=[complete_span(record.text, span) for span in spans])


def labelled(learner: Learner, truth: Study) -> list[Record]:
    return list(learner.suggest(map(unchecked, truth), keep_spans=True))


def label_scores(suggested: Iterable[Record], truth: Study) -> Scores:
    """Of suggestions for the analysts' spans."""
    spans = [span for record in suggested for span in record.spans]
    gold = [span["label"] for record in truth for span in record.spans]
    right = np.array([span["label"] == label for span, label in zip(spans, gold, strict=True)])
    offered = [
        any(other["label"] == label for other in span["alternatives"])
        for span, label in zip(spans, gold, strict=True)
    ]
    return {
        "accuracy": float(right.mean()),
        "top5": float((right | offered).mean()),
        "calibration_error": calibration_error(np.array([span["score"] for span in spans]), right),
    }


def score_labels(learner: Learner, truth: Study) -> Scores:
    return label_scores(labelled(learner, truth), truth)


def cut_scores(made: Iterable[Sequence[LabelledSpan]], truth: Study) -> Scores:
    documents = [Document(record.text, as_spans(record.spans)) for record in truth]
    scores = measures(tally(documents, [as_spans(spans) for spans in made]))
    return {name: scores[name] for name in ("boundary_f1", "span_ratio", "f1")}


def compare_cuts(study: Study, store: PieceStore, checks: int) -> dict[str, Scores]:
    """From raw text, with the same learnt labels in all three."""
    found: dict[str, list[Scores]] = {"never cutting": [], "model's cuts": [], "learnt cuts": []}
    for draw in range(DRAWS):
        checked, rest = drawn(study, checks, draw)
        learner = Learner(checked, store)
        labels_only = copy(learner)
        labels_only.segmenter = StudySegmenter(store.checkpoint.settings.threshold)
        made = learner.label(rest, keep_spans=True), labels_only.label(rest), learner.label(rest)
        for scores, spans in zip(found.values(), made, strict=True):
            scores.append(cut_scores(spans, rest))
    return {name: mean_of(scores) for name, scores in found.items()}


def compare_orders(studies: Sequence[Study], store: PieceStore) -> dict[str, Scores]:
    """She checks within a random half of the texts, and every order is scored on the other half.

    On what it leaves unchecked, an order would gain merely by taking the hard texts away.
    """
    found: dict[str, list[Scores]] = {order: [] for order in ORDERS}
    for study, draw in product(studies, range(ORDER_DRAWS)):
        chosen = set(random.Random(draw).sample(range(len(study)), len(study) // 2))
        pool = [record for at, record in enumerate(study) if at in chosen]
        rest = [record for at, record in enumerate(study) if at not in chosen]
        learners = {order: Learner(_checked(pool, store, order, draw), store) for order in ORDERS}
        accuracies = {order: score_labels(x, rest)["accuracy"] for order, x in learners.items()}
        for order, accuracy in accuracies.items():
            found[order].append({"accuracy": accuracy, "gain": accuracy - accuracies["random"]})
    return {
        order: mean_of(scores) | {"gain_error": standard_error([x["gain"] for x in scores])}
        for order, scores in found.items()
    }


def _checked(pool: Study, store: PieceStore, order: str, seed: int) -> Study:
    """She sees the machine's cuts and scores, and gives each text the analysts' coding."""
    checked: Study = []
    step = _ROUND if order == "least_sure" else ORDER_CHECKS
    for goal in range(step, ORDER_CHECKS + 1, step):
        seen = [replace(record, spans=[]) for record in pool]
        if order == "least_sure":
            seen = list(Learner(checked, store).suggest(seen))
        ordered = [pool[at] for at in review_order(seen, store, order, seed)]
        more, pool = split(ordered, goal - sum(len(record.spans) for record in checked))
        checked += more
    return checked


def mean_of(draws: Sequence[Scores]) -> Scores:
    """Of the scores that every draw has."""
    names = [name for name in draws[0] if all(name in each for each in draws)]
    return {name: round(float(np.mean([each[name] for each in draws])), 4) for name in names}


def table(title: str, rows: Mapping[str, Scores]) -> str:
    columns = max(map(list, rows.values()), key=len)
    cells = [[name, *map(scores.get, columns)] for name, scores in rows.items()]
    return ReportTable(title, ["", *columns], cells).markdown()


def standard_error(values: Sequence[float]) -> float:
    return round(float(np.std(values, ddof=1) / len(values) ** 0.5), 4)
