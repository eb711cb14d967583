"""The one way from a document to its topics, for the command and for Python."""

from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, NotRequired, TypedDict

import numpy as np

from ..inference.errors import InputError
from ..inference.message import Option, gettext, ngettext
from ..inference.spans import partition
from ..notices import warn
from .keywords import find_keywords
from .layout import Document, Unit, plain_sentences, with_times
from .segmenter.cutting import TopicSegmenter
from .segmenter.loading import ENCODER, SHIPPED, load_topic_segmenter
from .segmenter.placing import StretchRule, preferring
from .segmenter.similarity import DIP_RANGE


class TopicSegment(TypedDict):
    start: int
    end: int
    text: str
    title: str
    keywords: list[str]
    time: NotRequired[str]
    end_time: NotRequired[str]


class Topics(NamedTuple):
    segments: list[TopicSegment]
    units: list[Unit]
    scores: np.ndarray  # of the gaps between units
    edges: list[int]  # each segment's first unit, then the number of units
    are_probabilities: bool


def choose_segmenter(
    model: str | Path | None = None,
    encoder: str | None = None,
    threshold: float | None = None,
    min_sentences: int | None = None,
) -> TopicSegmenter:
    """Load the method to cut with: `model`, the dip in `encoder`'s similarities, or our model.

    `threshold` and `min_sentences` replace that method's own, and never choose another method.
    """
    if model is None and encoder is None:
        model = SHIPPED
    low, high = DIP_RANGE if model is None else (0, 1)  # a model's scores are probabilities
    if threshold is not None and not low <= threshold <= high:
        raise InputError(
            gettext(
                "The threshold of this method must be from {low} to {high}, and not {found}.",
                low=low,
                high=high,
                found=threshold,
            ),
            gettext("Change {option}.", option=Option("threshold")),
        )
    segmenter = load_topic_segmenter(model, encoder or ENCODER)
    if threshold is not None:
        segmenter.rule = segmenter.rule._replace(threshold=threshold)
    if min_sentences is not None:
        segmenter.rule = segmenter.rule._replace(min_sentences=min_sentences)
    return segmenter


def find_topics(document: Document, segmenter: TopicSegmenter, count: int | None = None) -> Topics:
    """Cut a document where its topic changes, and title each part. `count` asks for so many."""
    text, units, rule = document.text, document.units, segmenter.rule
    reads_layout = isinstance(rule, StretchRule)
    if not (reads_layout or document.is_subtitles):  # the other methods know only sentences
        units = with_times(plain_sentences(text), units)
    scores = np.zeros(0)
    if len(units) > 1:
        (scores,) = segmenter.scorer([[each.reading for each in units]])
        if reads_layout:
            scores = preferring(scores, np.array([each.preference for each in units[1:]]))
            scores += (1 - scores) * [each.chance for each in units[1:]]
    cuts = rule.boundaries(scores) if count is None else rule.best(scores, count)
    edges = [0, *(np.flatnonzero(cuts) + 1).tolist(), len(units)]
    if count and len(edges) - 1 < count and units:
        warn(
            gettext(
                "Found room for {found} of the {asked} segments asked for.",
                found=len(edges) - 1,
                asked=count,
            ),
            ngettext(
                "The text has {count:,} sentence or turn, and a segment at least {fewest}.",
                "The text has {count:,} sentences or turns, and a segment at least {fewest}.",
                len(units),
                fewest=rule.min_sentences,
            ),
        )
    segments = _segments(text, units, edges) if units else []
    return Topics(segments, units, scores, edges, reads_layout)


def _segments(text: str, units: list[Unit], edges: list[int]) -> list[TopicSegment]:
    parts = [units[start:end] for start, end in pairwise(edges)]
    spans = partition(text, (part[0].start for part in parts[1:]))
    said = [" ".join(unit.words for unit in part) for part in parts]
    titles = find_keywords(said, {unit.speaker for unit in units})
    times = [next((unit.time for unit in part if unit.time), "") for part in parts]
    segments: list[TopicSegment] = []
    for at, (span, keywords) in enumerate(zip(spans, titles, strict=True)):
        segment = TopicSegment(
            start=span.start,
            end=span.end,
            text=text[span.start : span.end],
            title=", ".join(keywords),
            keywords=keywords,
        )
        if time := times[at] or (segments[-1].get("end_time") if segments else ""):
            segment["time"] = time
        if end_time := parts[at][-1].end_time or "".join(times[at + 1 : at + 2]):
            segment["end_time"] = end_time
        segments.append(segment)
    return segments
