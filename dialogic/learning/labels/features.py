"""What the learner knows of a span: its question, the model's view of it, and its words."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from ...embeddings.pieces import Pooled
from ..recipe import Recipe
from .vocabulary import Vocabulary

_LOGITS_SHARE = 0.25  # of a span's meaning; the rest is its mean last layer
_MOST_QUESTIONS = 64  # in interviews nearly every turn has a question of its own
_MOST_TERMS = 200_000
_GRAM_ROWS = 3000  # up to here it is quicker to hold all inner products
_TOKEN = re.compile(r"\w+|[^\w\s]")


class Rows(NamedTuple):
    """Spans, as they come from a study."""

    texts: Sequence[str]
    questions: Sequence[str]
    pooled: Pooled
    earlier: np.ndarray | bool = False


class Weights(NamedTuple):
    """The weights of each kind of feature, with a column for each output."""

    sparse: np.ndarray
    meaning: np.ndarray
    by_question: dict[int, np.ndarray]


@dataclass
class Design:
    """Spans as features. Each question also has its own copy of the `meaning` columns."""

    meaning: np.ndarray
    words: csr_array
    questions: np.ndarray  # -1 for one with too few checks
    sparse: csr_array  # the intercepts and the words, scaled
    recipe: Recipe

    def weights(self, duals: np.ndarray) -> Weights:
        """Turns a weight for each row into one for each feature."""
        return Weights(
            self.sparse.T @ duals.T,
            self.recipe.meaning * (duals @ self.meaning).T,
            {
                question: self.recipe.meaning_in_question * (duals[:, rows] @ self.meaning[rows]).T
                for question, rows in self._by_question
            },
        )

    def times(self, weights: Weights) -> np.ndarray:
        """Multiplies the features by their weights."""
        outputs = self.sparse @ weights.sparse + self.meaning @ weights.meaning
        for question, rows in self._by_question:
            outputs[rows] += self.meaning[rows] @ weights.by_question[question]
        return outputs

    def gram(self) -> "_Gram":
        """Makes the function that multiplies by the rows' inner products."""
        return _Gram(self)

    def products(self) -> np.ndarray:
        """Computes the inner product of each pair of rows."""
        same = (self.questions[:, None] == self.questions) & (self.questions >= 0)
        scale = same * np.float32(self.recipe.meaning_in_question) + np.float32(self.recipe.meaning)
        return (self.sparse @ self.sparse.T).toarray() + scale * (self.meaning @ self.meaning.T)

    @cached_property
    def _by_question(self) -> list[tuple[int, np.ndarray]]:
        asked = np.unique(self.questions[self.questions >= 0]).tolist()
        return [(question, np.flatnonzero(self.questions == question)) for question in asked]


class _Gram:
    """Multiplies by the rows' inner products, in time and memory linear in their number."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self.products = design.products() if len(design.meaning) <= _GRAM_ROWS else None

    def __call__(self, duals: np.ndarray) -> np.ndarray:
        if self.products is not None:
            return duals @ self.products
        return np.ascontiguousarray(self.design.times(self.design.weights(duals)).T)


class Features:
    """The vocabulary, questions and centre of the checked spans."""

    def __init__(self, checked: Rows, recipe: Recipe) -> None:
        self._recipe = recipe
        common = Counter(checked.questions).most_common(_MOST_QUESTIONS)
        self._questions = {name: at for at, (name, count) in enumerate(common) if count > 1}
        # As if one more span lay at the origin, or a single check would have no direction.
        self._centre = Pooled(*(part.sum(axis=0) / (len(part) + 1) for part in checked.pooled))
        named = list(map(terms, checked.texts))
        self._words = Vocabulary(named, _MOST_TERMS)
        self.checked = self._design(checked, self._words.tf_idf(named))

    def of(self, rows: Rows) -> Design:
        """Turns other spans into the same features as the checked ones."""
        return self._design(rows, self._words.tf_idf(list(map(terms, rows.texts))))

    def _design(self, rows: Rows, words: csr_array) -> Design:
        recipe = self._recipe
        questions = np.array([self._questions.get(name, -1) for name in rows.questions])
        intercepts = np.zeros((len(questions), 2 + _MOST_QUESTIONS), np.float32)
        intercepts[:, 0] = recipe.intercept**0.5
        intercepts[:, 1] = recipe.this_study**0.5 * np.logical_not(rows.earlier)
        known = np.flatnonzero(questions >= 0)
        intercepts[known, 2 + questions[known]] = recipe.question**0.5
        sparse = hstack([csr_array(intercepts), recipe.words**0.5 * words], "csr", np.float32)
        vectors = meaning(rows.pooled, self._centre)
        return Design(vectors, words, questions, sparse, recipe)


def meaning(pooled: Pooled, centre: Pooled) -> np.ndarray:
    """The model's view of each span, as a vector of length 1."""
    logits = pooled.logits - centre.logits
    logits -= logits.mean(axis=1, keepdims=True)
    parts = (pooled.states - centre.states, 1 - _LOGITS_SHARE), (logits, _LOGITS_SHARE)
    return np.hstack(
        [
            part * (share**0.5 / np.linalg.norm(part, axis=1, keepdims=True).clip(1e-6))
            for part, share in parts
        ]
    )


def terms(text: str) -> list[str]:
    """Words and signs, their pairs, and the stems and endings that carry Italian's grammar."""
    tokens = _TOKEN.findall(text.lower().replace("’", "'"))
    return [*chain.from_iterable(map(_forms, tokens)), *map(" ".join, pairwise(["^", *tokens]))]


@lru_cache(maxsize=2**16)
def _forms(token: str) -> tuple[str, ...]:
    return (token, f"{token[:4]}-", f"-{token[-3:]}") if len(token) > 4 else (token,)
