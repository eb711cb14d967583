"""Any input file as records: a text, and whatever else its row or line held."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from ..inference.errors import InputError
from ..records import Record
from .cells import as_text
from .limits import check_file, check_text
from .plain import read_json_lines, read_lines
from .tables import (
    QUESTION_NAMES,
    TABLE_SUFFIXES,
    TEXT_NAMES,
    ReadOptions,
    Table,
    find_column,
    free_name,
    missing_column,
    read_tables,
)

INPUT_SUFFIXES = (*TABLE_SUFFIXES, ".txt", ".jsonl", ".docx")
SHEET_FIELD = "foglio"
_TEXT_FLAG, _QUESTION_FLAG = "--text-column", "--question-column"


def read_records(path: Path, options: ReadOptions | None = None) -> Iterator[Record]:
    """Streams .csv, .tsv, .jsonl and .txt. Workbooks and Word files are read whole."""
    options = options or ReadOptions()
    check_file(path)
    suffix = path.suffix.lower()
    if suffix in TABLE_SUFFIXES:
        names = [options.text_column] if options.text_column else TEXT_NAMES
        tables = list(read_tables(path, names, options, _TEXT_FLAG))
        for table in tables:
            yield from _table_records(table, options, name_sheet=len(tables) > 1)
    elif suffix == ".jsonl":
        for where, fields in read_json_lines(path, options.encoding):
            yield json_record(where, fields, options)
    elif suffix == ".txt":
        yield from _running_text(path, read_lines(path, options.encoding), options.split)
    elif suffix == ".docx":
        from .word import read_paragraphs  # python-docx is slow to import

        yield from _running_text(
            path, (each + "\n" for each in read_paragraphs(path)), options.split
        )
    else:
        raise InputError(
            f'{path}: cannot read "{suffix}" files. Save it as {", ".join(INPUT_SUFFIXES)}.'
        )


def json_record(where: str, fields: dict[str, Any], options: ReadOptions) -> Record:
    names = list(fields)
    chosen = options.text_column or ("text" if "text" in fields else None)
    if (text_at := find_column(names, TEXT_NAMES, chosen, where, _TEXT_FLAG)) is None:
        raise missing_column(where, names, ("text", "testo"), _TEXT_FLAG)
    text = fields.pop(names.pop(text_at))
    if isinstance(text, dict | list):
        raise InputError(f"{where}: the text must be a string, and is a {type(text).__name__}.")
    question = find_column(names, QUESTION_NAMES, options.question_column, where, _QUESTION_FLAG)
    return Record(
        check_text(as_text(text), where), fields, None if question is None else names[question]
    )


def _table_records(table: Table, options: ReadOptions, name_sheet: bool) -> Iterator[Record]:
    text_at = table.find(TEXT_NAMES, options.text_column, _TEXT_FLAG)
    if text_at is None:
        raise missing_column(table.source, table.columns, TEXT_NAMES, _TEXT_FLAG)
    question_at = table.find(QUESTION_NAMES, options.question_column, _QUESTION_FLAG)
    question = None if question_at is None else table.columns[question_at]
    sheet = {free_name(SHEET_FIELD, table.columns): table.sheet} if name_sheet else {}
    for row in table.rows:
        # An answer merged over several rows is one answer. The rows below keep their other cells.
        text = "" if text_at in row.merged else as_text(row.cells[text_at])
        fields = dict(zip(table.columns, row.cells, strict=True))
        del fields[table.columns[text_at]]
        yield Record(check_text(text, table.where(row)), sheet | fields, question)


def _running_text(path: Path, lines: Iterable[str], split: str) -> Iterator[Record]:
    if split == "file":
        texts: Iterable[str] = ["".join(lines)]
    elif split == "paragraph":
        blocks = groupby(lines, str.isspace)
        texts = ("".join(block).rstrip("\r\n") for blank, block in blocks if not blank)
    else:
        texts = (line.rstrip("\r\n") for line in lines if line.strip())
    for number, text in enumerate(texts, 1):
        yield Record(check_text(text, f"{path}, text {number}"))
