"""What calamine leaves out of a .xlsx sheet: number formats, errors, formulas and hidden rows.

Few cells have any of these, so the XML is searched, which is many times faster than parsing it.
Calamine also allocates the whole rectangle round a sheet's values. It gets a copy in which far
cells have moved close.
"""

import html
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name

from ..limits import EXCEL_ROWS, check_cells
from .display import Shown, formula_cell
from .grid import kept_columns

Displays = Mapping[bytes, Callable[[float], Shown]]  # by the index of a cell's style

_SPARE_CELLS = 200_000  # of a rectangle: so few that their emptiness costs nothing
_ROOT = re.compile(rb"<(\w+:)?worksheet\b")
_REFERENCE = re.compile(rb"""\sr=["']([A-Z]+)(\d+)""")
_FAR_COLUMN = re.compile(rb"""r=["']([A-Z]{2,})\d""")
_TYPE = re.compile(rb"""\st=["'](\w+)""")
_ERROR = re.compile(rb"""t=["']e["']""")
_HIDDEN = re.compile(rb"""hidden=["'](?:1|true)""")
_ROW_NUMBER = re.compile(rb"""\sr=["'](\d+)""")
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)""")
_VALUE = re.compile(rb"<v(?:\s[^>]*)?>([^<]+)<")
_FORMULA = re.compile(rb"<f(?:\s[^>]*)?>([^<]+)<")
_FORMULA_TAG = re.compile(rb"<f[\s>/]")
_FILLED_CELL = re.compile(rb"<c\s([^>]*)(?<!/)>(?!</c>)(.*?)</c>", re.DOTALL)


def refuse_doctype(xml: bytes) -> bytes:
    """Gives the XML back, unless it has a DOCTYPE, in which entities are declared."""
    if b"<!DOCTYPE" in xml:
        raise ValueError("it declares XML entities")
    return xml


class SheetXml:
    def __init__(self, path: Path, xml: bytes, displays: Displays, uncomputed: bool) -> None:
        if (root := _ROOT.search(refuse_doctype(xml))) and root[1]:  # as in <x:c>
            xml = xml.replace(b"<" + root[1], b"<").replace(b"</" + root[1], b"</")
        self.merges = [
            (_column(letters), int(first), int(last))
            for letters, first, last in _MERGE.findall(xml, max(xml.rfind(b"</sheetData>"), 0))
        ]
        # Below the last value there is only formatting, which may go on for a million rows.
        last = max(map(xml.rfind, (b"</v>", b"</is>", b"</f>")))
        end = xml.index(b"</row>", last) + len(b"</row>") if last >= 0 else 0
        self._xml = xml[:end] + b"</sheetData></worksheet>" if end else xml
        if end and not _REFERENCE.search(self._tag_at(self._xml.rfind(b"<c", 0, last))):
            self._xml = _with_references(self._xml)
        self.hidden_rows = list(self._hidden_rows())
        self.shown = [*self._formatted(displays), *self._failed(uncomputed)]

        height = int(_REFERENCE.findall(self._xml[self._xml.rfind(b"<row") :])[0][1]) if end else 0
        width = max(map(_column, {b"Z", *_FAR_COLUMN.findall(self._xml)})) + 1
        self.numbers: Sequence[int] = range(1, EXCEL_ROWS + 1)
        self.places: Sequence[int] = range(width)
        if height * width > _SPARE_CELLS + 30 * self._xml.count(b"</c>"):
            self._move_close(path)
        else:
            check_cells(path, height * width if width > 26 else 0)

    def packed(self) -> bytes:
        """The XML for calamine, given once. Its rows are `numbers`, and its columns `places`."""
        xml, self._xml = self._xml, b""
        return xml

    def _tag_at(self, position: int) -> bytes:
        start = self._xml.rfind(b"<", 0, position + 1)
        return self._xml[start : self._xml.find(b">", position) + 1]

    def _hidden_rows(self) -> Iterator[int]:
        for match in _HIDDEN.finditer(self._xml):
            tag = self._tag_at(match.start())
            if tag.startswith(b"<row") and (number := _ROW_NUMBER.search(tag)):
                yield int(number[1])

    def _formatted(self, displays: Displays) -> Iterator[tuple[int, int, Shown]]:
        if not displays:
            return
        styled = rb"""s=["'](%b)["'][^<>]*>(?:<f[^<]*(?:</f>)?|\s)*<v>([-+.\deE]+)<"""
        for match in re.finditer(styled % b"|".join(displays), self._xml):
            tag = self._tag_at(match.start())
            kind, place = _TYPE.search(tag), _REFERENCE.search(tag)
            if place and (kind is None or kind[1] == b"n"):
                yield int(place[2]), _column(place[1]), displays[match[1]](float(match[2]))

    def _failed(self, uncomputed: bool) -> Iterator[tuple[int, int, Shown]]:
        xml = self._xml
        errors = (at.start() for at in _ERROR.finditer(xml) if self._is_in_cell_tag(at.start()))
        marks = (*errors, *(at.start() for at in _FORMULA_TAG.finditer(xml)))
        for start in sorted({xml.rfind(b"<c", 0, mark) for mark in marks}):
            cell, tag = xml[start : xml.find(b"</c>", start)] + b"<", self._tag_at(start)
            kind, place = _TYPE.search(tag), _REFERENCE.search(tag)
            if place is None or tag.endswith(b"/>"):
                continue
            formula, value = (
                match and html.unescape(match[1].decode())
                for match in (_FORMULA.search(cell), _VALUE.search(cell))
            )
            if kind and kind[1] == b"e":
                yield int(place[2]), _column(place[1]), formula_cell(formula, value or "#N/A")
            elif (kind is None or kind[1] == b"n") and (not value or (uncomputed and value == "0")):
                yield int(place[2]), _column(place[1]), formula_cell(formula, None)

    def _is_in_cell_tag(self, position: int) -> bool:
        start = self._xml.rfind(b"<", 0, position)
        return self._xml.startswith(b"<c ", start) and b">" not in self._xml[start:position]

    def _move_close(self, path: Path) -> None:
        rows: dict[int, list[tuple[int, bytes, bytes]]] = {}
        for attributes, content in _FILLED_CELL.findall(self._xml):
            if place := _REFERENCE.search(attributes := b" " + attributes):
                rest = attributes[: place.start()] + attributes[place.end() + 1 :]
                rows.setdefault(int(place[2]), []).append((_column(place[1]), rest, content))
        self.numbers = sorted(rows)
        self.places = kept_columns({column for cells in rows.values() for column, _, _ in cells})
        check_cells(path, len(self.numbers) * len(self.places))
        letters = {place: xl_col_to_name(at).encode() for at, place in enumerate(self.places)}
        parts = [b"<worksheet><sheetData>"]
        for new, number in enumerate(self.numbers, 1):
            parts.append(b'<row r="%d">' % new)
            for column, rest, content in rows[number]:
                parts.append(b'<c r="%b%d"%b>%b</c>' % (letters[column], new, rest, content))
            parts.append(b"</row>")
        self._xml = b"".join([*parts, b"</sheetData></worksheet>"])


@cache
def _column(letters: bytes) -> int:
    if (len(letters), letters) > (3, b"XFD"):
        raise ValueError("a cell lies past the last column")
    return xl_cell_to_rowcol(letters.decode() + "1")[1]


def _with_references(xml: bytes) -> bytes:
    """A cell need not say where it is, if it follows the one before."""
    row = column = 0

    def placed(tag: re.Match[bytes]) -> bytes:
        nonlocal row, column
        if tag[1] == b"row":
            number = _ROW_NUMBER.search(tag[0])
            row, column = int(number[1]) if number else row + 1, -1
            return tag[0] if number else b'<row r="%d"%b' % (row, tag[2])
        place = _REFERENCE.search(tag[0])
        column = _column(place[1]) if place else column + 1
        return (
            tag[0] if place else b'<c r="%b%d"%b' % (xl_col_to_name(column).encode(), row, tag[2])
        )

    return re.sub(rb"<(row|c)\b([^>]*>)", placed, xml)
