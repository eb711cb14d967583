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
from .limits import check_file
from .options import ReadOptions
from .packed.zipped import unzipped
from .registry import TABLE_SUFFIXES, WORKBOOK_SUFFIXES, kind_of
from .running_text import open_running_text
from .surveys.columns import Column
from .surveys.layouts import Layouts, read_layouts
from .text import with_encoding
from .transcripts.sheets import open_table
from .uncoded import read_records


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
        found.kind = "table"
        opened = open_table(path, _layouts(path, options, found), options)
    elif kind_of(path) in ("prose", "subtitles"):
        opened = open_running_text(path, options)
    else:
        return read_records(path, options)
    if opened.layouts:
        _describe_table(opened.layouts, found)
    if interview := opened.interview:
        found.kind = "table" if opened.layouts else "transcript"
        found.speakers, found.interviewers = dict(interview.speakers), interview.interviewers
        if kind_of(path) == "prose" and not opened.layouts:
            found.options = replace(found.options, split="turn")
    return checking_accents(path, opened.records)


def _layouts(path: Path, options: ReadOptions, found: Preview) -> Layouts:
    try:
        return read_layouts(path, options)
    except InputError:
        if path.suffix.lower() in WORKBOOK_SUFFIXES:  # another sheet may be the remedy
            from .tables.xlsx import read_sheets

            found.sheets = [sheet.name for sheet in read_sheets(path) if sheet.rows]
        raise


def _describe_table(layouts: Layouts, found: Preview) -> None:
    found.kind, found.sheets = "table", layouts.sheets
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
