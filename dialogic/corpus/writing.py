"""Writes labelled records in the format that a path's suffix names."""

import csv
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from ..formats.atomic import atomic_path
from ..formats.cells import escape_formula
from ..inference.errors import InputError
from ..records import Record
from ..review.layout import (
    REVIEW_FORMAT,
    VERSION_HEADER,
    ReviewInfo,
    headers,
    other_columns,
    record_rows,
)

OUTPUT_SUFFIXES = (".xlsx", ".csv", ".tsv", ".jsonl")


def write_records(path: Path, records: Callable[[], Iterable[Record]], info: ReviewInfo) -> None:
    """`records` starts a pass over them. All but a workbook are written as they come."""
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        from ..review.workbook import write_workbook

        write_workbook(path, list(records()), info)
    elif suffix == ".jsonl":
        # Half an emoji cannot be UTF-8. With this handler it becomes its JSON escape.
        with atomic_path(path) as scratch, scratch.open("wb") as file:
            for record in records():
                file.write(one_line(record.to_json()).encode(errors="backslashreplace") + b"\n")
    else:
        _write_delimited(path, records, info)


def one_line(line: str) -> str:
    """Escapes what JSON allows raw, but many readers take for the end of a line."""
    for character in "\x85\u2028\u2029":
        line = line.replace(character, f"\\u{ord(character):04x}")
    return line


def _write_delimited(path: Path, records: Callable[[], Iterable[Record]], info: ReviewInfo) -> None:
    others = other_columns(records())
    delimiter = "\t" if path.suffix.lower() == ".tsv" else ","
    # Without the byte order mark Excel would not take the file for UTF-8.
    with atomic_path(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        # With all text quoted, a spreadsheet that splits at semicolons cannot open up a cell.
        writer = csv.writer(file, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(map(_csv_cell, [*headers(info.language), *others.values(), VERSION_HEADER]))
        for number, record in enumerate(records(), 1):
            try:
                for _, cells in record_rows(number, record, others, info, fit_cells=False):
                    writer.writerow([*map(_csv_cell, cells), REVIEW_FORMAT])
            except UnicodeEncodeError:
                raise InputError(
                    f"Record {number} holds half of an emoji, which {path.suffix} cannot store. "
                    "Write .xlsx or .jsonl instead."
                ) from None


def _csv_cell(value: Any) -> Any:
    if isinstance(value, dict | list):
        value = json.dumps(value, ensure_ascii=False)
    return escape_formula(value) if isinstance(value, str) else value
