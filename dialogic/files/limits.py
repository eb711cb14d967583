"""Sizes past which input is refused, far above real use."""

from pathlib import Path
from zipfile import BadZipFile, ZipFile

from ..inference.errors import InputError

MAX_TEXT_CHARACTERS = 2_000_000
MAX_LINE_CHARACTERS = 50_000_000  # of one CSV or JSONL line, with its other fields
MAX_UNPACKED_BYTES = 500_000_000  # of a .xlsx, .ods or .docx file, which is read whole
MAX_XLS_BYTES = 100_000_000
MAX_TRANSCRIPT_BYTES = 20_000_000  # some 200 hours of speech
MAX_SHEET_CELLS = 30_000_000  # the rows that hold a value, times the columns that do
MAX_FILES = 5_000

EXCEL_ROWS, EXCEL_COLUMNS, CELL_CHARACTERS = 1_048_576, 16_384, 32_767


def check_file(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file.", code="is_folder", file=path.name)
    if not path.exists():
        raise InputError(f"{path}: no such file.", code="no_such_file", file=path.name)


def check_text(text: str, where: str) -> str:
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InputError(
            f"{where}: the text has {len(text):,} characters, and the limit is "
            f"{MAX_TEXT_CHARACTERS:,}. Split it into several texts.",
            code="text_past_limit",
            length=len(text),
            limit=MAX_TEXT_CHARACTERS,
        )
    return text


def check_size(path: Path, limit: int) -> None:
    if (size := path.stat().st_size) > limit:
        raise InputError(
            f"{path} is {size / 10**6:,.1f} MB, and the limit is {limit // 10**6:,} MB. Split it.",
            code="file_past_limit",
            file=path.name,
            limit=limit // 10**6,
        )


def check_cells(path: Path, count: int) -> None:
    if count > MAX_SHEET_CELLS:
        raise InputError(
            f"{path} has a sheet of {count:,} cells, and the limit is {MAX_SHEET_CELLS:,}. "
            "Split it, or save it as .csv.",
            code="sheet_past_limit",
            file=path.name,
            limit=MAX_SHEET_CELLS,
        )


def check_archive(path: Path) -> None:
    try:
        with ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except (BadZipFile, NotImplementedError, ValueError):
        raise InputError(
            f"{path} is not a readable {path.suffix} file. It may be damaged, protected by a "
            f"password or in another format. Open it and save it again as {path.suffix}.",
            code="damaged_file",
            file=path.name,
        ) from None
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{path} unpacks to {size // 10**6:,} MB, and the limit is "
            f"{MAX_UNPACKED_BYTES // 10**6:,} MB. Split it, or save it as .csv.",
            code="file_past_limit",
            file=path.name,
            limit=MAX_UNPACKED_BYTES // 10**6,
        )
