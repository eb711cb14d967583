"""What the reader of each kind of document gives."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ...inference.message import ngettext
from ...notices import warn


class Paragraph(NamedTuple):
    text: str
    is_heading: bool = False
    emphasis: str = ""  # "b" if it is all in bold, "i" if in italics, or "bi"
    is_listed: bool = False  # whether the program gives it a number or a bullet
    emphasised: tuple[str, ...] = ()  # its stretches in bold or italics, if only those are


class DocumentTable(NamedTuple):
    rows: list[list[list[str]]]  # each cell's paragraphs


Block = Paragraph | DocumentTable


def paragraphs_of(blocks: list[Block]) -> list[str]:
    """The text of each paragraph, those in tables too."""
    texts = []
    for block in blocks:
        if isinstance(block, Paragraph):
            texts.append(block.text)
        else:
            texts += [text for row in block.rows for cell in row for text in cell]
    return texts


def shared_emphasis(runs: Sequence[tuple[str, str]]) -> str:
    """The emphasis that all of a paragraph's words have, from each run's text and emphasis."""
    worded = [emphasis for text, emphasis in runs if any(map(str.isalpha, text))]
    shared = "".join(mark for mark in "bi" if worded and all(mark in each for each in worded))
    return shared or (worded[0] if worded and all(worded) else "")


def paragraph(
    text: str, runs: Sequence[tuple[str, str]], is_heading: bool = False, is_listed: bool = False
) -> Paragraph:
    """A paragraph with its look, from each run's text and emphasis."""
    if emphasis := shared_emphasis(runs):
        return Paragraph(text, is_heading, emphasis, is_listed)
    stretches = (
        "".join(words for words, _ in run)
        for stands_out, run in groupby(runs, lambda run: bool(run[1]) or not run[0].strip())
        if stands_out
    )
    lines = (line.strip() for stretch in stretches for line in stretch.split("\n"))
    return Paragraph(text, is_heading, "", is_listed, tuple(filter(None, lines)))


def warn_of_notes(path: Path, notes: Sequence[str]) -> None:
    """Says that a document's footnotes are not coded, if it has any."""
    if notes:
        message = ngettext(
            '{file}: a footnote or endnote is not coded: "{first}"',
            '{file}: {count:,} footnotes and endnotes are not coded. The first: "{first}"',
            len(notes),
            file=path,
            first=" ".join(notes[0].split())[:80],
        )
        warn(message, code="footnotes", details=list(notes))
