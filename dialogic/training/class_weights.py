"""Weights that make rare repertoires count for more in the loss."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..corpus.reading import CodedText

WEIGHTINGS = ("none", "inverse", "rescaled", "balanced")
_LARGEST_RESCALED = 50


def class_weights(
    texts: Sequence[CodedText], labels: Sequence[str], weighting: str, power: float = 1.0
) -> list[float]:
    """The thesis's three weightings, or none, raised to `power`. An absent label weighs 1."""
    counted = Counter(span.label for coded in texts for span in coded.spans)
    present = [label for label in labels if counted[label]]
    counts = np.array([counted[label] for label in present], dtype=float)
    inverse = counts.max() / counts
    weights = {
        "none": np.ones(len(present)),
        "inverse": inverse,
        "rescaled": 1 + (inverse - 1) * (_LARGEST_RESCALED - 1) / (np.ptp(inverse) or 1),
        "balanced": counts.sum() / (len(present) * counts),
    }[weighting]
    by_label = dict(zip(present, (weights**power).tolist(), strict=True))
    return [by_label.get(label, 1.0) for label in labels]
