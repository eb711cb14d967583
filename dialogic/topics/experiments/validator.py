"""Scores predicted boundaries on streams, as the thesis's validator does, and by Pk."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...evaluation.scoring import generalized_hamming_distance
from .distances import pk, segment_ratio, windowdiff

TOLERANCES = (0, 1, 3, 6)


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
    }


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
