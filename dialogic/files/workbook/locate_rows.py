"""Finds the rows of a record in its text, after an analyst has split, joined or retyped them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from ...inference.spans import Span, partition, trim
from ..alignment import exact_starts, locate, skeleton
from .invisibles import bare
from .rows import ReviewRow

_WORD = re.compile(r"\w+")
_SPACE = re.compile(r"\s+")
_SLIP = 5  # characters by which a retyped word may differ in length


class Part(NamedTuple):
    start: int
    end: int
    row: ReviewRow | None  # None for text that no row holds


@dataclass
class Placement:
    parts: list[Part]  # a partition of the text, but for what is `deleted`
    exact: bool = True  # whether the rows together are the text
    deleted: list[tuple[int, int]] = field(default_factory=list)  # the text of deleted rows
    lost: list[ReviewRow] = field(default_factory=list)  # rows with no place in the text
    unclear_end: bool = False  # its last words may be a deleted row's, and nothing tells


def find_rows(text: str, rows: Sequence[ReviewRow], written: int | None = None) -> Placement:
    """Finds where each of a record's rows stands in its text.

    `rows` are in the order of their positions. `written` is how many there were, if known.
    """
    filled = [row for row in rows if row.piece.strip()]
    if (verbatim := _verbatim(text, filled)) is not None:
        return Placement(verbatim)
    filled = [row for row in filled if bare(row.piece)]
    for order in (filled, _in_text_order(text, filled)):
        if order and (starts := exact_starts(text, [row.piece for row in order])) is not None:
            spans = zip(partition(text, starts), order, strict=True)
            return Placement([Part(span.start, span.end, row) for span, row in spans])

    found = _located(text, filled) if any(row.inserted for row in filled) else None
    return _fill_gaps(text, rows, found or list(_aligned(text, filled)), written)


def _verbatim(text: str, rows: Sequence[ReviewRow]) -> list[Part] | None:
    """The rows' places, if they follow each other in the text to the character."""
    parts, end = [], 0
    for row in rows:
        piece = row.piece.strip()
        start = text.find(piece, end)
        if start < 0 or text[end:start].strip():
            return None
        end = start + len(piece)
        parts.append(Part(start, end, row))
    return None if text[end:].strip() else parts


def _in_text_order(text: str, rows: Sequence[ReviewRow]) -> list[ReviewRow]:
    """For rows that share a position, or have none. Gives the rows unchanged if it cannot tell."""
    letters, offset = bare(text), 0
    waiting = {row: bare(row.piece) for row in rows}
    if sum(map(len, waiting.values())) != len(letters):
        return list(rows)
    ordered = []
    while waiting:
        fitting = [row for row, piece in waiting.items() if letters.startswith(piece, offset)]
        if not fitting:
            return list(rows)
        ordered.append(max(fitting, key=lambda row: len(waiting[row])))
        offset += len(waiting.pop(ordered[-1]))
    return ordered


def _located(text: str, rows: Sequence[ReviewRow]) -> list[Part] | None:
    """In any order, and one inside another, as after a split that left the first row whole."""
    parts = locate(text, [row.piece for row in rows])
    found = [Part(span.start, span.end, rows[owner]) for span, owner in parts if owner is not None]
    return found if len({part.row for part in found}) == len(rows) else None


def _words(text: str) -> list[str]:
    return [skeleton(word) for word in _WORD.findall(text)]


def _aligned(text: str, rows: Sequence[ReviewRow]) -> Iterator[Part]:
    """Where each row's words are, in the rows' order. A row with none left has no part."""
    places = [match.span() for match in _WORD.finditer(text)]
    words = [_words(row.piece) for row in rows]
    owners = [at for at, held in enumerate(words) for _ in held]
    matched: list[list[int]] = [[] for _ in rows]
    opcodes = Levenshtein.opcodes([word for held in words for word in held], _words(text))
    for block in opcodes.as_matching_blocks():
        for step in range(block.size):
            matched[owners[block.a + step]].append(block.b + step)
    last = 0
    for at, row in enumerate(rows):
        if not (hits := [hit for hit in matched[at] if places[hit][0] >= last]):
            continue
        limit = next((places[later[-1]][0] for later in matched[at + 1 :] if later), len(text))
        start, end = places[hits[0]][0], places[hits[-1]][1]
        # An untouched row is found whole, whichever of two equal words the alignment took.
        piece = row.piece.strip()
        whole = text.find(piece, max(last, start - len(piece)), limit)
        if whole >= 0 and not (_in_word(text, whole) or _in_word(text, whole + len(piece))):
            start, end = whole, whole + len(piece)
        else:
            while start > last and not (text[start - 1].isspace() or text[start - 1].isalnum()):
                start -= 1
            while end < limit and not (text[end].isspace() or text[end].isalnum()):
                end += 1
        last = end
        yield Part(start, end, row)


def _in_word(text: str, offset: int) -> bool:
    return 0 < offset < len(text) and text[offset - 1].isalnum() and text[offset].isalnum()


