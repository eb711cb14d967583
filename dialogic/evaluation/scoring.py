"""The measures of a predicted partition against a gold one, counted in words.

The published metric modules carry a copy of this file, so it imports nothing of the package.
"""

import math
import re
import string
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from operator import eq
from typing import Any, NamedTuple

import numpy as np

INSERTION_COST = DELETION_COST = 20.0  # about the length of a span, in words
SHIFT_COST = 1.0

_WORD = re.compile(rf"[^\s{re.escape(string.punctuation)}]\S*")  # as in inference/spans.py

Credit = Callable[[str, str], float]  # what a predicted label earns against a gold one


class Segment(NamedTuple):
    """A run of words with one label."""

    words: int
    label: str | None = None


def in_words(
    predictions: Iterable[Any], references: Iterable[Any], encode: Callable[[list[Segment]], Any]
) -> dict[str, list[Any]]:
    """Prepare a metric's inputs, in which a text may be given as spans of characters.

    Those are counted in words and passed to `encode`. A text in any other form stays as it is.
    """
    sides = {"predictions": list(predictions), "references": list(references)}
    made, wanted = map(len, sides.values())
    if made != wanted:
        raise ValueError(f"There are {made} predictions and {wanted} references.")
    for at, pair in enumerate(zip(*sides.values(), strict=True)):
        if any(isinstance(each, Mapping | str) for each in pair):
            raise ValueError("Expected a list of spans for each text. Put a single one in a list.")
        text = _text_of([span for spans in pair if _has_offsets(spans) for span in spans])
        for texts in sides.values():
            if _has_offsets(texts[at]):
                texts[at] = encode(_segments(text, texts[at]))
    return sides


def _has_offsets(spans: Sequence[Any]) -> bool:
    return len(spans) > 0 and isinstance(spans[0], Mapping) and "start" in spans[0]


def _text_of(spans: Sequence[Mapping[str, Any]]) -> str:
    """Put a text together from its spans on both sides, with spaces where none has it."""
    quoted = [span for span in spans if span.get("text") is not None]
    if spans and not quoted:
        raise ValueError('Spans of characters need their "text", on one side at least.')
    letters = [" "] * max((span["end"] for span in spans), default=0)
    for span in quoted:
        letters[span["start"] : span["end"]] = span["text"]
    text = "".join(letters)
    for span in quoted:
        if text[span["start"] : span["end"]] != span["text"]:
            raise ValueError(
                f"The span from {span['start']} to {span['end']} does not fit its offsets, or the "
                "other spans. A prediction and its reference must describe the same text."
            )
    return text


def _segments(text: str, spans: Sequence[Mapping[str, Any]]) -> list[Segment]:
    """A word belongs to the span of its first character."""
    edges = [0, *(span[key] for span in spans for key in ("start", "end")), len(text)]
    if edges != sorted(edges):
        raise ValueError("A text's spans must be in order, and must not overlap.")
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        if any(map(str.isalnum, text[start:end])):
            raise ValueError(f"No span covers the words from {start} to {end}, on one side.")
    starts = [word.start() for word in _WORD.finditer(text)]
    cuts = [0, *(bisect_left(starts, span["start"]) for span in spans[1:]), len(starts)]
    return [
        Segment(end - start, span.get("label"))
        for span, (start, end) in zip(spans, pairwise(cuts), strict=True)
    ]


def generalized_hamming_distance(
    predicted: Sequence[int],
    gold: Sequence[int],
    insertion_cost: float = INSERTION_COST,
    deletion_cost: float = DELETION_COST,
    shift_cost: float = SHIFT_COST,
) -> float:
    """The cheapest way to turn the predicted boundaries into the gold ones.

    Both hold a 0 or 1 a word. This is NLTK's recurrence with each row computed at once: on 2,500
    words with many boundaries, NLTK's loop over cells takes seconds.
    """
    if len(predicted) != len(gold):
        raise ValueError(
            f"The prediction has {len(predicted)} words and the reference {len(gold)}. "
            "They must describe the same text."
        )
    if not {*predicted, *gold} <= {0, 1}:
        raise ValueError("Expected a 0 or 1 for each word, with 1 on a span's last word.")
    targets = np.flatnonzero(gold)
    inserted = insertion_cost * np.arange(len(targets) + 1, dtype=float)
    costs = inserted.copy()
    for position in np.flatnonzero(predicted):
        shifted = costs[:-1] + shift_cost * np.abs(targets - position)
        costs += deletion_cost
        costs[1:] = np.minimum(costs[1:], shifted)
        costs = np.minimum.accumulate(costs - inserted) + inserted
    return float(costs[-1])


