"""The workbook's hidden sheet: what it takes to read the cells back exactly, and no copy of them.

Format 1 kept every record whole. It is read into the same form, so that what an analyst removed
from its visible sheet stays removed too.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, NamedTuple

from ...inference.errors import InputError
from ...inference.message import gettext
from ...provenance import Provenance
from ...records import Record, as_text
from ..checks.nesting import load_shallow
from ..places import Place
from ..tables.cell_limits import CELL_UNITS, SHORTENED, fitting_length, fitting_units, plain_value
from ..tables.cells import Sheet
from .cells import read_number
from .invisibles import bare, checksum, fragile_runs, with_runs
from .layout import REVIEW_FORMAT, Columns, cell_pieces, suggestion_of

# Of a cell that may not read back as it was: its checksum, fragile runs, and 1 if it is JSON.
Mark = Sequence[Any]

_ENTRIES_A_ROW = 50
NOTE = ""  # among the marks of a span's fields, where no column has this name


class HiddenRow(NamedTuple):
    """What a workbook remembers of a row. It is stored by position, so the order is fixed."""

    start: int
    end: int
    continues: int  # 1 if the span was too long for a cell, and began in the row above
    suggestion: str | None
    score: float | None
    alternatives: Sequence[Sequence[Any]]  # pairs of a label and its unrounded score
    marks: Mapping[str, Mark] | None = None  # of the span's fields and note


@dataclass(slots=True)
class HiddenRecord:
    """What a workbook remembers of a record."""

    length: int
    text: Mark
    rows: list[HiddenRow]
    question_field: str | None
    question: int  # the first record with the same question, or 0 if there is none
    fields: dict[str, Mark | None]  # those that the record had, in order
    original: Record | None = None  # in format 1


@dataclass
class HiddenSheet:
    version: int | None = None  # None where the file has no such sheet
    info: Provenance = field(default_factory=Provenance)
    names: dict[str, str] = field(default_factory=dict)  # each header's field
    extras: Sequence[str] = ()  # which of EXTRA_HEADERS were written
    records: dict[int, HiddenRecord] = field(default_factory=dict)


def mark_of(value: Any) -> Mark | None:
    """Notes what it takes to read a value back from its cell, or None if nothing is needed."""
    text = value if type(value) is str else plain_value(value)
    if not isinstance(text, str):
        return None
    runs = fragile_runs(text)
    is_json = text is not value and isinstance(value, dict | list | int | float)
    return [checksum(text), runs, int(is_json)] if runs or is_json or not text else None


def restore(cell: Any, mark: Mark | None) -> Any:
    """Gives back the value that was written to a cell. An edited cell stays as it is."""
    if mark is None:
        return cell
    written, runs, is_json = mark
    if checksum(as_text(cell)) == written:
        cell = with_runs(as_text(cell), runs)
    if is_json and isinstance(cell, str):
        with suppress(ValueError):
            return load_shallow(cell)
    return cell


def unshortened(cell: Any, value: Any) -> Any:
    """Gives the whole of a long value whose start, all that format 1 showed, is untouched."""
    if isinstance(cell, str) and cell.endswith(SHORTENED):
        whole = as_text(plain_value(value))
        if bare(cell) == bare(whole[: fitting_units(whole)] + SHORTENED):
            return whole
    return cell


def hidden_cells(
    records: Sequence[Record], columns: Columns, info: Provenance
) -> Iterator[list[str]]:
    """Builds the hidden sheet: a row of ASCII JSON about the file, then rows of records."""
    layouts: dict[tuple[str | None, ...], int] = {}  # the question's field, then all fields
    questions: dict[str, int] = {}
    entries = []
    for number, record in enumerate(records, 1):
        hidden = _hidden_record(record, number, questions, fitting_length)
        layout = layouts.setdefault((record.question_field, *record.fields), len(layouts))
        marks = [[at, *mark] for at, mark in enumerate(hidden.fields.values()) if mark]
        entries.append([hidden.length, hidden.text, hidden.rows, layout, hidden.question, marks])
    names = list(dict.fromkeys(name for layout in layouts for name in layout))
    numbers = {name: at for at, name in enumerate(names)}
    about = {
        "format_version": REVIEW_FORMAT,
        **asdict(info),
        "columns": columns.fields,
        "span_columns": columns.apart,
        "extras": columns.extras,
        "names": names,
        "layouts": [[numbers[name] for name in layout] for layout in layouts],
    }
    compact = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
    batches = (entries[at : at + _ENTRIES_A_ROW] for at in range(0, len(entries), _ENTRIES_A_ROW))
    for line in (json.dumps(about), *(compact(batch)[1:-1] for batch in batches)):
        # These two are escaped so that no part of the JSON looks like a cell escape or XML.
        line = line.replace("_x", "\\u005fx").replace("<", "\\u003c")
        yield [line[start : start + CELL_UNITS] for start in range(0, len(line), CELL_UNITS)]


def read_hidden(path: Path, sheet: Sheet) -> HiddenSheet:
    """Reads a workbook's hidden sheet, of either format, and refuses a damaged one."""
    try:
        about, *entries = _entries(sheet)
        version = check_version(path, about["format_version"])
        given = {each.name: about[each.name] for each in fields(Provenance) if each.name in about}
        columns = [*about["columns"].items(), *about.get("span_columns", {}).items()]
        names = {header: name for name, header in columns}
        if version == 1:
            hidden_records = _from_format_1([Record(**entry) for entry in entries])
        else:
            layouts = [[about["names"][at] for at in layout] for layout in about["layouts"]]
            hidden_records = {
                at: _read_record(entry, layouts) for at, entry in enumerate(entries, 1)
            }
        return HiddenSheet(
            version, Provenance(**given), names, about.get("extras", ()), hidden_records
        )
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(
            gettext(
                "The hidden sheet of {file} is damaged. Copy the Coding sheet into a new "
                "workbook, and use that.",
                file=path,
            )
        ) from None


