"""How far a model's confidence and its shares of repertoires can be trusted."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from ..inference.analysis import Document, as_spans
from ..inference.repertoires import family_of
from ..inference.spans import LabelledSpan
from .baselines import most_overlapped

Results = Sequence[Sequence[LabelledSpan]]
_BINS = 10
_ACCEPTED = (0.1, 0.25, 0.5, 0.75, 1.0)


def judge(documents: Sequence[Document], results: Results) -> tuple[np.ndarray, np.ndarray]:
    """Each predicted span's confidence, and whether the gold span it overlaps most agrees."""
    scores = [span["score"] for spans in results for span in spans]
    right = [
        span.label == most_overlapped(span, document.gold).label
        for document, spans in zip(documents, results, strict=True)
        for span in as_spans(spans)
    ]
    return np.array(scores), np.array(right)


def calibration_error(scores: np.ndarray, right: np.ndarray) -> float:
    """The expected calibration error, in ten bins of equal width."""
    bins = np.minimum((scores * _BINS).astype(int), _BINS - 1)
    return float(np.abs(np.bincount(bins, scores - right)).sum() / len(scores))


def acceptance_curve(scores: np.ndarray, right: np.ndarray) -> list[dict[str, float]]:
    """How often the surest spans are right, for a growing share of all spans."""
    order = np.argsort(-scores, kind="stable")
    accepted = {share: order[: max(1, round(share * len(order)))] for share in _ACCEPTED}
    return [
        {"share": share, "confidence": float(scores[own[-1]]), "accuracy": float(right[own].mean())}
        for share, own in accepted.items()
    ]


def confidence_scores(
    documents: Sequence[Document], results: Results, doubt_below: float
) -> dict[str, float]:
    """Measure how well the confidence tells right suggestions from wrong ones."""
    scores, right = judge(documents, results)
    doubtful = scores < doubt_below
    return {
        "predicted_span_accuracy": float(right.mean()),
        "calibration_error": calibration_error(scores, right),
        "doubtful_share": float(doubtful.mean()),
        "doubtful_accuracy": float(right[doubtful].sum() / max(doubtful.sum(), 1)),
        "confident_accuracy": float(right[~doubtful].sum() / max((~doubtful).sum(), 1)),
    }


def share_errors(documents: Sequence[Document], results: Results) -> dict[str, Any]:
    """The model's share of spans minus the coders', for each repertoire and family."""
    gold = [str(span.label) for document in documents for span in document.gold]
    predicted = [str(span["label"]) for spans in results for span in spans]

    def differences(group: Callable[[str], str]) -> dict[str, float]:
        ours, theirs = _shares(map(group, predicted)), _shares(map(group, gold))
        names = sorted({*ours, *theirs})
        return {name: round(ours.get(name, 0) - theirs.get(name, 0), 4) for name in names}

    return {
        "texts": len(documents),
        "repertoires": differences(str),
        "families": differences(family_of),
    }


def _shares(names: Iterable[str]) -> dict[str, float]:
    counts = Counter(names)
    return {name: count / counts.total() for name, count in counts.items()}
