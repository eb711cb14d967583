"""Text files in the encodings that people save them in."""

import json
import math
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from ..inference.errors import InputError
from .limits import MAX_LINE_CHARACTERS

_DECODER = json.JSONDecoder(strict=False)
_SAMPLE_BYTES = 1 << 20
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-")
# What must not be in a file that is read as Windows-1252, which would take any bytes.
_UTF8_ACCENT = re.compile(b"|".join([*map(str.encode, "àèéìòùÀÈÉÌÒÙ’“”…€"), b"\xf0\x9f"]))
_MAC_ACCENT = re.compile(b"[a-z][\x88\x8e\x98]")  # à, é and ò in Mac Roman
# Excel's "CSV (MS-DOS)". Its à and ù are Windows's … and —, so they count in common words only.
_DOS_ACCENT = re.compile(
    rb"[a-z][\x82\x8a\x8d\x95](?![A-Za-z])|(^|\W)\x8a(?![A-Za-z])|\b[Pp]i\x97|(it|tt|\bgi|\bet)\x85"
)
_WINDOWS_ACCENT = re.compile(b"[\xe0\xe8\xe9\xec\xf2\xf9]")


def detect_encoding(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(4096)
    if head.startswith(_NOT_TEXT):
        raise InputError(
            f"{path} is not a text file. Give it its real suffix, such as .xlsx.",
            code="not_text",
            file=path.name,
        )
    # Offered all of them at once, the library takes a short Windows-1252 file for UTF-16.
    if head.count(0) > len(head) / 4 or head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return _best(head, "utf_32", "utf_16", "utf_16_le", "utf_16_be") or "utf-16"
    sample = bytearray()
    for line in _accented_lines(path):
        sample += line
        if len(sample) > _SAMPLE_BYTES:
            break
    if _best(bytes(sample), "utf_8"):
        return "utf-8"
    for line in _accented_lines(path):
        if _UTF8_ACCENT.search(line):
            raise _unknown_encoding(
                path,
                "mixes UTF-8 with another encoding. Save it again as UTF-8, or choose one with "
                "--encoding.",
            )
        if _MAC_ACCENT.search(line):
            raise _unknown_encoding(
                path, "seems to come from an old Mac. Try --encoding mac-roman."
            )
    if _DOS_ACCENT.search(sample) and not _WINDOWS_ACCENT.search(sample):
        raise _unknown_encoding(path, "seems to be saved for MS-DOS. Try --encoding cp850.")
    return "cp1252"


def _unknown_encoding(path: Path, finding: str) -> InputError:
    return InputError(f"{path} {finding}", code="unknown_encoding", file=path.name)


def _best(sample: bytes, *encodings: str) -> str | None:
    """The likeliest of these that can decode the sample, however unusual its text."""
    match = from_bytes(sample, cp_isolation=list(encodings), threshold=math.inf).best()
    return None if match is None else match.encoding


def _accented_lines(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        lines = iter(lambda: file.readline(4 * MAX_LINE_CHARACTERS), b"")
        yield from (line for line in lines if not line.isascii())


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """The file's lines with their own endings, without a byte order mark."""
    encoding = encoding or detect_encoding(path)
    try:
        with path.open(encoding=encoding, newline="") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_CHARACTERS), ""), 1):
                if len(line) == MAX_LINE_CHARACTERS:
                    raise InputError(
                        f"{path}, line {number}: longer than the limit of "
                        f"{MAX_LINE_CHARACTERS:,} characters.",
                        code="line_past_limit",
                        file=path.name,
                        line=number,
                    )
                yield line.removeprefix("\ufeff") if number == 1 else line
    except UnicodeError:
        raise _unknown_encoding(
            path, f"is not valid {encoding} text. Name its encoding with --encoding."
        ) from None
    except LookupError:
        raise InputError(f'"{encoding}" is not an encoding. Try utf-8 or cp1252.') from None


def read_json_lines(
    path: Path, encoding: str | None = None
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each line's place, for messages, and its object."""
    name = path.name
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            continue
        where = f"{path}, line {number}"
        try:
            value = _DECODER.decode(line)
        except (ValueError, RecursionError) as error:
            reason = getattr(error, "msg", "too large")
            raise InputError(
                f"{where}: not valid JSON ({reason}).", code="bad_json_line", file=name, line=number
            ) from None
        if not isinstance(value, dict):
            raise InputError(
                f'{where}: expected an object such as {{"text": "..."}}.',
                code="bad_json_line",
                file=name,
                line=number,
            )
        yield where, value
