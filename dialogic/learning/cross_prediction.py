"""Predicts how a person would code each text, from the checks of other respondents alone.

A report subtracts the predictions' mean in the sample from their mean in the study. That is 0 on
average only if a text is predicted in the same way whether or not it was checked. So every text is
read as the model cuts it, the features are built from all the texts alike, and each respondent,
checked or not, is predicted by the fit that left out their fold.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import log_softmax, softmax

from ..embeddings.pieces import Pooled
from ..embeddings.store import PieceStore
from ..inference.spans import Span, word_counts, word_starts
from ..records import Record, is_read
from .answers import batches, read_answers
from .cuts.segmenter import StudySegmenter
from .labels.features import Features, Rows
from .labels.labeller import best_scales, span_rows
from .labels.regression import fit_with_folds
from .recipe import RECIPE

FOLDS = 5
_MOST_TAUGHT = 800  # spans in one fit; the fit's cost grows with their square
_ENOUGH_IN_ONE_FOLD = 500  # spans taught, from which one fold of them is enough to hold out
_SEED = 0


class Expected(NamedTuple):
    """How much of each label a text is expected to have: a row a text, and a column a label."""

    spans: np.ndarray
    words: np.ndarray


class CrossPredictor:
    """The model's reading of some texts, which depends on nothing that a person did to them."""

    def __init__(self, records: Sequence[Record], store: PieceStore) -> None:
        settings = store.checkpoint.settings
        self._labels = store.checkpoint.labels
        self._spans: list[list[Span]] = []
        texts: list[str] = []
        questions: list[str] = []
        pooled, words = [], []
        for batch in batches((record, None) for record in records):
            answers = read_answers(store, [record for record, _ in batch], [[]] * len(batch))
            spans = StudySegmenter(settings.threshold).segment(answers)
            rows = span_rows(answers, spans)
            self._spans += spans
            texts += rows.texts
            questions += rows.questions
            pooled.append(rows.pooled)
            for answer, of_text in zip(answers, spans, strict=True):
                words += word_counts(word_starts(answer.text), of_text)
        joined = Pooled(*map(np.concatenate, zip(*pooled, strict=True)))
        self._design = Features(Rows(texts, questions, joined), RECIPE).checked
        self._offsets = log_softmax(joined.logits / (settings.temperature * RECIPE.softening), 1)
        self._words = np.array(words)
        self._starts = np.cumsum([0, *map(len, self._spans)])  # each text's first row

    def predict(
        self, records: Sequence[Record], respondents: np.ndarray, labels: Sequence[str]
    ) -> Expected:
        """Learns from the records that a person has read, and predicts them all.

        `records` are the same texts as it was made with. `labels` include every one that she gave.
        """
        generator = np.random.default_rng(_SEED)
        people = np.unique(respondents, return_inverse=True)[1]
        fold_of_text = (generator.permutation(people.max() + 1) % FOLDS)[people]
        folds = np.repeat(fold_of_text, np.diff(self._starts))

        # A label that the model lacks starts as an average one.
        logits = np.full((len(folds), len(labels)), -np.log(len(self._labels)), np.float32)
        for at, label in enumerate(labels):
            if label in self._labels:
                logits[:, at] = self._offsets[:, self._labels.index(label)]
        given, order = self._given(records, labels), generator.permutation(len(folds))
        offsets = logits.copy()
        for fold in range(FOLDS):
            taught = order[(given[order] >= 0) & (folds[order] != fold)][:_MOST_TAUGHT]
            if len(taught):
                rows, inner = np.flatnonzero(folds == fold), (folds[taught] - fold - 1) % FOLDS
                # As in the learner, held-out checks tell how far to trust the model in this study.
                held = 1 if len(taught) > _ENOUGH_IN_ONE_FOLD else FOLDS - 1
                gram = self._products(taught, taught).__rmatmul__
                duals, held_out = fit_with_folds(gram, offsets[taught], given[taught], inner, held)
                judged = inner < held
                parts = np.stack([offsets[taught][judged], held_out[judged]])
                of_model, of_checks = best_scales(parts, given[taught][judged])
                learnt = self._products(rows, taught) @ duals.T
                logits[rows] = of_model * offsets[rows] + of_checks * learnt
        chances, starts = softmax(logits.astype(float), axis=1), self._starts[:-1]
        by_span = np.add.reduceat(chances, starts)
        by_span *= (self._counts(records, fold_of_text) / np.diff(self._starts))[:, None]
        return Expected(by_span, np.add.reduceat(chances * self._words[:, None], starts))

    def _counts(self, records: Sequence[Record], folds: np.ndarray) -> np.ndarray:
        """How many spans she would make of each text: she may cut more than the model, or less."""
        models = np.diff(self._starts) - 1  # cuts
        hers = np.array([len(record.spans) - 1 for record in records])
        read, cuts = np.array([*map(is_read, records)]), np.zeros(len(records))
        for fold in range(FOLDS):
            taught = read & (folds != fold)
            rate = (hers[taught].sum() + 1) / (models[taught].sum() + 1)
            cuts[folds == fold] = rate * models[folds == fold]
        return 1 + cuts

    def _given(self, records: Sequence[Record], labels: Sequence[str]) -> np.ndarray:
        """For each of the model's spans, her label over most of it, or -1 in an unread text."""
        given = np.full(self._starts[-1], -1)
        for record, spans, rows in zip(records, self._spans, pairwise(self._starts), strict=True):
            if is_read(record):
                given[slice(*rows)] = [labels.index(_label_over(record, span)) for span in spans]
        return given

    def _products(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        """The inner products of some spans' features with others'."""
        design = self._design
        asked = design.questions[rows, None]
        same = (asked == design.questions[others]) & (asked >= 0)
        scale = same * np.float32(RECIPE.meaning_in_question) + np.float32(RECIPE.meaning)
        words = (design.sparse[rows] @ design.sparse[others].T).toarray()
        return words + scale * (design.meaning[rows] @ design.meaning[others].T)


def _label_over(record: Record, span: Span) -> str:
    most = max(record.spans, key=lambda x: min(x["end"], span.end) - max(x["start"], span.start))
    return str(most["label"])
