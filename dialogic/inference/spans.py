"""Spans and words, as positions in the untouched text."""

import re
import string
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, NotRequired, TypedDict

_WORD = re.compile(rf"[^\s{re.escape(string.punctuation)}]\S*")
_PUNCTUATION = string.punctuation.encode()


@dataclass(frozen=True)
class Span:
    """Characters `start` up to `end` of the untouched text, and their repertoire if known."""

    start: int
    end: int
    label: str | None = None


class Suggestion(TypedDict):
    label: str
    score: float  # calibrated: about this share of such suggestions are right


class SuggestedTheme(TypedDict):
    theme: str
    score: float


class LabelledSpan(TypedDict):
    """A span as users get it: what the model suggested, and what a person decided."""

    start: int
    end: int
    text: str
    label: str | None  # None where a coder left it without one
    family: str | None
    score: NotRequired[float]  # of `label`, as long as that is the model's
    alternatives: NotRequired[list[Suggestion]]
    suggestion: NotRequired[Suggestion]  # the model's, once a person has changed the label
    model: NotRequired[str]  # which model suggested it, after learning from the study
    checked: NotRequired[bool]  # ask `records.is_checked`, since files may leave it out
    cut: NotRequired[Literal["person"]]  # someone split or joined to make this span
    coder: NotRequired[str]  # who checked it, where that is known
    bulk: NotRequired[bool]  # checked with many others at once, and not read by itself
    aside: NotRequired[bool]  # put off, to come back to
    starred: NotRequired[bool]  # a person marked it as one to quote
    note: NotRequired[str]
    themes: NotRequired[list[str]]  # a person's
    no_themes: NotRequired[bool]  # a person looked for themes here, and found none
    suggested_themes: NotRequired[list[SuggestedTheme]]
    fields: NotRequired[dict[str, Any]]  # the cells of its row that differ from the record's


def partition(text: str, cuts: Iterable[int] = ()) -> list[Span]:
    """Cut `text` at these offsets. The spans are trimmed, and cover all but white space."""
    edges = sorted({0, len(text), *(cut for cut in cuts if 0 < cut < len(text))})
    pieces = (trim(text, start, end) for start, end in pairwise(edges))
    return [span for span in pieces if span is not None]


def trim(text: str, start: int, end: int, label: str | None = None) -> Span | None:
    """The range without its outer white space, or None when nothing is left."""
    piece = text[start:end]
    length = len(piece.strip())
    start += len(piece) - len(piece.lstrip())
    return Span(start, start + length, label) if length else None


def join_equal(spans: Sequence[Span]) -> list[Span]:
    """Join each run of neighbours that have the same label."""
    joined: list[Span] = []
    for span in spans:
        if joined and joined[-1].label == span.label:
            joined[-1] = Span(joined[-1].start, span.end, span.label)
        else:
            joined.append(span)
    return joined


def word_starts(text: str) -> list[int]:
    """Where each word begins. Words are what is left between spaces without ASCII punctuation."""
    return [match.start() for match in _WORD.finditer(text)]


def count_words(text: str) -> int:
    """How many words `word_starts` finds, in a fraction of its time."""
    bare = text.encode(errors="surrogatepass").translate(None, _PUNCTUATION)
    return len(bare.decode(errors="surrogatepass").split())


def word_counts(starts: Sequence[int], spans: Sequence[Span]) -> list[int]:
    """The words in each span of a partition. A word belongs to the span of its first character."""
    edges = [0, *(bisect_left(starts, span.start) for span in spans[1:]), len(starts)]
    return [end - start for start, end in pairwise(edges)][: len(spans)]
