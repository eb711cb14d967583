"""The workbook's hidden sheet: what it takes to read the cells back exactly, and no copy of them.

Format 1 kept every record whole. It is read into the same traces, so that what an analyst removed
from its visible sheet stays removed too.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ...inference.errors import InputError
from ...provenance import Provenance
from ...records import Record, as_text
from ..tables.cell_limits import CELL_UNITS, SHORTENED, fitting_length, fitting_units, plain_value
from .cells import read_number
from .invisibles import bare, checksum, fragile_runs, with_runs
from .layout import REVIEW_FORMAT, Columns, cell_pieces, suggestion_of

if TYPE_CHECKING:
    from ..tables.cells import Sheet

# Of a cell that may not read back as it was: its checksum, fragile runs, and 1 if it is JSON.
Mark = Sequence[Any]
Originals = dict[int, Record]

_ENTRIES_A_ROW = 50
NOTE = ""  # among the marks of a span's fields, where no column has this name


class RowTrace(NamedTuple):
    start: int
    end: int
    continues: int  # 1 if the span was too long for a cell, and began in the row above
    suggestion: str | None
    score: float | None
    alternatives: Sequence[Sequence[Any]]  # pairs of a label and its unrounded score
    marks: Mapping[str, Mark] | None = None  # of the span's fields and note


@dataclass(slots=True)
class Trace:
    """What a workbook remembers of a record."""

    length: int
    text: Mark
    rows: list[RowTrace]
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
    traces: dict[int, Trace] = field(default_factory=dict)


def mark_of(value: Any) -> Mark | None:
    text = value if type(value) is str else plain_value(value)
    if not isinstance(text, str):
        return None
    runs = fragile_runs(text)
    is_json = text is not value and isinstance(value, dict | list | int | float)
    return [checksum(text), runs, int(is_json)] if runs or is_json or not text else None


def restore(cell: Any, mark: Mark | None) -> Any:
    """The value that was written to a cell. An edited cell stays as it is."""
    if mark is None:
        return cell
    written, runs, is_json = mark
    if checksum(as_text(cell)) == written:
        cell = with_runs(as_text(cell), runs)
    if is_json and isinstance(cell, str):
        with suppress(ValueError, RecursionError):
            return json.loads(cell)
    return cell


def unshortened(cell: Any, value: Any) -> Any:
    """Format 1 showed only the start of a long value. If that is untouched, so is the rest."""
    if isinstance(cell, str) and cell.endswith(SHORTENED):
        whole = as_text(plain_value(value))
        if bare(cell) == bare(whole[: fitting_units(whole)] + SHORTENED):
            return whole
    return cell


def hidden_rows(
    records: Sequence[Record], columns: Columns, info: Provenance
) -> Iterator[list[str]]:
    """A row of ASCII JSON about the file, and then the records' entries, several to a row."""
    layouts: dict[tuple[str | None, ...], int] = {}  # the question's field, then all fields
    questions: dict[str, int] = {}
    entries = []
    for number, record in enumerate(records, 1):
        trace = _trace(record, number, questions, fitting_length)
        layout = layouts.setdefault((record.question_field, *record.fields), len(layouts))
        marks = [[at, *mark] for at, mark in enumerate(trace.fields.values()) if mark]
        entries.append([trace.length, trace.text, trace.rows, layout, trace.question, marks])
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


def read_hidden(path: Path, sheet: "Sheet") -> HiddenSheet:
    try:
        about, *entries = _entries(sheet)
        version = check_version(path, about["format_version"])
        given = {each.name: about[each.name] for each in fields(Provenance) if each.name in about}
        columns = [*about["columns"].items(), *about.get("span_columns", {}).items()]
        names = {header: name for name, header in columns}
        if version == 1:
            traces = traces_of({at: Record(**entry) for at, entry in enumerate(entries, 1)})
        else:
            layouts = [[about["names"][at] for at in layout] for layout in about["layouts"]]
            traces = {at: _read_trace(entry, layouts) for at, entry in enumerate(entries, 1)}
        return HiddenSheet(version, Provenance(**given), names, about.get("extras", ()), traces)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(
            f'{path}: the hidden sheet "{sheet.name}" is damaged. Copy the coding sheet into a '
            "new workbook, and read that.",
            code="hidden_sheet_damaged",
            file=path.name,
        ) from None


def traces_of(originals: Originals) -> dict[int, Trace]:
    """Of the records that a workbook of format 1 keeps."""
    questions: dict[str, int] = {}
    traces = {}
    for number, record in originals.items():
        traces[number] = _trace(record, number, questions, fitting_units)
        traces[number].original = record
    return traces


def check_version(source: Path | str, version: Any) -> int:
    if (number := read_number(version)) is None or number > REVIEW_FORMAT:
        raise InputError(
            f"{source} has format version {version}, and this release reads up to "
            f"{REVIEW_FORMAT}. Upgrade dialogic.",
            code="newer_review",
        )
    return int(number)


def _entries(sheet: "Sheet") -> list[Any]:
    lines = ("".join(map(as_text, row.cells)) for row in sheet.rows)
    return json.loads(f"[{','.join(lines)}]")


def _trace(
    record: Record, number: int, questions: dict[str, int], fitting: Callable[[str], int]
) -> Trace:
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
            rows.append(RowTrace(start, end, continues, label, score, others, marks))
            continues = 1
    question = questions.setdefault(wording, number) if (wording := record.question) else 0
    marked = {name: mark_of(value) for name, value in record.fields.items()}
    if not isinstance(asked := record.fields.get(record.question_field or ""), str | None):
        marked[record.question_field or ""] = [checksum(str(asked)), [], 1]  # its cell is text
    mark = [checksum(text), fragile_runs(text), 0]
    return Trace(len(text), mark, rows, record.question_field, question, marked)


def _read_trace(entry: Sequence[Any], layouts: Sequence[Sequence[str]]) -> Trace:
    length, text, rows, layout, question, marks = entry
    question_field, *names = layouts[layout]
    marked: dict[str, Mark | None] = dict.fromkeys(names)
    for at, *mark in marks:
        marked[names[at]] = mark
    return Trace(length, text, [RowTrace(*row) for row in rows], question_field, question, marked)
