"""The characters that spreadsheets drop or rewrite, and how to put them back."""

import re
import zlib
from collections.abc import Sequence

Runs = Sequence[tuple[int, str]]  # how many visible characters come before a run, and the run

_INVISIBLE = r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffd-\uffff]"
_RUN = re.compile(f"{_INVISIBLE}+")
_FRAGILE_RUN = re.compile(rf"{_INVISIBLE}(?:{_INVISIBLE}+|(?<! )|(?<=\A )|\Z)")


def bare(text: str) -> str:
    """Leaves only the characters that any spreadsheet keeps."""
    text = text.replace(" ", "").replace("\n", "").replace("\xa0", "")  # the usual ones, quickly
    return text if text.isprintable() and "\ufffd" not in text else _RUN.sub("", text)


def checksum(text: str) -> int:
    """Sums a text up in 16 bits: enough to notice an edit, too few to tell what it held."""
    return zlib.crc32(bare(text).encode()) & 0xFFFF


def fragile_runs(text: str) -> list[tuple[int, str]]:
    """Finds the runs of characters that a spreadsheet may change: all but a space between words."""
    if text.isprintable() and "\ufffd" not in text and "  " not in f" {text} ":
        return []
    runs, visible, last = [], 0, 0
    for match in _FRAGILE_RUN.finditer(text):
        start, end = match.span()
        visible += start - last - text.count(" ", last, start)
        runs.append((visible, match[0]))
        last = end
    return runs


def with_runs(text: str, runs: Runs) -> str:
    """Puts these runs back in a cell's text, in place of what a spreadsheet made of them."""
    if not runs or dict(runs) == dict(fragile_runs(text)):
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
