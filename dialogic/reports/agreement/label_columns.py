"""Several coders' labels, side by side in the columns of one table."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from ...files.hand_coded.coders import LABEL_NAMES, SPAN_NAMES
from ...files.limits import check_file
from ...files.options import ReadOptions
from ...files.registry import WORKBOOK_SUFFIXES
from ...files.tables.cells import Row
from ...files.tables.table import TEXT_NAMES, Table, read_tables, sheet_tables
from ...files.workbook.layout import EXTRA_HEADERS, HEADERS, HIDDEN_SHEET, OWN_SHEETS
from ...inference.errors import InputError, did_you_mean
from ...inference.message import Option, gettext, ngettext
from ...inference.repertoires import find_label, fold, known_names
from ...notices import warn
from ...records import as_text, is_blank
from ..data.respondents import plain

_NO = ("no", "n", "0", "false", "falso")


class Unit(NamedTuple):
    """A stretch of text that no coder cut, and the label that each gave it."""

    place: str
    text: str
    labels: Sequence[str | None]  # one a coder


@dataclass
class Units:
    names: Sequence[str] = ()
    units: list[Unit] = field(default_factory=list)
    respondents: dict[str, Hashable] = field(default_factory=dict)  # of each place


def is_label_column(name: str) -> bool:
    return fold(name).startswith(LABEL_NAMES)


def label_tables(path: Path, chosen: Sequence[str] | None, options: ReadOptions) -> list[Table]:
    """The tables with a column of labels, without the legend of one of our workbooks."""
    check_file(path)
    names = chosen or [f"{name}*" for name in LABEL_NAMES]
    if path.suffix.lower() not in WORKBOOK_SUFFIXES:
        tables = read_tables(path, names, options, Option("columns"))
        return [replace(table, rows=list(table.rows)) for table in tables]
    from ...files.tables.xlsx import read_sheets

    sheets = read_sheets(path)
    if any(sheet.name == HIDDEN_SHEET for sheet in sheets):
        sheets = [sheet for sheet in sheets if sheet.name not in OWN_SHEETS]
    return sheet_tables(path, sheets, names, options, Option("columns"), quiet_rows=True)


def read_label_columns(
    tables: Iterable[Table],
    chosen: Sequence[str] | None,
    extra_labels: Sequence[str],
    id_column: str | None = None,
) -> Units:
    """Reads each row's labels, one a coder. A name outside the repertoires counts as typed."""
    coded, unknown, extra = Units(), Counter[str](), tuple(extra_labels)
    for table in tables:
        columns = _label_columns(table, chosen, coded.names)
        coded.names = coded.names or [table.columns[at] for at in columns]
        folded = [fold(name) for name in table.columns]
        texts = [at for at, name in enumerate(folded) if name in TEXT_NAMES]
        pieces = [at for at, name in enumerate(folded) if any(each in name for each in SPAN_NAMES)]
        is_suggestion, who = _suggestion_test(table), _respondent_reader(table, texts, id_column)
        for row in table.rows:
            labels = []
            for at in columns:
                spelling = as_text(row.cells[at]).strip().lower()
                label = find_label(spelling, extra)
                unknown[spelling] += bool(spelling and not label)
                labels.append(None if is_suggestion(row, at) else label or spelling or None)
            filled = (row.cells[at] for at in (*pieces, *texts) if not is_blank(row.cells[at]))
            place = f"{table.sheet or ''} #{row.number}".strip()
            coded.units.append(Unit(place, as_text(next(filled, "")), labels))
            coded.respondents[place] = who(row)
    for name, count in (+unknown).items():
        warn(
            ngettext(
                '"{name}" (once) is not a repertoire, and counts as typed.',
                '"{name}" ({count:,} times) is not a repertoire, and counts as typed.',
                count,
                name=name,
            ),
            did_you_mean(name, known_names()),
        )
    return coded


def _label_columns(table: Table, chosen: Sequence[str] | None, earlier: Sequence[str]) -> list[int]:
    """In the order of an earlier sheet, where this one has the same columns."""
    named = (table.find((), name, Option("columns")) for name in chosen or ())
    found = [at for at in named if at is not None]
    found = found or [at for at, name in enumerate(table.columns) if is_label_column(name)]
    if len(set(found)) < max(2, len(found)) or len(found) != len(earlier or found):
        facts = {"source": table.source, "found": len(set(found))}
        raise InputError(
            gettext(
                "{source}: expected {expected} different columns of labels, and found {found}.",
                expected=len(earlier) or gettext("two or more"),
                **facts,
            ),
            gettext("Name them with {option}, or give a second file.", option=Option("columns")),
        )
    by_name = {fold(table.columns[at]): at for at in found}
    if earlier and by_name.keys() == set(map(fold, earlier)) and len(by_name) == len(found):
        return [by_name[fold(name)] for name in earlier]
    return found


def _suggestion_test(table: Table) -> Callable[[Row, int], bool]:
    """Whether a cell of a review file still holds the model's label, which nobody has read."""
    label, suggestion, checked = (
        table.find(HEADERS[key]) if table.find(HEADERS["suggestion"]) is not None else None
        for key in ("label", "suggestion", "checked")
    )
    bulk = table.find(EXTRA_HEADERS["bulk"])

    def is_marked(row: Row, at: int | None) -> bool:
        return (
            at is not None and not is_blank(row.cells[at]) and fold(plain(row.cells[at])) not in _NO
        )

    def named(row: Row, at: int) -> str:
        return find_label(plain(row.cells[at])) or fold(plain(row.cells[at]))

    def is_suggestion(row: Row, at: int) -> bool:
        if suggestion is None or at not in (label, suggestion):
            return False
        is_kept = named(row, at) == named(row, suggestion) and not is_marked(row, checked)
        return at == suggestion or is_kept or is_marked(row, bulk)

    return is_suggestion


def _respondent_reader(
    table: Table, texts: Sequence[int], id_column: str | None
) -> Callable[[Row], Hashable]:
    """Rows come in order. A blank cell goes on from the row above, unless a new text begins."""
    found = (
        table.find(("respondent",), id_column, Option("id_column")),
        table.find(("speaker",)),
        table.find(HEADERS["record"]),
    )
    column = next((at for at in found if at is not None), None)
    current: Hashable = None

    def who(row: Row) -> Hashable:
        nonlocal current
        if column is not None and not is_blank(row.cells[column]):
            current = plain(row.cells[column]).casefold()
        elif not texts or not (is_blank(row.cells[texts[0]]) or texts[0] in row.merged):
            current = table.sheet, row.number
        return current

    return who
