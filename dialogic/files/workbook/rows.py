"""The rows of a review file, whatever an analyst has done to its columns."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from ...inference.errors import InputError
from ...inference.message import gettext
from ...inference.repertoires import fold
from ...notices import warn
from ...records import as_text, is_blank
from ..places import Place
from ..tables.cell_limits import SHORTENED
from ..tables.cells import ErrorValue, Row, unescape_formula
from ..tables.table import Table
from .cells import read_number, unescape_inner_formulas
from .hidden_sheet import HiddenSheet, check_version
from .layout import (
    CONTINUATION,
    EXTRA_HEADERS,
    HEADERS,
    LANGUAGES,
    REVIEW_FORMAT,
    SPAN_SUFFIXES,
    THEME_HEADERS,
    VERSION_HEADER,
    is_reserved,
)

_KEYS = {name: key for key, names in HEADERS.items() for name in names}
_KEYS |= {VERSION_HEADER: "version"} | dict.fromkeys(THEME_HEADERS, "themes")
_FOLDED_KEYS = {fold(name): key for name, key in _KEYS.items()}
_EXTRA_KEYS = {name: key for key, names in EXTRA_HEADERS.items() for name in names}
# Without one of these, what a person decided could not be told from what the model suggested.
_REQUIRED = ("record", "span", "label", "checked", "suggestion")
_TELLING = {"record", "position", "checked", "score", "doubt", "suggestion", "family"}
_STAMP = re.compile(r"\s*(\d+)", re.ASCII)
_STAMPED_ROWS = re.compile(r"\s*\d+r(\d{1,9})", re.ASCII | re.IGNORECASE)
_NUMBERED = re.compile(r"(.+) \(2\)", re.DOTALL)


@dataclass(eq=False)
class ReviewRow:
    """One row of a review: its cells, its place in its record, and its place in the file."""

    cells: dict[str, Any]  # by the keys of HEADERS and EXTRA_HEADERS
    keys: Collection[str] = tuple(HEADERS)  # of those columns that its table still has
    others: Mapping[str, Any] = field(default_factory=dict)  # by field name
    spans_fields: Mapping[str, Any] = field(default_factory=dict)
    record: int | None = None
    position: float = 0
    inserted: bool = False  # it has no position of its own
    origin: tuple[Table, Row, int] | None = None  # of its span's cell

    @property
    def piece(self) -> str:
        return as_text(self.cells["span"])

    @property
    def cell(self) -> str:
        """The name of the span's cell, as in "E3"."""
        return self.origin[0].cell_name(*self.origin[1:]) if self.origin else ""

    @property
    def where(self) -> Place:
        return self.origin[0].where(self.origin[1]) if self.origin else ""

    @property
    def rows_written(self) -> int | None:
        """How many rows its record had, where a .csv says so."""
        stamp = _STAMPED_ROWS.match(as_text(self.cells.get("version")))
        return int(stamp[1]) if stamp else None

    def has(self, key: str) -> bool:
        """Tells whether its table still has this column of ours."""
        return key in self.keys

    def header(self, key: str) -> str:
        """Gives the header of a column of ours, in the file's own language."""
        english = self.origin and fold(self.origin[0].columns[self.origin[2]]) == "span"
        return (HEADERS | EXTRA_HEADERS)[key][bool(english)]


def is_review(table: Table) -> bool:
    """Tells whether a table is a review, even with some of our columns renamed or deleted."""
    ours = _our_columns(table).keys()
    return (
        {"record", "suggestion"} <= ours
        or VERSION_HEADER in table.columns
        or len(ours & _TELLING) >= 3
    )


def review_rows(table: Table, hidden: HiddenSheet) -> Iterator[ReviewRow]:
    """Reads a review's rows, and refuses a table that lacks a column which it needs."""
    ours = _our_columns(table)
    _check_required(table, ours, hidden)
    rows = iter(table.rows)
    if (first := next(rows, None)) is None:
        return
    version = hidden.version or REVIEW_FORMAT
    stamped = ours.get("version")
    if stamped is not None and (stamp := _STAMP.match(as_text(first.cells[stamped]))):
        version = check_version(table.source, stamp[1])
    guarded = table.sheet is None or stamped is not None  # a .csv, or a workbook saved from one
    columns = [_unguarded(name, version) for name in table.columns] if guarded else table.columns
    if version > 1:
        ours |= _extra_columns(table, hidden)
    others, apart, continued = _field_columns(columns, set(ours.values()), hidden, version)
    blank = dict.fromkeys([*HEADERS, *EXTRA_HEADERS])
    position = 0.0
    for row in chain([first], rows):
        values = [_unguarded(cell, version) for cell in row.cells] if guarded else row.cells
        if continued:
            values = _joined(values, continued)
        cells = blank | {key: values[at] for key, at in ours.items()}
        record, given = read_number(cells["record"]), read_number(cells["position"])
        if ours["span"] in row.merged or (is_blank(cells["span"]) and is_blank(cells["record"])):
            continue
        position = given or position  # a new row follows the one above
        if isinstance(cells["text"], ErrorValue):
            cells["text"] = None
        read = ReviewRow(
            cells,
            keys=ours,
            others={name: values[at] for at, name in others.items()},
            spans_fields={name: values[at] for at, name in apart.items()},
            record=None if record is None else int(record),
            position=position,
            inserted=not given,
            origin=(table, row, ours["span"]),
        )
        if read.record != record or (record is None and not is_blank(cells["record"])):
            raise InputError(
                gettext(
                    '{where}: "{value}" in RECORD is not the number of a text in this file.',
                    where=read.where,
                    value=as_text(cells["record"]),
                )
            )
        yield read