def _fill_gaps(
    text: str, rows: Sequence[ReviewRow], found: Sequence[Part], written: int | None
) -> Placement:
    """Decides whose the text is that lies between the rows that were found."""
    order = {row: at for at, row in enumerate(rows)}
    positions = {row.position for row in rows}
    placed = {part.row for part in found}
    parts: list[Part] = []
    deleted, unclear_end = [], False
    for before, after in pairwise([Part(0, 0, None), *found, Part(len(text), len(text), None)]):
        if gap := trim(text, before.end, after.start):
            first = order[before.row] + 1 if before.row else 0
            last = order[after.row] if after.row else len(rows)
            waiting = [row for row in rows[first:last] if row not in placed]
            missing = int(before.row.position if before.row else 0) + 1
            while missing in positions and missing < _position(after, written):
                missing += 1
            skipped = missing < _position(after, written)
            if written is None and after.row is None and rows and before.row is rows[-1]:
                skipped = _ends_whole(text, before)
            if written is None and after.row is None and not skipped:
                if_deleted = _claims(text, gap, before, waiting, after, True)
                has_words = bool(skeleton(text[gap.start : gap.end]))
                unclear_end = has_words and any(claim.row is None for claim in if_deleted)
                unclear_end &= any(row.piece.strip() for row in rows)
            for part in _share(text, gap, _claims(text, gap, before, waiting, after, skipped)):
                if part.row is None and skipped:
                    deleted.append((part.start, part.end))
                else:
                    parts.append(part)
                    placed.add(part.row)
        if after.row:
            parts.append(after)
    joined: list[Part] = []
    for part in parts:
        if joined and part.row is not None and joined[-1].row is part.row:
            part = part._replace(start=joined.pop().start)
        joined.append(part)
    lost = [row for row in rows if row not in placed and bare(row.piece)]
    return Placement(joined, False, deleted, lost, unclear_end)


def _position(part: Part, written: int | None) -> float:
    """Past the last row, it is one more than there were."""
    return part.row.position if part.row else (written or 0) + 1


def _ends_whole(text: str, last: Part) -> bool:
    """Where a file does not say how many rows it had: if the last is whole, a later one is gone."""
    if last.row is None or last.row.inserted:
        return False
    piece = last.row.piece.strip()
    return text.endswith(piece, 0, last.end) and not piece[-1].isalnum()


class _Claim(NamedTuple):
    row: ReviewRow | None
    length: int
    ending: str = ""  # the last character of its wording


def _claims(
    text: str, gap: Span, before: Part, waiting: Sequence[ReviewRow], after: Part, skipped: bool
) -> list[_Claim]:
    """The rows whose retyped words stand for a gap, in order. A deleted row is None."""
    length = gap.end - gap.start
    neighbour = _Claim(before.row or after.row, length)
    if before.row is not None and before.row is after.row:
        return [neighbour]
    tail, head = _unmatched(text, before, -1), _unmatched(text, after, 0)
    between = [(row, row.piece.strip()) for row in waiting if bare(row.piece)]
    wordings = [(before.row, tail), *between, (after.row, head)]
    claims = [_Claim(row, len(wording), wording[-1]) for row, wording in wordings if wording]
    if not claims and waiting:  # a row whose span was emptied
        return [_Claim(waiting[0], length)]
    is_apart = not gap.start or text[gap.start - 1].isspace()
    if not claims and not skeleton(text[gap.start : gap.end]) and not (skipped and is_apart):
        return [neighbour]
    claimed = sum(claim.length for claim in claims)
    if not claims or (skipped and length > 2 * claimed + _SLIP):
        claims.insert(int(bool(tail)), _Claim(None, length - claimed, "."))
    return claims


def _unmatched(text: str, part: Part, edge: int) -> str:
    """A row's wording before its first word that was found (0), or after its last (-1)."""
    if part.row is None or not (words := _words(text[part.start : part.end])):
        return ""
    piece = part.row.piece
    same = [match for match in _WORD.finditer(piece) if skeleton(match[0]) == words[edge]]
    if same:
        piece = piece[same[edge].end() :] if edge else piece[: same[edge].start()]
    return piece.strip() if same and skeleton(piece) else ""


def _share(text: str, gap: Span, claims: Sequence[_Claim]) -> Iterator[Part]:
    """Cuts between words, in proportion to the claims, and after the same sign where it can."""
    scale = (gap.end - gap.start) / sum(claim.length for claim in claims)
    spaces = [match.span() for match in _SPACE.finditer(text, gap.start, gap.end)]
    start = gap.start
    for claim in claims[:-1]:
        if not (free := [space for space in spaces if space[0] > start]):
            yield Part(start, gap.end, claim.row)
            return
        alike = [space for space in free if text[space[0] - 1] == claim.ending]
        target = start + scale * claim.length
        end, following = min(
            alike if alike and not claim.ending.isalnum() else free,
            key=lambda space: abs(space[0] - target),
        )
        yield Part(start, end, claim.row)
        start = following
    yield Part(start, gap.end, claims[-1].row)
