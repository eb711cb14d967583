"""Segmenters and labellers that ask a trained model."""

from collections.abc import Sequence

import numpy as np

from .analysis import Document, Labeller
from .cuts import candidate_cuts
from .decoding import boundary_logits, cut_where_likely, keep_apart, logit, pool_span, softmax
from .encoder import Encoder
from .errors import InputError
from .message import gettext
from .settings import Settings
from .spans import Span
from .windows import Tokens

# What each granularity multiplies the odds of the checkpoint's threshold by.
GRANULARITIES = {"coarse": 2.5, "normal": 1.0, "fine": 0.4}


def cut_threshold(settings: Settings, granularity: str) -> float:
    """Give the boundary probability from which to cut, at this granularity."""
    if granularity not in GRANULARITIES:
        raise InputError(
            gettext('"{name}" is not a granularity.', name=granularity),
            gettext("Choose from {choices}.", choices=list(GRANULARITIES)),
        )
    odds = GRANULARITIES[granularity] * settings.threshold / (1 - settings.threshold)
    return odds / (1 + odds)


def sure_cuts(logits: np.ndarray, settings: Settings, cuts_stay: bool) -> np.ndarray:
    """Mark the cuts that are sure.

    A cut that may still merge away is sure if the coarse granularity would make it too.
    """
    return (logits >= logit(cut_threshold(settings, "coarse"))) | cuts_stay


class TokenSegmenter:
    """Cuts where a token classifier, or the joint model, expects a boundary."""

    def __init__(self, encoder: Encoder, granularity: str = "normal") -> None:
        self.encoder = encoder
        self.threshold = cut_threshold(encoder.reader.settings, granularity)

    def segment(self, documents: Sequence[Document]) -> list[list[Span]]:
        segmented = []
        for document, (tokens, scores) in zip(documents, self._scores(documents), strict=True):
            cuts = candidate_cuts(document.text)
            logits = boundary_logits(scores)[tokens.before(cuts)]
            segmented.append(cut_where_likely(document.text, cuts, logits, self.threshold))
        return segmented

    def _scores(self, documents: Sequence[Document]) -> list[tuple[Tokens, np.ndarray]]:
        unread = [document for document in documents if self.encoder not in document.scores]
        scored = self.encoder.score_tokens([document.text for document in unread])
        for document, scores in zip(unread, scored, strict=True):
            document.scores[self.encoder] = scores
        return [document.scores[self.encoder] for document in documents]


class JointPredictor(TokenSegmenter):
    """Both segmenter and labeller, from one pass of the joint model."""

    def __init__(self, encoder: Encoder, granularity: str = "normal") -> None:
        super().__init__(encoder, granularity)
        self.labels = encoder.labels

    def probabilities(
        self, documents: Sequence[Document], spans: Sequence[Sequence[Span]]
    ) -> list[list[np.ndarray]]:
        settings = self.encoder.reader.settings
        bias, temperature = np.array(settings.label_bias or 0), settings.temperature
        return [
            [softmax((pool_span(scores[tokens.inside(span)]) + bias) / temperature) for span in own]
            for own, (tokens, scores) in zip(spans, self._scores(documents), strict=True)
        ]

    def side_by_side(
        self, documents: Sequence[Document], spans: Sequence[Sequence[Span]], cuts_stay: bool
    ) -> list[list[np.ndarray]]:
        settings, scored = self.encoder.reader.settings, self.probabilities(documents, spans)
        for at, (tokens, scores) in enumerate(self._scores(documents)):
            if cuts := [span.start for span in spans[at][1:]]:
                sure = sure_cuts(boundary_logits(scores)[tokens.before(cuts)], settings, cuts_stay)
                scored[at] = keep_apart(scored[at], sure, settings)
        return scored


class SpanClassifier(Labeller):
    """Labels each span with a sequence classifier. A long span gets the mean over its windows."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self.labels = encoder.labels

    def probabilities(
        self, documents: Sequence[Document], spans: Sequence[Sequence[Span]]
    ) -> list[list[np.ndarray]]:
        plans = [
            (
                document.scores.setdefault(self.encoder, {}),
                [
                    [tuple(ids) for ids in inputs]
                    for inputs in self.encoder.reader.span_inputs(document.text, own)
                ],
            )
            for document, own in zip(documents, spans, strict=True)
        ]
        # After a merge most spans are as they were: only new inputs go through the model.
        unread = [
            (known, ids)
            for known, plan in plans
            for inputs in plan
            for ids in inputs
            if ids not in known
        ]
        for (known, ids), logits in zip(
            unread, self.encoder.run([ids for _, ids in unread]), strict=True
        ):
            known[ids] = logits
        return [
            [softmax(np.mean([known[ids] for ids in inputs], axis=0)) for inputs in plan]
            for known, plan in plans
        ]
