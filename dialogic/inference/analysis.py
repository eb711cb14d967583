"""The one way from text to labelled spans: ask a segmenter, then a labeller."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, Protocol, TypeVar

import numpy as np

from .errors import InputError
from .message import gettext
from .repertoires import family_of
from .spans import LabelledSpan, Span, Suggestion, join_equal, partition

TOP_K = 5  # the labels that a span gives: its own, and its alternatives
CHUNK_CHARACTERS = 100_000  # text held at a time: enough to fill batches of even length

Item = TypeVar("Item")


@dataclass(eq=False)
class Document:
    """A text on its way through. A model leaves its scores here, and so reads it only once."""

    text: str
    gold: Sequence[Span] = ()
    scores: dict[Any, Any] = field(default_factory=dict)


class Segmenter(Protocol):
    def segment(self, documents: Sequence[Document]) -> list[list[Span]]:
        """Each document's spans, in order, covering all but its white space."""


class Labeller(Protocol):
    labels: Sequence[str]

    def probabilities(
        self, documents: Sequence[Document], spans: Sequence[Sequence[Span]]
    ) -> list[list[np.ndarray]]:
        """For each span of each document, a distribution over `labels`."""

    def side_by_side(
        self, documents: Sequence[Document], spans: Sequence[Sequence[Span]], cuts_stay: bool
    ) -> list[list[np.ndarray]]:
        """Score spans as neighbours. By default that is `probabilities`.

        A labeller that knows which cuts are sure overrides this, to keep the labels on their two
        sides apart. With `cuts_stay`, every cut is sure.
        """
        return self.probabilities(documents, spans)


class WholeText:
    """Never cuts: for text that is already one span, and as a baseline."""

    def segment(self, documents: Sequence[Document]) -> list[list[Span]]:
        return [partition(document.text) for document in documents]


def analyze(
    documents: Sequence[Document],
    segmenter: Segmenter,
    labeller: Labeller,
    merge: bool = True,
    top_k: int | None = TOP_K,
) -> list[list[LabelledSpan]]:
    """Cut and label. With `merge`, equal neighbours are joined and scored again until none are.

    A span gives its `top_k` most probable labels, or all of them for None.
    """
    check_top_k(top_k)
    results: list[list[LabelledSpan]] = [[] for _ in documents]
    pending = dict(enumerate(segmenter.segment(documents)))
    while pending:
        waiting = [documents[index] for index in pending]
        scored = labeller.side_by_side(waiting, list(pending.values()), cuts_stay=not merge)
        changed = {}
        for (index, spans), rows in zip(pending.items(), scored, strict=True):
            results[index] = [
                _describe(documents[index].text, span, row, labeller.labels, top_k)
                for span, row in zip(spans, rows, strict=True)
            ]
            if merge and len(joined := join_equal(as_spans(results[index]))) < len(spans):
                changed[index] = joined
        pending = changed
    return results


def check_top_k(top_k: object) -> None:
    """Refuse anything but None or a whole number from 1 up."""
    if top_k is not None and not (isinstance(top_k, Integral) and int(top_k) >= 1):
        raise InputError(
            gettext(
                "{name} must be a whole number above 0, and is {found}.",
                name="top_k",
                found=repr(top_k),
            )
        )


def as_spans(results: Iterable[LabelledSpan]) -> list[Span]:
    """Reduce labelled spans to their offsets and labels."""
    return [Span(span["start"], span["end"], span.get("label")) for span in results]


def in_chunks(items: Iterable[tuple[str, Item]]) -> Iterator[list[tuple[str, Item]]]:
    """Group (text, anything) pairs, so that memory does not grow with the input."""
    chunk: list[tuple[str, Item]] = []
    characters = 0
    for item in items:
        chunk.append(item)
        characters += len(item[0]) + 20  # so that blank texts fill a chunk too
        if characters >= CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


def _describe(
    text: str, span: Span, row: np.ndarray, labels: Sequence[str], top_k: int | None
) -> LabelledSpan:
    best, *others = (
        Suggestion(label=labels[index], score=round(float(row[index]), 4))
        for index in np.argsort(-row, kind="stable")[:top_k]
    )
    return {
        "start": span.start,
        "end": span.end,
        "text": text[span.start : span.end],
        "label": best["label"],
        "family": family_of(best["label"]),
        "score": best["score"],
        "alternatives": others,
    }
