"""Reads .xlsx sheets as their authors see them.

openpyxl's loader loses three things that matter for text: it mangles Excel's `_xHHHH_` escapes,
it blanks a typed "=)" that was stored as a formula, and its fast mode hides merged cells. So this
module drives its parser directly, and the project pins openpyxl's minor version.
"""

import datetime
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import iterparse

from ..inference.errors import InputError, first_line
from .cells import Row
from .limits import check_archive

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")


class Sheet(NamedTuple):
    name: str
    hidden: bool
    rows: list[Row]


class _Reader(ExcelReader):
    def read_strings(self) -> None:
        if (part := self.package.find(SHARED_STRINGS)) is None:
            return
        with self.archive.open(part.PartName[1:]) as source:
            for _, node in iterparse(source):
                if node.tag == f"{{{SHEET_MAIN_NS}}}si":
                    self.shared_strings.append(Text.from_tree(node).content)
                    node.clear()


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> dict[str, Any]:
        formula = element.findtext(FORMULA_TAG)
        cell = super().parse_cell(element)
        uncomputed = cell["value"] is None and element.get("t") != "str"
        if formula and (uncomputed or cell["data_type"] == "e"):
            cell["value"] = "=" + formula
        return cell


def read_sheets(path: Path) -> list[Sheet]:
    check_archive(path)
    try:
        with path.open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which we do not read
            reader = _Reader(file, read_only=True, data_only=True)
            reader.read()
            return [
                Sheet(sheet.title, sheet.sheet_state != "visible", list(_rows(sheet)))
                for sheet in reader.wb.worksheets
            ]
    except PermissionError:
        raise
    except Exception as error:  # a damaged file fails in zip, XML or openpyxl code alike
        raise InputError(
            f"{path} is not a readable workbook ({first_line(error)}). "
            "Open it and save it again as .xlsx."
        ) from None


def _rows(sheet: Any) -> Iterator[Row]:
    book = sheet.parent
    values: dict[int, dict[int, Any]] = {}
    with sheet._get_source() as source:
        parser = _Parser(
            source,
            sheet._shared_strings,
            data_only=True,
            epoch=book.epoch,
            date_formats=book._date_formats,
            timedelta_formats=book._timedelta_formats,
        )
        for number, cells in parser.parse():
            filled = [cell for cell in cells if cell["value"] not in (None, "")]
            if filled:
                values[number] = {cell["column"] - 1: _shown(sheet, cell) for cell in filled}

    merged: dict[int, set[int]] = {}
    last = max(values, default=0)
    for area in parser.merged_cells.mergeCell if parser.merged_cells else ():
        column = area.min_col - 1
        if column in values.get(area.min_row, ()):
            for number in range(area.min_row + 1, min(area.max_row, last) + 1):
                if number in values:
                    values[number][column] = values[area.min_row][column]
                    merged.setdefault(number, set()).add(column)
    for number, row in sorted(values.items()):
        cells = [row.get(column) for column in range(max(row) + 1)]
        yield Row(number, cells, frozenset(merged.get(number, ())))


def _shown(sheet: Any, cell: dict[str, Any]) -> Any:
    """The value as text, a number or a boolean. Dates become ISO text."""
    value = cell["value"]
    if isinstance(value, str):
        return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), value)
    if isinstance(value, bool):
        return value
    if isinstance(value, datetime.datetime):
        return value.isoformat(sep=" ").removesuffix(" 00:00:00")
    if not isinstance(value, int | float):
        return str(value)
    number_format = ReadOnlyCell(sheet, **cell).number_format
    if re.fullmatch("00+", number_format) and value == int(value):
        return str(int(value)).zfill(len(number_format))
    return f"{value * 100:.12g}%" if number_format.endswith("%") else value
