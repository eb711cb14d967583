"""Text files in the encodings that people save them in."""

import codecs
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError
from .limits import MAX_LINE_CHARACTERS

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_BLOCK = 1 << 20
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_UTF8_ACCENT = re.compile("[àèéìòùÀÈÉÌÒÙ’“”…€\U0001f300-\U0001faff]")
_MAC_ACCENT = re.compile("[a-z][\udc88\udc8e\udc98]")  # à, é and ò in Mac Roman


def detect_encoding(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(4096)
        for mark, encoding in _MARKS.items():
            if head.startswith(mark):
                return encoding
        if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-")):
            raise InputError(f"{path} is not a text file. Give it its real suffix, such as .xlsx.")
        if head.count(0) > len(head) / 4:
            return "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
        file.seek(0)
        stray = accented = mac = False
        blocks = iter(lambda: file.read(_BLOCK), b"")
        for block in codecs.iterdecode(blocks, "utf-8", "surrogateescape"):
            accented = accented or bool(_UTF8_ACCENT.search(block))
            if _STRAY_BYTE.search(block):
                stray = True
                mac = mac or bool(_MAC_ACCENT.search(block))
    if stray and accented:
        raise InputError(
            f"{path} mixes UTF-8 with another encoding. Save it again as UTF-8, or choose one "
            "with --encoding."
        )
    if mac:
        raise InputError(f"{path} seems to come from an old Mac. Try --encoding mac-roman.")
    return "cp1252" if stray else "utf-8"


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """The file's lines with their own endings, without a byte order mark."""
    encoding = encoding or detect_encoding(path)
    try:
        with path.open(encoding=encoding, newline="") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_CHARACTERS), ""), 1):
                if len(line) == MAX_LINE_CHARACTERS:
                    raise InputError(
                        f"{path}, line {number}: longer than the limit of "
                        f"{MAX_LINE_CHARACTERS:,} characters."
                    )
                yield line.removeprefix("\ufeff") if number == 1 else line
    except UnicodeError:
        raise InputError(
            f"{path} is not valid {encoding} text. Name its encoding with --encoding."
        ) from None
    except LookupError:
        raise InputError(f'"{encoding}" is not an encoding. Try utf-8 or cp1252.') from None


def read_json_lines(
    path: Path, encoding: str | None = None
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each line's place, for messages, and its object."""
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            continue
        where = f"{path}, line {number}"
        try:
            value = json.loads(line, strict=False)
        except (ValueError, RecursionError) as error:
            reason = getattr(error, "msg", "too large")
            raise InputError(f"{where}: not valid JSON ({reason}).") from None
        if not isinstance(value, dict):
            raise InputError(f'{where}: expected an object such as {{"text": "..."}}.')
        yield where, value
