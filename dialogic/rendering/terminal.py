"""Labelled records as a readable view."""

import os
from collections.abc import Iterable
from typing import TextIO

from ..inference.repertoires import OTHER_FAMILY, label_name
from ..records import Record
from .console import harmless
from .palette import SIGNS, TERMINAL_CODES

_LABEL_WIDTH = 29
_WHO = ("file", "respondent", "speaker", "time")


def print_records(records: Iterable[Record], stream: TextIO, language: str) -> None:
    """Prints each record with a line for each span, in colour where the stream can show it."""
    coloured = "NO_COLOR" not in os.environ and (stream.isatty() or "FORCE_COLOR" in os.environ)

    def paint(text: str, code: int) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if coloured else text

    for number, record in enumerate(records, 1):
        who = " ".join(str(record.fields[name]) for name in _WHO if record.fields.get(name))
        title = f"{record.question} [{who}]".lstrip() if who else record.question
        lines = [paint(f"{number}. {harmless(title, 3)}".rstrip(), 1)]
        for span in record.spans:
            name = label_name(span["label"] or "", language).ljust(_LABEL_WIDTH)
            family = span["family"] or OTHER_FAMILY
            label = paint(f"{SIGNS[family]} {name}", TERMINAL_CODES[family])
            text = harmless(span["text"], _LABEL_WIDTH + 11)
            lines.append(f"  {label} {span['score']:4.0%}  {text}")
        print(*lines, sep="\n", end="\n\n", file=stream)
