"""Reads a .rtf file as its author sees it: tracked changes accepted, and hidden text left out.

striprtf gives the text alone. So a mark is first put wherever the look of the text changes, and at
the end of each cell and row, as a character that it passes on.
"""

import re
from collections.abc import Iterator
from enum import IntFlag, auto
from pathlib import Path

from striprtf.striprtf import rtf_to_text

from ...inference.message import ngettext
from ...notices import warn
from .. import limits
from ..packed.archives import readable
from .blocks import Block, DocumentTable, paragraph


class _Look(IntFlag):
    BOLD = auto()
    ITALIC = auto()
    HIDDEN = auto()
    DELETED = auto()
    LISTED = auto()
    HEADING = auto()
    IN_TABLE = auto()


_SWITCHES = {"b": _Look.BOLD, "i": _Look.ITALIC, "v": _Look.HIDDEN, "deleted": _Look.DELETED}
_OF_PARAGRAPHS = {"ls": _Look.LISTED, "outlinelevel": _Look.HEADING, "intbl": _Look.IN_TABLE}
_KEPT_BY = {
    "plain": _Look.LISTED | _Look.HEADING | _Look.IN_TABLE,
    "pard": _Look.BOLD | _Look.ITALIC | _Look.HIDDEN | _Look.DELETED,
}
_BODY_LEVEL = "9"  # of an outline
# Private characters beyond 16 bits, which the format cannot spell as one.
_LOOKS, _CELL, _ROW, _LINE = 0xF0000, "\U000f0100", "\U000f0101", "\U000f0102"
_ENDS = {"cell": _CELL, "row": _ROW, "line": _LINE, "nestcell": "\\par "}
_MARK = re.compile(f"([{chr(_LOOKS)}-{_ROW}\n])")
_TOKEN = re.compile(r"\\([a-z]{1,32})(-?\d{1,10})? ?|\\.|[{}]", re.DOTALL)


def read_blocks(path: Path) -> list[Block]:
    """Reads a document's paragraphs and tables, in order."""
    limits.check_size(path, limits.MAX_RTF_BYTES)
    with readable(path):
        source = path.read_bytes().removeprefix(b"\xef\xbb\xbf").decode("cp1252", "replace")
        if not source.lstrip().startswith("{\\rtf"):
            raise ValueError("it does not start as one")
        # The library would add a link's address to its words.
        marked = _marked(re.sub(r'HYPERLINK(?=\s+["\\])', "", source))
        blocks = list(_blocks(rtf_to_text(marked, errors="replace")))
    if count := len(re.findall(r"\\footnote\b", source)):
        message = ngettext(
            "{file}: a footnote is not coded.",
            "{file}: {count:,} footnotes are not coded.",
            count,
            file=path,
        )
        warn(message, code="footnotes")
    return blocks


def _marked(source: str) -> str:
    looks = [_Look(0)]  # of each open group

    def mark(token: re.Match[str]) -> str:
        word, number, before = token[1], token[2], looks[-1]
        if word in _ENDS:
            return _ENDS[word]
        if token[0] == "{":
            looks.append(before)
        elif token[0] == "}" and len(looks) > 1:
            looks.pop()
        elif word in _SWITCHES:
            looks[-1] = before & ~_SWITCHES[word] if number == "0" else before | _SWITCHES[word]
        elif word in _OF_PARAGRAPHS and (word, number) != ("outlinelevel", _BODY_LEVEL):
            looks[-1] |= _OF_PARAGRAPHS[word]
        elif word in _KEPT_BY:
            looks[-1] &= _KEPT_BY[word]
        return token[0] if looks[-1] == before else token[0] + chr(_LOOKS + looks[-1])

    return _TOKEN.sub(mark, source)


def _blocks(marked: str) -> Iterator[Block]:
    look, runs = _Look(0), list[tuple[str, str]]()
    cell, row, rows = list[str](), list[list[str]](), list[list[list[str]]]()
    for at, piece in enumerate(_MARK.split(marked.replace("\r", "\n") + chr(_LOOKS) + "\n")):
        is_seen = not look & (_Look.HIDDEN | _Look.DELETED)
        if at % 2 == 0:
            emphasis = "b" * (_Look.BOLD in look) + "i" * (_Look.ITALIC in look)
            runs += [(piece, emphasis)] if is_seen else []
        elif piece == _ROW:
            rows, row = [*rows, row], []
        elif piece == _CELL:
            row, cell, runs = [*row, [*cell, _text(runs)]], [], []
        elif piece != "\n":
            look = _Look(ord(piece) - _LOOKS)
        elif is_seen and _Look.IN_TABLE in look:
            cell, runs = [*cell, _text(runs)], []
        elif is_seen:
            if unended := [*row, *([cell] if cell else [])]:
                rows, row, cell = [*rows, unended], [], []
            yield from [DocumentTable(rows)] if rows else []
            is_heading, is_listed = _Look.HEADING in look, _Look.LISTED in look
            yield paragraph(_text(runs), [(_text([x]), x[1]) for x in runs], is_heading, is_listed)
            rows, runs = [], []


def _text(runs: list[tuple[str, str]]) -> str:
    """An emoji comes as its two halves."""
    text = re.sub(f"[{_LINE}\u2028]", "\n", "".join(text for text, _ in runs)).replace("\xad", "")
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
