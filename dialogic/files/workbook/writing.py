"""Writes the review workbook."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from xlsxwriter.utility import xl_col_to_name

from ...inference.message import gettext, pgettext
from ...inference.repertoires import family_name, family_of, label_name
from ...messages import PageWording
from ...provenance import Provenance
from ...records import Record
from ...rendering.palette import TINTS
from ..tables.cell_limits import (
    CELL_LINE_FEEDS,
    CELL_UNITS,
    SHORTENED,
    cell_value,
    check_size,
    fitting_length,
    plain_value,
)
from ..tables.cells import as_date
from ..tables.xlsx_writer import Body, StyledRow, bulk_workbook, write_cell
from .definitions import write_definitions
from .hidden_sheet import hidden_cells
from .layout import (
    HEADERS,
    HIDDEN_SHEET,
    LEGEND_SHEETS,
    UNREVIEWED_MARK,
    YES,
    Columns,
    persons_work,
    record_rows,
)

_COLUMN = {key: index for index, key in enumerate(HEADERS)}
_WIDTHS = {"record": 10, "position": 12, "question": 22, "text": 34, "span": 60, "label": 26}
_WIDTHS |= {"score": 14, "doubt": 10, "alternatives": 62, "suggestion": 24, "family": 23}
_WIDTHS |= {"checked": 16, "themes": 16, "note": 34, "audit": 30, "suggested_themes": 30}
_TEXT = {"num_format": "@"}  # so that what an analyst types stays text too
_GREY = {"font_color": "#666666"}
_STYLES: dict[str, dict[str, Any]] = {
    "heading": {"bold": True, "font_color": "#FFFFFF", "bg_color": "#33404D"},
    "text": _TEXT,
    "context": _TEXT | _GREY,
    "long context": _GREY,
    "span": {**_TEXT, "text_wrap": True},
    "long span": {"text_wrap": True},
    "score": {"num_format": "0%"},
    "doubt": {"align": "center"},
    "date": {"num_format": "yyyy-mm-dd"},
    "moment": {"num_format": "yyyy-mm-dd hh:mm:ss"},
    **{family: {"bg_color": tint} for family, tint in TINTS.items()},
}
_COLUMN_STYLES = {"question": "context", "text": "context", "audit": "context", "themes": "text"}
_COLUMN_STYLES |= {"origin": "context", "suggested_themes": "context", "model": "context"}
_COLUMN_STYLES |= {"note": "text", "span": "span", "score": "score", "doubt": "doubt"}
# Older Excel shows a long text in a cell of the text format as "####", so those get General.
_LONG_STYLES = {"text": "plain", "context": "long context", "span": "long span"}
_FREE_TEXTS: tuple[str, ...] = (
    "question",
    "text",
    "span",
    "themes",
    "note",
    "coder",
    "audit",
    "origin",
)
_FREE_TEXTS += ("suggested_themes",)
_DOUBT = {"bold": True, "font_color": "#9C0006", "bg_color": "#FFC7CE"}
_LAST_ROW = 1_048_575  # rules reach the bottom, so that rows added later have them too
_HELP = (
    gettext("The labels are a model's suggestions, and often wrong: check them."),
    gettext("To correct one, change REPERTOIRE. To confirm one, type yes in CHECKED."),
    gettext("To split, insert a row below and move the second part of the SPAN into it."),
    gettext("To join, move the text into one row and delete the other."),
    gettext("Separate THEMES with semicolons. Sort and filter as you like."),
    gettext("To remove a name, edit both TEXT and SPAN, or use Find and Replace."),
    gettext("Rows and columns that you delete are gone from the results too."),
)


def write_workbook(path: Path, records: Sequence[Record], info: Provenance) -> None:
    """Writes three sheets: one row a span, the list of repertoires, and the hidden sheet."""
    columns = Columns.of(records, info.language)
    names = columns.headers(info.language)
    check_size(1 + sum(len(record.spans) or 1 for record in records), len(names))
    rows = _rows(records, columns, names, info)
    check_size(len(rows), len(names))
    reviewed = any(
        record.audit is not None or any(map(persons_work, record.spans)) for record in records
    )
    with bulk_workbook(path, b"" if reviewed else UNREVIEWED_MARK) as (book, bodies):
        sheet = book.add_worksheet(PageWording(info.language)(pgettext("sheet", "Coding")))
        styles = {"plain": None} | {name: book.add_format(each) for name, each in _STYLES.items()}
        keys = [*HEADERS, *columns.extras]
        for at in range(len(names)):
            key = keys[at] if at < len(keys) else ""
            width = _WIDTHS.get(key, 19)  # a date with its time needs 19
            sheet.set_column(at, at, width, styles[_COLUMN_STYLES.get(key, "plain")])
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows) - 1, len(names) - 1)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        _add_rules(book, sheet, _write_legend(book, info), info)
        hidden = book.add_worksheet(HIDDEN_SHEET)
        hidden.very_hidden()
        stored = [(cells, ["plain"] * len(cells)) for cells in hidden_cells(records, columns, info)]
        bodies += [Body(sheet, rows, styles), Body(hidden, stored, {"plain": None})]


def _rows(
    records: Sequence[Record], columns: Columns, names: list[str], info: Provenance
) -> list[StyledRow]:
    """The header too. Adds to `names` the columns in which long cells go on."""
    keys = [*HEADERS, *columns.extras]
    usual = [_COLUMN_STYLES.get(key, "plain") for key in keys]
    usual += ["plain"] * (len(names) - len(keys))
    texts = [at for at, key in enumerate(keys) if key in _FREE_TEXTS]
    fields = range(len(keys), len(names))
    continuations: dict[tuple[int, int], int] = {}
    rows = []
    for number, record in enumerate(records, 1):
        for span, cells in record_rows(number, record, columns, info, fit_cells=True):
            styles = usual.copy()
            if span["label"]:
                styles[_COLUMN["label"]] = family_of(span["label"])
            long = [at for at in texts if len(cells[at]) > CELL_LINE_FEEDS]
            for at in fields:
                if type(value := cells[at]) is not str:
                    value = cells[at] = plain_value(value)
                if isinstance(value, str):
                    if len(value) > CELL_LINE_FEEDS:
                        long.append(at)
                    elif value[4:5] == "-" and (date := as_date(value)):
                        cells[at] = date
                        styles[at] = "moment" if isinstance(date, datetime) else "date"
            for at in long:
                styles[at] = _LONG_STYLES.get(styles[at], styles[at])
                cells[at], *rest = _parts(cells[at])
                for part, text in enumerate(rest, 2):
                    if (at, part) not in continuations:
                        continuations[at, part] = len(names)
                        names.append(f"{names[at]}{SHORTENED} {part}")
                    cells += [None] * (len(names) - len(cells))
                    styles += ["long context"] * (len(names) - len(styles))
                    cells[continuations[at, part]] = text
            rows.append((cells, styles))
    return [([cell_value(name) for name in names], ["heading"] * len(names)), *rows]


def _parts(text: str) -> Iterator[str]:
    """A text in parts that fit in a cell, each but the last with a sign that it goes on."""
    start = 0
    while (stop := start + fitting_length(text[start : start + CELL_UNITS])) < len(text):
        yield text[start:stop] + SHORTENED
        start = stop
    yield text[start:]


def _write_legend(book: Any, info: Provenance) -> list[str]:
    """Names a range for each family, and one for all labels. Returns the families."""
    say = PageWording(info.language)
    headings = gettext("REPERTOIRE"), gettext("FAMILY")
    sheet = book.add_worksheet(LEGEND_SHEETS[info.language])
    sheet.set_column(0, 1, 30)
    sheet.write_row(0, 0, map(say, headings), book.add_format({"bold": True}))
    listed = [label for family in TINTS for label in info.labels if family_of(label) == family]
    write_definitions(book, sheet, listed, say)
    sheet.write_column(len(listed) + 2, 0, map(say, _HELP))
    row, families = 1, []
    for family, tint in TINTS.items():
        first, style = row, book.add_format({"bg_color": tint})
        for label in (label for label in info.labels if family_of(label) == family):
            write_cell(sheet, row, 0, label_name(label, info.language), style)
            write_cell(sheet, row, 1, family_name(family, info.language), style)
            row += 1
        if row > first:
            families.append(family)
            book.define_name(f"family_{family}", f"={sheet.name}!$A${first + 1}:$A${row}")
    book.define_name("repertoires", f"={sheet.name}!$A$2:$A${row}")
    return families


def _add_rules(book: Any, sheet: Any, families: Iterable[str], info: Provenance) -> None:
    def cells(key: str) -> tuple[int, int, int, int]:
        return 1, _COLUMN[key], _LAST_ROW, _COLUMN[key]

    def highlight(key: str, formula: str, style: dict[str, Any]) -> None:
        rule = {"type": "formula", "criteria": formula, "format": book.add_format(style)}
        sheet.conditional_format(*cells(key), rule)

    dropdown = {"validate": "list", "error_type": "warning"}
    unknown = PageWording(info.language)(
        gettext("That is not in the list of repertoires. Keep it?")
    )
    sheet.data_validation(
        *cells("label"), {**dropdown, "source": "=repertoires", "error_message": unknown}
    )
    sheet.data_validation(*cells("checked"), {**dropdown, "source": [YES[info.language], "no"]})
    label, checked, doubt, suggestion = (
        f"${xl_col_to_name(_COLUMN[key])}2" for key in ("label", "checked", "doubt", "suggestion")
    )
    for family in families:
        highlight("label", f"=COUNTIF(family_{family},{label})>0", {"bg_color": TINTS[family]})
    open_doubt = f'=AND({doubt}="?",OR({checked}="",{checked}="no"),{label}={suggestion})'
    for key in ("position", "score", "doubt"):
        highlight(key, open_doubt, _DOUBT)
