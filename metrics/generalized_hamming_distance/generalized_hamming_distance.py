"""The generalized Hamming distance between two segmentations."""

from typing import Any

import datasets
import evaluate

from dialogic.evaluation.scoring import (
    DELETION_COST,
    INSERTION_COST,
    SHIFT_COST,
    boundary_marks,
    generalized_hamming_distance,
    in_words,
)

_INPUTS = """
Args:
    predictions: for each text, its spans as the pipeline gives them, with "start", "end" and
        "text". Or a 0 or 1 a word, with 1 on a span's last word.
    references: the same, for the gold spans.
    insertion_cost, deletion_cost: of a missing and of a spurious boundary. Default 20.
    shift_cost: of moving a boundary by one word. Default 1.
Returns:
    ghd: the mean over texts. 0 is best.
    distances: each text's distance.
"""


class GeneralizedHammingDistance(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        marks = datasets.List(datasets.Value("int64"))
        return evaluate.MetricInfo(
            description="The cost of turning predicted boundaries into the gold ones.",
            citation="",
            inputs_description=_INPUTS,
            features=datasets.Features(predictions=marks, references=marks),
        )

    def add_batch(self, *, predictions: Any = None, references: Any = None, **more: Any) -> None:
        """Add the predictions and references of several texts."""
        super().add_batch(**in_words(predictions, references, boundary_marks), **more)

    def add(self, *, prediction: Any = None, reference: Any = None, **more: Any) -> None:
        """Add one text's prediction and reference."""
        self.add_batch(predictions=[prediction], references=[reference], **more)

    def _compute(
        self,
        predictions: list[list[int]],
        references: list[list[int]],
        insertion_cost: float = INSERTION_COST,
        deletion_cost: float = DELETION_COST,
        shift_cost: float = SHIFT_COST,
    ) -> dict[str, Any]:
        distances = [
            generalized_hamming_distance(predicted, gold, insertion_cost, deletion_cost, shift_cost)
            for predicted, gold in zip(predictions, references, strict=True)
        ]
        return {"ghd": sum(distances) / max(len(distances), 1), "distances": distances}
