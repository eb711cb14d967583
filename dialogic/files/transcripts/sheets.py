"""A spreadsheet by turns, if it is a transcript, and else by rows."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ...records import Record, free_name
from .. import limits
from ..options import ReadOptions
from ..surveys.columns import Layout
from ..surveys.layouts import Layouts
from ..surveys.reading import SHEET_FIELD, table_records
from ..tables.sheets import warn_of_cells, warn_skipped
from .interviews import OPENING_LINES, Interview, read_interview
from .lines import Line
from .reading import say_what_was_left_out, turn_records
from .speech import LeftOut, without_notices
from .tables import one_asks, sheet_lines, speaker_column

_WHISPER_COLUMNS = ["start", "end", "text"]


class Opened(NamedTuple):
    """A file's records, which are read as they are asked for, and what was found on the way."""

    records: Iterator[Record]
    interview: Interview | None = None
    layouts: Layouts | None = None


def open_table(path: Path, layouts: Layouts, options: ReadOptions) -> Opened:
    """Reads a table by turns if the options say so, or if it shows who interviews."""
    columns = [speaker_column(layout) for layout in layouts.taken]
    is_asked = options.split == "turn" or bool(options.interviewers)
    may_be = None not in columns and options.split in (None, "turn")
    if not (may_be and (is_asked or _shows_interviewer(path, layouts.taken[0], columns[0] or 0))):
        records = table_records(path, layouts)
        is_whispers = layouts.taken[0].table.columns == _WHISPER_COLUMNS
        return Opened(_spoken(path, records) if is_whispers else records, layouts=layouts)
    warn_skipped(layouts.skipped)
    lines: list[Line] = []
    for layout, at in zip(layouts.taken, columns, strict=True):
        table = layout.table
        if layout.sheet:
            warn_of_cells(path, layout.sheet)
        else:
            limits.check_size(path, limits.MAX_TRANSCRIPT_BYTES)
        sheet = {free_name(SHEET_FIELD, table.columns): table.sheet} if len(columns) > 1 else {}
        lines += sheet_lines(layout, at or 0, sheet)
    interview = read_interview(path, lines, options)
    return Opened(turn_records(path, interview), interview, layouts)


def _spoken(path: Path, records: Iterator[Record]) -> Iterator[Record]:
    """The rows that are not the program's own words."""
    left_out = LeftOut()
    for record in records:
        if without_notices([Line(record.text)], left_out)[0] or not record.text.strip():
            yield record
    say_what_was_left_out(path, left_out)


def _shows_interviewer(path: Path, layout: Layout, speaker_at: int) -> bool:
    sample = replace(layout, table=replace(layout.table, rows=layout.sample))
    opening = list(islice(sheet_lines(sample, speaker_at, {}), OPENING_LINES))
    interview = read_interview(path, opening, ReadOptions())
    asked = (x.words for x in interview.turns if x.speaker in interview.interviewers)
    is_titled = any(len(name) > 2 for name in interview.interviewers)
    if not interview.interviewers:  # the reader will then say who asks, and how to name her
        return one_asks([(turn.speaker, turn.words) for turn in interview.turns])
    return not interview.problem and (is_titled or any("?" in words for words in asked))
