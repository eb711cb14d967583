"""Gives the cells of a review's other columns to the records and spans that they belong to."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from ...records import as_text, is_blank
from .hidden_sheet import HiddenRecord, HiddenRow, restore, unshortened
from .invisibles import bare
from .rows import ReviewRow

_NO_CHANCE = 5  # records of several rows: notes do not fall on so many first rows by chance


def lead_row(rows: Sequence[ReviewRow]) -> ReviewRow:
    """Finds a record's first row that was not inserted.

    An inserted row has blank cells, and after a sort it may come first.
    """
    for row in rows:
        if not row.inserted:
            return row
    return rows[0]


def first_row_columns(records: Mapping[int, Sequence[ReviewRow]]) -> set[str]:
    """Finds the columns that an analyst filled only on each record's first row, as TESTO is."""
    open_names = {name for rows in records.values() for name in rows[0].others}
    filled: Counter[str] = Counter()
    of_several: Counter[str] = Counter()
    for rows in records.values():
        lead = lead_row(rows)
        for name in tuple(open_names):
            cell = lead.others.get(name)
            later = [row for row in rows if row is not lead and not is_blank(row.others.get(name))]
            if any(not row.inserted or row.others[name] != cell for row in later):
                open_names.remove(name)
            elif not is_blank(cell):
                filled[name] += 1
                of_several[name] += len(rows) > 1
    return {
        name
        for name in open_names
        if 2 * filled[name] > len(records) or of_several[name] >= _NO_CHANCE
    }


def record_fields(
    rows: Sequence[ReviewRow], hidden: HiddenRecord | None, on_first_rows: set[str]
) -> dict[str, Any]:
    """Gives a record its first row's values, unless one is a note on that row alone."""
    marks = hidden.fields if hidden else {}
    original = hidden.original if hidden else None
    lead, fields = lead_row(rows), {}
    for name, cell in lead.others.items():
        if original is not None and name in marks:
            cell = unshortened(cell, original.fields[name])
        if len(rows) > 1 and name not in on_first_rows and not is_blank(cell):
            cells = (row.others.get(name) for row in rows if not row.inserted)
            if name not in marks and any(map(is_blank, cells)):
                continue
        if name in marks:
            fields[name] = restore(cell, marks[name])
        elif not is_blank(cell):
            fields[name] = cell
    return fields


def span_fields(
    row: ReviewRow, lead: ReviewRow, shared: Mapping[str, Any], written: HiddenRow | None
) -> dict[str, Any]:
    """Gives a span those cells of its row that differ from its record's."""
    cells = {name: cell for name, cell in row.spans_fields.items() if not is_blank(cell)}
    if row.others != lead.others or not row.others.keys() <= shared.keys():
        for name, cell in row.others.items():
            theirs = lead.others.get(name) if name in shared else None
            if not is_blank(cell) and cell != theirs and bare(str(cell)) != bare(as_text(theirs)):
                cells.setdefault(name, cell)
    if written is not None and written.marks:
        return {name: restore(cell, written.marks.get(name)) for name, cell in cells.items()}
    return cells
