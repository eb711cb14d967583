"""Pk and WindowDiff in linear time, over stretches of half the mean true segment."""

from collections.abc import Sequence

import numpy as np


def pk(predicted: np.ndarray, gold: np.ndarray) -> float:
    """Give the share of stretches where only one of the two segmentations has a boundary."""
    ours, theirs = _stretches(predicted, gold)
    return float(np.mean((ours > 0) != (theirs > 0)))


def windowdiff(predicted: np.ndarray, gold: np.ndarray) -> float:
    """Give the share of stretches where the two have different numbers of boundaries."""
    ours, theirs = _stretches(predicted, gold)
    return float(np.mean(ours != theirs))


def segment_ratio(predicted: Sequence[np.ndarray], gold: Sequence[np.ndarray]) -> float:
    """Segments found for each true one, over all streams."""
    ours, theirs = (sum(int(marks.sum()) + 1 for marks in each) for each in (predicted, gold))
    return ours / theirs


def _stretches(predicted: np.ndarray, gold: np.ndarray) -> list[np.ndarray]:
    """The boundaries in each stretch."""
    width = min(len(gold), max(1, round((len(gold) + 1) / (gold.sum() + 1) / 2)))
    counts = (np.r_[0, marks.cumsum()] for marks in (predicted, gold))
    return [each[width:] - each[:-width] for each in counts]
