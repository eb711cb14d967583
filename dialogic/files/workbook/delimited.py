"""Writes a review as .csv or .tsv."""

import csv
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from ...atomic import atomic_path
from ...inference.errors import InputError
from ...inference.message import gettext
from ...provenance import Provenance
from ...records import Record
from ..tables.cells import escape_formula
from .cells import escape_inner_formulas
from .layout import (
    QUESTION_FIELD,
    REVIEW_FORMAT,
    VERSION_HEADER,
    Columns,
    question_field,
    record_rows,
)


class _DecimalComma(float):
    """Still a number to `csv`, which therefore puts no quotation marks round it."""

    def __str__(self) -> str:
        return repr(float(self)).replace(".", ",")


def write_delimited(
    path: Path, records: Callable[[], Iterable[Record]], info: Provenance, delimiter: str
) -> None:
    """Writes one row a span. It calls `records` twice: for the columns, then for the rows."""

    def cell(value: Any) -> Any:
        if isinstance(value, dict | list):
            value = json.dumps(value, ensure_ascii=False)
        if isinstance(value, str):
            return value and escape_formula(escape_inner_formulas(value, delimiter))
        return _DecimalComma(value) if isinstance(value, float) and delimiter == ";" else value

    columns = Columns.of(records(), info.language)
    number = 1
    try:
        # Without the byte order mark Excel would not take the file for UTF-8.
        with (
            atomic_path(path) as scratch,
            scratch.open("w", encoding="utf-8-sig", newline="") as file,
        ):
            writer = csv.writer(file, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
            writer.writerow(map(cell, [*columns.headers(info.language), VERSION_HEADER]))
            for number, record in enumerate(records(), 1):
                version = cell(_version(record))
                for _, cells in record_rows(number, record, columns, info, fit_cells=False):
                    writer.writerow([*map(cell, cells), version])
    except UnicodeEncodeError:
        raise InputError(
            gettext(
                "Record {number} holds half of an emoji, which {suffix} cannot store. "
                "Choose .xlsx or .jsonl instead.",
                number=number,
                suffix=path.suffix,
            )
        ) from None


def _version(record: Record) -> str:
    """The format, the record's rows, and the field that the question's column stands for.

    "2r3" is format 2 and three rows: with a sign between them, Excel would read a date.
    """
    stamp = f"{REVIEW_FORMAT}r{len(record.spans)}"
    usual = question_field(record.fields.keys() - {record.question_field})
    if record.question and not record.question_field == usual == QUESTION_FIELD:
        return f"{stamp} {record.question_field}"
    return stamp
