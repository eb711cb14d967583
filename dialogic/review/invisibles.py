"""The characters that spreadsheets drop or rewrite, and how to put them back."""

import re
import zlib
from collections.abc import Sequence

Runs = Sequence[tuple[int, str]]  # how many visible characters come before a run, and the run

_RUN = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffd-\uffff]+")


def bare(text: str) -> str:
    """The characters that any spreadsheet keeps."""
    if text.isprintable() and "\ufffd" not in text:
        return text.replace(" ", "")
    return _RUN.sub("", text)


def checksum(text: str) -> int:
    """Tells an edited cell from a saved one. At 16 bits, it cannot tell what the cell held."""
    return zlib.crc32(bare(text).encode()) & 0xFFFF


def fragile_runs(text: str) -> list[tuple[int, str]]:
    """Every run of such characters, but for one space between words."""
    if text.isprintable() and "\ufffd" not in text and "  " not in f" {text} ":
        return []
    runs, removed = [], 0
    for match in _RUN.finditer(text):
        if match[0] != " " or not match.start() or match.end() == len(text):
            runs.append((match.start() - removed, match[0]))
        removed += len(match[0])
    return runs


def with_runs(text: str, runs: Runs) -> str:
    """A cell's text, with these runs for what a spreadsheet made of them."""
    if not runs:
        return text
    found, removed = {}, 0
    for match in _RUN.finditer(text):
        found[match.start() - removed] = match[0]
        removed += len(match[0])
    letters, parts, start = bare(text), [], 0
    for end, run in sorted((found | dict(runs)).items()):
        parts += [letters[start:end], run]
        start = end
    return "".join([*parts, letters[start:]])
