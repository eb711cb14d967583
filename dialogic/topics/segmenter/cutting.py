"""From a score for each gap between sentences to boundaries."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

# Each stream's sentences, to a score for each gap: the higher, the likelier a new segment.
Scorer = Callable[[Sequence[Sequence[str]]], list[np.ndarray]]


class Rule(NamedTuple):
    threshold: float
    min_sentences: int = 1

    def boundaries(self, scores: np.ndarray) -> np.ndarray:
        return peaks_of(scores, self.min_sentences) & (scores >= self.threshold)

    def best(self, scores: np.ndarray, segments: int) -> np.ndarray:
        """Whatever the threshold. There are fewer segments if the minimum leaves no room."""
        peaks = np.flatnonzero(peaks_of(scores, self.min_sentences))
        chosen = peaks[np.argsort(-scores[peaks], kind="stable")[: segments - 1]]
        return np.isin(np.arange(len(scores)), chosen)


@dataclass
class TopicSegmenter:
    scorer: Scorer
    rule: Rule

    def boundaries(self, streams: Sequence[Sequence[str]]) -> list[np.ndarray]:
        return [self.rule.boundaries(scores) for scores in self.scorer(streams)]


def peaks_of(scores: np.ndarray, min_sentences: int) -> np.ndarray:
    """Mark gaps from the best down, and skip those that would leave a segment too short."""
    reach = min_sentences - 1
    if not reach:
        return np.ones(len(scores), bool)
    taken, free = np.zeros((2, len(scores)), bool)
    free[reach : max(0, len(scores) - reach)] = True
    for gap in np.argsort(-scores, kind="stable").tolist():
        if free[gap]:
            taken[gap] = True
            free[gap - reach : gap + reach + 1] = False
    return taken
