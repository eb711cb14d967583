"""Seeded streams of segments: the thesis's validators, and text in its own order."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ....inference.errors import InputError
from ....inference.message import ngettext
from .corpus import Passage, Stream, batches_of, documents_of

IN_ORDER = ("articles", "meetings")  # a stream is one document, as it stands
SCENARIOS = ("news", "chapters", "batches", *IN_ORDER)
_SEGMENTS = {"news": 20, "chapters": 20, "batches": 40, "paragraphs": 40}


def segments_of(scenario: str, passages: Sequence[Passage], seed: int) -> Sequence[Passage]:
    """Give the passages that are a scenario's segments. It needs two or more."""
    if scenario == "batches":
        passages = list(batches_of(passages, np.random.default_rng(seed)))
    if len(passages) < 2:
        raise InputError(
            ngettext(
                "A split has {count} {scenario} segment, and needs two or more.",
                "A split has {count} {scenario} segments, and needs two or more.",
                len(passages),
                scenario=scenario,
            )
        )
    return passages


def validators(
    scenario: str, passages: Sequence[Passage], count: int, seed: int
) -> dict[str, list[Stream]]:
    """The scenario's own streams, and then those of its text in order, if it has any."""
    if scenario in IN_ORDER:
        return {scenario: documents_of(passages)}
    generator = np.random.default_rng(seed)
    segments = segments_of(scenario, passages, seed)
    orders = (generator.permutation(len(segments))[: _SEGMENTS[scenario]] for _ in range(count))
    streams: dict[str, list[Stream]] = {
        scenario: [[segments[at] for at in order] for order in orders]
    }
    if scenario == "chapters":
        streams["books"] = documents_of(passages)
    if scenario == "batches":
        chapters = [passages[at] for at in generator.permutation(len(passages))[:count]]
        streams["paragraphs"] = [_paragraphs(chapter, generator) for chapter in chapters]
    return streams


def _paragraphs(chapter: Passage, generator: np.random.Generator) -> Stream:
    edges = list(pairwise([*chapter.paragraphs, len(chapter.sentences)]))
    size = _SEGMENTS["paragraphs"]
    first = int(generator.integers(max(1, len(edges) - size + 1)))
    return [chapter.part(*own) for own in edges[first : first + size]]
