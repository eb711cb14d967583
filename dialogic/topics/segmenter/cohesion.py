"""How alike the text is on the two sides of each gap, by several kinds of likeness."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

WIDTHS = np.array([1, 2, 3, 5, 8, 16, 32, 64])  # in sentences, on each side
WIDE_DIPS = 2 * len(WIDTHS) + np.array([4, 5, 6])  # `cohesion`'s columns for 8, 16 and 32
_REACHES = np.array([2, 5, 16])


def word_likeness(sentences: Sequence[Sequence[str]]) -> np.ndarray:
    """Dot products of the sentences' words, each weighted by its rarity among them."""
    numbers: dict[str, int] = {}
    ids = [[numbers.setdefault(word, len(numbers)) for word in dict.fromkeys(x)] for x in sentences]
    columns = np.array([each for row in ids for each in row], int)
    rows = np.repeat(np.arange(len(ids)), [len(row) for row in ids])
    weights = np.log((len(ids) + 1) / np.bincount(columns)[columns])
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    table = sparse.csr_matrix((weights, (rows, columns)), (len(ids), len(numbers) + 1), np.float32)
    return (table @ table.T).toarray()


def vector_likeness(vectors: np.ndarray) -> np.ndarray:
    """Give the cosine between each vector and each other."""
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    return unit @ unit.T


def cohesion(likeness: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Measure how well the sentences hold together across each gap.

    A row for the gap after each sentence. A sentence counts as much as its weight.
    """
    cosine, dip = _blocks(likeness, weights)
    inner = cosine[: max(1, len(cosine) - 1)]
    standardised = (cosine - inner.mean(axis=0)) / (inner.std(axis=0) + 0.02)
    return np.hstack([cosine, standardised, dip, *_affinities(likeness)])


def _blocks(likeness: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each width, the cosine of the two sides, and the mean likeness within less across."""
    count = len(likeness)
    sums = np.zeros((count + 1, count + 1))
    sums[1:, 1:] = (likeness * weights * weights[:, None]).cumsum(axis=1).cumsum(axis=0)
    gap = np.arange(1, count + 1)[:, None]
    start, end = (gap - WIDTHS).clip(0), (gap + WIDTHS).clip(max=count)

    def block(*edges: np.ndarray) -> np.ndarray:
        top, bottom, left, right = edges
        return sums[bottom, right] - sums[bottom, left] - sums[top, right] + sums[top, left]

    mass, squares, selves = (
        np.r_[0, each.cumsum(dtype=float)]
        for each in (weights, weights**2, weights**2 * likeness.diagonal())
    )
    across = block(start, gap, gap, end)
    left, right = block(start, gap, start, gap), block(gap, end, gap, end)
    before, after = mass[gap] - mass[start], mass[end] - mass[gap]
    pairs = before**2 + after**2 - (squares[end] - squares[start])
    within = (left + right - (selves[end] - selves[start])) / pairs.clip(0.1)
    cosine = across / np.sqrt((left * right).clip(1e-3))
    return cosine, within - across / (before * after).clip(0.1)


def _affinities(likeness: np.ndarray) -> list[np.ndarray]:
    """Each sentence's mean and greatest likeness to those before it, and to those after it."""
    count, steps = len(likeness), np.arange(1, _REACHES[-1] + 1)
    found = []
    for direction in (-1, 1):
        others = np.arange(count)[:, None] + direction * steps
        exists = (others >= 0) & (others < count)
        band = np.take_along_axis(likeness, others.clip(0, count - 1), axis=1) * exists
        means = band.cumsum(axis=1) / exists.cumsum(axis=1).clip(1)
        found += [each[:, _REACHES - 1] for each in (means, np.maximum.accumulate(band, axis=1))]
    return found
