"""Writes tables of results as the sheets of a workbook."""

import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ...inference.message import gettext
from ...messages import PageWording
from ...records import free_name
from ...rendering.numbers import Points, Probability, Ranged, Share
from ...rendering.tables import ReportTable
from .cell_limits import cell_value, check_size
from .xlsx_writer import Body, StyledRow, bulk_workbook

TABLES_MARK = b"dialogic tables"

_STYLES: dict[str, dict[str, Any]] = {
    "heading": {"bold": True, "text_wrap": True},
    "share": {"num_format": "0.0%"},
    "points": {"num_format": "+0.0;-0.0;0.0"},
    "probability": {"num_format": "0.0000"},
    "decimal": {"num_format": "0.000"},
}
_STYLE_OF = {Share: "share", Points: "points", Probability: "probability", float: "decimal"}
_NUMBERS = frozenset((int, float))


def write_tables(
    path: Path, tables: Iterable[ReportTable], language: str = "en", data: ReportTable | None = None
) -> None:
    """Writes one sheet for each table. `data` goes last, with nothing but its header and rows."""
    with bulk_workbook(path, TABLES_MARK) as (book, bodies):
        styles = {"plain": None} | {name: book.add_format(each) for name, each in _STYLES.items()}
        taken: list[str] = []

        def add_sheet(title: str, rows: Sequence[StyledRow]) -> Any:
            check_size(len(rows), len(rows[0][0]))
            sheet = book.add_worksheet(_sheet_name(title, taken))
            sheet.freeze_panes(1, 1)
            bodies.append(Body(sheet, rows, styles))
            return sheet

        for table in tables:
            header, *grid = _grid(table, language)
            rows: list[StyledRow] = [(_stored(header), ["heading"] * len(header))]
            for cells in (*grid, [], [table.title], [table.note]):
                rows.append((_stored(cells), [_STYLE_OF.get(type(c), "plain") for c in cells]))
            sheet = add_sheet(table.title, rows)
            sheet.set_column(0, 0, 30)
            sheet.set_column(1, max(1, len(header)), 18)
        if data is not None:
            plain = ["plain"] * len(data.columns)
            add_sheet(data.title, [(_stored(cells), plain) for cells in (data.columns, *data.rows)])


def _sheet_name(title: str, taken: list[str]) -> str:
    name = " ".join(re.sub(r"[^\w ,()-]+", " ", title).split())[:26].strip()
    taken.append(free_name(name.lower(), taken))
    return name + taken[-1][len(name.lower()) :]


def _grid(table: ReportTable, language: str) -> list[list[Any]]:
    """The header and rows, with each end of an interval in a column of its own."""
    ranged = table.columns_of(Ranged)
    grid: list[list[Any]] = [[] for _ in range(len(table.rows) + 1)]
    for at, name in enumerate(table.columns):
        ends = gettext("{name}: 95% CI from", name=name), gettext("{name}: 95% CI to", name=name)
        grid[0] += [name, *map(PageWording(language), ends if ranged[at] else ())]
        for cells, row in zip(grid[1:], table.rows, strict=True):
            if isinstance(row[at], Ranged):
                cells += vars(row[at]).values()
            else:
                cells += [row[at], None, None] if ranged[at] else [row[at]]
    return grid


def _stored(cells: Iterable[Any]) -> list[Any]:
    # A sheet of data has up to millions of cells, and nearly all are plain numbers.
    return [c if type(c) in _NUMBERS and -1e15 < c < 1e15 else _stored_cell(c) for c in cells]


def _stored_cell(cell: Any) -> Any:
    if not isinstance(cell, float):
        return cell_value(cell)
    if math.isnan(cell):
        return None
    return cell_value(float(100 * cell if isinstance(cell, Points) else cell))
