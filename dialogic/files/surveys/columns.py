"""What each column of an uncoded table is: a text to code, its question, its respondent, a field.

A long table has one text in a row, in a column with a usual name. A survey has a respondent in a
row, and a column for each question.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from ...inference.errors import InputError
from ...inference.message import Option, gettext
from ...inference.repertoires import fold
from ...records import as_text, is_blank
from ..options import ReadOptions
from ..tables.cells import Row, Sheet
from ..tables.table import TEXT_NAMES, Table, missing_column, quoted, two_columns
from .open_questions import Kind, column_kind, is_question
from .survey_tools import RESPONDENT_NAMES, ROW_ID_NAMES, Wording, is_export, is_tools_column

TEXT_COLUMN, ID_COLUMN = Option("text_column"), Option("id_column")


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


def choose_columns(layout: Layout, options: ReadOptions) -> None:
    """Fills in which columns hold the texts, the question and the respondent."""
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
    is_redcaps = fold(table.columns[0]) == fold("record_id")
    if (layout.is_survey or is_redcaps) and layout.id_at is None:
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
        return InputError(
            gettext("{where}: no column seems to hold written answers.", where=table.source),
            gettext("Its columns: {columns}.", columns=quoted(table.columns)),
            gettext("Name each column to code with {option}.", option=TEXT_COLUMN),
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
