"""Reads .csv and .tsv files, row by row."""

import csv
import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path

from ..inference.errors import InputError
from .cells import Row, unescape_formula
from .limits import MAX_LINE_CHARACTERS
from .plain import read_lines

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\udfff"  # no decoded text holds it
_HINT = re.compile(r"sep=(.)\s*$", re.IGNORECASE)  # Excel's way to name the delimiter
_SAMPLE_LINES = 200


def read_rows(
    path: Path,
    encoding: str | None,
    delimiter: str | None,
    find_header: Callable[[list[Row]], Row | None],
    backslash_quotes: bool = False,
) -> Iterator[Row]:
    """Without a `delimiter`, takes the one that gives `find_header` the widest header."""
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    lines = read_lines(path, encoding)
    if backslash_quotes:  # csv's own escapechar would drop every other backslash too
        lines = (line.replace('\\"', '""') for line in lines)
    sample = list(islice(lines, _SAMPLE_LINES))
    if sample and (hint := _HINT.match(sample[0])):
        sample[0], delimiter = "\n", delimiter or hint[1]
    delimiter = delimiter or _choose_delimiter(path, sample, find_header)
    delimiter = "\t" if delimiter in ("tab", "\\t") else delimiter
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise InputError(f'--delimiter takes one character or "tab", not "{delimiter}".')

    reader = csv.reader(chain(sample, lines), delimiter=delimiter, strict=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            yield Row(number, [unescape_formula(cell) for cell in cells])
    except csv.Error:
        raise InputError(
            f"{path}, row {number + 1}: a cell opens with a quotation mark and does not end with "
            "one. Put the whole cell in quotation marks and double those inside it, or save the "
            "file as .xlsx."
        ) from None


def _choose_delimiter(
    path: Path, sample: list[str], find_header: Callable[[list[Row]], Row | None]
) -> str:
    named, unnamed = {}, {}
    for delimiter in _DELIMITERS:
        parsed = csv.reader(sample, delimiter=delimiter)
        rows = [Row(number, cells) for number, cells in enumerate(parsed, 1) if cells]
        header = find_header(rows)
        named[delimiter] = len(header.cells) if header else 0
        widths = sorted(len(row.cells) for row in rows)
        unnamed[delimiter] = widths[len(widths) // 4] if widths else 0
    widths_by_delimiter = named if any(named.values()) else unnamed
    widest = max(widths_by_delimiter.values())
    if widest <= 1:
        return _NO_DELIMITER  # one column: its commas are part of the text
    best = [delimiter for delimiter, width in widths_by_delimiter.items() if width == widest]
    if len(best) > 1:
        raise InputError(
            f"{path}: the columns could be separated by {best[0]!r} or by {best[1]!r}. "
            "Choose with --delimiter."
        )
    return best[0]
