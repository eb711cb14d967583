"""Chooses a rule's threshold and minimum length, on validation streams."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ..segmenter.cutting import Rule, peaks_of
from .distances import pk, segment_ratio

MIN_LENGTHS = (1, 2, 3, 4, 5, 6, 8, 12, 20, 40)
FAIR_RATIOS = (0.7, 1.4)  # of the true number of segments: Pk alone would favour too few


def choose_rule(scores: Sequence[np.ndarray], gold: Sequence[np.ndarray]) -> tuple[float, Rule]:
    """Find the best exact F1, pooled over these streams, and the rule that gives it."""
    pooled, truth = np.concatenate(scores), np.concatenate(gold)
    best = 0.0, Rule(float(pooled.max(initial=0)) + 1)
    for length in MIN_LENGTHS:
        peaks = np.flatnonzero(np.concatenate([peaks_of(own, length) for own in scores]))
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
        peaks = np.sort(pooled[np.concatenate([peaks_of(each, length) for each in scores])])[::-1]
        for ratio in (0.72, 0.85, 1, 1.2) if len(peaks) else ():
            cuts = np.clip(round(ratio * true) - len(gold), 1, len(peaks))
            yield Rule(float(peaks[cuts - 1]), length)
