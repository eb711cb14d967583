"""Reads Excel 97-2003 workbooks. Of these, calamine gives no number formats and no errors."""

import datetime
import io
from pathlib import Path
from typing import Any

from ...inference.errors import InputError
from ...inference.message import gettext
from .. import limits
from ..packed.archives import readable
from .cells import ErrorValue, Sheet
from .display import Shown, moment_text, number_display, plain_number
from .grid import Grid

_SIGNATURE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")  # a protected .xlsx has the same signature


def is_xls(path: Path) -> bool:
    """Whether a file starts as an Excel 97-2003 workbook does, whatever its suffix."""
    with path.open("rb") as file:
        return file.read(len(_SIGNATURE)) == _SIGNATURE


def read_xls(path: Path) -> list[Sheet]:
    """Reads every sheet, with its cells as Excel shows them."""
    import xlrd

    limits.check_size(path, limits.MAX_XLS_BYTES)
    if _ENCRYPTED in (content := path.read_bytes()):
        raise InputError(
            gettext("{file} is protected by a password. Save a copy without it.", file=path),
            code="protected_file",
        )
    with readable(path):
        book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
        return [_grid(sheet).sheet(sheet.name, bool(sheet.visibility)) for sheet in book.sheets()]


def _grid(sheet: Any) -> Grid:
    grid = Grid(range(sheet.ncols))
    grid.merges = [(column, first + 1, last) for first, last, column, _ in sheet.merged_cells]
    grid.hidden_rows = [row + 1 for row, info in sorted(sheet.rowinfo_map.items()) if info.hidden]
    for row in range(sheet.nrows):
        if any(value != "" for value in sheet.row_values(row)):
            cells = grid.rows[row + 1] = [_shown(sheet.book, cell) for cell in sheet.row(row)]
            grid.faults += [
                (row + 1, at, cell) for at, cell in enumerate(cells) if isinstance(cell, ErrorValue)
            ]
    return grid


def _shown(book: Any, cell: Any) -> Shown:
    import xlrd

    if cell.ctype == xlrd.XL_CELL_ERROR:
        return ErrorValue(xlrd.error_text_from_code.get(cell.value, "#N/A"))
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return bool(cell.value)
    if cell.ctype not in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        return cell.value or None
    known = book.format_map.get(book.xf_list[cell.xf_index].format_key)
    number_format = (known and known.format_str) or ""
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < 2_958_466:  # the year 10000
        if cell.value < 1 or "[h" in number_format.lower():
            return moment_text(datetime.timedelta(days=cell.value))
        return moment_text(xlrd.xldate_as_datetime(cell.value, book.datemode))
    return (number_display(number_format) or plain_number)(float(cell.value))
