"""Finds the rows of a record in its text, after an analyst has split, joined or moved them."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..formats.alignment import exact_starts, locate, skeleton, visible
from ..formats.cells import as_text
from ..inference.errors import InputError
from ..inference.spans import Span, partition
from ..records import Record
from .layout import cell_pieces

logger = logging.getLogger(__name__)


@dataclass(eq=False)
class ReviewRow:
    where: str
    cells: dict[str, Any]  # by the keys of HEADERS
    others: dict[str, Any]  # by field name
    record: int | None
    position: float

    @property
    def piece(self) -> str:
        return as_text(self.cells["span"])


def place_rows(record: Record, rows: Sequence[ReviewRow]) -> list[tuple[Span, ReviewRow | None]]:
    """A partition of the record's text, with each part's row. Text that no row holds has None."""
    text = record.text
    rows = sorted((row for row in rows if row.piece.strip()), key=lambda row: row.position)
    written = [
        Span(*piece)
        for span in record.spans
        for piece in cell_pieces(text, span["start"], span["end"])
    ]
    if [visible(row.piece) for row in rows] == [visible(text[at.start : at.end]) for at in written]:
        return list(zip(written, rows, strict=True))
    if (verbatim := _verbatim(text, rows)) is not None:
        return list(zip(verbatim, rows, strict=True))
    rows = [row for row in rows if visible(row.piece)]
    for order in (rows, _in_text_order(text, rows)):
        if order and (starts := exact_starts(text, [row.piece for row in order])) is not None:
            return list(zip(partition(text, starts), order, strict=True))

    parts = locate(text, [row.piece for row in rows])
    found = {owner for _, owner in parts}
    for index, row in enumerate(rows):
        if index not in found:
            twice = skeleton(row.piece) in skeleton(text)
            problem = (
                "is in other rows too" if twice else f"is not in the text of record {row.record}"
            )
            raise InputError(
                f'{row.where}: "{row.piece[:50]}" {problem}. Correct the span, or delete the row.'
            )
    if rows:
        logger.warning(
            "%s: the spans of this record differ from its text. The original wording is kept%s.",
            rows[0].where,
            ", and what no row holds has no label" if None in found else "",
        )
    placed = [(span, None if owner is None else rows[owner]) for span, owner in parts]
    return placed or [(span, None) for span in partition(text)]


def _verbatim(text: str, rows: Sequence[ReviewRow]) -> list[Span] | None:
    """The rows' places, if they follow each other in the text to the character."""
    spans, end = [], 0
    for row in rows:
        piece = row.piece.strip()
        start = text.find(piece, end)
        if start < 0 or text[end:start].strip():
            return None
        end = start + len(piece)
        spans.append(Span(start, end))
    return None if text[end:].strip() else spans


def _in_text_order(text: str, rows: Sequence[ReviewRow]) -> list[ReviewRow]:
    """For rows that share a position, or have none. Gives the rows unchanged if it cannot tell."""
    letters, offset = visible(text), 0
    waiting = {row: visible(row.piece) for row in rows}
    ordered = []
    while waiting:
        fitting = [row for row, piece in waiting.items() if letters.startswith(piece, offset)]
        if not fitting:
            return list(rows)
        ordered.append(max(fitting, key=lambda row: len(waiting[row])))
        offset += len(waiting.pop(ordered[-1]))
    return ordered
