"""Overlap between two labelled partitions of a text."""

from typing import Any

import datasets
import evaluate

from dialogic.evaluation.scoring import Segment, in_words, partial_credit, score_partitions

_INPUTS = """
Args:
    predictions: for each text, its spans in order, as the pipeline gives them, with "start", "end",
        "text" and "label". Or each span as {"words": count, "label": name}.
    references: the same, for the gold spans.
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
            [[Segment(**span) for span in text] for text in side]
            for side in (predictions, references)
        )
        return score_partitions(predicted, gold, partial_credit(**credit))
