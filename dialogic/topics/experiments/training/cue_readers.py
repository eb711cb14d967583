"""Fits the cue model's linear parts: openings and closes, and what stays alike in a segment."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import linalg
from sklearn.linear_model import LogisticRegression

from ...segmenter.cue_model import (
    PHRASE_SLOTS,
    gist_vectors,
    phrase_table,
    read_units,
    style_vectors,
)
from ...segmenter.similarity import Embeddings
from ..corpora.corpus import Stream, sentences_of

_PROJECTION_SIZE, _STYLE_SIZE = 96, 32
_LAGS = (1, 2, 3, 5)  # sentences so far apart, in one segment, should be alike
_RIDGE = 1.5  # times the mean variance


def fit_readers(
    corpora: Mapping[str, Sequence[Stream]], embeddings: Embeddings
) -> dict[str, np.ndarray]:
    """Fit the linear models that say whether a sentence opens or closes a segment.

    Each corpus gives its own scores of an opening and a close. Books have neither to teach.
    """
    size = embeddings.arrays(["any"]).size
    phrases, directions, centres, moments, styles = [], [], [], {}, []
    for name, documents in corpora.items():
        said = [each for stream in documents for each in read_units(sentences_of(stream))[1]]
        lengths = [len(passage.sentences) for stream in documents for passage in stream]
        segment = np.repeat(np.arange(len(lengths)), lengths)
        opens, closes = np.diff(segment, prepend=-1) > 0, np.diff(segment, append=len(lengths)) > 0
        if name == "books" or "books" not in corpora:
            style = style_vectors(said)
            styles.append(_moments(style - style.mean(axis=0), segment))
        sizes = [len(sentences_of(stream)) for stream in documents]
        document = np.repeat(np.arange(len(sizes)), sizes)
        if name != "news":  # a document does not open as its sections do
            opens &= np.diff(document, prepend=-1) == 0
        present = np.array([bool(each.gist) for each in said])
        vectors = gist_vectors(embeddings, said, size)[present]
        centres.append(vectors.mean(axis=0))
        vectors -= centres[-1]
        if name != "books":
            table = phrase_table(said)
            phrases += [_phrase_weights(table, marks) for marks in (opens, closes)]
            spread = _ridged(vectors.T @ vectors / len(vectors))
            shifts = [x @ vectors / max(1, x.sum()) for x in (opens[present], closes[present])]
            directions.append(np.linalg.solve(spread, np.transpose(shifts)))
        if name != "news":  # what tells the parts of one document apart, and not two documents
            for part in np.split(vectors, np.flatnonzero(np.diff(document[present])) + 1):
                part -= part.mean(axis=0) * (0.5 if name == "books" else 1)
        moments[name] = _moments(vectors, segment[present])
    natural = [x for name, x in moments.items() if name not in ("news", "books")]
    joined = [x for name, x in moments.items() if name in ("news", "books")]
    readers = {
        "centre": np.mean(centres, axis=0),
        "phrases": np.reshape(phrases, (-1, PHRASE_SLOTS)).T,
        "directions": np.hstack([np.zeros((size, 0)), *directions]),
        "projections": np.stack([_projection(each) for each in (natural, joined) if each]),
        "styles": _projection(styles)[:, -_STYLE_SIZE:],
    }
    return {name: np.ascontiguousarray(each, np.float32) for name, each in readers.items()}


def _phrase_weights(table: np.ndarray, marks: np.ndarray) -> np.ndarray:
    if marks.all() or not marks.any():
        return np.zeros(PHRASE_SLOTS)
    return LogisticRegression(C=5, solver="liblinear", tol=1e-3).fit(table, marks).coef_[0]


def _moments(vectors: np.ndarray, segment: np.ndarray) -> np.ndarray:
    """The covariance of sentences with themselves, and with their neighbours in a segment."""
    near = np.zeros_like(vectors)
    for lag in _LAGS:
        near[lag:] += vectors[:-lag] * (segment[lag:] == segment[:-lag])[:, None]
    lagged = vectors.T @ near / len(_LAGS)
    return np.stack([vectors.T @ vectors, (lagged + lagged.T) / 2]) / len(vectors)


def _projection(moments: Sequence[np.ndarray]) -> np.ndarray:
    """The directions that change most slowly (slow feature analysis), weighted by how slowly."""
    total, lagged = np.mean(moments, axis=0, dtype=float)
    values, vectors = linalg.eigh(lagged, _ridged(total))
    return (vectors * np.sqrt(values.clip(0)))[:, -_PROJECTION_SIZE:]


def _ridged(covariance: np.ndarray) -> np.ndarray:
    """Each layer has its own scale, so each gets its own ridge."""
    variances = covariance.diagonal().reshape(2, -1)
    ridge = _RIDGE * np.repeat(variances.mean(axis=1), variances.shape[1]) + 1e-9
    return covariance + np.diag(ridge)
