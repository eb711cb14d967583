"""What an Excel sheet and its cells can hold."""

import datetime
import json
import re
from typing import Any

from ...inference.errors import InputError
from ...inference.message import gettext
from ..limits import EXCEL_COLUMNS, EXCEL_ROWS

CELL_UNITS = 32_000  # UTF-16 units; Excel's limit is 32,767
CELL_LINE_FEEDS = 253
NOT_XML = re.compile("[\x00\ud800-\udfff\ufffe\uffff]")
_FITTING_LINES = re.compile(rf"(?:[^\n]*\n){{{CELL_LINE_FEEDS}}}[^\n]*")
SHORTENED = " […]"


def check_size(rows: int, columns: int) -> None:
    """Refuses a sheet that has more rows or columns than Excel allows."""
    if rows > EXCEL_ROWS:
        raise InputError(
            gettext(
                "The workbook would have about {rows:,} rows, and a sheet holds {limit:,}. Write "
                ".csv or .jsonl instead, or split the input.",
                rows=rows,
                limit=EXCEL_ROWS,
            ),
            code="too_many_rows",
        )
    if columns > EXCEL_COLUMNS:
        raise InputError(
            gettext(
                "The workbook would have {columns:,} columns, and a sheet holds {limit:,}. Write "
                ".csv or .jsonl instead.",
                columns=columns,
                limit=EXCEL_COLUMNS,
            ),
            code="too_many_columns",
        )


def fitting_length(text: str) -> int:
    """How many of the first characters fit in a cell."""
    if len(text) <= CELL_LINE_FEEDS:
        return len(text)
    text = text[: fitting_units(text)]
    lines = _FITTING_LINES.match(text) if text.count("\n") > CELL_LINE_FEEDS else None
    return lines.end() if lines else len(text)


def fitting_units(text: str) -> int:
    """How many of the first characters fit in a cell, however many lines they make."""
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
