"""Text files in the encodings that people save them in."""

import json
import math
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from ..inference.errors import InputError
from ..inference.message import Message, Option, gettext
from .checks.garbled import Accents
from .checks.nesting import MAX_DEPTH, is_too_deep, too_deep
from .limits import MAX_LINE_CHARACTERS, check_file
from .options import ReadOptions
from .places import at_line
from .registry import is_plain_text

_DECODER = json.JSONDecoder(strict=False)
_SAMPLE_BYTES = 1 << 20
_BATCH_CHARACTERS = 1 << 17
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-", b"{\\rtf")
_UTF_16 = ["utf_16", "utf_16_le", "utf_16_be"]
_NARROW = ["utf_8", "cp1252"]


def with_encoding(path: Path, options: ReadOptions) -> ReadOptions:
    """The options with a text file's encoding filled in, so that it is detected only once."""
    if options.encoding or not is_plain_text(path):
        return options
    check_file(path)
    return replace(options, encoding=detect_encoding(path))


def detect_encoding(path: Path) -> str:
    """Whether a file is UTF-8, UTF-16 or Windows-1252. One in another encoding is refused."""
    with path.open("rb") as file:
        head = file.read(4096)
    if head.startswith(_NOT_TEXT):
        raise InputError(
            gettext(
                "{file} is not a text file. Give it its real suffix, such as .xlsx.", file=path
            ),
            code="not_text",
        )
    # Offered all of them at once, the library takes a short Windows-1252 file for UTF-16.
    is_wide = head.count(0) > len(head) / 4 or head.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    sample, offered = (head, _UTF_16) if is_wide else (_accented_lines(path), _NARROW)
    matches = from_bytes(sample, cp_isolation=offered, threshold=math.inf)
    if is_wide:
        return matches[0].encoding if matches else "utf_16"
    if any("utf_8" in match.could_be_from_charset for match in matches):
        return "utf-8"  # Windows-1252 takes nearly any bytes, so it never wins over UTF-8
    accents = Accents(path, [sample.decode("cp1252", "replace")])
    if not matches and accents.word:
        raise accents.refusal()
    accents.refuse_if_garbled(decoding=True)
    return "cp1252"


def _accented_lines(path: Path) -> bytes:
    """The first lines that are not ASCII, however far into the file they lie."""
    sample = bytearray()
    with path.open("rb") as file:
        while len(sample) < _SAMPLE_BYTES and (line := file.readline(4 * MAX_LINE_CHARACTERS)):
            if not line.isascii():
                sample += line
    return bytes(sample)


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """The file's lines with their own endings, without a byte order mark."""
    encoding = encoding or detect_encoding(path)
    try:
        for number, line in enumerate(_lines(path, encoding), 1):
            if len(line) == MAX_LINE_CHARACTERS:
                raise InputError(
                    gettext(
                        "{where}: longer than the limit of {limit:,} characters.",
                        where=at_line(path, number),
                        limit=MAX_LINE_CHARACTERS,
                    ),
                    code="line_past_limit",
                )
            yield line.removeprefix("\ufeff") if number == 1 else line
    except UnicodeError:
        raise InputError(
            gettext("{file} is not valid {encoding} text.", file=path, encoding=encoding),
            gettext("Save it again from the original, as .xlsx or with the UTF-8 encoding."),
            gettext("Or name its encoding with {option}.", option=Option("encoding")),
            code="unknown_encoding",
        ) from None
    except LookupError:
        raise InputError(
            gettext('"{name}" is not an encoding. Try utf-8 or cp1252.', name=encoding)
        ) from None


def _lines(path: Path, encoding: str) -> Iterator[str]:
    """The file is open only while a batch is read.

    So a reader that stops early, as after an error, holds none that Windows could not remove.
    """
    position = 0
    while True:
        batch, size = [], 0
        with path.open(encoding=encoding, newline="") as file:
            file.seek(position)
            while size < _BATCH_CHARACTERS and (line := file.readline(MAX_LINE_CHARACTERS)):
                batch.append(line)
                size += len(line)
            position = file.tell()
        yield from batch
        if size < _BATCH_CHARACTERS:
            return


def read_json_lines(
    path: Path, encoding: str | None = None
) -> Iterator[tuple[Message, dict[str, Any]]]:
    """Yields each line's place, for messages, and its object."""
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            continue
        where = at_line(path, number)
        try:
            value = _DECODER.decode(line)
        except RecursionError:
            raise too_deep(where) from None
        except ValueError as error:
            reason = getattr(error, "msg", "too large")
            raise InputError(
                gettext("{where}: not valid JSON ({reason}).", where=where, reason=reason),
                code="bad_json_line",
            ) from None
        if not isinstance(value, dict):
            raise InputError(
                gettext(
                    "{where}: expected an object such as {example}.",
                    where=where,
                    example='{"text": "..."}',
                ),
                code="bad_json_line",
            )
        if line.count("[") + line.count("{") > MAX_DEPTH and is_too_deep(value):
            raise too_deep(where)
        yield where, value
