"""How an uncoded file would be read, for a page to show before it is imported."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from ..inference.errors import InputError
from ..notices import Notice, collect_notices
from ..records import Record
from .checks.garbled import checking_accents
from .checks.language import check_new_texts
from .limits import MAX_TRANSCRIPT_BYTES, check_file
from .options import ReadOptions
from .registry import PROSE_SUFFIXES, SUBTITLE_SUFFIXES, TABLE_SUFFIXES, WORKBOOK_SUFFIXES
from .surveys.columns import Column
from .surveys.layouts import read_layouts
from .surveys.reading import table_records
from .text import with_encoding
from .transcripts.reading import (
    looks_like_transcript,
    read_interview,
    read_transcript_lines,
    turn_records,
)
from .uncoded import OPENING_LINES, read_records, splits_into_turns
from .zipped import unzipped


@dataclass
class Preview:
    options: ReadOptions  # to import the file with
    kind: Literal["table", "transcript", "text"] = "text"
    sheets: list[str] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    text_columns: list[str] = field(default_factory=list)
    id_column: str | None = None
    question_column: str | None = None
    speakers: dict[str, int] = field(default_factory=dict)  # their turns
    interviewers: list[str] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)  # the first few
    total: int = 0
    notices: list[Notice] = field(default_factory=list)
    problem: InputError | None = None  # why it cannot be read with these options

    @property
    def is_foreign(self) -> bool:
        """Whether to offer the choice of labelling texts that are not Italian."""
        is_refused = self.problem is not None and self.problem.code == "other_language"
        return is_refused or self.options.any_language


def preview(path: Path, options: ReadOptions | None = None, first: int = 5) -> Preview:
    """Reads a file as an import would, and keeps its `first` records.

    Bad input raises nothing: it is the `problem`, beside whatever could be found.
    """
    found = Preview(options or ReadOptions())
    with collect_notices() as found.notices:
        try:
            texts = _keeping(_records(path, found), found, first)
            check_new_texts(texts, path, found.options.any_language)
            deque(texts, maxlen=0)
        except InputError as problem:
            found.problem, found.records, found.total = problem, [], 0
    return found


def _keeping(records: Iterable[Record], found: Preview, first: int) -> Iterator[Record]:
    for record in records:
        found.total += 1
        found.records += [record] if found.total <= first else []
        yield record


def _records(path: Path, found: Preview) -> Iterable[Record]:
    check_file(path := unzipped(path))
    suffix, options = path.suffix.lower(), with_encoding(path, found.options)
    if suffix in TABLE_SUFFIXES:
        return checking_accents(path, _table(path, options, found))
    if suffix in PROSE_SUFFIXES and options.split is None and _is_transcript(path, options):
        found.options, options = (replace(each, split="turn") for each in (found.options, options))
    if suffix in (*PROSE_SUFFIXES, *SUBTITLE_SUFFIXES) and splits_into_turns(path, options):
        found.kind = "transcript"
        interview = read_interview(path, read_transcript_lines(path, options), options)
        found.speakers, found.interviewers = dict(interview.speakers), interview.interviewers
        return checking_accents(path, turn_records(path, interview))
    return read_records(path, options)


def _is_transcript(path: Path, options: ReadOptions) -> bool:
    with collect_notices():  # they come again with the records
        return path.stat().st_size <= MAX_TRANSCRIPT_BYTES and looks_like_transcript(
            read_transcript_lines(path, options)[:OPENING_LINES]
        )


def _table(path: Path, options: ReadOptions, found: Preview) -> Iterable[Record]:
    found.kind = "table"
    try:
        layouts = read_layouts(path, options)
    except InputError:
        if path.suffix.lower() in WORKBOOK_SUFFIXES:  # another sheet may be the remedy
            from .tables.xlsx import read_sheets

            found.sheets = [sheet.name for sheet in read_sheets(path) if sheet.rows]
        raise
    found.sheets = layouts.sheets
    columns: dict[str, Column] = {}
    for layout in layouts.taken:
        for at, name in enumerate(layout.table.columns):
            if name not in columns:
                columns[name] = layout.column(at)
    found.columns = list(columns.values())
    taken = (name for layout in layouts.taken for name in layout.names(layout.text_at))
    found.text_columns = list(dict.fromkeys(taken))
    layout = layouts.taken[0]
    found.id_column, found.question_column = (
        None if at is None else layout.table.columns[at]
        for at in (layout.id_at, layout.question_at)
    )
    return table_records(path, layouts)
