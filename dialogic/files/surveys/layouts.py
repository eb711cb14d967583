"""Finds the tables of an uncoded file: which sheets hold answers, and where each header is."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from ...inference.errors import InputError
from ...inference.message import Option, gettext
from ...records import free_name
from ..options import ReadOptions
from ..registry import WORKBOOK_SUFFIXES
from ..tables.cells import Row, Sheet, filled_cells
from ..tables.headers import (
    compare_kinds,
    is_data,
    is_repeat,
    likely_header,
    named_header,
)
from ..tables.sheets import READ_IT_ALONE, chosen_sheets, without_copies
from ..tables.table import (
    NO_HEADER,
    TEXT_NAMES,
    build_table,
    delimited_rows,
    source_of,
)
from .columns import TEXT_COLUMN, Layout, choose_columns
from .one_column import with_columns
from .open_questions import could_be_header, is_question
from .survey_tools import (
    is_export,
    names_a_trait,
    read_wording,
)

_SAMPLE_ROWS = 5_000  # of a text file, which is streamed
_TURN_ROWS = 20


class Layouts(NamedTuple):
    taken: list[Layout]  # at least one. If it has a `problem`, it is the only one
    skipped: dict[str, InputError]  # sheets
    sheets: list[str]


def read_layouts(path: Path, options: ReadOptions) -> Layouts:
    """Reads a table's sheets, and works out what each of their columns is."""
    if path.suffix.lower() not in WORKBOOK_SUFFIXES:
        rows = delimited_rows(path, options, lambda top: _known_header(top, options))
        return Layouts([_layout(path, None, rows, options)], {}, [])
    from ..tables.xlsx import read_sheets

    sheets = read_sheets(path)
    shown, skipped = chosen_sheets(path, sheets, options.sheet)
    layouts = []
    for sheet in shown:
        try:
            layouts.append(_layout(path, sheet, sheet.rows, options))
        except InputError as refusal:
            skipped[sheet.name] = refusal
    if not layouts:
        raise skipped[shown[0].name]
    taken = _one_study(layouts) or [max(layouts, key=lambda each: len(each.sample))]
    for each in layouts:
        if not any(each is other for other in taken):
            skipped[each.table.sheet or ""] = each.problem or InputError(
                gettext("{where} has other columns than the rest.", where=each.table.source),
                READ_IT_ALONE,
            )
    kept = {sheet.name for sheet in without_copies(path, [e.sheet for e in taken if e.sheet])}
    taken = [each for each in taken if each.table.sheet in kept]
    return Layouts(taken, skipped, [sheet.name for sheet in sheets if sheet.rows])


def _one_study(layouts: Sequence[Layout]) -> list[Layout]:
    """Beside the answers, a workbook may hold notes or a code book, whose prose is no answer."""
    usable = [each for each in layouts if each.problem is None]
    sure = [each for each in usable if each.by_name] or [
        each
        for each in usable
        if each.wording or any(is_question(each.question(at)) for at in each.text_at)
    ]
    if usable and not sure:
        sure = [max(usable, key=lambda each: len(each.sample))]
    names = {name for each in sure for name in each.names(each.text_at)}
    return [
        each
        for each in usable
        if any(each is other for other in sure) or names.intersection(each.names(each.text_at))
    ]


def _known_header(top: list[Row], options: ReadOptions) -> Row | None:
    """One that a survey tool wrote, or that has the text column's name."""
    named = named_header(top, options.text_columns or TEXT_NAMES)
    for at, row in enumerate(top[:6]):
        if len(filled_cells(row)) > 1 and read_wording(row, top[at + 1 :]):
            return row
        if row is named and len(filled_cells(row)) > 1:  # "Risposte" alone may be a title
            return row
        if is_export(row) and len(filled_cells(row)) > 2:
            return row
    return named


def _layout(path: Path, sheet: Sheet | None, rows: Iterable[Row], options: ReadOptions) -> Layout:
    guessed = False
    if options.header_row != 0 and not options.delimiter:
        rows = with_columns(path, source_of(path, sheet), rows)

    def find_header(top: list[Row]) -> Row:
        nonlocal guessed
        if header := _known_header(top, options):
            return header
        guessed, header = True, likely_header(top) or top[0]
        if is_data(header, top[top.index(header) + 1 :]):
            raise _no_header(path, sheet, header)
        return header

    top = list(islice(rows := iter(rows), _TURN_ROWS))
    if options.header_row is None and _opens_with_a_turn(top) and not _known_header(top, options):
        options = replace(options, header_row=0)
    table = build_table(path, sheet, chain(top, rows), options, find_header)
    if "DIALOGIC" in table.columns:  # the mark of a review file
        table = table.without_guards()
    body = iter(table.rows)
    sample = list(islice(body, None if sheet else _SAMPLE_ROWS))
    if wording := read_wording(table.header, sample):
        extra = wording.rows

        def is_answer(row: Row) -> bool:
            return not any(row.cells == each.cells or is_repeat(row, each) for each in extra)

        sample, body = list(filter(is_answer, sample)), filter(is_answer, body)
        if wording.renames:
            names: list[str] = []
            for question, name in zip(wording.questions, table.columns, strict=True):
                names.append(free_name(question or name, names))
            table.columns = names
    layout = Layout(replace(table, rows=chain(sample, body)), sheet, sample, wording)
    try:
        choose_columns(layout, options)
        unproven = guessed and not layout.by_name and not compare_kinds(table.header, sample)[1]
        unproven &= not names_a_trait(table.header)
        if unproven and not all(could_be_header(layout.question(at)) for at in layout.text_at):
            raise _no_header(path, sheet, table.header)
    except InputError as problem:
        layout.text_at, layout.problem = [], problem
    return layout


def _opens_with_a_turn(top: Sequence[Row]) -> bool:
    """Whether the first row is a speaker's turn, and no header: further down, she asks again."""
    if len(top) < 4 or any(is_repeat(row, top[0]) for row in top[1:]):
        return False
    rows = [filled_cells(row) for row in top]
    for at in range(min(2, *map(len, rows))):
        tags = [row[at] for row in rows]
        own = [row for row in rows[2:] if row[at] == tags[0]]
        asked = sum(any(cell.endswith("?") for cell in row[at + 1 :]) for row in own)
        if 1 < len(set(tags)) <= len(tags) / 2 and asked >= max(1, len(tags) / 10):
            return True
    return False


def _no_header(path: Path, sheet: Sheet | None, row: Row) -> InputError:
    return InputError(
        gettext(
            "{where}: row {row} looks like an answer, and not a header. Add a row of column names "
            "above it.",
            where=source_of(path, sheet),
            row=row.number,
        ),
        NO_HEADER,
        gettext("If it has a header, give its row with {option}.", option=Option("header_row")),
        gettext("Or name the column with {option}.", option=TEXT_COLUMN),
        code="no_header",
    )
