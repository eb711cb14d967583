"""Gives its columns back to a CSV file that a spreadsheet opened with the wrong separator.

With Italian settings, Excel puts each line of a comma file in column A, and cuts it at semicolons.
"""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile
from pathlib import Path

from ...inference.errors import InputError
from ...inference.message import gettext
from ...notices import warn
from ...records import as_text, is_blank
from ..places import Place
from ..tables.cells import Row, filled_cells
from ..tables.delimited import parse_lines

_SAMPLE_ROWS, _TITLE_ROWS = 100, 6
_CUT_AT = {",": ";", ";": ","}  # by the file's own separator, the spreadsheet's


def with_columns(path: Path, source: Place, rows: Iterable[Row]) -> Iterable[Row]:
    """The rows, cut into cells if their first column holds the lines of a CSV file."""
    rest = iter(rows)
    top = list(islice(rest, _SAMPLE_ROWS))
    filled = [row for row in top if filled_cells(row)]
    titles = sum(
        1 for _ in takewhile(lambda row: len(filled_cells(row)) == 1, filled[:_TITLE_ROWS])
    )
    starts = ((at, each) for at in range(titles + 1) for each in _CUT_AT)
    found = next(((at, x) for at, x in starts if _holds_lines(filled[at:], x, at > 0)), None)
    if found is None:
        return chain(top, rest)
    header, delimiter = filled[found[0]], found[1]
    if delimiter == "," and len(filled_cells(header)) > 1:
        raise InputError(
            gettext(
                "{where} has a whole table in one column, and other columns beside it. Use the "
                "original .csv file, without saving it again.",
                where=source,
            ),
            code="one_column",
        )
    first = next(at for at, cell in enumerate(header.cells) if not is_blank(cell))
    lines = _lines((row._replace(cells=row.cells[first:]) for row in chain(top, rest)), delimiter)
    warn(
        gettext(
            "{where} has a whole table in one column, and is read as that table.", where=source
        ),
        code="one_column",
    )
    return parse_lines(path, lines, delimiter)


def _holds_lines(rows: list[Row], delimiter: str, is_under_title: bool) -> bool:
    """Whether the first of these rows is a CSV file's header, and the rest are its lines."""
    if len(rows) < 2 or delimiter not in (line := filled_cells(rows[0])[0]):
        return False
    if re.search(rf"{delimiter}[\s\d]", re.sub(r'"[^"]*"', '""', line)):
        return False  # in writing, a space follows a comma, unless it is a decimal one
    if re.match(rf'[^"]*{delimiter}"[^"]+"(?:{delimiter}|$)', line):
        return True
    if is_under_title or (delimiter == "," and len(filled_cells(rows[0])) > 1):
        return False
    header, *body = filter(None, csv.reader(_lines(rows, delimiter), delimiter=delimiter))
    return len(header) > 1 and sum(len(x) == len(header) for x in body) >= max(1, 0.8 * len(body))


def _lines(rows: Iterable[Row], delimiter: str) -> Iterator[str]:
    number = 0
    for row in rows:
        yield from ["\n"] * (row.number - number - 1)
        cells, number = list(map(as_text, row.cells)), row.number
        while cells and not cells[-1]:
            cells.pop()
        line = _CUT_AT[delimiter].join(cells)
        line = line.strip() if line.rstrip().endswith('"') else line
        yield from re.findall(r"[^\n]*\n", line + "\n")
