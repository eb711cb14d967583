"""Finds the columns that hold a coding, in a table that may have several coders side by side."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from ...inference.errors import InputError
from ...inference.message import Option, gettext
from ...inference.repertoires import find_label, fold
from ...records import as_text, is_blank
from ..tables.cells import Row
from ..tables.table import QUESTION_NAMES, TEXT_NAMES, Table, missing_column, quoted
from ..workbook.layout import HEADERS, THEME_HEADERS

SPAN_NAMES = ("stralcio", "span", "stralci", "spans")
LABEL_NAMES = ("denominazione", "repertorio", "repertoire", "label", "repertori", "labels")
SEVERAL_CODERS = "several_coders"

_OPTION = Option("label_column")
_NO_CODER = {*TEXT_NAMES, *map(fold, (*QUESTION_NAMES, *THEME_HEADERS, *HEADERS["suggestion"]))}
_SEEN_ROWS = 2_000  # that show what a column holds
_FEWEST_REPERTOIRES = 3  # in a column that is named after its coder alone


class CodingColumns(NamedTuple):
    """Where one coder's work stands in a table."""

    text: int
    label: int | None  # None in a table that nobody has coded yet
    span: int | None  # None where each text has one label
    reviewed_span: int | None = None  # another's cut, which stands where hers is blank


def span_columns(table: Table) -> list[int]:
    """Lists the columns of spans, such as STRALCIO or "Divisione stralci senior"."""
    return [at for at, name in enumerate(table.columns) if _is_span_name(name)]


def label_columns(table: Table) -> list[int]:
    """Lists the columns that hold repertoires. It reads rows only if the header gives cause."""
    names = {at: fold(name) for at, name in enumerate(table.columns) if fold(name) not in _NO_CODER}
    named = [at for at, name in names.items() if any(word in name for word in LABEL_NAMES)]
    spans, has_text = span_columns(table), not {*TEXT_NAMES}.isdisjoint(map(fold, table.columns))
    if not spans and len(named) < 2 and not (has_text and len(names) > 1):
        return []
    rows = list(islice(table.rows, None if table.sheet and (spans or named) else _SEEN_ROWS))
    # Beside spans, some column must be the labels, however few repertoires it has yet.
    fewest = 1 if spans and not named else _FEWEST_REPERTOIRES
    return [at for at in names if _holds_repertoires(rows, at, at in named, fewest)]


def has_coding(table: Table) -> bool:
    """Tells whether a table has spans with a column for their labels, or several coders' labels."""
    if not {*SPAN_NAMES}.isdisjoint(map(fold, table.columns)):
        return True
    return len(label_columns(table)) > (0 if span_columns(table) else 1)


def coding_columns(table: Table, chosen: str | None) -> CodingColumns:
    """Finds the `chosen` coder's columns. With no choice, it refuses a table of several coders."""
    found, spans = label_columns(table), span_columns(table)
    is_there = chosen is not None and fold(chosen) in map(fold, table.columns)
    if is_there or (chosen and len(found) > 1):
        label = table.find((), chosen, _OPTION)
    elif len(found) > 1:
        names = [table.columns[at] for at in found]
        raise InputError(
            gettext(
                "{source} holds the labels of several coders: {names}.",
                source=table.source,
                names=quoted(names),
            ),
            gettext("Choose which to take with {option}.", option=_OPTION),
            code=SEVERAL_CODERS,
            label_columns=names,
        )
    else:
        label = found[0] if found else table.find(LABEL_NAMES)
    if label is None and spans:
        raise missing_column(table.source, table.columns, LABEL_NAMES, "")
    span = None if label is None else _own_spans(table, label, found, spans)
    if (text := table.find(TEXT_NAMES)) is None:
        if span is None or len(found) < 2:
            raise missing_column(table.source, table.columns, TEXT_NAMES, "")
        text = span
    return CodingColumns(text, label, span, next((at for at in spans if at != span), None))


def _own_spans(table: Table, label: int, labels: Sequence[int], spans: Sequence[int]) -> int | None:
    """The column that names the same coder, or else the one in the same order, or the nearest."""
    coder = _without(fold(table.columns[label]), LABEL_NAMES)
    for at in spans:
        if coder == _without(fold(table.columns[at]), ("divisione", *SPAN_NAMES)):
            return at
    if len(spans) == len(labels) and label in labels:
        return spans[labels.index(label)]
    return max((at for at in spans if at < label), default=next(iter(spans), None))


def _without(name: str, words: Iterable[str]) -> str:
    for word in sorted(words, key=len, reverse=True):
        name = name.replace(word, "")
    return name


def _is_span_name(name: str) -> bool:
    words = name.replace("_", " ").lower().split()
    is_short = len(words) <= 4 and "?" not in name  # and so no survey's question
    return is_short and any(fold(word).rstrip("0123456789") in SPAN_NAMES for word in words)


def _holds_repertoires(rows: Sequence[Row], at: int, named: bool, fewest: int) -> bool:
    cells = [as_text(row.cells[at]) for row in rows if not is_blank(row.cells[at])]
    labels = [label for cell in cells if len(cell) < 50 and (label := find_label(cell))]
    if named:
        return 2 * len(labels) >= len(cells) > 0
    return len(labels) >= 0.8 * len(cells) and len(set(labels)) >= fewest
