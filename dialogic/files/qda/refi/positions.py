"""Where a document's selections stand, however the tool that made them counts characters."""

import re
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from ..offsets import from_units
from ..selections import Range

# What may count as one character. QualCoder's option for MAXQDA ends a line with CR CR LF.
_LINE_ENDS = ("", r"\r{1,3}\n", r"\r\n")
_Counting = Callable[[int], int]
_ELLIPSIS = re.compile(r"(…|\.\.\.)\Z")
_TELLING = 10  # characters of a name that may be only the start of its selection
_REACH = 5_000  # characters from its stated place, in which a selection's words are looked for


class Stated(NamedTuple):
    """A selection as the project states it."""

    start: int
    end: int
    name: str  # in some tools its words, or the first of them


def find_places(text: str, stated: Sequence[Stated], origin: str) -> tuple[list[Range], bool]:
    """Gives each selection's place in code points, and whether all of them can be trusted.

    The way of counting is the one that puts most selections on their own words, or else the usual
    one of the tool that `origin` names.
    """
    usual, *others = _countings(text, origin)
    named = [each for each in stated if each.name.strip()]

    def confirmed(counting: _Counting) -> int:
        return sum(_says(each.name, text[slice(*_at(each, counting))]) for each in named)

    counting = max([usual, *others], key=confirmed) if named else usual
    places, sure = [], True
    for each in stated:
        place = _at(each, counting)
        if _may_quote(each) and not _says(each.name, text[slice(*place)]):
            found = _nearest(text, each.name, place[0])
            sure &= found is not None or "qualcoder" not in origin
            place = found or place
        places.append(place)
    return places, sure


def _countings(text: str, origin: str) -> list[_Counting]:
    """The tool's usual way first."""
    single = "atlas" in origin or "qualcoder" in origin
    usual = _LINE_ENDS[single], "nvivo" in origin
    ways = [usual, *product(_LINE_ENDS if "\r" in text else [""], (False, True))]
    return [from_units(text, line_end, utf16) for line_end, utf16 in dict.fromkeys(ways)]


def _at(stated: Stated, counting: _Counting) -> Range:
    return counting(stated.start), counting(stated.end)


def _letters(text: str) -> str:
    """XML turns a line end in a name into a space."""
    return "".join(text.split())


def _says(name: str, words: str) -> bool:
    name, words = _letters(name), _letters(words)
    opening = _ELLIPSIS.sub("", name)
    return name == words or (len(opening) >= _TELLING and words.startswith(opening))


def _may_quote(stated: Stated) -> bool:
    """Whether a name is about as long as its selection, as a title that someone typed is not."""
    spare = sum(character.isspace() or character > "\uffff" for character in stated.name)
    return bool(stated.name.strip()) and abs(stated.end - stated.start - len(stated.name)) <= spare


def _nearest(text: str, words: str, start: int) -> Range | None:
    pattern = re.compile(r"\s+".join(map(re.escape, words.split())))
    matches = pattern.finditer(text, max(0, start - _REACH), start + _REACH + 3 * len(words))
    return min((each.span() for each in matches), key=lambda at: abs(at[0] - start), default=None)
