"""TextTiling (Hearst, 1997), a baseline from repeated words.

NLTK's version goes through the whole vocabulary at every gap, and takes minutes on one book.
"""

import re
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.preprocessing import normalize

_SEQUENCE, _BLOCK = 20, 10  # words in a sequence, and sequences in a block: NLTK's defaults


def texttiling(streams: Sequence[Sequence[str]]) -> list[np.ndarray]:
    """Score each gap of each stream by TextTiling."""
    return [_scores(sentences) for sentences in streams]


def _scores(sentences: Sequence[str]) -> np.ndarray:
    """The depth of each valley of lexical similarity, at the nearest gap between sentences."""
    split = [re.findall(r"[a-z]+", sentence.lower()) for sentence in sentences]
    words = np.array([word for own in split for word in own])
    scores = np.zeros(len(sentences) - 1)
    count = -(-len(words) // _SEQUENCE)
    if count < 2 or not len(scores):
        return scores
    vocabulary, ids = np.unique(words, return_inverse=True)
    content = ~np.isin(vocabulary, list(ENGLISH_STOP_WORDS))[ids]
    table = sparse.csr_matrix((content.astype(float), (np.arange(len(ids)) // _SEQUENCE, ids)))
    left, right = (
        normalize(sum(sparse.eye(count - 1, count, at) for at in own) @ table)
        for own in (range(max(1 - _BLOCK, 2 - count), 1), range(1, min(_BLOCK + 1, count)))
    )
    similarity = np.pad(np.ravel(left.multiply(right).sum(axis=1)), 1, "edge")
    smooth = np.convolve(similarity, np.ones(3) / 3, "valid")
    before, after = _climbs(smooth), _climbs(smooth[::-1])[::-1]
    gaps = np.cumsum([len(own) for own in split[:-1]])
    for valley in np.flatnonzero((before > 0) & (after > 0)):
        nearest = np.abs(gaps - (valley + 1) * _SEQUENCE).argmin()
        scores[nearest] = max(scores[nearest], before[valley] + after[valley])
    return scores


def _climbs(values: np.ndarray) -> np.ndarray:
    """How far each value lies below the peak that is reached by climbing backwards from it."""
    peaks = values.copy()
    for at in range(1, len(values)):
        if values[at - 1] >= values[at]:
            peaks[at] = peaks[at - 1]
    return peaks - values
