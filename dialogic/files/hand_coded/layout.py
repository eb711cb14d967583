"""Workbooks coded by hand, in the analysts' convention."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...inference.errors import InputError
from ...inference.message import gettext, ngettext
from ...inference.repertoires import fold
from ...records import as_text, is_blank
from ..alignment import skeleton
from ..places import Place
from ..surveys.reading import SHEET_FIELD
from ..tables.table import TEXT_NAMES, Table, missing_column
from ..workbook.cells import split_themes
from ..workbook.layout import THEME_HEADERS
from .coders import LABEL_NAMES, SPAN_NAMES, CodingColumns

THEME_NAMES = tuple(map(fold, THEME_HEADERS))


@dataclass
class RawRecord:
    """A record as typed."""

    text: str
    question: str = ""
    question_field: str = "domanda"
    fields: dict[str, Any] = field(default_factory=dict)
    pieces: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    rows: list[dict[str, Any]] = field(default_factory=list)  # each piece's other cells


def table_records(table: Table, columns: CodingColumns | None = None) -> Iterator[RawRecord]:
    """Reads the records of a table that was coded by hand.

    It has one row a span, with the text on a record's first row, or one row a text, with lists.
    Without `columns` it is a training corpus, which has the usual names and no uncoded answers.
    """
    text_at, label_at, span_at, reviewed_at = columns or CodingColumns(
        *(required_column(table, names) for names in (TEXT_NAMES, LABEL_NAMES, SPAN_NAMES))
    )
    question_at = table.question_at()
    ours = (text_at, span_at, label_at, question_at)
    others = {at: name for at, name in enumerate(table.columns) if at not in ours}
    sheet = {SHEET_FIELD: table.sheet} if table.sheet else {}
    asked = "question" if "question" in table.columns else "domanda"
    record, question = None, ""
    for row in table.rows:
        text, piece, label, reviewed = (
            "" if at is None else as_text(row.cells[at])
            for at in (text_at, span_at, label_at, reviewed_at)
        )
        if columns and span_at in row.merged and (label_at in row.merged or not label.strip()):
            piece = label = ""  # the span above, whose cell goes on beside another coder's rows
        elif label.strip() and not piece.strip():
            piece = reviewed
        # Two people may give the same answer, and the second may not be coded yet.
        is_own = bool(columns) and not (
            piece.strip() or reviewed.strip() or text_at in row.merged or span_at in row.merged
        )
        if question_at is not None and not is_blank(row.cells[question_at]):
            question = as_text(row.cells[question_at])
        fields = {
            name: row.cells[at] for at, name in others.items() if row.cells[at] not in (None, "")
        }
        if record is None or (
            text.strip() and (is_own or not _continues(record, text, piece or reviewed))
        ):
            if record is not None:
                yield record
            record = RawRecord(text, question, asked, sheet | fields)
        if label.startswith("["):
            pieces, labels = (_list(cell, table.where(row)) for cell in (piece, label))
            if len(pieces) != len(labels):
                raise InputError(
                    gettext(
                        "{where}: the lists hold {spans} and {labels}. Give each span one label.",
                        where=table.where(row),
                        spans=ngettext("{count:,} span", "{count:,} spans", len(pieces)),
                        labels=ngettext("{count:,} label", "{count:,} labels", len(labels)),
                    )
                )
            record.pieces, record.labels, record.rows = pieces, labels, []
            yield record
            record = None
        else:
            record.pieces.append(piece)
            record.labels.append(label)
            record.rows.append(fields)
    if record is not None:
        yield record


def _continues(record: RawRecord, text: str, piece: str) -> bool:
    """Some coders repeat the text, or merge its cell, on every row of a record."""
    if text != record.text:
        return False
    letters, added = skeleton(text), skeleton(piece)
    so_far = skeleton("".join(record.pieces))
    return not letters.startswith(added or " ") or (
        bool(so_far) and letters.startswith(so_far + added)
    )


def share_cells(raw: RawRecord) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """Gives a record its first row's fields, and each piece its themes and its own fields."""
    themed = [name for name in raw.fields if raw.rows and fold(name) in THEME_NAMES]
    fields = {name: cell for name, cell in raw.fields.items() if name not in themed}
    spans: list[dict[str, Any]] = [{} for _ in raw.pieces]
    for span, row in zip(spans, raw.rows, strict=False):
        for name, cell in row.items():
            if fold(name) in THEME_NAMES:
                if themes := split_themes(as_text(cell)):
                    span["themes"] = [*span.get("themes", ()), *themes]
            elif not is_blank(cell) and cell != fields.get(name):
                span.setdefault("fields", {})[name] = cell
    return fields, spans


def required_column(table: Table, names: Sequence[str]) -> int:
    """Finds the column that has one of these names, and refuses a table with none."""
    if (index := table.find(names)) is None:
        raise missing_column(table.source, table.columns, names, "")
    return index


def _list(cell: str, where: Place) -> list[str]:
    try:
        return [as_text(item) for item in ast.literal_eval(cell)]
    except (ValueError, SyntaxError, TypeError):
        raise InputError(
            gettext("{where}: expected a list such as ['one', 'two'].", where=where)
        ) from None
