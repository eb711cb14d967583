"""A text file, a document or subtitles: prose, an interview, or a table saved as text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from pathlib import Path

from ..inference.errors import InputError
from ..inference.message import gettext
from ..notices import collect_notices
from ..records import Record
from .documents.blocks import paragraphs_of
from .limits import check_text
from .options import ReadOptions
from .registry import DOCUMENT_SUFFIXES, SUBTITLE_SUFFIXES
from .surveys.layouts import read_layouts
from .surveys.survey_tools import is_export, names_a_trait
from .tables.cells import Row, filled_cells
from .tables.headers import compare_kinds
from .text import read_lines
from .transcripts.interviews import OPENING_LINES, looks_like_interview, read_interview
from .transcripts.lines import Line
from .transcripts.reading import (
    block_lines,
    read_blocks,
    read_transcript_lines,
    timed_records,
    turn_records,
)
from .transcripts.sheets import Opened, open_table
from .transcripts.speech import LeftOut, timed_lines

_SEPARATOR = re.compile(r"\t|[,;|](?![ \r\n])")  # in writing, a space follows a comma
_TITLE_LINES = 6  # in which a table has its header


def open_running_text(path: Path, options: ReadOptions) -> Opened:
    """Reads a file as `options.split` says or, without it, as what the file shows itself to be."""
    suffix, split = path.suffix.lower(), options.split or ("turn" if options.interviewers else None)
    texts: Iterable[str]
    if suffix in SUBTITLE_SUFFIXES:
        lines = read_transcript_lines(path, options)
        if split in (None, "turn"):
            return _by_turns(path, lines, options)
        end = "\n\n" if split == "paragraph" else "\n"
        return Opened(_prose(path, (line.text + end for line in lines if line.text), split))
    if suffix in DOCUMENT_SUFFIXES:
        lines = list(block_lines(blocks := read_blocks(path)))
        texts = (text + "\n" for text in paragraphs_of(blocks))
    else:
        rest = read_lines(path, options.encoding)
        first = list(islice(rest, OPENING_LINES))
        if split in (None, "turn") and _is_table(path, first, options):
            return open_table(path, read_layouts(path, options), options)
        lines, texts = list(map(Line, first)), chain(first, rest)

    def whole() -> list[Line]:
        return lines if suffix in DOCUMENT_SUFFIXES else read_transcript_lines(path, options)

    opening = lines[:OPENING_LINES]
    if split == "turn" or (split is None and looks_like_interview(opening)):
        opened = _by_turns(path, whole(), options)
        has_turns = bool(opened.interview and opened.interview.turns)
        if has_turns or timed_lines(opening, LeftOut()) is None:
            return opened
    is_timed = split in (None, "line", "turn") and timed_lines(opening, LeftOut()) is not None
    if is_timed and (spoken := timed_lines(whole(), left_out := LeftOut())):
        return Opened(timed_records(path, spoken, left_out))
    return Opened(_prose(path, texts, split))


def _by_turns(path: Path, lines: Sequence[Line], options: ReadOptions) -> Opened:
    interview = read_interview(path, lines, options)
    return Opened(turn_records(path, interview), interview)


def _is_table(path: Path, first: Sequence[str], options: ReadOptions) -> bool:
    """Whether a text file has a header and rows, as Excel's "Unicode text" does."""
    if options.delimiter:
        return True
    if sum(bool(_SEPARATOR.search(line)) for line in first) < max(2, len(first) / 4):
        return False
    try:
        with collect_notices():
            layout = read_layouts(path, options).taken[0]
    except InputError as error:
        if error.code in ("stray_quote", "row_too_wide") and first[0].count("\t") > 1:
            return is_export(Row(1, first[0].strip().split("\t")))  # and its reader will say so
        return False
    header, names = layout.table.header, filled_cells(layout.table.header)
    if len(names) < 2 or not layout.sample or header.number > _TITLE_LINES:
        return False
    if layout.by_name or layout.wording or is_export(header):
        return True
    if names_a_trait(header):  # which "Partecipante" is as a speaker's tag too
        return not layout.problem and not looks_like_interview(list(map(Line, first)))
    alike, unlike = compare_kinds(header, layout.sample)
    asks = all(cell.endswith("?") for cell in names) and "\t" in first[0]
    return not layout.problem and (asks or (unlike > 0 and not alike))


def _prose(path: Path, lines: Iterable[str], split: str | None) -> Iterator[Record]:
    if split == "file":
        texts: Iterable[str] = ["".join(lines)]
    elif split == "paragraph":
        blocks = groupby(lines, str.isspace)
        texts = ("".join(block).rstrip("\r\n") for blank, block in blocks if not blank)
    else:
        texts = (line.rstrip("\r\n") for line in lines if line.strip())
    for number, text in enumerate(texts, 1):
        yield Record(check_text(text, gettext("{file}, text {number}", file=path, number=number)))
