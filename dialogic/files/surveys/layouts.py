"""What each column of an uncoded table is: a text to code, its question, its respondent, a field.

A long table has one text in a row, in a column with a usual name. A survey has a respondent in a
row, and a column for each question.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from ...inference.errors import InputError
from ...inference.message import Option, gettext
from ...inference.repertoires import fold
from ...records import as_text, free_name, is_blank
from ..options import ReadOptions
from ..registry import WORKBOOK_SUFFIXES
from ..tables.cells import Row, Sheet, filled_cells
from ..tables.headers import compare_kinds, is_data, is_repeat, likely_header, named_header
from ..tables.sheets import READ_IT_ALONE, chosen_sheets, without_copies
from ..tables.table import (
    NO_HEADER,
    TEXT_NAMES,
    Table,
    build_table,
    delimited_rows,
    missing_column,
    quoted,
    source_of,
    two_columns,
)
from .open_questions import Kind, column_kind, could_be_header, is_question
from .survey_tools import (
    RESPONDENT_NAMES,
    ROW_ID_NAMES,
    Wording,
    is_export,
    is_tools_column,
    names_a_trait,
    read_wording,
)

TEXT_COLUMN, ID_COLUMN = Option("text_column"), Option("id_column")
_SAMPLE_ROWS = 5_000  # of a text file, which is streamed


class Column(NamedTuple):
    name: str
    question: str  # its wording, which a second header row may give
    kind: Kind
    examples: list[str]


@dataclass
class Layout:
    table: Table
    sheet: Sheet | None
    sample: list[Row]  # the first rows, which `table.rows` gives too
    wording: Wording | None
    text_at: list[int] = field(default_factory=list)
    question_at: int | None = None
    id_at: int | None = None
    is_survey: bool = False
    by_name: bool = False  # whether a name picked the texts, and not their content
    passed_over: list[int] = field(default_factory=list)  # columns that may be open questions too
    problem: InputError | None = None

    def question(self, at: int) -> str:
        """The wording of the question that a column answers."""
        if self.wording and at < len(self.wording.questions):
            return self.wording.questions[at] or self.table.columns[at]
        header = self.table.header.cells
        return as_text(header[at]).strip() if at < len(header) else ""

    def kind(self, at: int) -> Kind:
        """Whether a column reads like the answers to an open question."""
        if at in (self.question_at, self.id_at) or is_tools_column(self.table.columns[at]):
            return "field"
        typed = self.wording.typed.get(at) if self.wording else None
        cells = (row.cells[at] for row in self.sample if at not in row.merged)
        return column_kind(self.question(at), cells, typed)

    def column(self, at: int) -> Column:
        """A column as a preview shows it."""
        cells = (as_text(row.cells[at]) for row in self.sample if not is_blank(row.cells[at]))
        name, kind = self.table.columns[at], "open" if at in self.text_at else self.kind(at)
        return Column(name, self.question(at) or name, kind, list(islice(cells, 3)))

    def names(self, columns: Iterable[int]) -> list[str]:
        """The names of these columns."""
        return [self.table.columns[at] for at in columns]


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
        if row is named:
            return row
        if is_export(row) and len(filled_cells(row)) > 2:
            return row
    return named


def _layout(path: Path, sheet: Sheet | None, rows: Iterable[Row], options: ReadOptions) -> Layout:
    guessed = False

    def find_header(top: list[Row]) -> Row:
        nonlocal guessed
        if header := _known_header(top, options):
            return header
        guessed, header = True, likely_header(top) or top[0]
        if is_data(header, top[top.index(header) + 1 :]):
            raise _no_header(path, sheet, header)
        return header

    table = build_table(path, sheet, rows, options, find_header)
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
        _choose_columns(layout, options)
        unproven = guessed and not layout.by_name and not compare_kinds(table.header, sample)[1]
        unproven &= not names_a_trait(table.header)
        if unproven and not all(could_be_header(layout.question(at)) for at in layout.text_at):
            raise _no_header(path, sheet, table.header)
    except InputError as problem:
        layout.text_at, layout.problem = [], problem
    return layout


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


def _choose_columns(layout: Layout, options: ReadOptions) -> None:
    table, everyone = layout.table, range(len(layout.table.columns))
    layout.question_at = table.question_at(options.question_column)
    layout.id_at = _named(layout, options.id_column, ID_COLUMN) if options.id_column else None
    exported = layout.wording is not None or is_export(table.header)
    if options.text_columns:
        chosen = (_named(layout, name, TEXT_COLUMN) for name in options.text_columns)
        layout.text_at, layout.by_name = list(dict.fromkeys(chosen)), True
        if layout.question_at in layout.text_at:
            layout.question_at = None
        name = table.columns[layout.text_at[0]]
        asked = fold(name) not in map(fold, TEXT_NAMES) and (exported or is_question(name))
        layout.is_survey = len(layout.text_at) > 1 or layout.wording is not None
        layout.is_survey |= asked and layout.question_at is None
    elif (
        layout.wording is None and (named := table.find(TEXT_NAMES, None, TEXT_COLUMN)) is not None
    ):
        asking = (at for at in everyone if at != named and is_question(layout.question(at)))
        others = [at for at in asking if layout.kind(at) == "open"]
        layout.text_at, layout.by_name, layout.passed_over = [named], True, others
        if others and exported and layout.question_at is None and _is_closed(layout, named):
            layout.text_at, layout.passed_over, layout.is_survey = others, [named], True
    else:
        kinds = [layout.kind(at) for at in everyone]
        layout.text_at = [at for at in everyone if kinds[at] == "open"]
        layout.passed_over = [at for at in everyone if kinds[at] == "doubtful"]
        layout.is_survey = True
        if not layout.text_at:
            raise _toss_up(layout)
    if layout.is_survey and layout.id_at is None:
        layout.id_at = _respondent_column(layout)


def _is_closed(layout: Layout, at: int) -> bool:
    """Such as a form's "Risposta", with sì and no."""
    values = [row.cells[at] for row in layout.sample if not is_blank(row.cells[at])]
    return 0 < 2 * len(set(values)) <= len(values) and layout.kind(at) == "field"


