"""Writes .xlsx workbooks, in which text stays text.

XlsxWriter spends most of its time on each cell's bookkeeping. So it writes the workbook with its
styles and rules, and the rows go into that as plain XML.
"""

import datetime
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name

from ...atomic import atomic_path
from .cell_limits import NOT_XML, cell_value, check_size

StyledRow = tuple[Sequence[Any], Sequence[str]]  # cells that fit, and each one's style by name

_EPOCH = datetime.datetime(1899, 12, 30)
_DAY = datetime.timedelta(days=1)
_CONTROL = r"\x01-\x08\x0b-\x1f"
# ECMA-376 spells a control character as _xHHHH_, and so must spell a "_" that looks like one.
_ESCAPED = re.compile(rf"[{_CONTROL}]|_(?=x[0-9A-Fa-f]{{4}}[_{_CONTROL}])")
_SUSPECT_BYTES = bytes([*range(9), *range(11, 32), 0xED, 0xEF])  # those, and NOT_XML, in UTF-8
_ROWS_A_WRITE = 2_000


class Body(NamedTuple):
    sheet: Any  # an XlsxWriter worksheet with no cells
    rows: Sequence[StyledRow]
    styles: Mapping[str, Any]  # its formats by name, with None for the default


@contextmanager
def bulk_workbook(path: Path, mark: bytes = b"") -> Iterator[tuple[Any, list[Body]]]:
    """Gives a workbook and a list for its sheets' rows, and saves both when the block ends.

    `mark` goes in the archive's comment, which a spreadsheet drops when it saves.
    """
    options = {"in_memory": True, "default_format_properties": {"valign": "top"}}
    book, bodies = Workbook(frame := io.BytesIO(), options), list[Body]()
    yield book, bodies
    for body in bodies:  # a row of samples, from which to read each style's number
        for column, style in enumerate(body.styles.values()):
            body.sheet.write_number(0, column, 0, style)
    book.close()
    parts = {f"xl/worksheets/sheet{body.sheet.index + 1}.xml": body for body in bodies}
    with (
        atomic_path(path) as scratch,
        ZipFile(frame) as source,
        ZipFile(scratch, "w", ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.comment = mark
        for name in source.namelist():
            if name not in parts:
                archive.writestr(name, source.read(name))
                continue
            with archive.open(name, "w") as member:
                _write(member, _sheet_xml(source.read(name).decode(), parts[name]))


def write_cell(sheet: Any, row: int, column: int, value: Any, style: Any = None) -> None:
    """Writes one cell of a small sheet that has no `Body`."""
    check_size(row + 1, column + 1)
    value = cell_value(value)
    if value is None or value == "":
        sheet.write_blank(row, column, None, style)
    elif not isinstance(value, str):
        sheet.write(row, column, value, style)
    elif value.startswith("<r>") and value.endswith("</r>"):  # XlsxWriter would copy it as XML
        sheet.write_rich_string(row, column, *value[:2], value[2:], *([style] if style else []))
    else:
        sheet.write_string(row, column, value, style)


def _write(member: IO[bytes], rows: Iterator[str]) -> None:
    """One batch is compressed, on another core, while the next is made."""
    with ThreadPoolExecutor(1) as thread:
        written = thread.submit(int)
        while batch := b"".join(map(_encoded, islice(rows, _ROWS_A_WRITE))):
            written.result()
            written = thread.submit(member.write, batch)
        written.result()


def _sheet_xml(frame: str, body: Body) -> Iterator[str]:
    head, samples, tail = re.split("</?sheetData>", frame)
    styled = dict(zip(body.styles, re.findall(r'<c r="\w+"([^>]*)>', samples), strict=True))
    letters = [xl_col_to_name(at) for at in range(max(len(cells) for cells, _ in body.rows))]
    yield re.sub(r'(?<=<dimension ref=")[^"]*', f"A1:{letters[-1]}{len(body.rows)}", head)
    yield "<sheetData>"
    short: dict[str, str] = {}  # labels and groups recur on most rows
    for number, (cells, styles) in enumerate(body.rows, 1):
        row = str(number)
        parts = [f'<row r="{row}">']
        for letter, value, style in zip(letters, cells, styles, strict=False):
            if isinstance(value, str):
                if not value:
                    continue
                if len(value) > 40:
                    content = _text_xml(value)
                elif not (content := short.get(value, "")):
                    content = short[value] = _text_xml(value)
            elif value is None:
                continue
            else:
                content = f"><v>{value}</v>" if type(value) is int else _number_xml(value)
            parts.append(f'<c r="{letter}{row}"{styled[style]}{content}</c>')
        parts.append("</row>")
        yield "".join(parts)
    yield "</sheetData>" + tail


def _encoded(xml: str) -> bytes:
    """A row in UTF-8, with what XML cannot hold escaped."""
    raw = xml.encode(errors="surrogatepass")
    if len(raw.translate(None, _SUSPECT_BYTES)) == len(raw) and not (b"_" in raw and b"_x" in raw):
        return raw
    xml = _ESCAPED.sub(lambda match: f"_x{ord(match[0]):04X}_", NOT_XML.sub("\ufffd", xml))
    return xml.encode()


def _text_xml(text: str) -> str:
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    space = ' xml:space="preserve"' if text[0].isspace() or text[-1].isspace() else ""
    return f' t="inlineStr"><is><t{space}>{text}</t></is>'


def _number_xml(value: float | datetime.date) -> str:
    if isinstance(value, bool):
        return f' t="b"><v>{value:d}</v>'
    if isinstance(value, datetime.datetime):
        value = (value - _EPOCH) / _DAY
    elif isinstance(value, datetime.date):
        value = (value - _EPOCH.date()).days
    return f"><v>{value}</v>"
