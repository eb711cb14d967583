"""Corrects the cue model's probabilities, for kinds of text that it did not train on.

On such text the network may expect a twentieth of the true changes, or three times too many. So its
count is drawn towards what is usual for a text of that length. The embedding dip, which needs no
training, helps to place the changes, above all those that the network missed.
"""

from typing import NamedTuple

import numpy as np

_ONE_TOPIC_WORDS = 500  # about a news article
_LONG_WORDS = 20_000  # about the longest documents in training
_DIP_SHARPNESS = 1.5  # how closely the changes that the network missed keep to the deepest dips
_TINY = 1e-9


class Evidence(NamedTuple):
    """What is known of one text's gaps."""

    probabilities: np.ndarray  # the network's
    dips: np.ndarray  # in the similarity of sentence embeddings
    words: int


class Calibration(NamedTuple):
    """`floor` and `ceiling` are numbers of changes, for each unit of a text's size."""

    dip_weight: float  # log odds, for each standard deviation of the dip
    caution: float  # log odds, taken from a text of one topic's length, and less from a longer
    floor: float  # of all changes
    ceiling: float  # of doubtful changes: a text may have any number of sure ones

    def probabilities(self, evidence: Evidence) -> np.ndarray:
        """Give each gap's probability of a new topic."""
        if not len(evidence.probabilities):
            return evidence.probabilities
        raw, size = evidence.probabilities.clip(_TINY, 1 - _TINY), _size(evidence.words)
        doubts = raw * (1 - raw)
        dips = evidence.dips.astype(float) / (evidence.dips.std() + 0.01)
        dips -= np.average(dips, weights=doubts)  # so that the dip moves changes, and adds none
        # Among many sure changes, as in joined passages, as many doubtful ones are no surprise.
        excess = max(1, doubts.sum() / max(self.ceiling * size, raw @ raw))
        log_odds = np.log(raw / (1 - raw) / excess) - self.caution / size**2
        found = probability(log_odds + self.dip_weight * dips)
        missed = max(0, self.floor * (size - 1) - found.sum())
        shares = raw * np.exp(_DIP_SHARPNESS * (dips - dips.max()))
        return 1 - (1 - found) * np.exp(-missed * shares / shares.sum())


def _size(words: int) -> float:
    """A longer text has more segments and longer ones, until it is several texts in a row."""
    return float(np.sqrt(max(1, words / _ONE_TOPIC_WORDS) * max(1, words / _LONG_WORDS)))


def probability(log_odds: np.ndarray) -> np.ndarray:
    """The logistic function. scipy.special has it too, and slows the command's start."""
    return np.exp(-np.logaddexp(0, -log_odds))
