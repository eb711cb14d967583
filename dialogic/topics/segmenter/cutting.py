"""From a score for each gap between sentences to boundaries, with settings tuned on validation."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .distances import pk, segment_ratio

# Each stream's sentences, to a score for each gap: the higher, the likelier a new segment.
Scorer = Callable[[Sequence[Sequence[str]]], list[np.ndarray]]
MIN_LENGTHS = (1, 2, 3, 4, 5, 6, 8, 12, 20, 40)
FAIR_RATIOS = (0.7, 1.4)  # of the true number of segments: Pk alone would favour too few


class Rule(NamedTuple):
    threshold: float
    min_sentences: int = 1

    def boundaries(self, scores: np.ndarray) -> np.ndarray:
        return _peaks(scores, self.min_sentences) & (scores >= self.threshold)

    def best(self, scores: np.ndarray, segments: int) -> np.ndarray:
        """Whatever the threshold. There are fewer segments if the minimum leaves no room."""
        peaks = np.flatnonzero(_peaks(scores, self.min_sentences))
        chosen = peaks[np.argsort(-scores[peaks], kind="stable")[: segments - 1]]
        return np.isin(np.arange(len(scores)), chosen)


@dataclass
class TopicSegmenter:
    scorer: Scorer
    rule: Rule

    def boundaries(self, streams: Sequence[Sequence[str]]) -> list[np.ndarray]:
        return [self.rule.boundaries(scores) for scores in self.scorer(streams)]


def _peaks(scores: np.ndarray, min_sentences: int) -> np.ndarray:
    """Takes gaps from the best down, and skips those that would leave a segment too short."""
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


def choose_rule(scores: Sequence[np.ndarray], gold: Sequence[np.ndarray]) -> tuple[float, Rule]:
    """The best exact F1, pooled over these streams, and the rule that gives it."""
    pooled, truth = np.concatenate(scores), np.concatenate(gold)
    best = 0.0, Rule(float(pooled.max(initial=0)) + 1)
    for length in MIN_LENGTHS:
        peaks = np.flatnonzero(np.concatenate([_peaks(own, length) for own in scores]))
        if not len(peaks):
            continue
        order = peaks[np.argsort(-pooled[peaks], kind="stable")]
        ranked = np.r_[pooled[order].astype(float), pooled[order[-1]] - 1]
        f1 = 2 * truth[order].cumsum() / (np.arange(1, len(order) + 1) + truth.sum())
        last = int(np.where(ranked[:-1] > ranked[1:], f1, -1).argmax())  # ties go in together
        if f1[last] > best[0]:
            best = float(f1[last]), Rule(float(ranked[last : last + 2].mean()), length)
    return best


def rule_by_pk(
    rules: Iterable[Rule], scores: Sequence[np.ndarray], gold: Sequence[np.ndarray]
) -> tuple[float, Rule]:
    """The lowest mean Pk, among the rules that come nearest to a fair number of segments."""

    def judged(rule: Rule) -> tuple[float, float, Rule]:
        marks = [rule.boundaries(each) for each in scores]
        ratio = segment_ratio(marks, gold)
        miss = max(FAIR_RATIOS[0] - ratio, ratio - FAIR_RATIOS[1], 0)
        return miss, float(np.mean([pk(*pair) for pair in zip(marks, gold, strict=True)])), rule

    return min(map(judged, rules))[1:]


def threshold_rules(scores: Sequence[np.ndarray], gold: Sequence[np.ndarray]) -> Iterator[Rule]:
    """For each minimum length, the thresholds that give about the true number of segments."""
    pooled, true = np.concatenate(scores), sum(each.sum() + 1 for each in gold)
    yield Rule(float(pooled.max(initial=0)) + 1)
    for length in MIN_LENGTHS:
        peaks = np.sort(pooled[np.concatenate([_peaks(each, length) for each in scores])])[::-1]
        for ratio in (0.72, 0.85, 1, 1.2) if len(peaks) else ():
            cuts = np.clip(round(ratio * true) - len(gold), 1, len(peaks))
            yield Rule(float(peaks[cuts - 1]), length)
