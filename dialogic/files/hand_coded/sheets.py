"""All the sheets of a file that was coded by hand, the uncoded ones too."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from ..alignment import skeleton
from ..tables.table import TEXT_NAMES, Table
from .coders import SPAN_NAMES, CodingColumns, coding_columns, has_coding, label_columns
from .layout import RawRecord, required_column, table_records


def typed_records(
    tables: Sequence[Table], label_column: str | None
) -> tuple[list[RawRecord], list[str]]:
    """Reads the records, and names the columns of labels where there are several to choose from.

    A sheet with no coding yet adds those of its texts that the coded sheets do not hold.
    """
    tables = [replace(table, rows=list(table.rows)) for table in tables]
    if not any(codings := [has_coding(table) for table in tables]):
        required_column(tables[0], SPAN_NAMES)
    sheets, choices = [], []
    for table, is_coding in zip(tables, codings, strict=True):
        if is_coding and len(several := label_columns(table)) > 1:
            choices = [table.columns[at] for at in several]
        if is_coding:
            sheets.append(list(table_records(table, coding_columns(table, label_column))))
        elif (text_at := table.find(TEXT_NAMES)) is not None:
            sheets.append(list(table_records(table, CodingColumns(text_at, None, None))))
        else:
            sheets.append([])
    if not all(codings):
        held = Counter(skeleton(raw.text) for raws in compress(sheets, codings) for raw in raws)
        for raws, is_coding in zip(sheets, codings, strict=True):
            raws[:] = [raw for raw in raws if is_coding or not _take(held, skeleton(raw.text))]
    return [raw for raws in sheets for raw in raws], choices


def _take(held: Counter[str], key: str) -> bool:
    held[key] -= 1
    return held[key] >= 0
