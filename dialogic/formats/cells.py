"""A spreadsheet's rows and cells, whatever the file."""

import re
from typing import Any, NamedTuple

# Spreadsheets run a CSV cell that starts like a formula. An apostrophe stops them. Text that
# already starts with apostrophes there gets one more, so that reading undoes exactly one.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")


class Row(NamedTuple):
    number: int
    cells: list[Any]
    merged: frozenset[int] = frozenset()  # columns whose value comes from a merged cell above


def as_text(cell: Any) -> str:
    return "" if cell is None else str(cell)


def is_blank(cell: Any) -> bool:
    return not as_text(cell).strip()


def escape_formula(text: str) -> str:
    return "'" + text if _FORMULA.match(text) else text


def unescape_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
