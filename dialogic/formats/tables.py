"""Spreadsheets as tables: finds the header, and columns by their Italian or English names."""

import logging
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from xlsxwriter.utility import xl_col_to_name

from ..inference.errors import InputError, did_you_mean
from ..inference.repertoires import fold
from ..records import free_name
from .cells import Row, as_text, is_blank
from .delimited import read_rows

if TYPE_CHECKING:
    from .xlsx import Sheet

logger = logging.getLogger(__name__)

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
TABLE_SUFFIXES = (*WORKBOOK_SUFFIXES, ".csv", ".tsv")
TEXT_NAMES = ("testo", "text", "risposta", "answer", "response", "testi", "risposte", "answers")
QUESTION_NAMES = ("domanda", "question", "testo della domanda", "quesito", "domande")
_HEADER_REACH = 50  # rows in which to look for the header


@dataclass(frozen=True)
class ReadOptions:
    """What the user says about a file. None means: work it out."""

    text_column: str | None = None
    question_column: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    header_row: int | None = None  # counted from 1; 0 for a file with no header
    split: str = "line"  # what a record is in running text: "line", "paragraph" or "file"
    backslash_quotes: bool = False  # whether a .csv writes \" for a quotation mark, and not ""


@dataclass
class Table:
    source: str  # the file and sheet, for messages
    sheet: str | None
    columns: list[str]
    rows: Iterable[Row]  # none blank, each as wide as `columns`

    def where(self, row: Row) -> str:
        return f"{self.source}, row {row.number}"

    def find(self, names: Iterable[str], chosen: str | None = None, flag: str = "") -> int | None:
        return find_column(self.columns, names, chosen, self.source, flag)


def find_column(
    columns: Sequence[str], names: Iterable[str], chosen: str | None, source: str, flag: str
) -> int | None:
    """The column that the user has `chosen`, which must exist, or else one of the usual names."""
    if chosen in columns:
        return columns.index(chosen)
    wanted = {fold(name) for name in ([chosen] if chosen else names)}
    found = [index for index, name in enumerate(columns) if _is_one_of(name, wanted)]
    if len(found) > 1:
        remedy = f"Choose with {flag}." if flag else "Rename one."
        raise InputError(
            f'{source}: both "{columns[found[0]]}" and "{columns[found[1]]}" could be the column '
            f"to read. {remedy}"
        )
    if chosen and not found:
        raise missing_column(source, columns, [chosen], flag)
    return found[0] if found else None


def missing_column(
    source: str, columns: Sequence[str], names: Sequence[str], flag: str
) -> InputError:
    wanted = " or ".join(f'"{name}"' for name in names[:4])
    listed = ", ".join(f'"{name[:40]}"' for name in columns[:20]) or "nothing"
    remedy = did_you_mean(names[0], columns) + (f" Name the column with {flag}." if flag else "")
    return InputError(f"{source} has no column {wanted}. Found: {listed}.{remedy}")


def read_tables(
    path: Path, names: Sequence[str], options: ReadOptions, flag: str
) -> Iterator[Table]:
    """The tables of a file that have a column with one of these names. A name may end in *."""
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        from .xlsx import read_sheets  # openpyxl is slow to import

        yield from sheet_tables(path, read_sheets(path), names, options, flag)
        return
    rows = read_rows(
        path,
        options.encoding,
        options.delimiter,
        lambda top: _find_header(top, names, options),
        options.backslash_quotes,
    )
    yield _table(str(path), None, rows, names, options, flag)


