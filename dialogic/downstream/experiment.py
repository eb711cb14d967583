"""Trains an SVM for each feature set and column of labels, and compares them with controls."""

import hashlib
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import StandardScaler

from ..embeddings.cache import cached_arrays
from ..embeddings.features import (
    BY_REPERTOIRE,
    COMBINED,
    EMBEDDINGS,
    FEATURE_SETS,
    FREQUENCIES,
    RepertoireFeatures,
)
from ..inference.errors import InputError
from ..inference.message import gettext
from .svm import GRID, Space, search
from .tasks import LabelledTexts

logger = logging.getLogger(__name__)

UNTRAINED = "untrained_"
CONTROLS = (*(UNTRAINED + name for name in EMBEDDINGS), "tfidf", "majority")
# What each feature set must beat, for repertoires to have added anything.
RIVALS = {
    **dict.fromkeys(BY_REPERTOIRE, "majority"),
    **{name: UNTRAINED + name for name in EMBEDDINGS},
    "combined": COMBINED[1],
}


@dataclass
class Outcome:
    """One feature set on one column of labels, which are numbered."""

    truth: np.ndarray
    guesses: np.ndarray
    cv_f1: float | None = None
    parameters: dict[str, Any] | None = None

    def macro_f1(self, texts: Any = slice(None)) -> float:
        truth, guesses = self.truth[texts], self.guesses[texts]
        either = np.bincount(np.r_[truth, guesses])
        both = np.bincount(truth[truth == guesses], minlength=len(either))
        return float(np.mean(2 * both[either > 0] / either[either > 0]))


@dataclass
class Experiment:
    train: LabelledTexts
    test: LabelledTexts
    model: str | None
    untrained_encoder: str
    cache_dir: Path
    finalists: int
    seed: int
    threads: int

    def transformer(self, name: str) -> RepertoireFeatures:
        encoder = self.untrained_encoder if name.startswith(UNTRAINED) else None
        return RepertoireFeatures(
            name.removeprefix(UNTRAINED), self.model, encoder, self.cache_dir
        ).fit()

    def features(self, name: str) -> Any:
        """Rows for the training texts and then the test texts, scaled by the former alone."""
        texts = [*self.train.texts, *self.test.texts]
        if name == "combined":
            return np.hstack([self.features(part) for part in COMBINED])
        if name == "tfidf":
            words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, dtype=np.float32)
            try:
                return words.fit(self.train.texts).transform(texts)
            except ValueError:
                raise InputError(
                    gettext("{file} has no words for TF-IDF.", file=self.train.path)
                ) from None
        rows = self.transformer(name).transform(texts)
        if name in FREQUENCIES:
            return rows
        # A length of about 1 is what the grid's gammas suit, and what the frequencies have.
        scaler = StandardScaler().fit(rows[: len(self.train.records)])
        return scaler.transform(rows) / rows.shape[1] ** 0.5

    def run(self, name: str, columns: Sequence[str]) -> dict[str, Outcome]:
        space = None if name == "majority" else Space(self.features(name), len(self.train.records))
        digest = hashlib.sha256(space.products.data if space else b"")
        outcomes = {}
        for column in columns:
            known = self.train.labels(column)
            _, numbers = np.unique([*known, *self.test.labels(column)], return_inverse=True)
            labels, truth = numbers[: len(known)], numbers[len(known) :]
            if space is None:
                outcomes[column] = Outcome(truth, np.full_like(truth, np.bincount(labels).argmax()))
                continue
            logger.info("Searching the grid: %s on %s.", name, column)
            problem = digest.copy()
            problem.update(np.r_[space.rows, labels, self.finalists, self.seed].tobytes())
            (found,) = cached_arrays(
                self.cache_dir, "svm", [problem.hexdigest()], partial(self._search, space, labels)
            )
            best = GRID[int(found[0])]._asdict()
            outcomes[column] = Outcome(truth, found[2:].astype(int), float(found[1]), best)
        return outcomes

    def _search(self, space: Space, labels: np.ndarray, _: object) -> list[np.ndarray]:
        best, score, guesses = search(space, labels, self.finalists, self.seed, self.threads)
        return [np.r_[GRID.index(best), score, guesses]]


def task_results(
    outcomes: Mapping[str, Mapping[str, Outcome]], columns: Sequence[str], resamples: int, seed: int
) -> dict[str, Any]:
    """Each feature set's F1, and its gain over its rival, with 95% intervals over test texts."""
    own = {name: [each[column] for column in columns] for name, each in outcomes.items()}
    size = len(next(iter(own.values()))[0].truth)
    draws = [slice(None), *np.random.default_rng(seed).integers(size, size=(resamples, size))]
    scores = {
        name: np.array([np.mean([part.macro_f1(draw) for part in parts]) for draw in draws])
        for name, parts in own.items()
    }

    def figures(values: np.ndarray) -> dict[str, Any]:
        interval = np.percentile(values[1:], (2.5, 97.5)).tolist() if resamples else None
        return {"f1": float(values[0]), "interval": interval}

    results = {}
    for name, parts in own.items():
        validated = [part.cv_f1 for part in parts if part.cv_f1 is not None]
        results[name] = {
            **figures(scores[name]),
            "cv_f1": float(np.mean(validated)) if validated else None,
            "columns": {
                column: {"f1": part.macro_f1(), "parameters": part.parameters}
                for column, part in zip(columns, parts, strict=True)
            },
        }
        if (rival := RIVALS.get(name)) in scores:
            results[name]["gain"] = {"over": rival, **figures(scores[name] - scores[rival])}
    if ours := [name for name in FEATURE_SETS if name in results]:
        results[max(ours, key=lambda name: results[name]["cv_f1"])]["chosen"] = True
    return results
