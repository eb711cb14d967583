"""Gives its columns back to a CSV file that a spreadsheet opened with the wrong separator.

With Italian settings, Excel puts each line of a comma file in column A, and cuts it at semicolons.
"""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from ...inference.message import gettext
from ...notices import warn
from ...records import as_text
from ..places import Place
from ..tables.cells import Row, filled_cells
from ..tables.delimited import parse_lines

_SAMPLE_ROWS = 100
_CUT_AT = {",": ";", ";": ","}  # by the file's own separator, the spreadsheet's


def with_columns(path: Path, source: Place, rows: Iterable[Row]) -> Iterable[Row]:
    """The rows, cut into cells if their first column holds the lines of a CSV file."""
    rest = iter(rows)
    top = list(islice(rest, _SAMPLE_ROWS))
    delimiter = next((each for each in _CUT_AT if _holds_lines(top, each)), None)
    if delimiter is None:
        return chain(top, rest)
    warn(
        gettext(
            "{where} has a whole table in one column, and is read as that table.", where=source
        ),
        code="one_column",
    )
    return parse_lines(path, _lines(chain(top, rest), delimiter), delimiter)


def _holds_lines(top: list[Row], delimiter: str) -> bool:
    filled = [row for row in top if filled_cells(row)]
    if len(filled) < 2 or (delimiter == "," and len(filled_cells(filled[0])) > 1):
        return False
    if delimiter not in filled_cells(filled[0])[0]:
        return False
    header, *body = (cells for cells in csv.reader(_lines(filled, delimiter), delimiter=delimiter))
    # In writing, a space follows a comma, unless it is a decimal one.
    if len(header) < 2 or not body or any(re.fullmatch(r" .*|\d+", name) for name in header):
        return False
    is_quoted = delimiter + '"' in filled_cells(filled[0])[0]
    return is_quoted or sum(len(cells) == len(header) for cells in body) >= 0.8 * len(body)


def _lines(rows: Iterable[Row], delimiter: str) -> Iterator[str]:
    number = 0
    for row in rows:
        yield from ["\n"] * (row.number - number - 1)
        cells, number = list(map(as_text, row.cells)), row.number
        while cells and not cells[-1]:
            cells.pop()
        yield from re.findall(r"[^\n]*\n", _CUT_AT[delimiter].join(cells) + "\n")
