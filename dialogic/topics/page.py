"""The segments as a web page, each beside its stretch of the curve of scores."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..rendering.templating import render
from .finding import Topics, TopicSegment

_OVERVIEW_WIDTH, _OVERVIEW_HEIGHT = 1000, 100


class _Row(NamedTuple):
    text: str
    score: float | None  # of the gap before it
    share: float  # of the scale, from 0 to 100


class _Section(NamedTuple):
    segment: TopicSegment
    rows: list[_Row]
    left: float  # in the overview
    width: float


def topics_page(name: str, text: str, topics: Topics, language: str = "en") -> str:
    """Write the segments of `text` as one HTML page, under the file's `name`."""
    scores, count = topics.scores, len(topics.units)
    low, high = float(scores.min(initial=0)), float(scores.max(initial=0))
    high = max(high, 0.2) if topics.are_probabilities else high
    shares = np.r_[0, 100 * (scores - low) / max(high - low, 1e-9)]
    starts = [0, *(unit.start for unit in topics.units[1:]), len(text)] if count else []
    rows = [
        _Row(text[start:end].strip(), float(scores[at - 1]) if at else None, shares[at])
        for at, (start, end) in enumerate(pairwise(starts))
    ]
    step = _OVERVIEW_WIDTH / max(1, count)
    sections = [
        _Section(segment, rows[first:last], first * step, (last - first) * step)
        for segment, (first, last) in zip(topics.segments, pairwise(topics.edges), strict=False)
    ]
    points = (f"{at * step:.1f},{_OVERVIEW_HEIGHT - x:.1f}" for at, x in enumerate([*shares, 0]))
    return render(
        "topics.html",
        language=language,
        name=name,
        sections=sections,
        curve=" ".join(points),
        low=low,
        high=high,
        are_probabilities=topics.are_probabilities,
    )
