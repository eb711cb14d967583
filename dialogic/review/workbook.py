"""Writes the review workbook."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..formats.tables import column_letter
from ..formats.xlsx_writing import CELL_UNITS, new_workbook, write_cell
from ..inference.repertoires import family_name, family_of, label_name
from ..records import Record
from ..rendering.palette import TINTS
from .layout import (
    HEADERS,
    LEGEND_SHEETS,
    ORIGINALS_SHEET,
    REVIEW_FORMAT,
    YES,
    ReviewInfo,
    headers,
    other_columns,
    record_rows,
)

_COLUMN = {key: index for index, key in enumerate(HEADERS)}
_WIDTHS = {"record": 10, "position": 12, "question": 22, "text": 34, "span": 60, "label": 26}
_WIDTHS |= {"score": 14, "doubt": 10, "alternatives": 62, "suggestion": 24, "family": 23}
_DOUBT = {"bold": True, "font_color": "#9C0006", "bg_color": "#FFC7CE"}
_LAST_ROW = 1_048_575  # rules reach the bottom, so that rows added later have them too
_WORDS = {
    "it": {
        "sheet": "Codifica",
        "columns": ["REPERTORIO", "FAMIGLIA"],
        "unknown": "Non è tra i repertori dell'elenco. Vuoi tenerlo?",
        "help": [
            "Le etichette sono suggerimenti di un modello, spesso sbagliati: vanno controllate.",
            "Per correggere, cambia DENOMINAZIONE. Per confermare, scrivi sì in CONTROLLATO.",
            "Per dividere, inserisci una riga sotto e spostaci la seconda parte dello STRALCIO.",
            "Per unire, sposta il testo in una sola riga ed elimina l'altra.",
            "Separa i TEMI con il punto e virgola. Puoi ordinare e filtrare liberamente.",
            "Un foglio nascosto conserva i testi originali, anche se qui li cancelli.",
        ],
    },
    "en": {
        "sheet": "Coding",
        "columns": ["REPERTOIRE", "FAMILY"],
        "unknown": "That is not in the list of repertoires. Keep it?",
        "help": [
            "The labels are a model's suggestions, and often wrong: check them.",
            "To correct one, change REPERTOIRE. To confirm one, type yes in CHECKED.",
            "To split, insert a row below and move the second part of the SPAN into it.",
            "To join, move the text into one row and delete the other.",
            "Separate THEMES with semicolons. Sort and filter as you like.",
            "A hidden sheet keeps the original texts, even if you delete them here.",
        ],
    },
}


def write_workbook(path: Path, records: Sequence[Record], info: ReviewInfo) -> None:
    others = other_columns(records)
    with new_workbook(path) as book:
        sheet = book.add_worksheet(_WORDS[info.language]["sheet"])
        _write_rows(book, sheet, records, others, info)
        _add_rules(book, sheet, _write_legend(book, info), info)
        about = {"format_version": REVIEW_FORMAT, **asdict(info), "columns": others}
        _write_originals(book, [about, *map(vars, records)])


def _write_rows(
    book: Any, sheet: Any, records: Sequence[Record], others: dict[str, str], info: ReviewInfo
) -> None:
    top = {"valign": "top"}
    text = {**top, "num_format": "@"}  # so that what an analyst types stays text too
    plain = book.add_format(top)
    context = book.add_format({**top, "font_color": "#666666"})
    styles = dict.fromkeys(HEADERS, plain) | {
        "question": context,
        "text": context,
        "span": book.add_format({**text, "text_wrap": True}),
        "themes": book.add_format(text),
        "score": book.add_format({**top, "num_format": "0%"}),
        "doubt": book.add_format({**top, "align": "center"}),
    }
    # Older Excel shows a long text in a cell of the text format as "####", so those get General.
    long_span = book.add_format({**top, "text_wrap": True})
    tints = {family: book.add_format({**top, "bg_color": tint}) for family, tint in TINTS.items()}
    heading = book.add_format({"bold": True, "font_color": "#FFFFFF", "bg_color": "#33404D"})
    names = [*headers(info.language), *others.values()]
    keys = [*HEADERS, *[""] * len(others)]
    for column, (key, name) in enumerate(zip(keys, names, strict=True)):
        sheet.set_column(column, column, _WIDTHS.get(key, 16), styles.get(key, plain))
        write_cell(sheet, 0, column, name, heading)
    row = 0
    for number, record in enumerate(records, 1):
        for span, cells in record_rows(number, record, others, info, fit_cells=True):
            row += 1
            own = styles | {"label": tints[family_of(span["label"])] if span["label"] else plain}
            if len(cells[_COLUMN["span"]]) > 255:
                own["span"] = long_span
            for column, (key, value) in enumerate(zip(keys, cells, strict=True)):
                write_cell(sheet, row, column, value, own.get(key, plain))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, row, len(names) - 1)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})


def _write_legend(book: Any, info: ReviewInfo) -> list[str]:
    """Names a range for each family, and one for all labels. Returns the families."""
    words = _WORDS[info.language]
    sheet = book.add_worksheet(LEGEND_SHEETS[info.language])
    sheet.set_column(0, 1, 30)
    sheet.write_row(0, 0, words["columns"], book.add_format({"bold": True}))
    sheet.write_column(0, 3, words["help"])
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


def _add_rules(book: Any, sheet: Any, families: Iterable[str], info: ReviewInfo) -> None:
    def cells(key: str) -> tuple[int, int, int, int]:
        return 1, _COLUMN[key], _LAST_ROW, _COLUMN[key]

    def highlight(key: str, formula: str, style: dict[str, Any]) -> None:
        rule = {"type": "formula", "criteria": formula, "format": book.add_format(style)}
        sheet.conditional_format(*cells(key), rule)

    dropdown = {"validate": "list", "error_type": "warning"}
    unknown = _WORDS[info.language]["unknown"]
    sheet.data_validation(
        *cells("label"), {**dropdown, "source": "=repertoires", "error_message": unknown}
    )
    sheet.data_validation(*cells("checked"), {**dropdown, "source": [YES[info.language], "no"]})
    label, checked, doubt, suggestion = (
        f"${column_letter(_COLUMN[key])}2" for key in ("label", "checked", "doubt", "suggestion")
    )
    for family in families:
        highlight("label", f"=COUNTIF(family_{family},{label})>0", {"bg_color": TINTS[family]})
    open_doubt = f'=AND({doubt}="?",OR({checked}="",{checked}="no"),{label}={suggestion})'
    for key in ("position", "score", "doubt"):
        highlight(key, open_doubt, _DOUBT)


def _write_originals(book: Any, entries: Iterable[dict[str, Any]]) -> None:
    """One row of ASCII JSON a record: spreadsheets rewrite line ends and control characters."""
    sheet = book.add_worksheet(ORIGINALS_SHEET)
    sheet.very_hidden()
    for row, entry in enumerate(entries):
        # These two are escaped so that no part of the JSON looks like a cell escape or XML.
        line = json.dumps(entry).replace("_x", "\\u005fx").replace("<", "\\u003c")
        for column, start in enumerate(range(0, len(line), CELL_UNITS)):
            sheet.write_string(row, column, line[start : start + CELL_UNITS])
