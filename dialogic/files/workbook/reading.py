"""Reads a review file back: the texts as the sheet shows them, with the analyst's corrections."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ...editing.edits import Edit
from ...inference.errors import InputError
from ...inference.message import Message, ngettext
from ...inference.spans import LabelledSpan
from ...notices import warn
from ...records import Record, as_text, complete_span, is_blank
from ..alignment import skeleton
from ..tables.table import Table
from . import row_messages
from .changed_cuts import recut_rows
from .fields import first_row_columns, lead_row, record_fields, span_fields
from .grouping import group_rows, record_text
from .hidden_sheet import HiddenRecord, HiddenRow, HiddenSheet, restore, unshortened
from .invisibles import bare
from .layout import QUESTION_FIELD, question_field
from .locate_rows import Part, Placement, find_rows
from .rows import ReviewRow, review_rows
from .sampling import fit_audit, read_audit
from .verdicts import Verdicts, is_marked

_Problem = Callable[[ReviewRow], Message]
_MOST_WARNINGS = 20  # of one kind


def restore_records(
    tables: Sequence[Table], hidden: HiddenSheet, labels: Sequence[str]
) -> dict[int, Record]:
    """Reads a review's tables as records, by their numbers, and warns of doubtful edits.

    A .csv has nothing `hidden`, and is read from its cells alone.
    """
    rows = [row for table in tables for row in review_rows(table, hidden)]
    grouped = group_rows(rows, hidden.records)
    source = tables[0].source if tables else ""
    if deleted := len(hidden.records.keys() - grouped.keys()):
        warn(
            ngettext(
                "{source}: {count:,} record has no rows any more, and is left out.",
                "{source}: {count:,} records have no rows any more, and are left out.",
                deleted,
                source=source,
            )
        )
    reader = _Reader(grouped, hidden.records, tuple(labels))
    records = {number: reader.record(number) for number in grouped}
    if unsaid := sum(max(0, count - _MOST_WARNINGS) for count in reader.warned.values()):
        warn(
            ngettext(
                "{source}: and {count:,} more such row.",
                "{source}: and {count:,} more such rows.",
                unsaid,
                source=source,
            )
        )
    return records


class _Reader:
    def __init__(
        self,
        grouped: Mapping[int, Sequence[ReviewRow]],
        hidden_records: Mapping[int, HiddenRecord],
        labels: tuple[str, ...],
    ) -> None:
        self.grouped, self.hidden_records, self.verdicts = grouped, hidden_records, Verdicts(labels)
        self.on_first_rows = first_row_columns(grouped)
        self.warned: Counter[_Problem] = Counter()
        self.questions: dict[int, Any] = {}  # as some record that shares each one still shows it
        for number, rows in grouped.items():
            if number in hidden_records and (cell := _question(rows)) is not None:
                self.questions.setdefault(hidden_records[number].question, cell)

    def record(self, number: int) -> Record:
        rows, hidden = self.grouped[number], self.hidden_records.get(number)
        text, as_written = record_text(rows, hidden)
        record = Record(text, record_fields(rows, hidden, self.on_first_rows))
        self._add_question(record, rows, hidden, as_written)
        record.origin = next((str(cell) for row in rows if (cell := row.cells["origin"])), "")
        record.audit = read_audit(rows, self.verdicts.labels)
        if record.audit is None and rows[0].cells["sample"] and is_marked(rows[0], "sample"):
            self._warn(row_messages.sample_unfounded, rows[0])
        if hidden is not None and as_written and _untouched(text, rows, hidden):
            parts = [
                Part(at.start, at.end, row) for at, row in zip(hidden.rows, rows, strict=False)
            ]
            written, recut = dict(zip(rows, hidden.rows, strict=False)), set[ReviewRow]()
        else:
            count = len(hidden.rows) if hidden else lead_row(rows).rows_written
            placement = find_rows(text, rows, count)
            self._report(text, rows, placement, as_written or hidden is None)
            recut, written = recut_rows(rows, placement, hidden, as_written)
            if not as_written:  # so the numbers may have slipped, and the cells must agree
                written = {
                    row: at
                    for row, at in written.items()
                    if self.verdicts.suggestion(row) in (None, at.suggestion)
                }
            parts = _without_deleted(record, placement, written, as_written)
        record.spans = self._spans(record, rows, parts, written, recut)
        return record

    def _add_question(
        self,
        record: Record,
        rows: Sequence[ReviewRow],
        hidden: HiddenRecord | None,
        as_written: bool,
    ) -> None:
        cell = _question(rows)
        if hidden is None:
            stamp = as_text(lead_row(rows).cells.get("version")).lstrip().split(" ", 1)
            if cell is not None:
                record.question_field = stamp[1] if stamp[1:] else question_field(record.fields)
                record.fields = {record.question_field: None} | record.fields
                record.fields[record.question_field] = cell
            return
        name = hidden.question_field or QUESTION_FIELD
        original = hidden.original.question if hidden.original else None
        if cell is None and hidden.question and lead_row(rows).position > 1:
            has_column = rows[0].has("question")
            cell = self.questions.get(hidden.question, original if as_written else None)
            cell = cell if has_column else None
            if cell is None and has_column:
                self._warn(row_messages.question_gone, rows[0])
        record.question_field = hidden.question_field if cell is None else name
        if cell is not None or (name in hidden.fields and rows[0].has("question")):
            record.fields[name] = restore(unshortened(cell, original), hidden.fields.get(name))
        order = [each for each in hidden.fields if each in record.fields]
        record.fields = dict.fromkeys(order) | record.fields

    def _spans(
        self,
        record: Record,
        rows: Sequence[ReviewRow],
        parts: Sequence[Part],
        written: Mapping[ReviewRow, HiddenRow],
        recut: set[ReviewRow],
    ) -> list[LabelledSpan]:
        lead = lead_row(rows)
        spans: list[dict[str, Any]] = []
        above = None
        for start, end, row in parts:
            keys: dict[str, Any] = {"label": None}
            if row is not None:
                hidden = written.get(row)
                keys = self.verdicts.keys(row, hidden)
                if row in recut:
                    keys["cut"] = "person"
                if fields := span_fields(row, lead, record.fields, hidden):
                    keys["fields"] = fields
                if hidden is not None and hidden.continues and keys == above:
                    spans[-1]["end"] = end
                    continue
            spans.append({"start": start, "end": end, **keys})
            above = keys
        for span in spans:  # the parts of a long span keep the spaces between them
            if (piece := record.text[span["start"] : span["end"]]) != piece.strip():
                span["start"] += len(piece) - len(piece.lstrip())
                span["end"] -= len(piece) - len(piece.rstrip())
        return [complete_span(record.text, span) for span in spans]

    def _report(
        self, text: str, rows: Sequence[ReviewRow], placement: Placement, as_written: bool
    ) -> None:
        """`as_written` is true also where nothing tells whether the text was edited."""
        if placement.exact:
            return
        if placement.unclear_end:
            raise InputError(row_messages.unclear_end(rows[-1]))
        for row in placement.lost:
            twice = bool(letters := skeleton(row.piece)) and letters in skeleton(text)
            if row.inserted or (twice and as_written):
                raise InputError(
                    row_messages.in_other_rows(row) if twice else row_messages.not_in_record(row)
                )
            self._warn(row_messages.row_not_in_text, row)
        differing = {
            row: None
            for start, end, row in placement.parts
            if row is not None
            and bare(row.piece) != bare(text[start:end])
            and (row.piece.strip() or not is_blank(row.cells["label"]))
        }
        for row in differing:
            self._warn(row_messages.span_differs if as_written else row_messages.text_differs, row)
        above = rows[0]
        for part in placement.parts:
            if part.row is None:
                self._warn(row_messages.text_unheld, above)
            above = part.row or above
        if placement.deleted:
            self._warn(row_messages.row_deleted, rows[0])

    def _warn(self, problem: _Problem, row: ReviewRow) -> None:
        self.warned[problem] += 1
        if self.warned[problem] <= _MOST_WARNINGS:
            warn(problem(row))


def _question(rows: Sequence[ReviewRow]) -> Any:
    return next((cell for row in rows if not is_blank(cell := row.cells["question"])), None)


def _untouched(text: str, rows: Sequence[ReviewRow], hidden: HiddenRecord) -> bool:
    """Whether the rows hold the very spans that we wrote."""
    if not hidden.rows:
        return len(rows) == 1 and is_blank(rows[0].piece) and is_blank(rows[0].cells["label"])
    return len(rows) == len(hidden.rows) and all(
        row.piece == (piece := text[at.start : at.end]) or bare(row.piece) == bare(piece)
        for row, at in zip(rows, hidden.rows, strict=True)
    )


def _without_deleted(
    record: Record, placement: Placement, written: Mapping[ReviewRow, HiddenRow], as_written: bool
) -> list[Part]:
    """Takes the words of deleted rows out of the record, and moves the other parts to fit."""
    text = record.text
    if record.audit is not None and not as_written:
        starts = {row: start for start, _, row in reversed(placement.parts)}
        moved = [(at.start, starts[row]) for row, at in written.items() if row in starts]
        record.audit = fit_audit(record.audit, text, moved)
    if not placement.deleted:
        return placement.parts
    edit = Edit.removing(text, placement.deleted)
    record.text, record.audit = edit.text, record.audit and edit.move_audit(record.audit)
    places = ((edit.move(start, end), row) for start, end, row in placement.parts)
    return [Part(*place, row) for place, row in places if place]
