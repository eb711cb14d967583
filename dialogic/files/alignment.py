"""Finds spans that people copied or retyped in the text that they came from."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, groupby

from rapidfuzz import fuzz

from ..inference.spans import Span, trim

_SIMILARITY = 85  # out of 100: the least at which a retyped span counts as found
_SHORTEST_RETYPED = 6  # letters: anything shorter resembles too much
_VISIBLE = re.compile(r"[^\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffd-\uffff]")


def visible(text: str) -> str:
    """The characters that any spreadsheet keeps."""
    return "".join(_VISIBLE.findall(text))


def exact_starts(text: str, pieces: Sequence[str]) -> list[int] | None:
    """Where each piece starts, if together they are the text but for invisible characters."""
    shown = [visible(piece) for piece in pieces]
    if not all(shown) or "".join(shown) != visible(text):
        return None
    found = [match.start() for match in _VISIBLE.finditer(text)] if len(pieces) > 1 else []
    counts = accumulate((len(piece) for piece in shown[:-1]), initial=0)
    return [found[count] if count else 0 for count in counts][: len(pieces)]


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    """A letter without case or accent, a digit or an emoji. Nothing for the rest."""
    if character.isalnum():
        return unicodedata.normalize("NFD", character.lower())[0]
    return character if unicodedata.category(character) == "So" else ""


def skeleton(text: str) -> str:
    """The part of a text that survives retyping."""
    return "".join(map(_plain, text))


def locate(text: str, pieces: Sequence[str]) -> list[tuple[Span, int | None]]:
    """A partition of the text, with the index of the piece that covers each part, or None.

    A piece that lies inside another takes that part from it: coders often leave the whole text
    in the first span's cell, and mean what the later spans leave.
    """
    positions = [index for index, character in enumerate(text) if _plain(character)]
    letters = skeleton(text)
    found = []
    start = end = 0
    for index, piece in enumerate(pieces):
        if place := _find(letters, skeleton(piece), start, end):
            start, end = place
            found.append((start, end, index))
    owners: list[int | None] = [None] * len(letters)
    for start, end, index in sorted(found, key=lambda place: (place[0], -place[1])):
        owners[start:end] = [index] * (end - start)

    runs = [(next(run)[0], owner) for owner, run in groupby(enumerate(owners), lambda own: own[1])]
    cuts = [_cut_before(text, positions[first]) if first else 0 for first, _ in runs]
    cuts = [*accumulate(cuts, max), len(text)]
    parts = [(trim(text, cuts[at], cuts[at + 1]), owner) for at, (_, owner) in enumerate(runs)]
    return [(span, owner) for span, owner in parts if span is not None]


def _find(letters: str, piece: str, last_start: int, last_end: int) -> tuple[int, int] | None:
    """Prefers a place after the last piece, then one inside it, then any."""
    if not piece:
        return None
    origins = (last_end, last_start + 1, 0)
    for origin in origins:
        if (start := letters.find(piece, origin)) >= 0:
            return start, start + len(piece)
    for origin in origins:
        rest = letters[origin:]
        if len(piece) >= _SHORTEST_RETYPED and len(rest) >= 0.8 * len(piece):
            match = fuzz.partial_ratio_alignment(piece, rest, score_cutoff=_SIMILARITY)
            if match is not None:
                return origin + match.dest_start, origin + match.dest_end
    return None


def _cut_before(text: str, position: int) -> int:
    """The nearest edge of a word, with the word's opening punctuation after the cut."""
    start = end = position
    while start and text[start - 1].isalnum() and text[position].isalnum():
        start -= 1
    while end < len(text) and text[end].isalnum():
        end += 1
    if start < position and end - position < position - start:
        while end < len(text) and not _plain(text[end]):
            end += 1
        if end == len(text):
            return end
        start = end
    opening = start
    while opening and not text[opening - 1].isspace() and not _plain(text[opening - 1]):
        opening -= 1
    return opening if not opening or text[opening - 1].isspace() else start
