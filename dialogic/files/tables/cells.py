"""A spreadsheet's rows and cells, whatever the file."""

import datetime
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from ...records import is_blank

# Spreadsheets run a CSV cell that starts like a formula. An apostrophe stops them. Text that
# already starts with apostrophes there gets one more, so that reading undoes exactly one.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d( (?!00:00:00)\d\d:\d\d:\d\d)?", re.ASCII)
_FIRST_YEAR = 1901  # Excel has no earlier dates, and counts a day too many in 1900


class Row(NamedTuple):
    number: int
    cells: list[Any]
    merged: frozenset[int] = frozenset()  # columns whose value comes from a merged cell above


class Sheet(NamedTuple):
    name: str
    hidden: bool
    rows: list[Row]
    places: Sequence[int] = ()  # each cell's column in the file, where empty ones were left out
    hidden_rows: Sequence[int] = ()
    faults: Sequence[tuple[str, str]] = ()  # error values and unsaved formulas, after their cell


class ErrorValue(str):
    """What a failed formula shows, such as #N/A. It is nobody's answer."""


class UnsavedFormula(str):
    """A formula that no spreadsheet has computed, so that the file lacks its value."""


def filled_cells(row: Row) -> list[str]:
    """The text of each cell of a row that is not blank."""
    return [str(cell).strip() for cell in row.cells if not is_blank(cell)]


def as_date(value: Any) -> datetime.date | None:
    """The date that a workbook's reader would give as this very text, if there is one."""
    if not isinstance(value, str) or not (match := _ISO_DATE.fullmatch(value)):
        return None
    try:
        moment = datetime.datetime.fromisoformat(value)
    except ValueError:
        return None
    if moment.year < _FIRST_YEAR:
        return None
    return moment if match[1] else moment.date()


def escape_formula(text: str) -> str:
    """Puts an apostrophe before a text that a spreadsheet would run as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def unescape_formula(text: str) -> str:
    """Undoes `escape_formula`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
