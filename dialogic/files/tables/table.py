"""Spreadsheets as tables, with their columns by Italian or English names."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from xlsxwriter.utility import xl_col_to_name

from ...inference.errors import InputError, did_you_mean
from ...inference.message import Message, Option, gettext, ngettext
from ...inference.repertoires import fold
from ...notices import warn
from ...records import as_text, free_name, is_blank
from ..options import ReadOptions
from ..places import Place, at_row, in_sheet
from ..registry import WORKBOOK_SUFFIXES
from .cells import ErrorValue, Row, Sheet, UnsavedFormula, filled_cells, unescape_formula
from .delimited import read_rows
from .headers import is_repeat, named_header
from .sheets import chosen_sheets, warn_of_cells, warn_skipped, without_copies

TEXT_NAMES = ("testo", "text", "risposta", "answer", "response", "testi", "risposte", "answers")
QUESTION_NAMES = ("domanda", "question", "testo della domanda", "quesito", "domande")
NO_HEADER = gettext("For a file with no header, add {option} 0.", option=Option("header_row"))
_HEADER_REACH = 50  # rows in which to look for the header

FindHeader = Callable[[list[Row]], Row | None]
Chooser = Option | str | None  # what names a column, if the user has a way to


@dataclass
class Table:
    """A sheet or a text file, with its header found."""

    source: Place  # the file and sheet, for messages
    sheet: str | None
    header: Row
    columns: list[str]
    rows: Iterable[Row]  # none blank, each as wide as `columns`
    places: Sequence[int]  # each column's place in the sheet, where empty ones were left out

    def where(self, row: Row) -> Message:
        """A row's place, for messages."""
        return at_row(self.source, row.number)

    def cell_name(self, row: Row, at: int) -> str:
        """A cell's name in the spreadsheet, such as B7."""
        return f"{_letter(at, self.places)}{row.number}"

    def find(
        self, names: Iterable[str], chosen: str | None = None, option: Chooser = None
    ) -> int | None:
        """The column that the user has `chosen`, or else one with one of these names."""
        return find_column(self.columns, names, chosen, self.source, option)

    def question_at(self, chosen: str | None = None) -> int | None:
        """The column that holds the question, if there is one."""
        return find_question(self.columns, chosen, self.source)

    def text(self, row: Row, at: int) -> str:
        """A cell as a text to code."""
        cell = row.cells[at]
        if isinstance(cell, UnsavedFormula):
            raise InputError(
                gettext(
                    "{where}: cell {cell} holds a formula with no saved value. Open the file in a "
                    "spreadsheet, and save it again.",
                    where=self.source,
                    cell=self.cell_name(row, at),
                ),
                code="unsaved_formula",
            )
        return "" if isinstance(cell, ErrorValue) else as_text(cell)

    def without_guards(self) -> "Table":
        """Drops the apostrophes that keep the texts of our own .csv from running as formulas."""
        if self.sheet is not None:
            return self
        rows = (
            row._replace(cells=[cell and unescape_formula(cell) for cell in row.cells])
            for row in self.rows
        )
        return replace(self, columns=list(map(unescape_formula, self.columns)), rows=rows)


def find_column(
    columns: Sequence[str],
    names: Iterable[str],
    chosen: str | None,
    source: Place,
    option: Chooser = None,
) -> int | None:
    """The column that the user has `chosen`, which must exist, or else one of the usual names."""
    if chosen in columns:
        return columns.index(chosen)
    wanted = {fold(name) for name in ([chosen] if chosen else names)}
    found = [index for index, name in enumerate(columns) if _is_one_of(name, wanted)]
    if len(found) > 1:
        raise two_columns(source, columns[found[0]], columns[found[1]], option)
    if chosen and not found:
        raise missing_column(source, columns, [chosen], option)
    return found[0] if found else None


def find_question(columns: Sequence[str], chosen: str | None, source: Place) -> int | None:
    """The column that holds the question. Our own "question" wins over the file's "domanda"."""
    chosen = chosen or ("question" if "question" in columns else None)
    return find_column(columns, QUESTION_NAMES, chosen, source, Option("question_column"))


def two_columns(source: Place, one: str, other: str, option: Chooser = None) -> InputError:
    """The error for two columns that could both be the one to read."""
    return InputError(
        gettext(
            '{where}: both "{one}" and "{other}" could be the column to read.',
            where=source,
            one=one,
            other=other,
        ),
        gettext("Rename one."),
        gettext("Or choose with {option}.", option=option) if option else "",
        code="two_columns_alike",
    )


