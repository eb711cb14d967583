"""A study's labeller: the model's log probabilities, plus a residual fitted to the checks."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_softmax, softmax

from ...embeddings.pieces import Pooled, pool
from ...inference.analysis import Document
from ...inference.checkpoint import Checkpoint
from ...inference.decoding import keep_apart
from ...inference.predictors import sure_cuts
from ...inference.spans import Span
from ..answers import Answer, as_answers
from ..recipe import Recipe
from .features import Features, Rows
from .regression import FOLDS, fit_with_folds, text_folds

FEWEST_TO_ESTIMATE = 20  # checks
_ENOUGH_HELD_OUT = 1500  # checks, past which further folds would only cost time
_TRUST_IN_DEFAULTS = 30.0  # the precision of the prior that keeps each scale near 1


class Check(NamedTuple):
    """A checked span, as the labeller learns from it."""

    key: tuple[str, str]  # its answer's
    span: Span
    text: str
    earlier: bool
    seen: bool = False  # whether the model was trained on its text


class Estimate(NamedTuple):
    """The share of checked spans that get their label, each from a fit without its text."""

    spans: int
    before: float
    after: float


class ModelLabeller:
    """The model alone, from its cached pieces."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.labels: Sequence[str] = checkpoint.labels
        self._settings = checkpoint.settings
        self._checked: set[tuple[str, str]] = set()  # answers, whose copies follow the checks

    def probabilities(
        self, documents: Sequence[Document], spans: Sequence[Sequence[Span]]
    ) -> list[list[np.ndarray]]:
        """Gives each span's probability of each label."""
        rows = iter(self._chances(as_answers(documents), spans))
        return [list(islice(rows, len(of_text))) for of_text in spans]

    def side_by_side(
        self, documents: Sequence[Document], spans: Sequence[Sequence[Span]], cuts_stay: bool
    ) -> list[list[np.ndarray]]:
        """Gives the probabilities, given that a cut seldom lies between two equal labels."""
        scored = self.probabilities(documents, spans)
        for at, answer in enumerate(as_answers(documents)):
            cuts = [span.start for span in spans[at][1:]]
            if cuts and answer.key not in self._checked:
                found = answer.pieces["start"].searchsorted(cuts)
                logits = answer.pieces["boundary"].take(found, mode="clip")
                sure = sure_cuts(logits, self._settings, cuts_stay)
                scored[at] = keep_apart(scored[at], sure, self._settings)
        return scored

    def _chances(self, answers: Sequence[Answer], spans: Sequence[Sequence[Span]]) -> np.ndarray:
        return self._models(pool([answer.pieces for answer in answers], spans).logits)

    def _models(self, logits: np.ndarray) -> np.ndarray:
        bias = np.array(self._settings.label_bias or 0)
        return softmax((logits + bias) / self._settings.temperature, axis=1)


