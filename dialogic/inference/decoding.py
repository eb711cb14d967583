"""From a model's scores to spans and probabilities."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from .settings import Settings
from .spans import Span, partition

# Columns of the joint model's output. The labels follow, twice: a token's vote as part of a
# span, then its vote as the first token of one.
BOUNDARY, SALIENCE, VOTES = 0, 1, 2


def softmax(logits: np.ndarray) -> np.ndarray:
    exponentials = np.exp(logits - logits.max())
    return exponentials / exponentials.sum()


def logit(probability: float) -> float:
    return float(np.log(probability) - np.log1p(-probability))


def boundary_logits(scores: np.ndarray) -> np.ndarray:
    """Give each token's log odds that a span ends with it.

    A stock token classifier has two columns, inside and boundary. The joint model has more.
    """
    return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores[:, BOUNDARY]


def cut_where_likely(
    text: str, cuts: Sequence[int], logits: np.ndarray, threshold: float
) -> list[Span]:
    """Cut at each candidate whose boundary probability reaches the threshold."""
    return partition(text, compress(cuts, (logits >= logit(threshold)).tolist()))


def pool_span(scores: np.ndarray) -> np.ndarray:
    """Label logits of a span, from the joint model's scores for its tokens.

    Pooling needs no weights, so a span may cross windows, and joined spans are scored again
    without another pass through the encoder.
    """
    openings = VOTES + (scores.shape[1] - VOTES) // 2
    return softmax(scores[:, SALIENCE]) @ scores[:, VOTES:openings] + scores[0, openings:]


def keep_apart(
    rows: Sequence[np.ndarray], sure: np.ndarray, settings: Settings
) -> list[np.ndarray]:
    """A text's label probabilities, given that coders seldom cut between two equal labels.

    `sure` says which of the cuts between the spans count. The result is each span's marginal in
    that chain, taken before the temperature so that calibration changes no label.
    """
    cuts = np.flatnonzero(sure).tolist()
    if settings.repeat_odds == 1 or not cuts:
        return list(rows)
    beliefs = np.array(rows, float) ** settings.temperature
    from_left, from_right = np.ones((2, *beliefs.shape))

    def allows(neighbour: np.ndarray) -> np.ndarray:
        return 1 - (1 - settings.repeat_odds) * neighbour / neighbour.sum()

    for at in cuts:
        from_left[at + 1] = allows(beliefs[at] * from_left[at])
    for at in reversed(cuts):
        from_right[at] = allows(beliefs[at + 1] * from_right[at + 1])
    weighed = np.array(rows) * (from_left * from_right) ** (1 / settings.temperature)
    return list(weighed / weighed.sum(axis=1, keepdims=True))
