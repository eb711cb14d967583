"""Any input file as records: a text, and whatever else its row, line or turn held."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any

from ..inference.errors import InputError
from ..inference.message import Option, gettext
from ..notices import warn
from ..records import Record, as_text
from .checks.garbled import checking_accents
from .documents.blocks import paragraphs_of
from .documents.docx import read_blocks
from .limits import check_file, check_text
from .options import SPLITS, ReadOptions
from .places import Place
from .registry import INPUT_SUFFIXES, SUBTITLE_SUFFIXES, format_to_read, load
from .surveys.columns import ID_COLUMN, TEXT_COLUMN
from .surveys.layouts import read_layouts
from .surveys.reading import QUESTION_FIELD, RESPONDENT_FIELD, table_records, with_fields
from .tables.table import TEXT_NAMES, find_column, find_question, missing_column
from .text import read_json_lines, read_lines, with_encoding
from .transcripts.reading import (
    block_lines,
    looks_like_transcript,
    read_interview,
    read_transcript_lines,
    turn_records,
)
from .transcripts.tables import names_speakers
from .transcripts.turns import Line
from .zipped import unzipped

OPENING_LINES = 200  # in which a transcript shows that it is one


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
    """The rows of a long table, or the answers of a survey."""
    layouts = read_layouts(path, options)
    if splits_into_turns(path, options) and names_speakers(layouts.taken[0].table.columns):
        warn(
            gettext(
                "{file}: each row of a spreadsheet is coded, the interviewer's too. To read it by "
                "turns, paste the table into a Word file.",
                file=path,
            ),
            code="turns_in_sheet",
        )
    return table_records(path, layouts)


def read_json_texts(path: Path, options: ReadOptions) -> Iterator[Record]:
    """The texts of a .jsonl file, line by line."""
    for where, fields in read_json_lines(path, options.encoding):
        yield from json_records(where, fields, options)


def read_running_text(path: Path, options: ReadOptions) -> Iterator[Record]:
    """The lines, paragraphs or turns of a text file, a Word file or subtitles."""
    if splits_into_turns(path, options):
        lines = read_transcript_lines(path, options)
        return turn_records(path, read_interview(path, lines, options))
    return _running_text(path, _text_lines(path, options), options.split)


def splits_into_turns(path: Path, options: ReadOptions) -> bool:
    """Whether the file is read as a transcript, as the options say or its format implies."""
    implied = path.suffix.lower() in SUBTITLE_SUFFIXES or bool(options.interviewers)
    return options.split == "turn" or (options.split is None and implied)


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


def _text_lines(path: Path, options: ReadOptions) -> Iterable[str]:
    if path.suffix.lower() in SUBTITLE_SUFFIXES:
        end = "\n\n" if options.split == "paragraph" else "\n"
        return [line.text + end for line in read_transcript_lines(path, options)]
    if path.suffix.lower() == ".docx":
        blocks = read_blocks(path)
        opening = list(islice(block_lines(blocks), OPENING_LINES))
        lines: Iterable[str] = (text + "\n" for text in paragraphs_of(blocks))
    else:
        rest = read_lines(path, options.encoding)
        first = list(islice(rest, OPENING_LINES))
        opening, lines = [Line(text) for text in first], chain(first, rest)
    if options.split is None and looks_like_transcript(opening):
        warn(
            gettext(
                "{file} looks like a transcript, and each line is coded, with its tag.", file=path
            ),
            gettext(
                "To code the turns and leave out the interviewer, add {option} turn.",
                option=Option("split"),
            ),
            code="looks_like_transcript",
        )
    return lines


def _running_text(path: Path, lines: Iterable[str], split: str | None) -> Iterator[Record]:
    if split == "file":
        texts: Iterable[str] = ["".join(lines)]
    elif split == "paragraph":
        blocks = groupby(lines, str.isspace)
        texts = ("".join(block).rstrip("\r\n") for blank, block in blocks if not blank)
    else:
        texts = (line.rstrip("\r\n") for line in lines if line.strip())
    for number, text in enumerate(texts, 1):
        yield Record(check_text(text, gettext("{file}, text {number}", file=path, number=number)))