def sheet_tables(
    path: Path, sheets: Sequence["Sheet"], names: Sequence[str], options: ReadOptions, flag: str
) -> list[Table]:
    if options.sheet is not None:
        titles = [sheet.name for sheet in sheets]
        chosen = [sheet for sheet in sheets if sheet.name.casefold() == options.sheet.casefold()]
        if not chosen:
            raise InputError(
                f'{path} has no sheet "{options.sheet}". Its sheets: {", ".join(titles)}.'
            )
        sheets = chosen
    tables, refusals = [], []
    for sheet in sheets:
        source = f'{path}, sheet "{sheet.name}"'
        if sheet.hidden and options.sheet is None and sheet.rows:
            refusals.append(InputError(f"{source} is hidden. Read it with --sheet."))
        elif sheet.rows:
            try:
                tables.append(_table(source, sheet.name, sheet.rows, names, options, flag))
            except InputError as refusal:
                refusals.append(refusal)
    if not tables:
        raise refusals[0] if refusals else InputError(f"{path} is empty.")
    for skipped in refusals:
        logger.warning("Skipped a sheet. %s", skipped)
    return tables


def _is_one_of(name: str, folded: Collection[str]) -> bool:
    """Also true of "testo (2)", the name that a second "testo" gets."""
    return fold(name) in folded or (name.endswith(" (2)") and fold(name[:-4]) in folded)


def _filled(row: Row) -> list[str]:
    return [as_text(cell).strip() for cell in row.cells if not is_blank(cell)]


def _find_header(rows: Sequence[Row], names: Sequence[str], options: ReadOptions) -> Row | None:
    if options.header_row is not None:
        return next((row for row in rows if row.number == options.header_row), None)
    wanted = {fold(name) for name in names}
    prefixes = tuple(fold(name) for name in names if name.endswith("*"))

    def is_wanted(cell: str) -> bool:
        return fold(cell) in wanted or fold(cell).startswith(prefixes)

    found = [
        row for row in rows if any(is_wanted(cell) for cell in _filled(row) if len(cell) < 1000)
    ]
    # A title such as "Risposte" stands alone in its row, above the real header.
    return next((row for row in found if len(_filled(row)) > 1), found[0] if found else None)


def _table(
    source: str,
    sheet: str | None,
    rows: Iterable[Row],
    names: Sequence[str],
    options: ReadOptions,
    flag: str,
) -> Table:
    filled = (row for row in rows if not all(map(is_blank, row.cells)))
    top = list(islice(filled, max(_HEADER_REACH, options.header_row or 0)))
    if not top:
        raise InputError(f"{source} is empty.")
    header = Row(0, []) if options.header_row == 0 else _find_header(top, names, options)
    if header is None and options.header_row:
        raise InputError(f"{source}: row {options.header_row} is empty. Check --header-row.")
    if header is None:
        likely = max(top[:10], key=lambda row: len(_filled(row)))
        error = missing_column(source, _filled(likely), names, flag)
        raise InputError(f"{error} For a file with no header, add --header-row 0.")

    body: Iterable[Row] = (row for row in chain(top, filled) if row.number > header.number)
    width = len(header.cells)
    if sheet is not None:  # a sheet's cells cannot slip, so those with no header are data too
        body = list(body)
        width = max([width, *(len(row.cells) for row in body)])
    elif not width:
        width = max(len(row.cells) for row in top)
    return Table(source, sheet, _column_names(header.cells, width), _even(source, body, width))


def _even(source: str, rows: Iterable[Row], width: int) -> Iterator[Row]:
    for row in rows:
        if not all(map(is_blank, row.cells[width:])):
            raise InputError(
                f"{source}, row {row.number}: {len(row.cells)} cells under a header of {width}. "
                "Put quotation marks around text that holds the delimiter, or check --delimiter."
            )
        yield row._replace(cells=[*row.cells[:width], *[None] * (width - len(row.cells))])


def column_letter(index: int) -> str:
    return xl_col_to_name(index)


def _column_names(header: Sequence[Any], width: int) -> list[str]:
    """A column with no name goes by its letter."""
    names: list[str] = []
    for index in range(width):
        name = as_text(header[index]).strip() if index < len(header) else ""
        names.append(free_name(name or column_letter(index), names))
    return names
