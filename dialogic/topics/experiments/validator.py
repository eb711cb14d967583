"""Scores predicted boundaries on streams, as the thesis's validator does, and by Pk."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...evaluation.scoring import generalized_hamming_distance
from .distances import pk, segment_ratio, windowdiff

TOLERANCES = (0, 1, 3, 6)
_RESAMPLES = 2000


def matches(predicted: np.ndarray, gold: np.ndarray, tolerance: int) -> int:
    """The most predictions that can each have a gold boundary of their own within reach."""
    targets, count, at = np.flatnonzero(gold).tolist(), 0, 0
    for gap in np.flatnonzero(predicted).tolist():
        while at < len(targets) and targets[at] < gap - tolerance:
            at += 1
        if at < len(targets) and targets[at] <= gap + tolerance:
            count, at = count + 1, at + 1
    return count


def score_streams(predicted: Sequence[np.ndarray], gold: Sequence[np.ndarray]) -> dict[str, Any]:
    """Score predicted boundaries against the true ones.

    Means over streams. Each has one mark a gap, so its first sentence is never counted.
    """
    pairs = [pair for pair in zip(predicted, gold, strict=True) if len(pair[1])]
    return {
        "streams": len(pairs),
        **_mean([_distances(*pair) for pair in pairs]),
        "segment_ratio": segment_ratio(predicted, gold),
        "whole": float(np.mean([not marks.any() for marks, _ in pairs])),
        "tolerance": {
            str(reach): _mean([_counts(*pair, reach) for pair in pairs]) for reach in TOLERANCES
        },
        "pk_less_never": float(np.mean([_pk_less_never(*pair) for pair in pairs])),
        "intervals": _intervals(pairs),
    }


def _pk_less_never(predicted: np.ndarray, gold: np.ndarray) -> float:
    return pk(predicted, gold) - pk(np.zeros_like(gold), gold)


def _intervals(pairs: Sequence[tuple[np.ndarray, np.ndarray]]) -> dict[str, list[float]]:
    """95% bootstrap intervals over streams."""
    draws = np.random.default_rng(0).integers(len(pairs), size=(_RESAMPLES, len(pairs)))

    def means(measure: Callable[[np.ndarray, np.ndarray], float]) -> np.ndarray:
        return np.array([measure(*pair) for pair in pairs])[draws].mean(axis=1)

    resampled = {
        "pk": means(pk),
        "pk_less_never": means(_pk_less_never),
        "f1": means(lambda ours, true: _counts(ours, true, 0)["f1"]),
        "segment_ratio": means(lambda x, _: x.sum() + 1) / means(lambda _, x: x.sum() + 1),
        "whole": means(lambda x, _: not x.any()),
    }
    return {name: np.percentile(x, [2.5, 97.5]).tolist() for name, x in resampled.items()}


def _counts(predicted: np.ndarray, gold: np.ndarray, tolerance: int) -> dict[str, float]:
    right, total, true = matches(predicted, gold, tolerance), predicted.sum(), gold.sum()
    return {
        "right": right,
        "total": total,
        "precision": right / max(total, 1),
        "recall": right / max(true, 1),
        "f1": 2 * right / max(total + true, 1),
        "accuracy": 1 - (total + true - 2 * right) / len(gold),
    }


def _distances(predicted: np.ndarray, gold: np.ndarray) -> dict[str, float]:
    length = (len(gold) + 1) / (gold.sum() + 1)  # of a segment, in sentences
    ours, theirs = (marks.astype(int).tolist() for marks in (predicted, gold))
    return {
        "gaps": len(gold),
        "boundaries": gold.sum(),
        "pk": pk(predicted, gold),
        "windowdiff": windowdiff(predicted, gold),
        "ghd": generalized_hamming_distance(ours, theirs, length, length),
    }


def _mean(rows: Sequence[dict[str, float]]) -> dict[str, float]:
    return {name: float(np.mean([row[name] for row in rows])) for name in rows[0]}
