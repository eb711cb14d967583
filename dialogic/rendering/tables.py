"""A table of results, which a terminal, a page and a workbook all show alike."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tabulate import tabulate

from ..records import free_name

TABLES_MARK = b"dialogic tables"


class Share(float):
    """A number from 0 to 1 that reads as a percentage."""


def shown(value: Any, digits: int = 3) -> str:
    if isinstance(value, Share):
        return f"{value:.1%}"
    return (
        f"{value:.{digits}f}" if isinstance(value, float) else "" if value is None else str(value)
    )


@dataclass
class ReportTable:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    note: str = ""
    digits: int = 3

    def markdown(self, level: int = 2) -> str:
        grid = [
            [
                re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", shown(cell, self.digits)).replace(
                    "|", "\\|"
                )
                for cell in row
            ]
            for row in (self.columns, *self.rows)
        ]
        table = tabulate(grid[1:], grid[0], "github", disable_numparse=True)
        return "\n\n".join([f"{'#' * level} {self.title}", table, *filter(None, [self.note])])


def write_tables(path: Path, tables: Iterable[ReportTable]) -> None:
    """One sheet a table."""
    from ..formats.xlsx_writing import new_workbook, write_cell

    with new_workbook(path, TABLES_MARK) as book:
        bold = book.add_format({"bold": True})
        formats = {
            Share: book.add_format({"num_format": "0.0%"}),
            float: book.add_format({"num_format": "0.000"}),
        }
        taken: list[str] = []
        for table in tables:
            name = re.sub(r"[^\w ,()-]+", " ", table.title)[:26].strip()
            taken.append(free_name(name.lower(), taken))
            sheet = book.add_worksheet(name + taken[-1][len(name) :])
            sheet.set_column(0, 0, 30)
            sheet.set_column(1, max(1, len(table.columns)), 18)
            sheet.freeze_panes(1, 1)
            for row, cells in enumerate(
                (table.columns, *table.rows, [], [table.title], [table.note])
            ):
                for column, cell in enumerate(cells):
                    write_cell(sheet, row, column, cell, formats.get(type(cell)) if row else bold)