def _our_columns(table: Table) -> dict[str, int]:
    """A header as we wrote it wins over one in another spelling."""
    columns: dict[str, int] = {}
    for at, name in enumerate(table.columns):
        if name in _KEYS:
            columns.setdefault(_KEYS[name], at)
    for at, name in enumerate(table.columns):
        if fold(name) in _FOLDED_KEYS:
            columns.setdefault(_FOLDED_KEYS[fold(name)], at)
    return columns


def _check_required(table: Table, ours: Mapping[str, int], hidden: HiddenSheet) -> None:
    english = any(name in table.columns for name in ("POSITION", "SPAN", "REPERTOIRE"))
    for key in _REQUIRED:
        if key not in ours:
            raise InputError(
                gettext(
                    "{source}: the column {column} is missing, and the review cannot be read "
                    "without it. If it was renamed, call it {column} again. If it was "
                    "deleted, put it back from an earlier copy.",
                    source=table.source,
                    column=HEADERS[key][english],
                )
            )
    for key in ("question", "themes"):
        if key not in ours and hidden.version:
            _warn_missing(table, HEADERS[key][english])


def _extra_columns(table: Table, hidden: HiddenSheet) -> dict[str, int]:
    found = {_EXTRA_KEYS[name]: at for at, name in enumerate(table.columns) if name in _EXTRA_KEYS}
    for at, name in enumerate(table.columns):  # one that we wrote may have been retyped
        if name not in hidden.names and _EXTRA_KEYS.get(name.upper()) in hidden.extras:
            found.setdefault(_EXTRA_KEYS[name.upper()], at)
    expected = {*hidden.extras, *(["sample"] if "audit" in found else [])}
    if "audit" not in found and "audit" not in expected:
        found.pop("sample", None)  # an analyst's own column of that name
    for key in EXTRA_HEADERS:
        if key in expected and key not in found:
            _warn_missing(table, EXTRA_HEADERS[key][LANGUAGES.index(hidden.info.language)])
    return found


def _warn_missing(table: Table, name: str) -> None:
    warn(
        gettext(
            "{source}: the column {column} is missing, so what it held is not read "
            "as such. If it was renamed, call it {column} again.",
            source=table.source,
            column=name,
        )
    )


def _field_columns(
    columns: Sequence[str], ours: set[int], hidden: HiddenSheet, version: int
) -> tuple[dict[int, str], dict[int, str], list[tuple[int, int, int]]]:
    """The fields of records, those of spans, and the part, column and origin of continuations."""
    others, apart, continued = {}, {}, []
    places = {header: at for at, header in enumerate(columns)}
    suffixes = tuple(SPAN_SUFFIXES.values())
    for at, header in enumerate(columns):
        if at in ours:
            continue
        if version == 1:
            others[at] = hidden.names.get(header, header)
        elif match := CONTINUATION.fullmatch(header):
            if match[1] in places:  # else its column was deleted, and it goes too
                continued.append((int(match[2]), at, places[match[1]]))
        elif header.endswith(suffixes):
            apart[at] = hidden.names.get(header, _unnumbered(header.rpartition(" (")[0]))
        else:
            others[at] = hidden.names.get(header, header if hidden.version else _unnumbered(header))
    return others, apart, sorted(continued)


def _unnumbered(header: str) -> str:
    """The field's own name, where it was numbered to differ from a column of ours."""
    match = _NUMBERED.fullmatch(header)
    ours = match and is_reserved(match[1]) and match[1] not in HEADERS["label"]
    return match[1] if match and ours else header


def _joined(cells: Sequence[Any], continued: Sequence[tuple[int, int, int]]) -> list[Any]:
    joined = list(cells)
    for _, at, origin in continued:
        if cells[at] is not None and as_text(joined[origin]).endswith(SHORTENED.strip()):
            start = joined[origin].removesuffix(SHORTENED.strip()).removesuffix(" ")
            joined[origin] = start + as_text(cells[at])
    return joined


def _unguarded(cell: Any, version: int) -> Any:
    if not isinstance(cell, str) or "'" not in cell:
        return cell
    text = unescape_formula(cell)
    return unescape_inner_formulas(text) if version > 1 else text
