"""Workbooks coded by hand, in the analysts' convention."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..formats.alignment import skeleton
from ..formats.cells import as_text, is_blank
from ..formats.records import SHEET_FIELD
from ..formats.tables import QUESTION_NAMES, TEXT_NAMES, Table, missing_column
from ..inference.errors import InputError

SPAN_NAMES = ("stralcio", "span", "stralci", "spans")
LABEL_NAMES = ("denominazione", "repertorio", "repertoire", "label", "repertori", "labels")


@dataclass
class RawRecord:
    """A record as typed."""

    text: str
    question: str = ""
    fields: dict[str, Any] = field(default_factory=dict)
    pieces: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)


def table_records(table: Table) -> Iterator[RawRecord]:
    """One row a span, with the text on a record's first row, or one row a text, with lists."""
    text_at, span_at, label_at = (
        required_column(table, names) for names in (TEXT_NAMES, SPAN_NAMES, LABEL_NAMES)
    )
    question_at = table.find(QUESTION_NAMES)
    ours = (text_at, span_at, label_at, question_at)
    others = {at: name for at, name in enumerate(table.columns) if at not in ours}
    sheet = {SHEET_FIELD: table.sheet} if table.sheet else {}
    record, question = None, ""
    for row in table.rows:
        text, piece, label = (as_text(row.cells[at]) for at in (text_at, span_at, label_at))
        if question_at is not None and not is_blank(row.cells[question_at]):
            question = as_text(row.cells[question_at])
        if record is None or (text.strip() and not _continues(record, text, piece)):
            if record is not None:
                yield record
            fields = {
                name: row.cells[at] for at, name in others.items() if row.cells[at] is not None
            }
            record = RawRecord(text, question, sheet | fields)
        if label.startswith("["):
            pieces, labels = (_list(cell, table.where(row)) for cell in (piece, label))
            if len(pieces) != len(labels):
                raise InputError(
                    f"{table.where(row)}: {len(pieces)} spans and {len(labels)} labels."
                )
            record.pieces, record.labels = pieces, labels
            yield record
            record = None
        else:
            record.pieces.append(piece)
            record.labels.append(label)
    if record is not None:
        yield record


def _continues(record: RawRecord, text: str, piece: str) -> bool:
    """Some coders repeat the text, or merge its cell, on every row of a record."""
    return text == record.text and not skeleton(text).startswith(skeleton(piece) or " ")


def required_column(table: Table, names: Sequence[str]) -> int:
    if (index := table.find(names)) is None:
        raise missing_column(table.source, table.columns, names, "")
    return index


def _list(cell: str, where: str) -> list[str]:
    try:
        return [as_text(item) for item in ast.literal_eval(cell)]
    except (ValueError, SyntaxError, TypeError):
        raise InputError(f"{where}: expected a list such as ['one', 'two'].") from None
