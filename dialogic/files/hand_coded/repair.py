"""Turns a text and its coder's spans into a true partition, for training alone."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ...inference.spans import Span, partition, word_starts
from ..alignment import exact_starts, locate, skeleton

_GAP_WORDS = 3  # so few words left out of every span are a slip, and join a neighbour

EXACT = "exact"
ALIGNED = "repaired: retyped spans aligned"
NESTED = "repaired: a span held later ones"
REBUILT = "repaired: text rebuilt from its spans"


class Repair(NamedTuple):
    text: str
    spans: list[Span]
    outcome: str


def repair(text: str, pieces: Sequence[str], labels: Sequence[str | None]) -> Repair:
    """Turns the pieces that a coder typed into spans that partition the text.

    The text is kept where the pieces cover it, and otherwise rebuilt as their union.
    """
    if (starts := exact_starts(text, pieces)) is not None:
        return Repair(text, _labelled(partition(text, starts), labels), EXACT)

    parts = locate(text, pieces)
    owned = [(span, owner) for span, owner in parts if owner is not None]
    found = {owner for _, owner in owned}
    letters = skeleton(text)
    missing = [
        index
        for index, piece in enumerate(pieces)
        if index not in found and skeleton(piece) not in letters
    ]
    gaps = [text[span.start : span.end] for span, owner in parts if owner is None]
    if owned and not missing and all(len(word_starts(gap)) <= _GAP_WORDS for gap in gaps):
        # A slip inside one span leaves two parts with one owner: they are one span.
        firsts = [part for at, part in enumerate(owned) if not at or owned[at - 1][1] != part[1]]
        spans = partition(text, [span.start for span, _ in firsts[1:]])
        nested = len(pieces) > 1 and sum(len(skeleton(each)) for each in pieces) > len(letters) + 10
        own_labels = [labels[owner] for _, owner in firsts]
        return Repair(text, _labelled(spans, own_labels), NESTED if nested else ALIGNED)

    kept = [(text[span.start : span.end], owner, _space_after(text, span)) for span, owner in owned]
    for index in missing if owned else range(len(pieces)):
        place = next((at for at, (_, owner, _) in enumerate(kept) if owner > index), len(kept))
        kept.insert(place, (pieces[index].strip(), index, " "))
    rebuilt, spans = "", []
    for piece, owner, space in kept:
        spans.append(Span(len(rebuilt), len(rebuilt) + len(piece), labels[owner]))
        rebuilt += piece + space
    return Repair(rebuilt.rstrip(), spans, REBUILT)


def _labelled(spans: Sequence[Span], labels: Sequence[str | None]) -> list[Span]:
    return [replace(span, label=label) for span, label in zip(spans, labels, strict=True)]


def _space_after(text: str, span: Span) -> str:
    rest = text[span.end :]
    return rest[: len(rest) - len(rest.lstrip())] or " "
