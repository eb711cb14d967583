"""Overlap between two labelled partitions of a text."""

from collections.abc import Mapping
from typing import Any

import datasets
import evaluate

from dialogic.evaluation.scoring import Segment, in_words, partial_credit, score_partitions
from dialogic.inference.repertoires import find_label

_INPUTS = """
Args:
    predictions: for each text, its spans in order, as the pipeline gives them, with "start", "end",
        "text" and "label". Or each span as {"words": count, "label": name}.
    references: the same, for the gold spans. A repertoire may have its English or Italian name.
    families: each label's family. A wrong label of the right family then earns part of the credit.
    family_distance: what it loses, from 0 to 1. Default 0.5.
    distances: your own matrix, as {gold: {predicted: distance}}. It overrides the others.
    weights: each label's dialogical weight. The distance is their gap, over the weights' range.
Returns:
    partition_iou, precision, recall, f1: need the right label; the mean over texts.
    best_match_iou: ignores labels; the mean over predicted spans.
    boundary_f1, span_ratio: pooled over texts. They expose a system that never cuts.
"""


def _as_rows(segments: list[Segment]) -> list[dict[str, Any]]:
    return [segment._asdict() for segment in segments]


def _label(spelling: Any) -> Any:
    """Every spelling of a repertoire is that repertoire. Any other label stays as it is."""
    return find_label(spelling) or spelling if isinstance(spelling, str) else spelling


def _by_label(option: Any) -> Any:
    if not isinstance(option, Mapping):
        return option
    return {_label(name): _by_label(value) for name, value in option.items()}


class PartitionIou(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        spans = datasets.List({"words": datasets.Value("int64"), "label": datasets.Value("string")})
        return evaluate.MetricInfo(
            description="Intersection over union of labelled spans, with partial credit by words.",
            citation="",
            inputs_description=_INPUTS,
            features=datasets.Features(predictions=spans, references=spans),
        )

    def add_batch(self, *, predictions: Any = None, references: Any = None, **more: Any) -> None:
        """Add the predictions and references of several texts."""
        super().add_batch(**in_words(predictions, references, _as_rows), **more)

    def add(self, *, prediction: Any = None, reference: Any = None, **more: Any) -> None:
        """Add one text's prediction and reference."""
        self.add_batch(predictions=[prediction], references=[reference], **more)

    def _compute(
        self,
        predictions: list[list[dict[str, Any]]],
        references: list[list[dict[str, Any]]],
        **credit: Any,
    ) -> dict[str, float]:
        predicted, gold = (
            [[Segment(span["words"], _label(span["label"])) for span in text] for text in side]
            for side in (predictions, references)
        )
        options = {name: _by_label(option) for name, option in credit.items()}
        return score_partitions(predicted, gold, partial_credit(**options))
