"""Spreadsheets as tables, with their columns by Italian or English names."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from xlsxwriter.utility import xl_col_to_name

from ...inference.errors import InputError, did_you_mean
from ...inference.repertoires import fold
from ...notices import warn
from ...records import as_text, free_name, is_blank
from ..options import ReadOptions
from ..registry import WORKBOOK_SUFFIXES
from .cells import ErrorValue, Row, Sheet, UnsavedFormula, filled_cells, unescape_formula
from .delimited import read_rows
from .headers import is_repeat, named_header
from .sheets import chosen_sheets, warn_of_cells, warn_skipped, without_copies

TEXT_NAMES = ("testo", "text", "risposta", "answer", "response", "testi", "risposte", "answers")
QUESTION_NAMES = ("domanda", "question", "testo della domanda", "quesito", "domande")
QUESTION_FLAG = "--question-column"
_HEADER_REACH = 50  # rows in which to look for the header

FindHeader = Callable[[list[Row]], Row | None]


@dataclass
class Table:
    source: str  # the file and sheet, for messages
    sheet: str | None
    columns: list[str]
    rows: Iterable[Row]  # none blank, each as wide as `columns`
    header: Row = field(default_factory=lambda: Row(0, []))
    places: Sequence[int] = ()  # each column's place in the sheet, where empty ones were left out

    @property
    def facts(self) -> dict[str, Any]:
        return {"file": file_name(self.source), "sheet": self.sheet or ""}

    def where(self, row: Row) -> str:
        return f"{self.source}, row {row.number}"

    def cell_name(self, row: Row, at: int) -> str:
        return f"{_letter(at, self.places)}{row.number}"

    def find(self, names: Iterable[str], chosen: str | None = None, flag: str = "") -> int | None:
        return find_column(self.columns, names, chosen, self.source, flag)

    def question_at(self, chosen: str | None = None) -> int | None:
        return find_question(self.columns, chosen, self.source)

    def text(self, row: Row, at: int) -> str:
        """A cell as a text to code."""
        cell = row.cells[at]
        if isinstance(cell, UnsavedFormula):
            raise InputError(
                f"{self.source}: cell {self.cell_name(row, at)} holds a formula with no saved "
                "value. Open the file in a spreadsheet, and save it again.",
                code="unsaved_formula",
                cell=self.cell_name(row, at),
                **self.facts,
            )
        return "" if isinstance(cell, ErrorValue) else as_text(cell)

    def without_guards(self) -> "Table":
        """For a .csv of ours: drops the apostrophe that keeps a text from running as a formula."""
        if self.sheet is not None:
            return self
        rows = (
            row._replace(cells=[cell and unescape_formula(cell) for cell in row.cells])
            for row in self.rows
        )
        return replace(self, columns=list(map(unescape_formula, self.columns)), rows=rows)


def file_name(where: str) -> str:
    """Of a place as messages give it: a path, and then perhaps a sheet, a row or a line."""
    return Path(re.split(r', (?:sheet "|row \d|line \d)', where)[0]).name


def find_column(
    columns: Sequence[str], names: Iterable[str], chosen: str | None, source: str, flag: str
) -> int | None:
    """The column that the user has `chosen`, which must exist, or else one of the usual names."""
    if chosen in columns:
        return columns.index(chosen)
    wanted = {fold(name) for name in ([chosen] if chosen else names)}
    found = [index for index, name in enumerate(columns) if _is_one_of(name, wanted)]
    if len(found) > 1:
        raise two_columns(source, columns[found[0]], columns[found[1]], flag)
    if chosen and not found:
        raise missing_column(source, columns, [chosen], flag)
    return found[0] if found else None


def find_question(columns: Sequence[str], chosen: str | None, source: str) -> int | None:
    """Our own "question" wins over the file's "domanda"."""
    chosen = chosen or ("question" if "question" in columns else None)
    return find_column(columns, QUESTION_NAMES, chosen, source, QUESTION_FLAG)


def two_columns(source: str, one: str, other: str, flag: str) -> InputError:
    remedy = f"Choose with {flag}." if flag else "Rename one."
    return InputError(
        f'{source}: both "{one}" and "{other}" could be the column to read. {remedy}',
        code="two_columns_alike",
        file=file_name(source),
        one=one,
        other=other,
    )


def missing_column(
    source: str, columns: Sequence[str], names: Sequence[str], flag: str
) -> InputError:
    wanted = " or ".join(f'"{name}"' for name in names[:4])
    listed = quoted(columns) or "nothing"
    remedy = did_you_mean(names[0], columns) + (f" Name the column with {flag}." if flag else "")
    return InputError(
        f"{source} has no column {wanted}. Found: {listed}.{remedy}",
        code="no_such_column",
        file=file_name(source),
        wanted=names[0],
        found=quoted(columns) or "–",
    )


def quoted(names: Sequence[str], most: int = 20) -> str:
    """Names on one line of a message."""
    lines = (" ".join(name.split()) for name in names[:most])
    shown = [f'"{line}"' if len(line) <= 60 else f'"{line[:59]}…"' for line in lines]
    return ", ".join(shown) + (f" (+{len(names) - most})" if len(names) > most else "")


