"""Sizes past which input is refused, far above real use."""

from pathlib import Path
from zipfile import BadZipFile, ZipFile

from ..inference.errors import InputError

MAX_TEXT_CHARACTERS = 2_000_000
MAX_LINE_CHARACTERS = 50_000_000  # of one CSV or JSONL line, with its other fields
MAX_UNPACKED_BYTES = 500_000_000  # of a .xlsx or .docx file, which is read whole


def check_file(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    if not path.exists():
        raise InputError(f"{path}: no such file.")


def check_text(text: str, where: str) -> str:
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InputError(
            f"{where}: the text has {len(text):,} characters, and the limit is "
            f"{MAX_TEXT_CHARACTERS:,}. Split it into several texts."
        )
    return text


def check_archive(path: Path) -> None:
    try:
        with ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except BadZipFile:
        raise InputError(
            f"{path} is not a readable {path.suffix} file. It may be damaged, protected by a "
            f"password or in another format. Open it and save it again as {path.suffix}."
        ) from None
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{path} unpacks to {size // 10**6:,} MB, and the limit is "
            f"{MAX_UNPACKED_BYTES // 10**6:,} MB. Split it, or save it as .csv."
        )
