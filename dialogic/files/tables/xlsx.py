"""Reads workbooks as their authors see them.

Calamine reads the values of a .xlsx file. `sheet_xml` finds what it leaves out.
"""

import io
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from python_calamine import CalamineWorkbook

from ..packed.archives import attribute, main_part, open_archive, parse_part, related_parts
from .cells import ErrorValue, Sheet, UnsavedFormula
from .display import moment_text, number_display, plain_number
from .grid import Grid
from .sheet_xml import Displays, SheetXml, refuse_doctype

_PERCENT_FORMATS = {"9": "0%", "10": "0.00%"}  # built in, so that a file does not spell them out


def read_sheets(path: Path) -> list[Sheet]:
    """Reads a .xlsx, .xls or .ods file. The content says which, since suffixes get mixed up."""
    from .ods import read_ods
    from .xls import is_xls, read_xls

    if is_xls(path):
        return read_xls(path)
    with open_archive(path) as archive:
        if "content.xml" in archive.namelist():
            return read_ods(path, archive)
        return _read_xlsx(path, archive)


def _read_xlsx(path: Path, archive: ZipFile) -> list[Sheet]:
    main = main_part(archive)
    book, parts = parse_part(archive, main), related_parts(archive, main)
    kinds = dict(parts.values())
    displays = _displays(archive, kinds["styles"]) if "styles" in kinds else {}
    # XlsxWriter and its like save 0 for every formula, and ask the spreadsheet to compute them.
    uncomputed = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iter("{*}calcPr"))
    found = []
    with ZipFile(copy := io.BytesIO(), "w") as packed:
        for entry in book.iter("{*}sheet"):
            kind, name = parts[attribute(entry, "id") or ""]
            if kind == "worksheet":
                xml = SheetXml(path, archive.read(name), displays, uncomputed)
                packed.writestr(name, xml.packed())
                found.append((entry.get("name"), entry.get("state", "visible") != "visible", xml))
        for name in set(archive.namelist()) - set(packed.namelist()):
            if name.lower().endswith((".xml", ".rels")):
                packed.writestr(name, refuse_doctype(archive.read(name)))
    copy.seek(0)
    with CalamineWorkbook.from_filelike(copy) as values:
        return [
            _grid(values.get_sheet_by_name(name).to_python(skip_empty_area=False), xml).sheet(
                name, hidden
            )
            for name, hidden, xml in found
        ]


def _displays(archive: ZipFile, name: str) -> Displays:
    styles = parse_part(archive, name)
    formats = _PERCENT_FORMATS | {
        each.get("numFmtId"): each.get("formatCode", "")
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    return {
        str(index).encode(): display
        for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if (display := number_display(formats.get(style.get("numFmtId"), "")))
    }


def _grid(values: list[list[Any]], xml: SheetXml) -> Grid:
    grid = Grid(xml.places, merges=xml.merges, hidden_rows=xml.hidden_rows)
    for number, cells in zip(xml.numbers, values, strict=False):
        grid.rows[number] = [
            (cell or None) if type(cell) is str else _plain(cell) for cell in cells
        ]
    index = {place: at for at, place in enumerate(xml.places)}
    for number, column, shown in xml.shown:
        cells = grid.rows.setdefault(number, [])
        cells += [None] * (index[column] + 1 - len(cells))
        cells[index[column]] = shown
        if isinstance(shown, ErrorValue | UnsavedFormula):
            grid.faults.append((number, column, shown))
    grid.rows = dict(sorted(grid.rows.items()))
    return grid


def _plain(cell: Any) -> Any:
    if type(cell) is float:
        return plain_number(cell)
    return cell if isinstance(cell, int) else moment_text(cell)
