"""A table of results, which a terminal, a page and a workbook all show alike."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tabulate import tabulate

from ..records import free_name
from .numbers import Points, Probability, Ranged, Share, shown

TABLES_MARK = b"dialogic tables"
_BOUNDS = {"it": ("IC 95% da", "IC 95% a"), "en": ("95% CI from", "95% CI to")}


@dataclass
class ReportTable:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    note: str = ""
    digits: int = 3
    matrix: bool = False  # many narrow columns, with the rows' names
    keys: Sequence[Mapping[str, str]] = ()  # for each row, what finds the spans behind it

    def markdown(self, level: int = 2, language: str = "en") -> str:
        grid = [
            [re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", cell).replace("|", "\\|") for cell in row]
            for row in ([shown(name) for name in self.columns], *self.shown_rows(language))
        ]
        table = tabulate(grid[1:], grid[0], "github", disable_numparse=True)
        return "\n\n".join([f"{'#' * level} {self.title}", table, *filter(None, [self.note])])

    def shown_rows(self, language: str) -> list[list[str]]:
        return [[shown(cell, self.digits, language) for cell in row] for row in self.rows]

    def columns_of(self, *kinds: type) -> list[bool]:
        """For each column, whether it holds a cell of one of these types."""
        return [
            any(isinstance(row[at], kinds) for row in self.rows) for at in range(len(self.columns))
        ]

    def numeric(self) -> list[bool]:
        return self.columns_of(int, float, Ranged)

    def to_page(self, language: str) -> dict[str, Any]:
        """As JSON data, with every cell as it reads."""
        return {
            "title": self.title,
            "columns": list(self.columns),
            "rows": self.shown_rows(language),
            "numeric": self.numeric(),
            "note": self.note,
            "matrix": self.matrix,
            "keys": list(self.keys),
        }


def write_tables(
    path: Path, tables: Iterable[ReportTable], language: str = "en", data: ReportTable | None = None
) -> None:
    """One sheet a table. `data` goes last, with nothing but its header and rows."""
    from ..files.tables.data_sheet import copy_with_rows

    if data is None:
        _write_sheets(path, tables, language)
        return
    with TemporaryDirectory() as folder:
        _write_sheets(Path(folder, "tables.xlsx"), tables, language, data.title)
        copy_with_rows(Path(folder, "tables.xlsx"), path, [data.columns, *data.rows])


def _write_sheets(
    path: Path, tables: Iterable[ReportTable], language: str, empty_sheet: str | None = None
) -> None:
    from ..files.tables.xlsx_writing import new_workbook, write_cell

    with new_workbook(path, TABLES_MARK) as book:
        bold = book.add_format({"bold": True, "text_wrap": True, "valign": "top"})
        formats = {
            Share: book.add_format({"num_format": "0.0%"}),
            Points: book.add_format({"num_format": "+0.0;-0.0;0.0"}),
            Probability: book.add_format({"num_format": "0.0000"}),
            float: book.add_format({"num_format": "0.000"}),
        }
        taken: list[str] = []
        for table in tables:
            grid = _grid(table, language)
            sheet = book.add_worksheet(_sheet_name(table.title, taken))
            sheet.set_column(0, 0, 30)
            sheet.set_column(1, max(1, len(grid[0])), 18)
            sheet.freeze_panes(1, 1)
            for row, cells in enumerate((*grid, [], [table.title], [table.note])):
                for column, cell in enumerate(cells):
                    style = formats.get(type(cell)) if row else bold
                    write_cell(sheet, row, column, _stored(cell), style)
        if empty_sheet is not None:
            book.add_worksheet(_sheet_name(empty_sheet, taken)).freeze_panes(1, 1)


def _sheet_name(title: str, taken: list[str]) -> str:
    name = " ".join(re.sub(r"[^\w ,()-]+", " ", title).split())[:26].strip()
    taken.append(free_name(name.lower(), taken))
    return name + taken[-1][len(name.lower()) :]


def _grid(table: ReportTable, language: str) -> list[list[Any]]:
    """The header and rows, with each end of an interval in a column of its own."""
    ranged = table.columns_of(Ranged)
    grid: list[list[Any]] = [[] for _ in range(len(table.rows) + 1)]
    for at, name in enumerate(table.columns):
        grid[0] += [name, *(f"{name}: {end}" for end in _BOUNDS[language] if ranged[at])]
        for cells, row in zip(grid[1:], table.rows, strict=True):
            if isinstance(row[at], Ranged):
                cells += vars(row[at]).values()
            else:
                cells += [row[at], None, None] if ranged[at] else [row[at]]
    return grid


def _stored(cell: Any) -> Any:
    if isinstance(cell, float) and math.isnan(cell):
        return None
    return 100 * cell if isinstance(cell, Points) else cell
