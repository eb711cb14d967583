"""Reads LibreOffice's workbooks. Of these, calamine gives no merged cells, formats or errors."""

import datetime
import re
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from lxml import etree

from .. import limits
from ..packed.archives import PARSING, Element, refuse_entities
from .cells import ErrorValue, Sheet, UnsavedFormula
from .display import Shown, formula_cell, moment_text, plain_number
from .grid import Grid, kept_columns

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)
_CALC_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_BREAKS = {_TEXT + "tab": "\t", _TEXT + "line-break": "\n"}
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T(\d+)H(\d+)M([\d.]+)S")
# A number with a unit or leading zeros, or set out like a telephone number.
_DRESSED = re.compile(r"^0\d|[%°]|[^\W\dE]|\d-\d")


def read_ods(path: Path, archive: ZipFile) -> list[Sheet]:
    """Reads every sheet, with its cells as LibreOffice shows them."""
    sheets, hidden_styles = [], set()
    reader = _SheetReader(path)
    tags = (_STYLE + "table-properties", _TABLE + "table-row", _TABLE + "table")
    with archive.open("content.xml") as content:
        for _, element in etree.iterparse(content, tag=tags, **PARSING):
            if not reader.number:
                refuse_entities(element)
            if element.tag == _TABLE + "table-row":
                reader.add_row(element)
                element.clear()
            elif element.tag == _TABLE + "table":
                hidden = element.get(_TABLE + "style-name") in hidden_styles
                sheets.append(reader.grid().sheet(element.get(_TABLE + "name", ""), hidden))
                reader = _SheetReader(path)
            elif element.get(_TABLE + "display") == "false":
                hidden_styles.add(element.getparent().get(_STYLE + "name"))
    return sheets


class _SheetReader:
    """A row or cell may say that it repeats a million times. Empty ones are only counted."""

    def __init__(self, path: Path) -> None:
        self.path, self.number = path, 0
        self.rows: dict[int, dict[int, Shown]] = {}
        self.columns: set[int] = set()
        self.found = Grid(())

    def add_row(self, row: Element) -> None:
        first, cells, column = self.number + 1, dict[int, Shown](), 0
        self.number += int(row.get(_TABLE + "number-rows-repeated", 1))
        for cell in row.iterchildren(_TABLE + "table-cell", _TABLE + "covered-table-cell"):
            start, column = column, column + int(cell.get(_TABLE + "number-columns-repeated", 1))
            if cell.tag == _TABLE + "table-cell" and (shown := _shown(cell)) is not None:
                if column > limits.EXCEL_COLUMNS:
                    raise ValueError("a cell lies past the last column")
                cells.update(dict.fromkeys(range(start, column), shown))
                if (height := int(cell.get(_TABLE + "number-rows-spanned", 1))) > 1:
                    self.found.merges.append((start, first, first + height - 1))
                if isinstance(shown, ErrorValue | UnsavedFormula):
                    self.found.faults.append((first, start, shown))
        if cells:
            if self.number > limits.EXCEL_ROWS:
                raise ValueError("a cell lies past the last row")
            self.columns.update(cells)
            numbers = range(first, self.number + 1)
            limits.check_cells(self.path, (len(self.rows) + len(numbers)) * len(self.columns))
            self.rows.update(dict.fromkeys(numbers, cells))
            if row.get(_TABLE + "visibility", "visible") != "visible":
                self.found.hidden_rows += numbers

    def grid(self) -> Grid:
        places = self.found.places = kept_columns(self.columns)
        self.found.rows = {number: list(map(row.get, places)) for number, row in self.rows.items()}
        return self.found


def _shown(cell: Element) -> Shown:
    kind, formula = cell.get(_OFFICE + "value-type"), cell.get(_TABLE + "formula")
    text = "\n".join("".join(_pieces(each)) for each in cell.iterchildren(_TEXT + "p"))
    failed = cell.get(_CALC_TYPE) == "error"
    if failed or (formula and not kind and not len(cell)):
        return formula_cell(formula and formula.partition("=")[2], text if failed else None)
    if formula in ("of:=TRUE()", "of:=FALSE()"):  # as it saves a workbook's booleans
        return formula == "of:=TRUE()"
    if kind in ("float", "currency", "percentage"):
        value = float(cell.get(_OFFICE + "value", ""))
        if kind == "percentage" and text.strip(" %") != f"{value:g}":  # else its % is a literal
            return f"{value * 100:.12g}%"
        return text if kind != "currency" and _DRESSED.search(text) else plain_number(value)
    if kind == "date":
        return moment_text(datetime.datetime.fromisoformat(cell.get(_OFFICE + "date-value", "")))
    if kind == "time" and (time := _DURATION.fullmatch(cell.get(_OFFICE + "time-value", ""))):
        days, hours, minutes, seconds = (float(part or 0) for part in time.groups()[1:])
        length = datetime.timedelta(days, seconds, minutes=minutes, hours=hours)
        return moment_text(-length if time[1] else length)
    if kind == "boolean":
        return cell.get(_OFFICE + "boolean-value") == "true"
    return text or cell.get(_OFFICE + "string-value") or None


def _pieces(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if child.tag == _TEXT + "s":
            yield " " * min(int(child.get(_TEXT + "c", 1)), limits.CELL_CHARACTERS)
        elif child.tag in _BREAKS:
            yield _BREAKS[child.tag]
        elif child.tag != _OFFICE + "annotation":
            yield from _pieces(child)
        yield child.tail or ""
