"""Fills a sheet of plain data. XlsxWriter takes ten times as long over a million cells."""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from xlsxwriter.utility import xl_col_to_name

from ...atomic import atomic_path
from .xlsx_writing import cell_value

# Excel spells a control character as _x000B_, so text that looks like that is escaped too.
_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f]|_(?=x[0-9A-Fa-f]{4}_)")
_NUMBERS = frozenset((int, float))


def copy_with_rows(workbook: Path, path: Path, rows: Sequence[Sequence[object]]) -> None:
    """Copies a workbook whose last sheet is empty, with these rows in that sheet."""
    letters = [xl_col_to_name(at) for at in range(len(rows[0]))]
    with (
        ZipFile(workbook) as source,
        atomic_path(path) as scratch,
        ZipFile(scratch, "w", ZIP_DEFLATED, compresslevel=1) as copy,
    ):
        copy.comment = source.comment
        sheets = sum(name.startswith("xl/worksheets/sheet") for name in source.namelist())
        for name in source.namelist():
            if name != f"xl/worksheets/sheet{sheets}.xml":
                copy.writestr(name, source.read(name))
                continue
            head, tail = source.read(name).decode().split("<sheetData/>")
            head = head.replace('ref="A1"/>', f'ref="A1:{letters[-1]}{len(rows)}"/>', 1)
            body = "".join(_row(str(at), letters, cells) for at, cells in enumerate(rows, 1))
            copy.writestr(name, f"{head}<sheetData>{body}</sheetData>{tail}")


def _row(number: str, letters: Sequence[str], cells: Sequence[object]) -> str:
    written = [
        f'<c r="{letter}{number}"><v>{cell}</v></c>'
        if type(cell) in _NUMBERS and -1e15 < cell < 1e15  # type: ignore[operator]
        else f'<c r="{letter}{number}" t="inlineStr">{_inline(_as_text(cell))}</c>'
        for letter, cell in zip(letters, cells, strict=True)
        if cell is not None and cell == cell  # NaN is a missing value too
    ]
    return f'<row r="{number}">{"".join(written)}</row>'


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else str(cell_value(value))


@lru_cache(maxsize=1024)  # a group's name recurs in every row
def _inline(text: str) -> str:
    text = _ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", str(cell_value(text)))
    return f'<is><t xml:space="preserve">{escape(text)}</t></is>'