def missing_column(
    source: Place, columns: Sequence[str], names: Sequence[str], option: Chooser = None
) -> InputError:
    """The error for a table that has no column with one of these names."""
    wanted, found = quoted(names[:4]), quoted(columns) or "–"
    return InputError(
        ngettext(
            "{where} has no column {wanted}. Found: {found}.",
            "{where} has none of the columns {wanted}. Found: {found}.",
            len(names),
            where=source,
            wanted=wanted,
            found=found,
        ),
        did_you_mean(names[0], columns),
        gettext("Name the column with {option}.", option=option) if option else "",
        code="no_such_column",
    )


def quoted(names: Sequence[str], most: int = 20) -> str:
    """Names on one line of a message."""
    lines = (" ".join(name.split()) for name in names[:most])
    shown = [f'"{line}"' if len(line) <= 60 else f'"{line[:59]}…"' for line in lines]
    return ", ".join(shown) + (f" (+{len(names) - most})" if len(names) > most else "")


def read_tables(
    path: Path, names: Sequence[str], options: ReadOptions, option: Chooser = None
) -> Iterator[Table]:
    """The tables of a file that have a column with one of these names. A name may end in *."""
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        from .xlsx import read_sheets

        yield from sheet_tables(path, read_sheets(path), names, options, option)
        return
    rows = delimited_rows(path, options, lambda top: named_header(top, names))
    yield _named_table(path, None, rows, names, options, option)


def delimited_rows(path: Path, options: ReadOptions, find_header: FindHeader) -> Iterator[Row]:
    """The rows of a .csv or .tsv file, read as the options say."""

    def header(top: list[Row]) -> Row | None:
        return _header(top[: _reach(options)], options, find_header)

    return read_rows(path, options.encoding, options.delimiter, header, options.backslash_quotes)


def sheet_tables(
    path: Path,
    sheets: Sequence[Sheet],
    names: Sequence[str],
    options: ReadOptions,
    option: Chooser = None,
    quiet_rows: bool = False,
) -> list[Table]:
    """The sheets that have a column with one of these names, as tables.

    `quiet_rows` is for files in which hidden rows are usual, and need no warning.
    """
    shown, skipped = chosen_sheets(path, sheets, options.sheet)
    tables = {}
    for sheet in shown:
        try:
            tables[sheet.name] = _named_table(path, sheet, sheet.rows, names, options, option)
        except InputError as refusal:
            skipped[sheet.name] = refusal
    if not tables:
        raise skipped[shown[0].name]
    warn_skipped(skipped)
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
    option: Chooser = None,
) -> Table:
    def find_header(top: list[Row]) -> Row:
        if header := named_header(top, names):
            return header
        likely = max(top[:10], key=lambda row: len(filled_cells(row)))
        error = missing_column(source_of(path, sheet), filled_cells(likely), names, option)
        raise InputError(*error.args, NO_HEADER, code=error.code)

    return build_table(path, sheet, rows, options, find_header)


def source_of(path: Path, sheet: Sheet | None) -> Place:
    """A table's place, for messages."""
    return in_sheet(path, sheet.name if sheet else None)


def build_table(
    path: Path,
    sheet: Sheet | None,
    rows: Iterable[Row],
    options: ReadOptions,
    find_header: Callable[[list[Row]], Row],
) -> Table:
    """Makes a table of these rows. `find_header` is asked unless the options name its row."""
    source = source_of(path, sheet)
    filled = (row for row in rows if not all(map(is_blank, row.cells)))
    if not (top := list(islice(filled, _reach(options)))):
        raise InputError(gettext("{where} is empty.", where=source), code="empty_file")
    header = Row(0, []) if options.header_row == 0 else _header(top, options, find_header)
    if header is None:
        raise InputError(
            gettext(
                "{where}: row {row} is empty, and cannot be the header.",
                where=source,
                row=options.header_row,
            ),
            gettext("Check {option}.", option=Option("header_row")),
            code="empty_header_row",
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
    even = _even(source, body, header, width)
    return Table(source, sheet.name if sheet else None, header, columns, even, places)


def _even(source: Place, rows: Iterable[Row], header: Row, width: int) -> Iterator[Row]:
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
                gettext(
                    "{where}: {cells} cells under a header of {width}. Put quotation marks around "
                    "text that holds the delimiter, or save the file as .xlsx.",
                    where=at_row(source, row.number),
                    cells=count,
                    width=width,
                ),
                gettext("Check {option}.", option=Option("delimiter")),
                code="row_too_wide",
            )
    if repeats:
        warn(
            gettext(
                "{where}: left out the header where it is repeated, first in row {row}.",
                where=source,
                row=repeats[0],
            ),
            code="repeated_header",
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
