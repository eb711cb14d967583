"""Repertoires as features of a text, for scikit-learn."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ..inference.analysis import Document, analyze, as_spans
from ..inference.checkpoint import Checkpoint, digest_model, find_folder
from ..inference.encoder import Encoder
from ..inference.errors import InputError
from ..inference.loading import Analyzer, find_checkpoints, load_analyzer
from ..inference.message import gettext
from .cache import cached_arrays

FREQUENCIES = ("absolute_frequencies", "relative_frequencies")
BY_REPERTOIRE = (*FREQUENCIES, "probabilities")
# Rows of a text's pooled states: the mean of each layer, then the first token.
EMBEDDINGS = {
    "last_layer": slice(-2, -1),
    "last_four_layers": slice(-5, -1),
    "first_token": slice(-1, None),
    "all_layers": slice(-1),
}
COMBINED = ("relative_frequencies", "last_four_layers")
FEATURE_SETS = (*BY_REPERTOIRE, *EMBEDDINGS, "combined")


class RepertoireFeatures(TransformerMixin, BaseEstimator):
    """Turns Italian texts into rows of numbers. Fitting learns nothing from the data.

    features: one of `FEATURE_SETS`. For an embedding, each span is encoded alone, and a text gets
        the mean of its spans. A blank text gets zeros.
    model: a folder or Hub id. The default is the model in the package.
    encoder: another encoder to embed the same spans with, as a control.
    cache_dir: a folder that keeps what was extracted, across folds, processes and runs.
    """

    def __init__(
        self,
        features: str = "relative_frequencies",
        model: str | Path | None = None,
        encoder: str | Path | None = None,
        cache_dir: str | Path | None = None,
    ) -> None:
        self.features = features
        self.model = model
        self.encoder = encoder
        self.cache_dir = cache_dir

    def fit(self, X: Any = None, y: Any = None) -> "RepertoireFeatures":
        if self.features not in FEATURE_SETS:
            raise InputError(
                gettext('"{name}" is not a feature set.', name=self.features),
                gettext("Choose from {choices}.", choices=list(FEATURE_SETS)),
            )
        self.labels_ = Checkpoint(self.model).labels
        return self

    def transform(self, X: Iterable[str]) -> np.ndarray:
        check_is_fitted(self)
        texts, source = _as_texts(X), _Source(self.model, self.encoder)
        spans = cached_arrays(self.cache_dir, source.spans_kind, texts, source.spans, "spans")
        by_text = dict(zip(texts, spans, strict=True))
        blocks = []
        for name in self._parts():
            if name in BY_REPERTOIRE:
                block = np.array([_count(name, own[:, 2:]) for own in spans], np.float32)
            else:
                states = cached_arrays(
                    self.cache_dir,
                    source.states_kind,
                    texts,
                    lambda chunk: source.states(chunk, [by_text[text] for text in chunk]),
                    "embeddings",
                )
                block = np.array([own[EMBEDDINGS[name]].ravel() for own in states])
            blocks.append(block)
        return np.hstack(blocks)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The repertoires, and then "embedding_0" and so on."""
        counted = self.labels_ if self._parts()[0] in BY_REPERTOIRE else []
        width = self.transform([""]).shape[1] - len(counted)
        return np.array([*counted, *(f"embedding_{at}" for at in range(width))], dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _parts(self) -> Sequence[str]:
        return COMBINED if self.features == "combined" else (self.features,)


def _count(name: str, probabilities: np.ndarray) -> np.ndarray:
    """One of `BY_REPERTOIRE`, from a row of probabilities for each of a text's spans."""
    spans, labels = probabilities.shape
    votes = probabilities if name == "probabilities" else np.eye(labels)[probabilities.argmax(1)]
    return votes.sum(axis=0) / (1 if name == "absolute_frequencies" else max(spans, 1))


def _as_texts(inputs: Any) -> list[str]:
    if getattr(inputs, "ndim", 1) == 2 and inputs.shape[1] == 1:  # a table of one column
        inputs = np.asarray(inputs)[:, 0]
    texts = [] if isinstance(inputs, str) or getattr(inputs, "ndim", 1) != 1 else list(inputs)
    if not texts or not all(isinstance(text, str) for text in texts):
        raise InputError(
            gettext("Expected a list or one column of strings, with no missing value.")
        )
    return [str(text) for text in texts]


class _Source:
    """The models behind the features. Two are equal when their files are, and share one load."""

    def __init__(self, model: str | Path | None, encoder: str | Path | None) -> None:
        self.labelling, self.cutting = find_checkpoints(model)
        self.control = find_folder(str(encoder)) if encoder else None
        digests = [each.digest for each in (self.labelling, self.cutting) if each]
        self.spans_kind = f"scored spans {digests}"
        self.states_kind = f"layers {digests} {self.control and digest_model(self.control)}"

    def __hash__(self) -> int:
        return hash(self.states_kind)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Source) and other.states_kind == self.states_kind

    def spans(self, texts: list[str]) -> list[np.ndarray]:
        """A row for each span: its start, its end and the probability of each label."""
        segmenter, labeller = _analyzer(self).stages()
        documents = [Document(text) for text in texts]
        spans = [as_spans(own) for own in analyze(documents, segmenter, labeller)]
        return [
            np.reshape(
                [(span.start, span.end, *row) for span, row in zip(own, rows, strict=True)],
                (-1, 2 + len(labeller.labels)),
            )
            for own, rows in zip(spans, labeller.probabilities(documents, spans), strict=True)
        ]

    def states(self, texts: list[str], spans: list[np.ndarray]) -> list[np.ndarray]:
        from .plain import embed

        pieces = [
            text[start:end]
            for text, own in zip(texts, spans, strict=True)
            for start, end in own[:, :2].astype(int)
        ]
        blank, *rows = embed(_embedder(self), ["", *pieces])
        remaining = iter(rows)
        return [
            np.mean([next(remaining) for _ in own] or [np.zeros_like(blank)], axis=0)
            for own in spans
        ]


@lru_cache(maxsize=2)
def _analyzer(source: _Source) -> Analyzer:
    return load_analyzer(source.labelling, source.cutting)


@lru_cache(maxsize=2)
def _embedder(source: _Source) -> Encoder:
    from ..inference.torch_backend import load_model
    from .pooling import load_plain, pooling_encoder

    if source.control:
        model, reader = load_plain(source.control, source.labelling.settings)
    else:
        model, reader = load_model(source.labelling).base_model, source.labelling.reader()
    layers = range(-max(4, model.config.num_hidden_layers), 0)
    return pooling_encoder(model, reader, layers, half=False)
