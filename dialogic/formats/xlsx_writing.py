"""Writes .xlsx cells so that text stays text."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from ..inference.errors import InputError
from .atomic import atomic_path

CELL_UNITS = 32_000  # UTF-16 units; Excel's limit is 32,767
_MAX_ROWS = 1_048_576
_NOT_XML = re.compile("[\x00\ud800-\udfff\ufffe\uffff]")
SHORTENED = " […]"


@contextmanager
def new_workbook(path: Path, mark: bytes = b"") -> Iterator[Any]:
    """`mark` goes in the archive's comment, which a spreadsheet drops when it saves."""
    with atomic_path(path) as scratch:
        book = Workbook(scratch)
        yield book
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
        with ZipFile(scratch, "a") as archive:
            archive.comment = mark


def fitting_length(text: str) -> int:
    """How many of the first characters fit in a cell."""
    if len(text) <= CELL_UNITS // 2:
        return len(text)
    units = text[:CELL_UNITS].encode("utf-16-le", "replace")[: 2 * CELL_UNITS]
    return len(units.decode("utf-16-le", "ignore"))


def cell_value(value: Any) -> Any:
    """What a cell shows of any value: a number, a boolean, or text that fits."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int | float) and abs(value) < 1e15 and math.isfinite(value):
        return value
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    length = fitting_length(text)
    return _NOT_XML.sub("\ufffd", text[:length]) + (SHORTENED if length < len(text) else "")


def write_cell(sheet: Any, row: int, column: int, value: Any, style: Any = None) -> None:
    if row >= _MAX_ROWS:
        raise InputError(f"A sheet holds {_MAX_ROWS:,} rows. Write .csv or .jsonl instead.")
    value = cell_value(value)
    if value is None or value == "":
        sheet.write_blank(row, column, None, style)
    elif not isinstance(value, str):
        sheet.write(row, column, value, style)
    elif value.startswith("<r>") and value.endswith("</r>"):  # XlsxWriter would copy it as XML
        sheet.write_rich_string(row, column, *value[:2], value[2:], *([style] if style else []))
    else:
        sheet.write_string(row, column, value, style)
