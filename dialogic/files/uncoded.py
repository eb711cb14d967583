"""Any input file as records: a text, and whatever else its row, line or turn held."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..inference.errors import InputError
from ..inference.message import gettext
from ..records import Record, as_text
from .checks.garbled import checking_accents
from .limits import check_file, check_text
from .options import SPLITS, ReadOptions
from .packed.zipped import unzipped
from .places import Place
from .registry import INPUT_SUFFIXES, format_to_read, load
from .running_text import open_running_text
from .surveys.columns import ID_COLUMN, TEXT_COLUMN
from .surveys.layouts import read_layouts
from .surveys.reading import QUESTION_FIELD, RESPONDENT_FIELD, with_fields
from .tables.table import TEXT_NAMES, find_column, find_question, missing_column
from .text import read_json_lines, with_encoding
from .transcripts.sheets import open_table


def read_records(path: Path, options: ReadOptions | None = None) -> Iterator[Record]:
    """The texts of a file in any format, each with the other fields of its row, line or turn."""
    options = options or ReadOptions()
    check_file(path := unzipped(path))
    if options.split not in (None, *SPLITS):
        raise InputError(
            gettext(
                '"{split}" is no way to split. Choose from {splits}.',
                split=options.split,
                splits=SPLITS,
            )
        )
    read = load(format_to_read(path, INPUT_SUFFIXES).text_reader)
    yield from checking_accents(path, read(path, with_encoding(path, options)))


def read_table(path: Path, options: ReadOptions) -> Iterator[Record]:
    """The rows of a long table, the answers of a survey, or the turns of a transcript."""
    return open_table(path, read_layouts(path, options), options).records


def read_json_texts(path: Path, options: ReadOptions) -> Iterator[Record]:
    """The texts of a .jsonl file, line by line."""
    for where, fields in read_json_lines(path, options.encoding):
        yield from json_records(where, fields, options)


def read_running_text(path: Path, options: ReadOptions) -> Iterator[Record]:
    """The lines, paragraphs or turns of a text file, a document or subtitles."""
    return open_running_text(path, options).records


def json_records(where: Place, fields: dict[str, Any], options: ReadOptions) -> Iterator[Record]:
    """A JSON object as one record, or one for each answer if several keys are named as texts."""
    if len(options.text_columns) < 2:
        yield json_record(where, fields, options)
        return
    names = list(fields)
    taken = [
        names[find_column(names, (), n, where, TEXT_COLUMN) or 0] for n in options.text_columns
    ]
    others = {name: value for name, value in fields.items() if name not in taken}
    for name in dict.fromkeys(taken):
        answer = ReadOptions(text_column=name, id_column=options.id_column)
        record = json_record(where, others | {name: fields[name]}, answer)
        if record.text.strip():
            asked = with_fields({QUESTION_FIELD: name}, record.fields)
            yield Record(record.text, asked, QUESTION_FIELD)


def json_record(where: Place, fields: dict[str, Any], options: ReadOptions) -> Record:
    """One JSON object as a record. Its text is taken out of `fields`."""
    chosen = next(iter(options.text_columns), "text" if "text" in fields else None)
    try:
        text_key, question = _usual_keys(tuple(fields), chosen, options.question_column)
    except InputError:  # again, to say where
        text_key, question = _find_keys(tuple(fields), chosen, options.question_column, where)
    text = fields.pop(text_key)
    if isinstance(text, dict | list):
        raise InputError(
            gettext("{where}: the text must be a string, and is a list or an object.", where=where),
            code="text_not_a_string",
        )
    if options.id_column:
        names = list(fields)
        respondent = fields[names[find_column(names, (), options.id_column, where, ID_COLUMN) or 0]]
        fields = with_fields({RESPONDENT_FIELD: as_text(respondent).strip()}, fields)
    return Record(check_text(as_text(text), where), fields, question)


def _find_keys(
    keys: tuple[str, ...], text: str | None, question: str | None, where: Place = ""
) -> tuple[str, str | None]:
    """Those of the text and the question."""
    names = list(keys)
    if (text_at := find_column(names, TEXT_NAMES, text, where, TEXT_COLUMN)) is None:
        raise missing_column(where, names, ("text", "testo"), TEXT_COLUMN)
    text = names.pop(text_at)
    question_at = find_question(names, question, where)
    return text, None if question_at is None else names[question_at]


_usual_keys = lru_cache(maxsize=64)(_find_keys)  # most lines of a file have the same
