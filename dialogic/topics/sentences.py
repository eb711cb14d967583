"""Splits English text into sentences, by rule: importing NLTK would take longer than the rest."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..inference.spans import Span, partition

SENTENCE_END = re.compile(r"""[.!?…]["'”’)\]]*$""")
_ABBREVIATIONS = (
    "mr mrs ms messrs dr prof st sr jr rev hon gen col capt lt sgt gov sen rep mt mme mlle esq "
    "vs e.g i.e cf vol fig inc ltd corp co bros dept u.s u.k u.n a.m p.m b.a m.a ph.d jan feb "
    "aug sept oct nov dec"
)
_ABBREVIATED = frozenset(_ABBREVIATIONS.split())
# The last mark of a sentence and what closes after it. Then a space, a dash or a note's bracket.
_END = re.compile(r"""([.?!])["')\]}»]*(?:\s+(?=\S)|(?<![.?!])(?=--)|(?=[(\[]))""")
_LAST_WORD = re.compile(r"""(?:[^\s"'()\[\]{}:;*@«-]|(?<=\w)'|(?<=\d)-)*\Z""")
_NUMBER = re.compile(r"[.,]?\d[\d,.-]*")
_LONGEST_WORD = 30  # characters
_STRAIGHT = str.maketrans("“”‘’", "\"\"''")
_BLANK_LINE = re.compile(r"\n\s*\n|\r\r")
_ODD_SPACE = re.compile(r"[^\S \t\r\n]")  # such as the no-break space of a web page
_LINE = re.compile(r"[^\r\n]+")
_WORD = re.compile(r"\S+")
_TURN = re.compile(r"\s*(?:[\[(]?\d+:\d\d|[-•*] |(?:[A-Z][\w.]*)(?: [A-Z\d][\w.]*){0,2}: )")
_WIDEST_WRAP = 100  # characters in a line of hard-wrapped text
_LONGEST_SENTENCE, _PIECE, _SHORTEST_PIECE = 150, 25, 10  # words


def split_sentences(text: str) -> list[Span]:
    """Split a text into sentences, as spans that cover all but the white space."""
    straight = _ODD_SPACE.sub(" ", text.translate(_STRAIGHT))
    cuts = []
    for block in partition(straight, _hard_breaks(straight)):
        piece, previous = straight[block.start : block.end], ""
        ends = (match.end() for match in _END.finditer(piece) if _ends_sentence(match))
        for start, end in pairwise([0, *ends, len(piece)]):
            # In `"Stop!" she said.` the sentence goes on, unless the text has no capitals at all.
            if not (piece[start].islower() and previous != previous.lower()):
                cuts.append(block.start + start)
            previous = piece[start:end]
    for sentence in partition(text, cuts):
        if len(text[sentence.start : sentence.end].split()) > _LONGEST_SENTENCE:
            cuts += _pieces(text, sentence)
    return partition(text, cuts)


def _ends_sentence(end: re.Match[str]) -> bool:
    """A full stop may belong to an abbreviation, an initial, a number or an ellipsis."""
    following = end.string[end.end()]
    if end[1] != ".":
        return True
    last = _LAST_WORD.search(end.string, max(0, end.start() - _LONGEST_WORD), end.start())
    word = last[0].lower() if last else ""
    if word in _ABBREVIATED or word.endswith(".") or following == ".":
        return False
    goes_on = following.islower() or following in ",;:"
    if len(word) == 1 and word.isalpha():
        return not (goes_on or (following.isupper() and end[0][1].isspace()))
    return not (goes_on and _NUMBER.fullmatch(word))


def _pieces(text: str, sentence: Span) -> Iterator[int]:
    """Speech without punctuation is cut at its line ends, and inside its longest lines."""
    length = 0
    for line in _LINE.finditer(text, sentence.start, sentence.end):
        starts = [word.start() for word in _WORD.finditer(text, line.start(), line.end())]
        if length >= _SHORTEST_PIECE:
            yield line.start()
            length = 0
        length += len(starts)
        if len(starts) > 3 * _PIECE:
            yield from starts[_PIECE::_PIECE]


def paragraph_starts(text: str) -> set[int]:
    """Find where paragraphs start.

    That is after blank lines. A text with hardly any has its paragraphs on lines of their own.
    """
    blank = [match.end() for match in _BLANK_LINE.finditer(text.rstrip())]
    breaks = blank if len(blank) > 1 else _hard_breaks(text)
    return {span.start for span in partition(text, breaks)}


def as_read(sentence: str) -> str:
    """What a model reads. An edition's quotation marks and dashes would give its book away."""
    plain = sentence.translate(_STRAIGHT).replace("_", "").replace("—", "--")
    return " ".join(plain.encode(errors="replace").decode().split())


def _hard_breaks(text: str) -> Iterator[int]:
    """Blank lines, speakers' turns, and line ends other than those of wrapped text."""
    yield from (match.end() for match in _BLANK_LINE.finditer(text))
    lines = list(_LINE.finditer(text))
    width = max((len(line[0]) for line in lines), default=0)
    for above, line in pairwise(lines):
        full = len(above[0]) >= _WIDEST_WRAP / 2 and width <= _WIDEST_WRAP
        if _TURN.match(line[0]) or not (full or line[0].lstrip()[:1].islower()):
            yield line.start()
