"""Writes .xlsx cells so that text stays text."""

import datetime
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from ...atomic import atomic_path
from ...inference.errors import InputError

CELL_UNITS = 32_000  # UTF-16 units; Excel's limit is 32,767
CELL_LINE_FEEDS = 253
MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
NOT_XML = re.compile("[\x00\ud800-\udfff\ufffe\uffff]")
_FITTING_LINES = re.compile(rf"(?:[^\n]*\n){{{CELL_LINE_FEEDS}}}[^\n]*")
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


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(
            f"The workbook would have about {rows:,} rows, and a sheet holds {MAX_ROWS:,}. "
            "Write .csv or .jsonl instead, or split the input.",
            code="too_many_rows",
            rows=rows,
        )
    if columns > MAX_COLUMNS:
        raise InputError(
            f"The workbook would have {columns:,} columns, and a sheet holds {MAX_COLUMNS:,}. "
            "Write .csv or .jsonl instead.",
            code="too_many_columns",
            columns=columns,
        )


def fitting_length(text: str) -> int:
    """How many of the first characters fit in a cell."""
    if len(text) <= CELL_LINE_FEEDS:
        return len(text)
    text = text[: fitting_units(text)]
    lines = _FITTING_LINES.match(text) if text.count("\n") > CELL_LINE_FEEDS else None
    return lines.end() if lines else len(text)


def fitting_units(text: str) -> int:
    """The same, however many lines they make."""
    if len(text) <= CELL_UNITS // 2:
        return len(text)
    units = text[:CELL_UNITS].encode("utf-16-le", "replace")[: 2 * CELL_UNITS]
    return len(units.decode("utf-16-le", "ignore"))


def plain_value(value: Any) -> Any:
    """Any value as one that a cell can hold: nothing, a boolean, a number or a text."""
    if value is None or isinstance(value, (str, bool)):
        return value
    if isinstance(value, (int, float)) and abs(value) < 1e15:  # so neither infinite nor NaN
        return value
    if isinstance(value, datetime.date | datetime.time):
        return str(value).removesuffix(" 00:00:00")
    return json.dumps(value, ensure_ascii=False)


def cell_value(value: Any) -> Any:
    """What a cell shows of any value: a number, a boolean, or text that fits."""
    text = plain_value(value)
    if not isinstance(text, str):
        return text
    length = fitting_length(text)
    return NOT_XML.sub("\ufffd", text[:length]) + (SHORTENED if length < len(text) else "")


def write_cell(sheet: Any, row: int, column: int, value: Any, style: Any = None) -> None:
    check_size(row + 1, column + 1)
    value = cell_value(value)
    if value is None or value == "":
        sheet.write_blank(row, column, None, style)
    elif not isinstance(value, str):
        sheet.write(row, column, value, style)
    elif value.startswith("<r>") and value.endswith("</r>"):  # XlsxWriter would copy it as XML
        sheet.write_rich_string(row, column, *value[:2], value[2:], *([style] if style else []))
    else:
        sheet.write_string(row, column, value, style)
