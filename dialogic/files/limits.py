"""Sizes past which input is refused, far above real use."""

from pathlib import Path
from zipfile import BadZipFile, ZipFile

from ..inference.errors import InputError
from ..inference.message import gettext
from .places import Place

MAX_TEXT_CHARACTERS = 2_000_000
MAX_LINE_CHARACTERS = 50_000_000  # of one CSV or JSONL line, with its other fields
MAX_UNPACKED_BYTES = 500_000_000  # of a zipped file, such as a .xlsx, which is read whole
MAX_XLS_BYTES = 100_000_000
MAX_RTF_BYTES = 20_000_000
MAX_PDF_BYTES, MAX_PDF_PAGES = 100_000_000, 2_000
MAX_TRANSCRIPT_BYTES = 20_000_000  # some 200 hours of speech
MAX_SHEET_CELLS = 30_000_000  # the rows that hold a value, times the columns that do
MAX_FILES = 5_000

EXCEL_ROWS, EXCEL_COLUMNS, CELL_CHARACTERS = 1_048_576, 16_384, 32_767


def check_file(path: Path) -> None:
    """Refuses a path that is no file."""
    if path.is_dir():
        raise InputError(gettext("{file} is a folder. Name a file.", file=path), code="is_folder")
    if not path.exists():
        raise InputError(gettext("{file}: no such file.", file=path), code="no_such_file")


def check_text(text: str, where: Place) -> str:
    """Gives the text back, unless it is too long."""
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InputError(
            gettext(
                "{where}: the text has {length:,} characters, and the limit is {limit:,}. Split it "
                "into several texts.",
                where=where,
                length=len(text),
                limit=MAX_TEXT_CHARACTERS,
            ),
            code="text_past_limit",
        )
    return text


def check_size(path: Path, limit: int) -> None:
    """Refuses a file of more than `limit` bytes."""
    if (size := path.stat().st_size) > limit:
        raise InputError(
            gettext(
                "{file} is {size:,.1f} MB, and the limit is {limit:,} MB. Split it.",
                file=path,
                size=size / 10**6,
                limit=limit // 10**6,
            ),
            code="file_past_limit",
        )


def check_pages(path: Path, count: int) -> None:
    """Refuses a PDF with too many pages."""
    if count > MAX_PDF_PAGES:
        raise InputError(
            gettext(
                "{file} has {pages:,} pages, and the limit is {limit:,}. Split it.",
                file=path,
                pages=count,
                limit=MAX_PDF_PAGES,
            ),
            code="file_past_limit",
        )


def check_cells(path: Path, count: int) -> None:
    """Refuses a sheet with too many cells."""
    if count > MAX_SHEET_CELLS:
        raise InputError(
            gettext(
                "{file} has a sheet of {cells:,} cells, and the limit is {limit:,}. Split it, or "
                "save it as .csv.",
                file=path,
                cells=count,
                limit=MAX_SHEET_CELLS,
            ),
            code="sheet_past_limit",
        )


def check_archive(path: Path) -> None:
    """Refuses a zipped document that is damaged, or too large once unpacked."""
    try:
        with path.open("rb") as file, ZipFile(file) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except (BadZipFile, NotImplementedError, ValueError):
        raise InputError(
            gettext(
                "{file} is not a readable {suffix} file. It may be damaged, protected by a "
                "password or in another format. Open it and save it again as {suffix}.",
                file=path,
                suffix=path.suffix,
            ),
            code="damaged_file",
        ) from None
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            gettext(
                "{file} unpacks to {size:,} MB, and the limit is {limit:,} MB. Split it, or save "
                "it as .csv.",
                file=path,
                size=size // 10**6,
                limit=MAX_UNPACKED_BYTES // 10**6,
            ),
            code="file_past_limit",
        )
