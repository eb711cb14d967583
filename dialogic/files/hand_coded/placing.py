"""Places a coder's spans in the untouched text, and leaves the rest of it to be coded."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from rapidfuzz import fuzz

from ...inference.repertoires import label_name
from ...inference.spans import LabelledSpan, Span, partition, word_starts
from ...records import complete_span
from ..alignment import exact_starts, locate, skeleton
from .repair import ALIGNED, EXACT

UNCODED = "not coded yet"
PARTLY_CODED = "coded in part"

_SLIP_WORDS = 3  # that retyping may lose from the edge of a span
_RESEMBLANCE = 70  # out of 100: the least at which a span stands for the uncoded words in its place
_SENTENCE_END = re.compile(r"""(?:[.!?…]["'»”’)\]]*|\n)\s*\Z""")
_Part = tuple[Span, int | None]  # and which piece it is, if any


class Placed(NamedTuple):
    spans: list[LabelledSpan]
    outcome: str
    unplaced: list[str]  # labelled pieces that are not in the text, and became notes


def place(text: str, pieces: Sequence[str], keys: Sequence[Mapping[str, Any]]) -> Placed:
    """Turns typed pieces into spans that partition the text. What no piece holds has no label.

    `keys` are each piece's label, themes and fields. A piece that is nowhere in the text becomes a
    note on the span before it.
    """
    if len(pieces) == 1 and not pieces[0].strip():  # its label or themes speak of the whole text
        pieces = [text]
    filled = [at for at, piece in enumerate(pieces) if piece.strip()]
    parts, exact = _parts(text, [pieces[at] for at in filled])
    owners = [None if owner is None else filled[owner] for _, owner in parts]
    spans: list[dict[str, Any]] = [
        {"start": span.start, "end": span.end, "label": None, **({} if at is None else keys[at])}
        for (span, _), at in zip(parts, owners, strict=True)
    ]
    unplaced = []
    for at in sorted(set(range(len(pieces))) - set(owners)):
        twins = (
            index
            for index, owner in enumerate(owners)
            if owner is not None and _same(pieces, keys, owner, at)
        )
        if (twin := next(twins, None)) is not None:  # its cells were copied down
            _add_remarks(spans[twin], "", {**keys[at], "label": None})
            continue
        earlier = (index for index, owner in enumerate(owners) if owner is not None and owner < at)
        index = max(earlier, default=0)
        if at not in filled and None in owners[index : index + 2]:
            index = owners.index(None, index)
        _add_remarks(spans[index], pieces[at].strip(), keys[at])
        if at in filled or keys[at]["label"]:
            unplaced.append(pieces[at].strip())
    if not any(span["label"] for span in spans):
        outcome = UNCODED
    else:
        outcome = PARTLY_CODED if None in owners else EXACT if exact else ALIGNED
    return Placed([complete_span(text, span) for span in spans], outcome, unplaced)


def _same(pieces: Sequence[str], keys: Sequence[Mapping[str, Any]], one: int, other: int) -> bool:
    return (
        pieces[one].split() == pieces[other].split() and keys[one]["label"] == keys[other]["label"]
    )


def _add_remarks(span: dict[str, Any], piece: str, keys: Mapping[str, Any]) -> None:
    """Keeps what a row with no place of its own said."""
    label = label_name(keys["label"], "it") if keys["label"] else keys.get("note")
    if said := ": ".join(filter(None, [label, piece])):
        span["note"] = "\n".join(filter(None, [span.get("note"), f"+ {said}"]))
    if "themes" in keys:
        span["themes"] = list(dict.fromkeys([*span.get("themes", ()), *keys["themes"]]))
    if "fields" in keys:
        span["fields"] = keys["fields"] | span.get("fields", {})


def _parts(text: str, pieces: Sequence[str]) -> tuple[list[_Part], bool]:
    if pieces and (starts := exact_starts(text, pieces)) is not None:
        return list(zip(partition(text, starts), range(len(pieces)), strict=True)), True
    parts = locate(text, pieces) or [(span, None) for span in partition(text)]
    letters = skeleton(text)
    retyped = {at for at, piece in enumerate(pieces) if skeleton(piece) not in letters}
    lost = sorted(retyped - {owner for _, owner in parts})
    joined: list[_Part] = []
    for at, (span, owner) in enumerate(parts):
        if owner is None:
            before = parts[at - 1][1] if at else None
            after = parts[at + 1][1] if at + 1 < len(parts) else None
            words = skeleton(text[span.start : span.end])
            for each in lost:
                if fuzz.ratio(words, skeleton(pieces[each])) >= _RESEMBLANCE:
                    lost.remove(owner := each)
                    break
            else:
                owner = _slipped_from(text, span, before, after, retyped)
        if joined and joined[-1][1] == owner:
            span = Span(joined.pop()[0].start, span.end)
        joined.append((span, owner))
    return joined, False


def _slipped_from(
    text: str, gap: Span, before: int | None, after: int | None, retyped: set[int]
) -> int | None:
    """The piece of the same sentence that lacks these few words by a slip, if there is one."""
    opens = not gap.start or _SENTENCE_END.search(text, max(0, gap.start - 20), gap.start)
    closes = _SENTENCE_END.search(text, gap.start, gap.end + 1)
    words = len(word_starts(text[gap.start : gap.end]))
    for owner in (None if closes else after, None if opens else before):
        if owner is not None and words <= (_SLIP_WORDS if owner in retyped else 1):
            return owner
    return None