class StudyLabeller(ModelLabeller):
    """The model, corrected by a regression on a study's checked spans."""

    def __init__(
        self, checkpoint: Checkpoint, checks: Sequence[Check], pooled: Pooled, recipe: Recipe
    ) -> None:
        super().__init__(checkpoint)
        self._recipe = recipe
        self._checked = {check.key for check in checks}
        given = [str(check.span.label) for check in checks]
        self.labels = [*self.labels, *sorted(set(given).difference(self.labels))]
        index = {label: at for at, label in enumerate(self.labels)}
        self.gold = np.array([index[label] for label in given])
        earlier = np.array([check.earlier for check in checks])
        texts, questions = [check.text for check in checks], [check.key[0] for check in checks]
        self.features = Features(Rows(texts, questions, pooled, earlier), recipe)
        self._copies: dict[tuple[tuple[str, str], int, int], Counter[int]] = {}
        for check, label in zip(checks, self.gold.tolist(), strict=True):
            place = check.key, check.span.start, check.span.end
            self._copies.setdefault(place, Counter())[label] += 1

        self._offsets = self._softened(pooled.logits)
        self._folds = text_folds([check.key[1] for check in checks])
        # The model knows the texts that it trained on by heart, and would seem better than it is.
        judged = ~np.array([check.seen for check in checks])
        if (judged & ~earlier).sum() >= FEWEST_TO_ESTIMATE:
            judged &= ~earlier
        count = min(FOLDS, -(-FOLDS * _ENOUGH_HELD_OUT // max(1, int(judged.sum()))))
        duals, self._held_out = self._fit(count)
        self._weights = self.features.checked.weights(duals)
        judged &= self._folds < count
        self._scales = np.ones(2)
        self.estimate: Estimate | None = None
        if judged.sum() >= FEWEST_TO_ESTIMATE and self._folds.max() == FOLDS - 1:
            parts, gold = (self._offsets[judged], self._held_out[judged]), self.gold[judged]
            self._scales = best_scales(np.stack(parts), gold)
            self._scales *= _best_sharpness(np.tensordot(self._scales, parts, 1), gold)
            before, after = (
                float(np.mean(chances.argmax(axis=1) == gold))
                for chances in (self._models(pooled.logits[judged]), self._combined(*parts))
            )
            self.estimate = Estimate(len(gold), before, after)

    def held_out_chances(self) -> np.ndarray:
        """What each check would be suggested by a fit without its text."""
        if np.isnan(self._held_out).any():
            _, self._held_out = self._fit(FOLDS)
        return self._combined(self._offsets, self._held_out)

    def _fit(self, folds: int) -> tuple[np.ndarray, np.ndarray]:
        gram = self.features.checked.gram()
        return fit_with_folds(gram, self._offsets, self.gold, self._folds, folds)

    def _chances(self, answers: Sequence[Answer], spans: Sequence[Sequence[Span]]) -> np.ndarray:
        rows = span_rows(answers, spans)
        residuals = self.features.of(rows).times(self._weights)
        chances = self._combined(self._softened(rows.pooled.logits), residuals)
        places = (
            (answer.key, span.start, span.end)
            for answer, of_text in zip(answers, spans, strict=True)
            for span in of_text
        )
        for row, place in zip(chances, places, strict=True):
            if votes := self._copies.get(place):
                row[list(votes)] += self._recipe.copy_votes * np.array(list(votes.values()))
                row /= row.sum()
        return chances

    def _softened(self, logits: np.ndarray) -> np.ndarray:
        """The first checks start from the model as it is, and later ones without its label bias.

        A repertoire that the model lacks starts as an average one.
        """
        faded = min(1, len(self.gold) / self._recipe.fading)
        bias = (1 - faded) * np.array(self._settings.label_bias or 0, np.float32)
        temperature = self._settings.temperature * self._recipe.softening**faded
        known = log_softmax((logits + bias) / temperature, axis=1)
        added = len(self.labels) - logits.shape[1]
        return np.pad(known, ((0, 0), (0, added)), constant_values=-np.log(logits.shape[1]))

    def _combined(self, offsets: np.ndarray, residuals: np.ndarray) -> np.ndarray:
        return softmax(self._scales[0] * offsets + self._scales[1] * residuals, axis=1)


def span_rows(answers: Sequence[Answer], spans: Sequence[Sequence[Span]]) -> Rows:
    """Lists the spans' texts, questions and pooled states, one row a span."""
    pairs = [(one, span) for one, chosen in zip(answers, spans, strict=True) for span in chosen]
    return Rows(
        [answer.text[span.start : span.end] for answer, span in pairs],
        [answer.question for answer, _ in pairs],
        pool([answer.pieces for answer in answers], spans),
    )


def best_scales(parts: np.ndarray, gold: np.ndarray) -> np.ndarray:
    """How far to trust the model, and how far the residual, by the held-out log loss.

    That does what choosing the penalty would, without further fits.
    """
    rows = np.arange(len(gold))
    of_gold = parts[:, rows, gold].sum(axis=1)

    def loss(scales: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(np.tensordot(scales, parts, 1), axis=1)
        pull = _TRUST_IN_DEFAULTS * (scales - 1)
        slope = np.tensordot(parts, np.exp(logs), 2) - of_gold + pull
        return pull @ (scales - 1) / 2 - logs[rows, gold].sum(), slope

    return minimize(loss, np.ones(2), jac=True, bounds=[(0, None)] * 2, tol=1e-5).x


def _best_sharpness(logits: np.ndarray, gold: np.ndarray) -> float:
    """The factor under which a suggestion's score best predicts whether it is right."""
    right = logits.argmax(axis=1) == gold

    def loss(factor: float) -> float:
        scores = softmax(factor * logits, axis=1).max(axis=1)
        surprise = -np.log(np.where(right, scores, 1 - scores).clip(1e-4)).sum()
        return float(surprise + _TRUST_IN_DEFAULTS * (factor - 1) ** 2 / 2)

    return float(minimize_scalar(loss, bounds=(0.3, 3), options={"xatol": 1e-3}).x)
