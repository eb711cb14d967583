"""Learns a study's themes from the texts whose themes a person decided, and suggests them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import cast

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from ...embeddings.store import PieceStore
from ...inference.spans import LabelledSpan, SuggestedTheme
from ...records import Record, themes_are_decided
from ..answers import batches
from ..labels.regression import FOLDS, fit_residuals, text_folds
from ..recipe import THEME_RECIPE, ThemeRecipe
from .features import Features, read_rows

FEWEST_EXAMPLES = 3  # spans with a theme, and as many without, before it is suggested


class ThemeLearner:
    """A class-balanced logistic regression for each theme. It is fitted as it is made.

    A theme's cut is set on spans that the fit left out, so that it is suggested as often as the
    analyst gives it.
    """

    def __init__(
        self, records: Iterable[Record], store: PieceStore, recipe: ThemeRecipe = THEME_RECIPE
    ) -> None:
        self._store = store
        decided = [each for each in records if themes_are_decided(each) and each.text.strip()]
        given = [span.get("themes", []) for record in decided for span in record.spans]
        uses = Counter(theme for themes in given for theme in set(themes))
        self.texts = len(decided)
        self.themes = sorted(
            theme
            for theme, count in uses.items()
            if FEWEST_EXAMPLES <= count <= len(given) - FEWEST_EXAMPLES
        )
        if not self.themes:
            return
        gold = np.array([[theme in themes for themes in given] for theme in self.themes])
        folds = text_folds([record.text for record in decided for _ in record.spans])
        self._features = Features(read_rows(store, decided), recipe)
        duals, held_out = _fit(self._features, gold, folds)
        self._weights = self._features.examples.weights(duals)
        self._cuts = _cuts(held_out, gold, recipe)
        self._slope, self._shift = _calibration(held_out - self._cuts[:, None], gold)

    def suggest(self, records: Iterable[Record]) -> Iterator[Record]:
        """The records with new `suggested_themes`. A text whose themes are decided gets none."""
        for batch in batches((record, self._is_open(record)) for record in records):
            found = iter(self._suggestions([record for record, is_open in batch if is_open]))
            for record, is_open in batch:
                yield _with_suggested(record, [*islice(found, len(record.spans) * is_open)])

    def _is_open(self, record: Record) -> bool:
        has_spans = bool(record.spans and record.text.strip())
        return bool(self.themes) and has_spans and not themes_are_decided(record)

    def _suggestions(self, records: Sequence[Record]) -> list[list[SuggestedTheme]]:
        """For each span of the records, the likeliest first."""
        if not records:
            return []
        design = self._features.of(read_rows(self._store, records))
        margins = design.times(self._weights) - self._cuts
        scores = expit(self._slope * margins + self._shift)
        return [
            [
                SuggestedTheme(theme=self.themes[at], score=round(float(chances[at]), 2))
                for at in np.argsort(-row)[: (row > 0).sum()]
            ]
            for row, chances in zip(margins, scores, strict=True)
        ]


def _fit(features: Features, gold: np.ndarray, folds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The duals, and each span's logit from the fit without its fold. Rows are themes."""
    themes, spans = gold.shape
    shares = gold.mean(axis=1, keepdims=True)
    balance = np.where(gold, 0.5 / shares, 0.5 / (1 - shares))
    weights = (folds != np.arange(-1, FOLDS)[:, None, None]) * balance
    fit = fit_residuals(
        features.examples.gram(),
        np.zeros((spans, 2)),
        np.tile(gold, (1 + FOLDS, 1)),
        weights.reshape(-1, spans),
    )
    duals, logits = ((each[:, 1] - each[:, 0]).reshape(-1, themes, spans) for each in fit)
    return duals[0], logits[1 + folds, :, np.arange(spans)].T


def _cuts(held_out: np.ndarray, gold: np.ndarray, recipe: ThemeRecipe) -> np.ndarray:
    """The logit that as many left-out spans pass as have the theme."""
    shares = (recipe.frequency * gold.mean(axis=1)).clip(max=1)
    return np.array(
        [np.quantile(row, 1 - share) for row, share in zip(held_out, shares, strict=True)]
    )


def _calibration(margins: np.ndarray, gold: np.ndarray) -> tuple[float, float]:
    """The slope and shift that turn a margin into the chance that the theme is given."""
    signs = 2 * gold - 1

    def loss(line: np.ndarray) -> float:
        prior = ((line[0] - 1) ** 2 + line[1] ** 2) / 2
        return float(prior - log_expit(signs * (line[0] * margins + line[1])).sum())

    slope, shift = minimize(loss, [1, 0], bounds=[(0.1, None), (None, None)], tol=1e-4).x
    return float(slope), float(shift)


def _with_suggested(record: Record, suggested: Sequence[list[SuggestedTheme]]) -> Record:
    if not any(suggested) and not any("suggested_themes" in span for span in record.spans):
        return record
    spans = []
    for span, themes in zip(record.spans, suggested or [[]] * len(record.spans), strict=True):
        kept = {key: value for key, value in span.items() if key != "suggested_themes"}
        spans.append(cast(LabelledSpan, kept | {"suggested_themes": themes} if themes else kept))
    return replace(record, spans=spans)
