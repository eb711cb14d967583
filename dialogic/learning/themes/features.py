"""What the learner of themes knows of a span: its letters, and the model's first and last layer."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ...embeddings.pieces import pool
from ...embeddings.store import PieceStore
from ...embeddings.words import word_vectors
from ...inference.spans import Span
from ...records import Record
from ..answers import batches, read_answers, trimmed
from ..labels.regression import Gram
from ..labels.vocabulary import Vocabulary
from ..recipe import ThemeRecipe

_WORD = re.compile(r"\w+")
_LETTERS = 3, 4, 5
_MOST_TERMS = 200_000
_GRAM_ROWS = 3000  # up to here it is quicker to hold all inner products


class Rows(NamedTuple):
    """Spans, as they come from a study."""

    texts: list[str]
    first: np.ndarray  # the mean of the tokens' embeddings
    last: np.ndarray  # the mean of the last layer


class Design(NamedTuple):
    """Spans as features."""

    letters: csr_array
    layers: np.ndarray  # and a constant, for the intercept

    def weights(self, duals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Turns a weight for each row into one for each feature, with a column for each output."""
        return self.letters.T @ duals.T, (duals @ self.layers).T

    def times(self, weights: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        """Multiplies the features by their weights."""
        return self.letters @ weights[0] + self.layers @ weights[1]

    def gram(self) -> Gram:
        """Makes the function that multiplies by the rows' inner products."""
        if len(self.layers) > _GRAM_ROWS:
            return lambda duals: np.ascontiguousarray(self.times(self.weights(duals)).T)
        products = (self.letters @ self.letters.T).toarray() + self.layers @ self.layers.T
        return lambda duals: duals @ products


class Features:
    """The vocabulary and the centre of the spans that are learnt from."""

    def __init__(self, examples: Rows, recipe: ThemeRecipe) -> None:
        self._recipe = recipe
        self._centres = examples.first.mean(axis=0), examples.last.mean(axis=0)
        runs = list(map(letter_runs, examples.texts))
        self._vocabulary = Vocabulary(runs, _MOST_TERMS)
        self.examples = self._design(examples, runs)

    def of(self, rows: Rows) -> Design:
        """Turns other spans into the same features as the examples."""
        return self._design(rows, list(map(letter_runs, rows.texts)))

    def _design(self, rows: Rows, runs: Sequence[Sequence[str]]) -> Design:
        recipe = self._recipe
        layers = [
            recipe.first_layer**0.5 * _unit(rows.first - self._centres[0]),
            recipe.last_layer**0.5 * _unit(rows.last - self._centres[1]),
            np.full((len(runs), 1), recipe.intercept**0.5),
        ]
        letters = recipe.letters**0.5 * self._vocabulary.tf_idf(runs)
        return Design(letters, np.hstack(layers, dtype=np.float32))


def read_rows(store: PieceStore, records: Sequence[Record]) -> Rows:
    """Has the model read every span of the records. Each record must have a text and spans."""
    texts: list[str] = []
    last = []
    for batch in batches((record, trimmed(record.text, record.spans)) for record in records):
        spans: list[list[Span]] = [own for _, own in batch]
        answers = read_answers(store, [record for record, _ in batch], spans)
        last.append(pool([answer.pieces for answer in answers], spans).states)
        texts += [record.text[span.start : span.end] for record, own in batch for span in own]
    return Rows(texts, word_vectors(store.checkpoint).means(texts), np.concatenate(last))


def letter_runs(text: str) -> list[str]:
    """Every run of 3 to 5 letters in each word, with a space at each end of the word."""
    return [*chain.from_iterable(map(_runs, _WORD.findall(text.lower())))]


@lru_cache(maxsize=2**15)
def _runs(word: str) -> tuple[str, ...]:
    padded = f" {word} "
    return tuple(
        padded[at : at + size] for size in _LETTERS for at in range(len(padded) - size + 1)
    )


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)
