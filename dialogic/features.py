"""Repertoires as features of a text, for scikit-learn."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from .analysis import as_spans
from .array_cache import cached_arrays
from .checkpoint import Checkpoint, digest_model, find_folder
from .encoder import Encoder
from .errors import InputError
from .loading import Analyzer, find_checkpoints, load_analyzer

FREQUENCIES = ("absolute_frequencies", "relative_frequencies")
# Rows of a text's pooled states: the means of the last four layers, then the first token.
EMBEDDINGS = {"last_layer": [3], "last_four_layers": [0, 1, 2, 3], "first_token": [4]}
COMBINED = ("relative_frequencies", "last_four_layers")
FEATURE_SETS = (*FREQUENCIES, *EMBEDDINGS, "combined")
_LAYERS = (-4, -3, -2, -1)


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
                f'"{self.features}" is not a feature set. Choose from {", ".join(FEATURE_SETS)}.'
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
            if name in FREQUENCIES:
                counts = [np.bincount(own[:, 2], minlength=len(self.labels_)) for own in spans]
                block = np.array(counts, np.float32)
                if name == "relative_frequencies":
                    block /= block.sum(axis=1, keepdims=True).clip(1)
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
        counted = self.labels_ if self._parts()[0] in FREQUENCIES else []
        width = self.transform([""]).shape[1] - len(counted)
        return np.array([*counted, *(f"embedding_{at}" for at in range(width))], dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _parts(self) -> Sequence[str]:
        return COMBINED if self.features == "combined" else (self.features,)


def _as_texts(inputs: Any) -> list[str]:
    if getattr(inputs, "ndim", 1) == 2 and inputs.shape[1] == 1:  # a table of one column
        inputs = np.asarray(inputs)[:, 0]
    texts = [] if isinstance(inputs, str) or getattr(inputs, "ndim", 1) != 1 else list(inputs)
    if not texts or not all(isinstance(text, str) for text in texts):
        raise InputError("Expected a list or one column of strings, with no missing value.")
    return [str(text) for text in texts]


class _Source:
    """The models behind the features. Two are equal when their files are, and share one load."""

    def __init__(self, model: str | Path | None, encoder: str | Path | None) -> None:
        self.labelling, self.cutting = find_checkpoints(model)
        self.control = find_folder(str(encoder)) if encoder else None
        digests = [each.digest for each in (self.labelling, self.cutting) if each]
        self.spans_kind = f"spans {digests}"
        self.states_kind = f"states {digests} {self.control and digest_model(self.control)}"

    def __hash__(self) -> int:
        return hash(self.states_kind)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Source) and other.states_kind == self.states_kind

    def spans(self, texts: list[str]) -> list[np.ndarray]:
        """A row for each span: its start, its end and the index of its label."""
        index = self.labelling.labels.index
        return [
            np.array([(each.start, each.end, index(each.label or "")) for each in as_spans(own)])
            .astype(int)
            .reshape(-1, 3)
            for own in _analyzer(self).label(texts)
        ]

    def states(self, texts: list[str], spans: list[np.ndarray]) -> list[np.ndarray]:
        from .embedding import embed  # frequencies alone need no torch

        pieces = [
            text[start:end] for text, own in zip(texts, spans, strict=True) for start, end, _ in own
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
    from .embedding import load_plain, pooling_encoder
    from .torch_backend import load_model

    if source.control:
        model, reader = load_plain(source.control, source.labelling.settings)
    else:
        model, reader = load_model(source.labelling).base_model, source.labelling.reader()
    return pooling_encoder(model, reader, _LAYERS, half=False)
