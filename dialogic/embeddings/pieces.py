"""What the joint model made of a text, summed up between the places where it might be cut.

Any run of such pieces pools to that span's label logits and mean last layer. So a text is cut in
other ways without another pass, from about a tenth of what its tokens' states would take.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ..inference.cuts import candidate_cuts
from ..inference.decoding import BOUNDARY, SALIENCE, VOTES
from ..inference.spans import Span, partition
from ..inference.windows import Tokens

_BORROWED = 1e-9  # the weight of a piece that has no token, and shows the next one's scores


class Pooled(NamedTuple):
    """A row for each span."""

    logits: np.ndarray  # of the labels, before the checkpoint's bias and temperature
    states: np.ndarray


@cache
def piece_type(labels: int, width: int) -> np.dtype:
    """Give the numpy record in which one piece of a text is stored."""
    return np.dtype(
        [
            ("start", "<i4"),
            ("boundary", "<f4"),  # the logit of a cut before it; -inf unless that is a possible cut
            ("tokens", "<f4"),
            ("salience", "<f4"),  # the log of its tokens' total weight in a span's vote
            ("votes", "<f4", labels),
            ("opening", "<f4", labels),
            ("state", "<f2", width),
        ]
    )


def possible_cuts(text: str, tokens: Tokens, scores: np.ndarray, floor: float) -> dict[int, float]:
    """The boundary logit of each cut where it reaches `floor`, or that follows a sign or a line."""
    cuts = candidate_cuts(text)
    logits = scores[tokens.before(cuts), BOUNDARY].tolist()
    return {
        cut: logit
        for cut, logit in zip(cuts, logits, strict=True)
        if logit >= floor or not text[max(0, cut - 8) : cut].rstrip(" ")[-1:].isalnum()
    }


def summarize(
    text: str,
    tokens: Tokens,
    scores: np.ndarray,
    labels: int,
    possible: dict[int, float],
    more: Iterable[int] = (),
) -> np.ndarray:
    """The pieces between these cuts. `scores` has each token's logits, then its last layer."""
    openings, states = VOTES + labels, VOTES + 2 * labels
    spans = partition(text, [*possible, *more])
    # A line break between two pieces is a token, which counts only in a span that has them both.
    gaps = [Span(one.end, two.start) for one, two in pairwise(spans)]
    spans += [gap for gap in gaps if _count(tokens, gap)]
    pieces = np.zeros(len(spans), piece_type(labels, scores.shape[1] - states))
    for at, span in enumerate(sorted(spans, key=lambda span: span.start)):
        rows = scores[tokens.inside(span)]
        share = 1.0 if _count(tokens, span) else _BORROWED
        peak = rows[:, SALIENCE].max()
        weights = np.exp(rows[:, SALIENCE] - peak)
        pieces[at] = (
            span.start,
            possible.get(span.start, -np.inf),
            len(rows) * share,
            peak + np.log(weights.sum() * share),
            weights @ rows[:, VOTES:openings] / weights.sum(),
            rows[0, openings:states],
            rows[:, states:].mean(axis=0),
        )
    return pieces


def pool(pieces: Sequence[np.ndarray], spans: Sequence[Sequence[Span]]) -> Pooled:
    """Combine pieces into the features of each span.

    Each text's spans, one after another. Every span must start where a piece does.
    """
    firsts, lasts, offset = [], [], 0
    for of_text, chosen in zip(pieces, spans, strict=True):
        edges = [edge for span in chosen for edge in (span.start, span.end)]
        found = of_text["start"].searchsorted(edges).tolist()
        firsts += [offset + min(at, len(of_text) - 1) for at in found[::2]]
        lasts += [offset + at for at in found[1::2]]
        offset += len(of_text)
    joined = np.frombuffer(b"".join(of_text.data for of_text in pieces), pieces[0].dtype)
    first = np.array(firsts)
    sizes = np.maximum(np.array(lasts) - first, 1)
    rows = np.concatenate([[0], np.cumsum(sizes)])
    members = np.repeat(first - rows[:-1], sizes) + np.arange(rows[-1])

    def mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        shares = weights / np.repeat(np.add.reduceat(weights, rows[:-1]), sizes)
        return csr_array((shares, members, rows), (len(first), offset)) @ values.astype(np.float32)

    salience = joined["salience"][members]
    salience = salience - np.repeat(np.maximum.reduceat(salience, rows[:-1]), sizes)
    return Pooled(
        mean(joined["votes"], np.exp(salience)) + joined["opening"][first],
        mean(joined["state"], joined["tokens"][members]),
    )


def _count(tokens: Tokens, span: Span) -> int:
    first, last = tokens.positions.searchsorted((span.start, span.end))
    return int(last - first)
