"""A sheet's cells as a workbook's reader finds them, and the rows that they make."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from xlsxwriter.utility import xl_col_to_name

from .cells import Row, Sheet

_WIDEST_GAP = 3  # empty columns in a row that still count as the table's


@dataclass
class Grid:
    """Rows are numbered from 1, and columns from 0."""

    places: Sequence[int]  # the columns that `rows` hold, from `kept_columns`
    rows: dict[int, list[Any]] = field(default_factory=dict)  # in order, with None for a blank
    merges: list[tuple[int, int, int]] = field(default_factory=list)  # column, first and last row
    hidden_rows: list[int] = field(default_factory=list)
    faults: list[tuple[int, int, str]] = field(default_factory=list)  # row, column and value

    def sheet(self, name: str, hidden: bool) -> Sheet:
        for cells in self.rows.values():
            while cells and cells[-1] is None:
                cells.pop()
        rows = {number: cells for number, cells in self.rows.items() if cells}
        used = [
            place
            for place, column in zip(self.places, zip_longest(*rows.values()), strict=False)
            if column.count(None) < len(column)
        ]
        places = kept_columns(used)
        if places != list(self.places[: len(places)]):
            old = {place: at for at, place in enumerate(self.places)}
            kept = [old[place] for place in places]
            rows = {
                number: [cells[at] for at in kept if at < len(cells)]
                for number, cells in rows.items()
            }
        merged = self._fill_merges(rows, places)
        nothing: frozenset[int] = frozenset()
        return Sheet(
            name,
            hidden,
            [Row(number, cells, merged.get(number, nothing)) for number, cells in rows.items()],
            places,
            [number for number in self.hidden_rows if number in rows],
            [(f"{xl_col_to_name(column)}{row}", value) for row, column, value in self.faults],
        )

    def _fill_merges(
        self, rows: dict[int, list[Any]], places: Sequence[int]
    ) -> dict[int, frozenset[int]]:
        numbers, index = list(rows), {place: at for at, place in enumerate(places)}
        merged: dict[int, frozenset[int]] = {}
        for column, first, last in self.merges:
            top, at = rows.get(first, ()), index.get(column)
            if at is None or at >= len(top) or top[at] is None:
                continue
            for number in numbers[bisect_right(numbers, first) : bisect_right(numbers, last)]:
                rows[number] += [None] * (at + 1 - len(rows[number]))
                rows[number][at] = top[at]
                merged[number] = merged.get(number, frozenset()) | {at}
        return merged


def kept_columns(used: Iterable[int]) -> list[int]:
    """The used columns and the short gaps between them, so that a far cell costs nothing."""
    kept: list[int] = []
    for column in sorted(used):
        start = kept[-1] + 1 if kept else 0
        kept += range(start, column + 1) if column - start <= _WIDEST_GAP else [column]
    return kept