def _from_format_1(originals: Sequence[Record]) -> dict[int, HiddenRecord]:
    questions: dict[str, int] = {}
    return {
        number: replace(_hidden_record(record, number, questions, fitting_units), original=record)
        for number, record in enumerate(originals, 1)
    }


def check_version(source: Place, version: Any) -> int:
    """Gives a file's format as a number, and refuses one from a later release."""
    if (number := read_number(version)) is None or number > REVIEW_FORMAT:
        raise InputError(
            gettext(
                "{source} has format version {version}, and this release reads up to "
                "{known}. Upgrade dialogic.",
                source=source,
                version=version,
                known=REVIEW_FORMAT,
            )
        )
    return int(number)


def _entries(sheet: Sheet) -> list[Any]:
    lines = ("".join(map(as_text, row.cells)) for row in sheet.rows)
    return load_shallow(f"[{','.join(lines)}]")


def _hidden_record(
    record: Record, number: int, questions: dict[str, int], fitting: Callable[[str], int]
) -> HiddenRecord:
    text, rows = record.text, []
    for span in record.spans:
        suggestion = suggestion_of(span)
        label, score = suggestion.get("label"), suggestion.get("score")
        others = [(each["label"], each["score"]) for each in span.get("alternatives", ())]
        marks = None
        if "fields" in span or "note" in span:
            cells = {NOTE: span.get("note"), **span.get("fields", {})}
            marks = {name: mark for name, value in cells.items() if (mark := mark_of(value))}
        continues = 0
        for start, end in cell_pieces(text, span["start"], span["end"], fitting):
            rows.append(HiddenRow(start, end, continues, label, score, others, marks))
            continues = 1
    question = questions.setdefault(wording, number) if (wording := record.question) else 0
    marked = {name: mark_of(value) for name, value in record.fields.items()}
    if not isinstance(asked := record.fields.get(record.question_field or ""), str | None):
        marked[record.question_field or ""] = [checksum(str(asked)), [], 1]  # its cell is text
    mark = [checksum(text), fragile_runs(text), 0]
    return HiddenRecord(len(text), mark, rows, record.question_field, question, marked)


def _read_record(entry: Sequence[Any], layouts: Sequence[Sequence[str]]) -> HiddenRecord:
    length, text, rows, layout, question, marks = entry
    question_field, *names = layouts[layout]
    marked: dict[str, Mark | None] = dict.fromkeys(names)
    for at, *mark in marks:
        marked[names[at]] = mark
    return HiddenRecord(
        length, text, [HiddenRow(*row) for row in rows], question_field, question, marked
    )
