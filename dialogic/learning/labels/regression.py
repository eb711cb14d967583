"""Logistic regression on top of given logits, fitted on several subsets of its rows at once.

It is solved in the dual, with one weight for each row and class. scikit-learn takes no offsets,
and scipy's L-BFGS spends seconds on its own bookkeeping for a vocabulary times 24 weights.
"""

import zlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

FOLDS = 4
_MOST_STEPS = 80
_TOLERANCE = 3e-3  # the fall in mean loss, in nats, under which a step counts as the last

Gram = Callable[[np.ndarray], np.ndarray]  # (any, rows) -> the same times the rows' inner products


class Fit(NamedTuple):
    """The fitted regressions. Both arrays are (subsets, classes, rows)."""

    duals: np.ndarray  # the weights are these times the rows' features
    residuals: np.ndarray  # what is added to the offsets, also of rows outside the subset


def fit_residuals(gram: Gram, offsets: np.ndarray, gold: np.ndarray, subsets: np.ndarray) -> Fit:
    """Minimises each subset's summed log loss plus half its squared weights.

    `offsets` is (rows, classes), and `subsets` has a mask or weights, as (subsets, rows). `gold`
    has each row's class, for all subsets or for each. The method is conjugate gradients,
    with a Newton step along each direction.
    """
    rows, classes = offsets.shape
    counted = subsets[:, None, :].astype(np.float32)
    wanted = (np.arange(classes)[:, None] == gold[..., None, :]).astype(np.float32)
    base = np.ascontiguousarray(offsets.T, np.float32)
    duals, residuals, direction, effect, last = np.zeros((5, len(subsets), classes, rows), "f")
    last_norm = np.ones((len(subsets), 1, 1), np.float32)
    for _ in range(_MOST_STEPS):
        chances = _softmax(base + residuals)
        slope = (chances - wanted) * counted + duals
        pushed = gram(slope.reshape(-1, rows)).reshape(slope.shape)
        norm = _dot(slope, pushed)
        momentum = np.maximum(norm - _dot(last, pushed), 0) / np.maximum(last_norm, 1e-12)
        direction, effect = momentum * direction - slope, momentum * effect - pushed
        descent = -_dot(slope, effect)
        moved = chances * effect
        mean = moved.sum(axis=1, keepdims=True)
        curvature = _dot(direction + counted * moved, effect) - _dot(counted * mean, mean)
        step = descent / np.maximum(curvature, 1e-12)
        # The curvature holds only nearby: no logit moves by more than a few nats at once.
        reach = np.abs(step * effect).max(axis=(1, 2), keepdims=True)
        step *= 3 / np.maximum(reach, 3)
        duals += step * direction
        residuals += step * effect
        last, last_norm = slope, norm
        if (norm.ravel() <= 2 * _TOLERANCE * subsets.sum(axis=1)).all():
            break
    return Fit(duals, residuals)


def text_folds(texts: Sequence[str]) -> np.ndarray:
    """A fold for each row. Equal texts share one, and the order of the rows does not matter."""
    ranked = sorted(set(texts), key=lambda text: (zlib.crc32(text.encode(errors="replace")), text))
    folds = {text: at % FOLDS for at, text in enumerate(ranked)}
    return np.array([folds[text] for text in texts])


def fit_with_folds(
    gram: Gram, offsets: np.ndarray, gold: np.ndarray, folds: np.ndarray, count: int = FOLDS
) -> tuple[np.ndarray, np.ndarray]:
    """The duals of the fit on all rows, and each row's residuals from the fit without its fold.

    Only the first `count` folds are held out. The rows of the others get NaN.
    """
    subsets = folds != np.arange(-1, count)[:, None]
    duals, residuals = fit_residuals(gram, offsets, gold, subsets)
    held_out = np.full(offsets.shape, np.nan, np.float32)
    for fold in range(count):
        held_out[folds == fold] = residuals[1 + fold].T[folds == fold]
    return duals[0], held_out


def _softmax(logits: np.ndarray) -> np.ndarray:
    exponentials = np.exp(logits - logits.max(axis=1, keepdims=True))
    return exponentials / exponentials.sum(axis=1, keepdims=True)


def _dot(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.vecdot(one.reshape(len(one), -1), other.reshape(len(one), -1))[:, None, None]
