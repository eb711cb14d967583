"""A table of results, which a terminal, a page and a workbook all show alike."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tabulate import tabulate

from .numbers import Ranged, shown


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
        """The table under a heading of this level, with its note."""
        grid = [
            [re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", cell).replace("|", "\\|") for cell in row]
            for row in ([shown(name) for name in self.columns], *self.shown_rows(language))
        ]
        table = tabulate(grid[1:], grid[0], "github", disable_numparse=True)
        return "\n\n".join([f"{'#' * level} {self.title}", table, *filter(None, [self.note])])

    def shown_rows(self, language: str) -> list[list[str]]:
        """The rows, with every cell as it reads in this language."""
        return [[shown(cell, self.digits, language) for cell in row] for row in self.rows]

    def columns_of(self, *kinds: type) -> list[bool]:
        """For each column, whether it holds a cell of one of these types."""
        return [
            any(isinstance(row[at], kinds) for row in self.rows) for at in range(len(self.columns))
        ]

    def numeric(self) -> list[bool]:
        """For each column, whether it holds numbers."""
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