def boundary_marks(segments: Sequence[Segment]) -> list[int]:
    """A 0 or 1 a word, with 1 on each segment's last word."""
    return [int(word == words - 1) for words, _ in segments for word in range(words)]


def partial_credit(
    families: Mapping[str, str] | None = None,
    family_distance: float = 0.5,
    distances: Mapping[str, Mapping[str, float]] | None = None,
    weights: Mapping[str, float] | None = None,
) -> Credit:
    """Gives the credit for a pair of labels, which is 1 minus their distance.

    That is `distances[gold][predicted]`, or else the gap between their `weights` as a part of the
    weights' range, or else the distance within a family, or 1.
    """
    given, family, weight = distances or {}, families or {}, weights or {}
    spread = max(weight.values()) - min(weight.values()) if weight else 1
    if not (spread > 0 and all(map(math.isfinite, weight.values()))):
        raise ValueError("The weights must be finite numbers, and not all the same.")
    if not all(
        0 <= x <= 1 for row in ({"": family_distance}, *given.values()) for x in row.values()
    ):
        raise ValueError("A distance between labels must be from 0 to 1.")

    def credit(predicted: str, gold: str) -> float:
        related = gold in family and family[gold] == family.get(predicted)
        usual = 0 if predicted == gold else family_distance if related else 1
        if gold in weight and predicted in weight:
            usual = abs(weight[gold] - weight[predicted]) / spread
        return 1 - given.get(gold, {}).get(predicted, usual)

    return credit


def compare(
    predicted: Sequence[Segment], gold: Sequence[Segment], credit: Credit = eq
) -> dict[str, float]:
    """One text's scores and counts, for `summarize`. Segments of no words do not count."""
    if any(segment.words < 0 for segment in (*predicted, *gold)):
        raise ValueError("A span cannot have a negative number of words.")
    predicted = [segment for segment in predicted if segment.words]
    gold = [segment for segment in gold if segment.words]
    ends = list(accumulate(segment.words for segment in predicted))
    gold_ends = list(accumulate(segment.words for segment in gold))
    if ends[-1:] != gold_ends[-1:]:
        raise ValueError(
            f"The prediction has {sum(ends[-1:])} words and the reference {sum(gold_ends[-1:])}. "
            "They must describe the same text."
        )
    precision = recall = iou = 0.0
    best_match = [0.0] * len(predicted)
    own = other = position = 0
    while own < len(predicted):
        span, target = predicted[own], gold[other]
        end = min(ends[own], gold_ends[other])
        shared = end - position
        overlap = shared / (span.words + target.words - shared)
        best_match[own] = max(best_match[own], overlap)
        if target.label is not None and span.label is not None:
            earned = credit(span.label, target.label)
            precision += earned * shared / span.words / len(predicted)
            recall += earned * shared / target.words / len(gold)
            iou += earned * overlap / len(predicted)
        own, other, position = own + (ends[own] == end), other + (gold_ends[other] == end), end
    return {
        "texts": float(bool(gold)),
        "precision": precision,
        "recall": recall,
        "f1": _ratio(2 * precision * recall, precision + recall),
        "iou": iou,
        "best_match": sum(best_match),
        "spans": len(predicted),
        "gold_spans": len(gold),
        "boundaries": len(ends[:-1]) + len(gold_ends[:-1]),
        "shared_boundaries": len(set(ends[:-1]) & set(gold_ends[:-1])),
    }


def summarize(totals: Mapping[str, float]) -> dict[str, float]:
    """A corpus's measures, from the sum of `compare` over its texts. With no words, all are 0."""
    return {
        **{name: _ratio(totals[name], totals["texts"]) for name in ("precision", "recall", "f1")},
        "partition_iou": _ratio(totals["iou"], totals["texts"]),
        "best_match_iou": _ratio(totals["best_match"], totals["spans"]),
        "boundary_f1": _ratio(2 * totals["shared_boundaries"], totals["boundaries"]),
        "span_ratio": _ratio(totals["spans"], totals["gold_spans"]),
    }


def score_partitions(
    predictions: Sequence[Sequence[Segment]],
    references: Sequence[Sequence[Segment]],
    credit: Credit = eq,
) -> dict[str, float]:
    """Score a corpus's predicted segments against its reference ones."""
    totals = compare([], [])
    for predicted, gold in zip(predictions, references, strict=True):
        for name, value in compare(predicted, gold, credit).items():
            totals[name] += value
    return summarize(totals)


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0
