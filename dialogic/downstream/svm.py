"""A class-balanced SVM, with the thesis's grid searched on precomputed kernels."""

import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby, product
from typing import Any, NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_sample_weight

from ..inference.errors import InputError
from ..inference.message import gettext
from .tasks import FOLDS


class Candidate(NamedTuple):
    kernel: str
    degree: int
    gamma: Any
    C: float


GRID = [
    Candidate(kernel, degree, gamma, cost)
    for (kernel, degree), gamma, cost in product(
        (("rbf", 0), ("poly", 3), ("poly", 4), ("poly", 5)),
        ("scale", 1, 0.1, 0.01),
        (0.1, 0.5, 1, 10),
    )
]
SCREENING_TEXTS = 1500
MAX_DISTINCT_ROWS = 25_000  # their products take 2.5 GB
_ITERATIONS_PER_ROW = 100  # a polynomial of raw counts may otherwise take hours to converge


class Space:
    """The products of all pairs of feature rows, from which each kernel of the grid follows.

    The first `train` rows are the training texts. Equal rows are stored once.
    """

    def __init__(self, features: Any, train: int) -> None:
        dense = isinstance(features, np.ndarray)
        known = features[:train]
        squares = np.square(known) if dense else known.power(2)
        variance = float(squares.mean() - known.mean() ** 2)
        self.scale = 1 / (features.shape[1] * variance) if variance > 0 else 1.0
        self.rows = np.arange(features.shape[0])
        if dense:
            features, self.rows = np.unique(features, axis=0, return_inverse=True)
        if features.shape[0] > MAX_DISTINCT_ROWS:
            raise InputError(
                gettext(
                    "A kernel SVM here takes at most {limit:,} distinct texts. Use a sample, or "
                    "RepertoireFeatures with a linear model.",
                    limit=MAX_DISTINCT_ROWS,
                )
            )
        products = features @ features.T
        self.products = (products if dense else products.toarray()).astype(np.float32, copy=False)

    def kernel(self, candidate: Candidate, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        gamma = self.scale if candidate.gamma == "scale" else candidate.gamma
        values = self.products[left][:, right].astype(np.float64, order="C")
        if candidate.kernel == "poly":
            values *= gamma
            power = values.copy()
            for _ in range(candidate.degree - 1):  # far quicker than ** on negative numbers
                power *= values
            return power
        lengths = self.products.diagonal()
        values *= 2
        values -= lengths[left, None]
        values -= lengths[right]
        values *= gamma
        return np.exp(values, out=values)

    def predict(
        self, alike: Sequence[Candidate], labels: np.ndarray, fit: np.ndarray, asked: np.ndarray
    ) -> list[np.ndarray]:
        """Trains candidates that differ only in C on the texts `fit`, and labels those `asked`.

        Texts with the same row and label become one of greater weight, which is the same problem.
        """
        pairs, place = np.unique(np.c_[self.rows[fit], labels[fit]], axis=0, return_inverse=True)
        weights = np.bincount(place, compute_sample_weight("balanced", labels[fit]))
        rows, targets = pairs.T
        known, new = (self.kernel(alike[0], own, rows) for own in (rows, self.rows[asked]))
        limit = _ITERATIONS_PER_ROW * len(rows)
        return [
            SVC(C=each.C, kernel="precomputed", max_iter=limit)
            .fit(known, targets, weights)
            .predict(new)
            for each in alike
        ]


def search(
    space: Space, labels: np.ndarray, finalists: int, seed: int, threads: int
) -> tuple[Candidate, float, np.ndarray]:
    """The best candidate, its macro F1 in cross-validation, and its labels for the test texts.

    `labels` are the training texts' alone. On many distinct texts, the whole grid is scored on a
    sample of them, and only the best `finalists` on all.
    """
    train, candidates = np.arange(len(labels)), GRID
    with warnings.catch_warnings(), ThreadPoolExecutor(threads) as pool:
        warnings.simplefilter("ignore", ConvergenceWarning)

        def cross_validate(chosen: Sequence[Candidate], texts: np.ndarray) -> np.ndarray:
            splitter = StratifiedKFold(FOLDS, shuffle=True, random_state=seed)
            folds = [
                (texts[fit], texts[held]) for fit, held in splitter.split(texts, labels[texts])
            ]

            def score(alike: Sequence[Candidate], fold: Any) -> list[float]:
                guesses = space.predict(alike, labels, *fold)
                return [f1_score(labels[fold[1]], own, average="macro") for own in guesses]

            groups = [list(alike) for _, alike in groupby(chosen, lambda each: each[:3])]
            jobs = [[pool.submit(score, alike, fold) for fold in folds] for alike in groups]
            return np.concatenate([np.mean([job.result() for job in own], axis=0) for own in jobs])

        if finalists < len(GRID) and len(set(space.rows[train])) > SCREENING_TEXTS:
            scores = cross_validate(GRID, _sample(labels, seed))
            candidates = [GRID[at] for at in sorted(np.argsort(-scores, kind="stable")[:finalists])]
        scores = cross_validate(candidates, train)
        best = candidates[int(scores.argmax())]
        (guesses,) = space.predict([best], labels, train, np.arange(len(labels), len(space.rows)))
    return best, float(scores.max()), guesses


def _sample(labels: np.ndarray, seed: int) -> np.ndarray:
    """The same share of each class, and enough of a rare one for every fold."""
    generator = np.random.default_rng(seed)
    classes = (np.flatnonzero(labels == label) for label in np.unique(labels))
    share = SCREENING_TEXTS / len(labels)
    return np.concatenate(
        [generator.permutation(own)[: max(FOLDS, round(share * len(own)))] for own in classes]
    )
