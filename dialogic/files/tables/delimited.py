"""Reads .csv and .tsv files, row by row."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, compress, count, dropwhile, islice
from pathlib import Path

from ...inference.errors import InputError
from ...inference.message import Option, gettext
from ..limits import MAX_LINE_CHARACTERS
from ..places import at_line, at_row
from ..text import read_lines
from .cells import Row
from .grid import kept_columns
from .headers import value_kind

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\udfff"  # no decoded text holds it
_HINT = re.compile(r"sep=(.)\s*$", re.IGNORECASE)  # Excel's way to name the delimiter
_SAMPLE_LINES = 200
_LONG_GAP = 100  # empty cells in a row
_QUOTING = gettext(
    "Put the whole cell in quotation marks and double those inside it, or save the file as .xlsx."
)


def read_rows(
    path: Path,
    encoding: str | None,
    delimiter: str | None,
    find_header: Callable[[list[Row]], Row | None],
    backslash_quotes: bool = False,
) -> Iterator[Row]:
    """Yields a file's rows.

    Without a `delimiter`, it takes the one that gives `find_header` the widest header.
    """
    csv.field_size_limit(MAX_LINE_CHARACTERS)

    def start() -> Iterator[str]:
        lines = read_lines(path, encoding)
        # csv's own escapechar would drop every other backslash too
        return (line.replace('\\"', '""') for line in lines) if backslash_quotes else lines

    lines = start()
    sample = list(islice(lines, _SAMPLE_LINES))
    if sample and (hint := _HINT.match(sample[0])):
        sample[0], delimiter = "\n", delimiter or hint[1]
    delimiter = delimiter or _choose_delimiter(path, sample, find_header)
    delimiter = "\t" if delimiter in ("tab", "\\t") else delimiter
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise InputError(
            gettext(
                'A delimiter is one character or "tab", not "{delimiter}".', delimiter=delimiter
            ),
            gettext("Check {option}.", option=Option("delimiter")),
        )
    rows = parse_lines(path, chain(sample, lines), delimiter)
    if any(delimiter * _LONG_GAP in line for line in sample):  # up to a stray cell, far right
        again = parse_lines(path, start(), delimiter)
        kept = kept_columns({at for row in again for at in compress(count(), row.cells)})
        rows = (Row(n, [cells[at] for at in kept if at < len(cells)]) for n, cells, _ in rows)
    yield from rows


def parse_lines(path: Path, lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """The rows of these lines, which come from the file at `path`."""
    return _rows(path, _Lines(lines), delimiter)


class _Lines:
    """Remembers the lines of the row being read."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines, self.again = iter(lines), deque[str]()
        self.taken: list[str] = []

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        self.taken.append(self.again.popleft() if self.again else next(self._lines))
        return self.taken[-1]


def _rows(path: Path, lines: _Lines, delimiter: str) -> Iterator[Row]:
    lines.again.extend(first := list(islice(lines, 1)))
    lines.taken.clear()
    # Some programs put a space after each delimiter, which the header shows.
    spaced = any(line.count(delimiter) == line.count(f"{delimiter} ") > 0 for line in first)
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=spaced)
    number, line, width = 1, 1, 0
    while True:
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = lines.taken[0].rstrip("\r\n").split(delimiter)
            # Many tools write tabs and never quote. There, a quotation mark is just text.
            if delimiter != "\t" or len(cells) != width:
                raise InputError(
                    gettext(
                        "{where}: a cell opens with a quotation mark and does not end with one.",
                        where=at_row(path, number),
                    ),
                    _QUOTING,
                    code="stray_quote",
                ) from None
            lines.again.extendleft(reversed(lines.taken[1:]))
            del lines.taken[1:]
        if len(lines.taken) > 1 and _swallows_rows(lines.taken, delimiter, len(cells)):
            raise InputError(
                gettext(
                    "{where}: a quotation mark opens a cell that runs to line {last}, over what "
                    "look like other rows.",
                    where=at_line(path, line),
                    last=line + len(lines.taken) - 1,
                ),
                _QUOTING,
                code="stray_quote",
            )
        yield Row(number, cells)
        number, line, width = number + 1, line + len(lines.taken), max(width, len(cells))
        lines.taken.clear()


def _swallows_rows(lines: Sequence[str], delimiter: str, width: int) -> bool:
    """Whether each line of one row would be a row too, with an id or a date like the first."""
    rows = [line.rstrip("\r\n").split(delimiter) for line in lines if line.strip()]
    if width < 2 or any(len(row) < width for row in rows):
        return False
    for at in (0, -1):
        kinds = {value_kind(row[at]) for row in rows}
        if len(kinds) == 1 and kinds != {None}:
            return True
    tabbed = delimiter == "\t" and all(len(row) == width for row in rows)
    return tabbed and (width > 2 or all(row[0].isalpha() for row in rows))


def _choose_delimiter(
    path: Path, sample: list[str], find_header: Callable[[list[Row]], Row | None]
) -> str:
    named, even, unnamed, doubted = (dict[str, int]() for _ in range(4))
    for delimiter in _DELIMITERS:
        parsed = csv.reader(sample, delimiter=delimiter)
        rows = [Row(number, cells) for number, cells in enumerate(parsed, 1) if cells]
        if len(sample) == _SAMPLE_LINES and len(rows) > 1:
            rows.pop()  # the sample may end inside it
        widths = sorted(len(row.cells) for row in rows)
        even[delimiter] = widths[0] if widths and widths[0] == widths[-1] > 1 else 0
        is_prose = not even[delimiter] and _is_punctuation(rows)
        table = sorted(len(row.cells) for row in dropwhile(lambda row: len(row.cells) < 2, rows))
        table = table if len(table) > 1 and table[0] == table[-1] else widths  # under a title
        unnamed[delimiter] = table[len(table) // 4] if table and not is_prose else 0
        if header := find_header(rows):
            # Lower down, it may be a word in an answer that is cut at its commas.
            (named if header is rows[0] else doubted)[delimiter] = len(header.cells)
    if max(named.values(), default=0) > 1:
        choices = named
    elif any(even.values()) and not doubted.keys() & {key for key in even if even[key]}:
        choices = even
    else:
        choices = named | doubted or unnamed
    widest = max(choices.values())
    if widest <= 1:
        return _NO_DELIMITER  # one column: its commas are part of the text
    best = [delimiter for delimiter, width in choices.items() if width == widest]
    if len(best) > 1:
        raise InputError(
            gettext(
                "{file}: the columns could be separated by {one} or by {other}. Save it as .xlsx.",
                file=path,
                one=repr(best[0]),
                other=repr(best[1]),
            ),
            gettext("Or choose with {option}.", option=Option("delimiter")),
            code="unclear_delimiter",
        )
    return best[0]


def _is_punctuation(rows: Sequence[Row]) -> bool:
    """In writing, a space follows a comma."""
    later = [cell for row in rows for cell in row.cells[1:]]
    return sum(cell.startswith(" ") for cell in later) > 0.8 * len(later)