def _named(layout: Layout, chosen: str, option: Option) -> int:
    """By its name or its wording, or by their first words, such as LimeSurvey's code."""
    table = layout.table
    try:
        if (at := table.find((), chosen, option)) is not None:
            return at
    except InputError as error:
        if error.code != "no_such_column":
            raise
    titles = [(name, layout.question(at)) for at, name in enumerate(table.columns)]
    start = re.compile(r"\W*" + r"\W+".join(re.findall(r"\w+", chosen)) + r"\b", re.IGNORECASE)
    found = [at for at, (_, question) in enumerate(titles) if fold(question) == fold(chosen)]
    found = found or [at for at, pair in enumerate(titles) if any(map(start.match, pair))]
    if len(found) > 1:
        one, other = layout.names(found[:2])
        raise two_columns(table.source, one, other, option)
    if not found:
        raise missing_column(table.source, table.columns, [chosen], option)
    return found[0]


def _toss_up(layout: Layout) -> InputError:
    table = layout.table
    if not layout.sample:
        return InputError(
            gettext("{where} has a header and no rows under it.", where=table.source),
            code="no_records",
        )
    if not layout.passed_over:
        error = missing_column(table.source, table.columns, TEXT_NAMES, TEXT_COLUMN)
        return InputError(
            *error.args,
            gettext("None reads like the answers to an open question."),
            code="choose_columns",
        )
    columns = quoted(layout.names(layout.passed_over))
    return InputError(
        gettext(
            "{where}: cannot tell whether these are open questions: {columns}.",
            where=table.source,
            columns=columns,
        ),
        gettext("Name each column to code with {option}.", option=TEXT_COLUMN),
        code="choose_columns",
    )


def _respondent_column(layout: Layout) -> int | None:
    folded = [fold(name) for name in layout.table.columns]
    for name in (*RESPONDENT_NAMES, *ROW_ID_NAMES):
        if name in folded and (at := folded.index(name)) not in layout.text_at:
            ids = [row.cells[at] for row in layout.sample if not is_blank(row.cells[at])]
            # A row is a respondent, unless a column says which question it answers.
            distinct = len(set(ids)) == len(ids) or layout.question_at is not None
            if ids and (distinct or name in RESPONDENT_NAMES):
                return at
    return None