def read_tables(
    path: Path, names: Sequence[str], options: ReadOptions, flag: str
) -> Iterator[Table]:
    """The tables of a file that have a column with one of these names. A name may end in *."""
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        from .xlsx import read_sheets

        yield from sheet_tables(path, read_sheets(path), names, options, flag)
        return
    rows = delimited_rows(path, options, lambda top: named_header(top, names))
    yield _named_table(path, None, rows, names, options, flag)


def delimited_rows(path: Path, options: ReadOptions, find_header: FindHeader) -> Iterator[Row]:
    def header(top: list[Row]) -> Row | None:
        return _header(top[: _reach(options)], options, find_header)

    return read_rows(path, options.encoding, options.delimiter, header, options.backslash_quotes)


def sheet_tables(
    path: Path,
    sheets: Sequence[Sheet],
    names: Sequence[str],
    options: ReadOptions,
    flag: str,
    quiet_rows: bool = False,
) -> list[Table]:
    """`quiet_rows` is for files in which hidden rows are usual, and need no warning."""
    shown, skipped = chosen_sheets(path, sheets, options.sheet)
    tables = {}
    for sheet in shown:
        try:
            tables[sheet.name] = _named_table(path, sheet, sheet.rows, names, options, flag)
        except InputError as refusal:
            skipped[sheet.name] = refusal
    if not tables:
        raise skipped[shown[0].name]
    warn_skipped(path, skipped)
    kept = without_copies(path, [sheet for sheet in shown if sheet.name in tables])
    for sheet in kept:
        warn_of_cells(path, sheet, quiet_rows)
    return [tables[sheet.name] for sheet in kept]


def _is_one_of(name: str, folded: Collection[str]) -> bool:
    """Also true of "testo (2)", the name that a second "testo" gets."""
    return fold(name) in folded or (name.endswith(" (2)") and fold(name[:-4]) in folded)


def _reach(options: ReadOptions) -> int:
    return _HEADER_REACH + max(options.header_row or 0, 0)


def _header(top: list[Row], options: ReadOptions, find_header: FindHeader) -> Row | None:
    if options.header_row is None:
        return find_header(top)
    return next((row for row in top if row.number == options.header_row), None)


def _named_table(
    path: Path,
    sheet: Sheet | None,
    rows: Iterable[Row],
    names: Sequence[str],
    options: ReadOptions,
    flag: str,
) -> Table:
    def find_header(top: list[Row]) -> Row:
        if header := named_header(top, names):
            return header
        likely = max(top[:10], key=lambda row: len(filled_cells(row)))
        error = missing_column(source_of(path, sheet), filled_cells(likely), names, flag)
        raise InputError(
            f"{error} For a file with no header, add --header-row 0.",
            code=error.code,
            **error.facts,
        )

    return build_table(path, sheet, rows, options, find_header)


def source_of(path: Path, sheet: Sheet | None) -> str:
    return str(path) if sheet is None else f'{path}, sheet "{sheet.name}"'


def build_table(
    path: Path,
    sheet: Sheet | None,
    rows: Iterable[Row],
    options: ReadOptions,
    find_header: Callable[[list[Row]], Row],
) -> Table:
    source = source_of(path, sheet)
    filled = (row for row in rows if not all(map(is_blank, row.cells)))
    if not (top := list(islice(filled, _reach(options)))):
        raise InputError(f"{source} is empty.", code="empty_file", file=path.name)
    header = Row(0, []) if options.header_row == 0 else _header(top, options, find_header)
    if header is None:
        raise InputError(
            f"{source}: row {options.header_row} is empty. Check --header-row.",
            code="empty_header_row",
            file=path.name,
            row=options.header_row,
        )

    body: Iterable[Row] = (row for row in chain(top, filled) if row.number > header.number)
    width = len(header.cells)
    if sheet is not None:  # a sheet's cells cannot slip, so those with no header are data too
        body = list(body)
        width = max([width, *(len(row.cells) for row in body)])
    elif not width:
        width = max(len(row.cells) for row in top)
    places = sheet.places if sheet else ()
    columns = _column_names(header.cells, width, places)
    even = _even(path, source, body, header, width)
    return Table(source, sheet.name if sheet else None, columns, even, header, places)


def _even(path: Path, source: str, rows: Iterable[Row], header: Row, width: int) -> Iterator[Row]:
    repeats = []
    for row in rows:
        if is_repeat(row, header):
            repeats.append(row.number)
        elif (count := len(row.cells)) == width:
            yield row
        elif all(map(is_blank, row.cells[width:])):
            yield Row(row.number, row.cells[:width] + [None] * (width - count), row.merged)
        else:
            raise InputError(
                f"{source}, row {row.number}: {count} cells under a header of {width}. "
                "Put quotation marks around text that holds the delimiter, or check --delimiter.",
                code="row_too_wide",
                file=path.name,
                row=row.number,
            )
    if repeats:
        warn(
            f"{source}: left out the header where it is repeated, first in row {repeats[0]}.",
            code="repeated_header",
            file=path.name,
            row=repeats[0],
        )


def _letter(at: int, places: Sequence[int]) -> str:
    return xl_col_to_name(places[at] if at < len(places) else at)


def _column_names(header: Sequence[Any], width: int, places: Sequence[int]) -> list[str]:
    """A column with no name goes by its letter."""
    names: dict[str, None] = {}
    for at in range(width):
        name = as_text(header[at]).strip() if at < len(header) else ""
        names[free_name(name or _letter(at, places), names)] = None
    return list(names)
