"""Chooses the cue model's calibration and rule, on kinds of text that a model did not train on."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ...segmenter.calibration import Calibration, Evidence
from ...segmenter.placing import StretchRule
from ..corpora.mixed import PARTS_OF_ARTICLES
from ..distances import pk
from ..tuning import FAIR_RATIOS
from ..validator import score_streams

_CHOICES = {
    "dip_weight": (0.0, 0.15, 0.3),
    "caution": (0.0, 0.5, 1.0),
    "floor": (0.0, 1.3, 1.8),
    "ceiling": (1.0, 1.5, 2.0, 100.0),
}
_RULES = [StretchRule(each, 2) for each in (0.32, 0.34, 0.36, 0.38, 0.4, 0.44)]
_COUNT_COST = 0.1  # of an unfair number of segments, since Pk alone would favour too few
_GUARDED, _ALLOWANCE = ("articles", "meetings", "news"), 0.01  # by which their Pk may rise


class Trial(NamedTuple):
    """A model's evidence on the validation streams of one kind, and their true boundaries."""

    evidence: list[Evidence]
    gold: list[np.ndarray]


Trials = dict[str, Trial]  # by kind of stream
_Scored = tuple[list[np.ndarray], list[np.ndarray]]  # streams' probabilities, and true boundaries


class Setting(NamedTuple):
    calibration: Calibration
    rule: StretchRule


def choose_setting(seen: Trials, unseen: Trials) -> Setting:
    """Choose the setting that does best on `unseen`, of those that do little harm on `seen`.

    `seen` is from the model of all corpora. There the number of segments must stay fair, and Pk
    near that of the best rule without calibration. Each kind in `unseen` is from a model without
    its corpus. With one corpus nothing is unseen, and `seen` decides.
    """
    seen = _with_parts_pooled(seen)
    guarded = np.isin(list(seen), _GUARDED)
    pks, misses = _judge([(_raw(each), each.gold) for each in seen.values()])
    allowed = pks[(pks + _COUNT_COST * misses).sum(axis=1).argmin()] + _ALLOWANCE
    ranks = {}
    for values in product(*_CHOICES.values()):
        calibration = Calibration(**dict(zip(_CHOICES, values, strict=True)))
        pks, misses = _judge(_calibrated(calibration, seen))
        harms = ((pks - allowed).clip(0) * guarded + misses).sum(axis=1)
        if unseen:
            pks, misses = _judge(_calibrated(calibration, unseen))
        costs = (pks + _COUNT_COST * misses).mean(axis=1)
        for rule, harm, cost in zip(_RULES, harms, costs, strict=True):
            ranks[Setting(calibration, rule)] = harm, cost
    return min(ranks, key=ranks.__getitem__)


def left_out_results(setting: Setting, unseen: Trials) -> dict[str, dict[str, Any]]:
    """Score each kind that was left out of training, with the calibration and without."""
    results = {}
    for kind, trial in unseen.items():
        methods = {
            "never": [np.zeros_like(each) for each in trial.gold],
            "cues, uncalibrated": [*map(setting.rule.boundaries, _raw(trial))],
            "cues": [
                setting.rule.boundaries(setting.calibration.probabilities(each))
                for each in trial.evidence
            ],
        }
        results[f"{kind}, left out (validation)"] = {
            method: score_streams(marks, trial.gold) for method, marks in methods.items()
        }
    return results


def _with_parts_pooled(trials: Trials) -> Trials:
    """Alone, each part of an article has too many changes or too few, by the way it is made."""
    pooled: Trials = {}
    for kind, trial in trials.items():
        own = pooled.setdefault("parts" if kind in PARTS_OF_ARTICLES else kind, Trial([], []))
        own.evidence.extend(trial.evidence)
        own.gold.extend(trial.gold)
    return pooled


def _raw(trial: Trial) -> list[np.ndarray]:
    return [each.probabilities for each in trial.evidence]


def _calibrated(calibration: Calibration, trials: Trials) -> list[_Scored]:
    return [([*map(calibration.probabilities, x.evidence)], x.gold) for x in trials.values()]


def _judge(kinds: Sequence[_Scored]) -> tuple[np.ndarray, np.ndarray]:
    """Give Pk, and the log of the factor by which the number of segments misses a fair one.

    Each has a row for each rule, and a column for each kind.
    """
    pks, ratios = [], []
    for scores, gold in kinds:
        pairs = zip(scores, gold, strict=True)
        errors, segments = np.mean([_outcomes(x.tobytes(), y.tobytes()) for x, y in pairs], axis=0)
        pks.append(errors)
        ratios.append(segments / np.mean([each.sum() + 1 for each in gold]))
    misses = np.maximum(np.divide(FAIR_RATIOS[0], ratios), np.divide(ratios, FAIR_RATIOS[1]))
    return np.transpose(pks), np.log(misses.clip(1)).T


@lru_cache(2**13)  # a floor or a ceiling leaves most streams as they were
def _outcomes(probabilities: bytes, gold: bytes) -> np.ndarray:
    """One stream's Pk by each rule, and its number of segments by each."""
    marks = [rule.boundaries(np.frombuffer(probabilities)) for rule in _RULES]
    truth = np.frombuffer(gold, bool)
    return np.array([[pk(each, truth) for each in marks], [each.sum() + 1 for each in marks]])
