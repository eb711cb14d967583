"""The records of a table: one for each row of a long table, or each answer of a survey."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ...inference.message import gettext, ngettext
from ...notices import warn
from ...records import Record, RowCount, as_text, free_name, is_blank
from ..limits import check_text
from ..tables.cells import Row
from ..tables.sheets import warn_of_cells, warn_skipped
from ..tables.table import quoted
from .columns import ID_COLUMN, TEXT_COLUMN, Layout
from .layouts import Layouts
from .survey_tools import EarlierRows

SHEET_FIELD, RESPONDENT_FIELD, QUESTION_FIELD = "foglio", "respondent", "question"
_UNANSWERED = "-99"  # Qualtrics's mark for a question that was seen and skipped


def table_records(path: Path, layouts: Layouts) -> Iterator[Record]:
    """Yields the records of the sheets that were taken, and says what was left out."""
    if problem := layouts.taken[0].problem:
        raise problem
    warn_skipped(layouts.skipped)
    for layout in layouts.taken:
        table, several = layout.table, len(layouts.taken) > 1
        sheet = {free_name(SHEET_FIELD, table.columns): table.sheet} if several else {}
        yield from (_answers if layout.is_survey else _texts)(layout, sheet)
        if layout.sheet:
            warn_of_cells(path, layout.sheet)
        if layout.passed_over:
            columns = quoted(layout.names(layout.passed_over))
            warn(
                gettext(
                    "{where}: kept as fields, though they may be open questions: {columns}.",
                    where=table.source,
                    columns=columns,
                ),
                gettext(
                    "To code them too, name every column to code with {option}.", option=TEXT_COLUMN
                ),
                code="columns_passed_over",
            )


def with_fields(ours: Mapping[str, Any], fields: Mapping[str, Any]) -> dict[str, Any]:
    """Joins our fields and the file's. One with our name and another value gets a number."""
    joined = dict(ours)
    for name, value in fields.items():
        if name not in ours:
            joined[name] = value
        elif as_text(value).strip() != as_text(ours[name]).strip() and not is_blank(value):
            joined[free_name(name, {**ours, **fields})] = value
    return joined


def _text(layout: Layout, row: Row, at: int) -> str:
    # An answer merged over several rows is one answer. The rows below keep their other cells.
    text = "" if at in row.merged else layout.table.text(row, at)
    return check_text(text, layout.table.where(row))


def _texts(layout: Layout, sheet: dict[str, Any]) -> Iterator[Record]:
    table, (text_at,) = layout.table, layout.text_at
    question = None if layout.question_at is None else table.columns[layout.question_at]
    for count, row in enumerate(table.rows, 1):
        fields = sheet | dict(zip(table.columns, row.cells, strict=True))
        del fields[table.columns[text_at]]
        if layout.id_at is not None:
            fields = with_fields({RESPONDENT_FIELD: _respondent(layout, row, count, sheet)}, fields)
        yield Record(_text(layout, row, text_at), fields, question)


def _answers(layout: Layout, sheet: dict[str, Any]) -> Iterator[Record]:
    table = layout.table
    others = [(at, name) for at, name in enumerate(table.columns) if at not in layout.text_at]
    questions = {at: layout.question(at) or table.columns[at] for at in layout.text_at}
    if len(set(questions.values())) < len(questions):  # "Perché?", after each of two scales
        questions = {at: _told_apart(layout, at, questions) for at in questions}
    counts, rows, people = dict.fromkeys(questions, 0), 0, set[str]()
    completed = EarlierRows(table.columns)
    for rows, row in enumerate(table.rows, 1):
        people.add(respondent := _respondent(layout, row, rows, sheet))
        fields = sheet | completed(respondent, {name: row.cells[at] for at, name in others})
        for at, question in questions.items():
            text = _text(layout, row, at)
            if text.strip() and not (layout.wording and text == _UNANSWERED):
                counts[at] += 1
                if layout.question_at is not None and len(questions) == 1:
                    question = as_text(row.cells[layout.question_at])
                ours = {RESPONDENT_FIELD: respondent, QUESTION_FIELD: question}
                yield Record(text, with_fields(ours, fields), QUESTION_FIELD)
    _say_what_was_taken(layout, counts, rows, len(people))


def _told_apart(layout: Layout, at: int, questions: Mapping[int, str]) -> str:
    question, name = questions[at], layout.table.columns[at]
    if list(questions.values()).count(question) == 1:
        return question
    return name if name.startswith(question) else f"{question} ({name})"


def _respondent(layout: Layout, row: Row, count: int, sheet: Mapping[str, Any]) -> str:
    if layout.id_at is not None and not is_blank(row.cells[layout.id_at]):
        return as_text(row.cells[layout.id_at]).strip()
    number = str(count) if layout.id_at is None else f"#{count}"  # apart from the real ids
    return RowCount(f"{layout.table.sheet}:{number}" if sheet else number)


def _say_what_was_taken(
    layout: Layout, counts: Mapping[int, int], rows: int, respondents: int
) -> None:
    table, answers = layout.table, sum(counts.values())
    blank = rows * len(counts) - answers
    listed = []
    for at, count in counts.items():
        titles = dict.fromkeys(filter(None, (table.columns[at], layout.question(at))))
        title = " ".join(quoted([title]) for title in titles)
        listed.append(gettext("{title} ({answers:,})", title=title, answers=count))
    people = ngettext("{count:,} respondent", "{count:,} respondents", respondents)
    warn(
        ngettext(
            "{where}: {count:,} answer from {respondents}.",
            "{where}: {count:,} answers from {respondents}.",
            answers,
            where=table.source,
            respondents=people,
        ),
        gettext("Respondents are named by row.")
        if layout.id_at is None
        else gettext(
            "Respondents are named by {column}.", column=quoted(layout.names([layout.id_at]))
        ),
        ngettext("{count:,} answer is blank.", "{count:,} answers are blank.", blank)
        if blank
        else "",
        ngettext(
            "Column taken as an open question: {columns}.",
            "Columns taken as open questions: {columns}.",
            len(listed),
            columns=listed,
        ),
        gettext("Choose others with {option}.", option=TEXT_COLUMN),
        gettext("Name the respondent's column with {option}.", option=ID_COLUMN),
        code="survey_read",
    )
