"""From each gap's probability of a new topic to cuts.

In speech the change is often certain and its exact place is not, so no single gap is likely. A cut
is therefore worth the stretches of half a segment round it that probably hold a change, and that no
other cut lies in: those that Pk would count as right.
"""

import numpy as np

from .cutting import Rule

_EXACTNESS = 0.5  # what a cut gains by being at the very gap, against a whole stretch gained
_COST = 0.1  # of each cut
_NEAR = 8  # sentences, within which a change moves to a preferred place


class StretchRule(Rule):
    """`threshold` is the probability of a change above which a stretch is worth a cut."""

    __slots__ = ()

    def boundaries(self, scores: np.ndarray) -> np.ndarray:
        return self._place(scores, None)

    def best(self, scores: np.ndarray, segments: int) -> np.ndarray:
        return self._place(scores, segments)

    def _place(self, scores: np.ndarray, segments: int | None) -> np.ndarray:
        count, reach = len(scores), self.min_sentences - 1
        taken = np.zeros(count, bool)
        if not count:
            return taken
        width = min(count, max(1, round((count + 1) / (segments or 1 + scores.sum()) / 2)))
        unchanged = np.r_[0, np.log1p(-scores.clip(0, 1 - 1e-9)).cumsum()]
        changes = -np.expm1(unchanged[width:] - unchanged[:-width])
        # With a number asked for, an unlikely stretch is no loss, or cuts would huddle together.
        worth = changes if segments else changes - self.threshold
        stretches = np.pad(worth / width, width - 1)  # a gap lies in `width` of them, from its own
        exact = np.full(count, -np.inf)
        free = slice(reach, max(0, count - reach))
        exact[free] = _EXACTNESS * scores[free] - _COST
        gains = exact + _sums(stretches, width)
        for _ in range(count if segments is None else segments - 1):
            if segments:
                gains[_wasteful(taken, self.min_sentences, segments)] = -np.inf
            gap = int(gains.argmax())
            if gains[gap] <= (0 if segments is None else -np.inf):
                break
            taken[gap] = True
            stretches[gap : gap + width] = 0
            exact[gap - reach : gap + reach + 1] = -np.inf
            start, end = max(0, gap - width - reach), min(count, gap + width + reach + 1)
            gains[start:end] = exact[start:end] + _sums(stretches[start : end + width - 1], width)
        return taken


def _wasteful(taken: np.ndarray, shortest: int, segments: int) -> np.ndarray:
    """Mark the gaps where one more cut would leave no room for so many segments."""
    edges = np.r_[0, np.flatnonzero(taken) + 1, len(taken) + 1]
    lengths = np.diff(edges)
    if (lengths // shortest).sum() > segments:
        return np.zeros_like(taken)
    before = np.arange(len(taken) + 1) - np.repeat(edges[:-1], lengths)
    return (before % shortest > np.repeat(lengths, lengths) % shortest)[1:]


def _sums(values: np.ndarray, width: int) -> np.ndarray:
    running = np.r_[0, values.cumsum()]
    return running[width:] - running[:-width]


def preferring(scores: np.ndarray, preferences: np.ndarray) -> np.ndarray:
    """Each gap shares out its probability between itself and the more preferred gaps nearby.

    A gap's claim grows with its own score, and halves with each sentence of distance.
    """
    steps = np.arange(-_NEAR, _NEAR + 1)
    others = np.arange(len(scores))[:, None] + steps
    exists, others = (others >= 0) & (others < len(scores)), others.clip(0, len(scores) - 1)
    advantage = (preferences[others] / preferences[:, None] - 1).clip(0) + (steps == 0)
    claims = exists * advantage * 0.5 ** np.abs(steps) * np.sqrt(scores[others] + 1e-9)
    shares = scores[:, None] * claims / claims.sum(axis=1, keepdims=True)
    return np.bincount(others.ravel(), shares.ravel()).clip(max=1)
