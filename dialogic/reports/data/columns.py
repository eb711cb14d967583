"""A column's values for each span, and how they read: as names, numbers or dates."""

import math
import re
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache
from itertools import chain
from typing import NamedTuple

from ...files.tables.table import QUESTION_NAMES
from ...inference.errors import InputError
from ...inference.message import gettext
from ...inference.repertoires import fold
from ...records import STRATUM_FIELD, Record
from .respondents import find_field, no_column, plain
from .span_table import SpanTable

_THEME_NAMES = ("arcipelaghi", "arcipelago", "temi", "tema", "themes", "theme")
_DATE_LENGTHS = {"day": 10, "month": 7, "year": 4}
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[ T].*)?")
_ITALIAN_DATE = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-](\d{4})(?: .*)?")
_PERIOD = re.compile(r"((?:19|20)\d\d)(?:-(\d\d)(?:-(\d\d)(?:[ T].*)?)?)?")
_WEEK = re.compile(r"(\d{4})-W(\d\d)")
_NUMBER = re.compile(r"[-−+]?\d+(?:[.,]\d+)?")
_CHOICES_SHOWN = 100
_CHOICES_SORTED = 2000  # the shortest, of a column of ids or of free text


class Choice(NamedTuple):
    """A column that a page can offer for groups and filters."""

    name: str
    kind: str  # "category", "number" or "date"
    values: list[str]
    count: int  # type: ignore[assignment]  # of distinct values


def field_names(records: Sequence[Record]) -> list[str]:
    """The names of the fields that any record or span has."""
    names: dict[str, object] = {}
    for record in records:
        names |= record.fields
        for span in record.spans:
            if "fields" in span:
                names |= span["fields"]
    return list(names)


def column_values(table: SpanTable, column: str) -> list[tuple[str, ...]]:
    """Gives each span's value in a column, "" for none. Only themes can be several."""
    records = table.records
    if fold(column) in QUESTION_NAMES and any(record.question for record in records):
        return _of_records(table, (record.question for record in records))
    is_themes = fold(column) in _THEME_NAMES
    if is_themes and any(span.get("themes") for each in records for span in each.spans):
        return [tuple(map(plain, span.get("themes") or [""])) for _, span in table.spans()]
    names = field_names(records)
    if (name := find_field(names, column)) is None:
        if is_themes:
            raise InputError(
                gettext(
                    "No span has a theme yet. Add themes while coding, or in a workbook's "
                    "ARCIPELAGHI "
                    "column."
                )
            )
        raise no_column(column, names)
    values = _of_records(table, (record.fields.get(name) for record in records))
    for row, (_, span) in enumerate(table.spans()):
        if "fields" in span and name in span["fields"]:
            values[row] = (plain(span["fields"][name]),)
    return values


def _of_records(table: SpanTable, cells: Iterable[object]) -> list[tuple[str, ...]]:
    """Each span's value, from one cell a record. A text that repeats is tidied only once."""
    tidy = cache(lambda text: (plain(text),))
    values = [tidy(cell) if isinstance(cell, str) else (plain(cell),) for cell in cells]
    return [values[number] for number in table.record.tolist()]


def names_themes(choice: str) -> bool:
    """Whether a column, several crossed, or a condition is about the themes."""
    return any(fold(part) in _THEME_NAMES for part in re.split(r"[+*×=!<>]", choice))


def column_choices(records: Sequence[Record]) -> list[Choice]:
    """Lists the columns that can group or filter these records, with their first values."""
    spans = [x for record in records for x in record.spans if "fields" in x or "themes" in x]
    rows = [record.fields for record in records] + [span.get("fields", {}) for span in spans]
    found: dict[str, set[str]] = {}
    for name in dict.fromkeys(chain.from_iterable(rows)):
        cells = [row.get(name) for row in rows]
        # Few of a column's texts and whole numbers are distinct, and each is tidied only once.
        simple = {cell for cell in cells if type(cell) in (str, int)}
        found[name] = {*map(plain, [*simple, *(x for x in cells if type(x) not in (str, int))])}
    found.setdefault("themes", set()).update(*(span.get("themes", ()) for span in spans))
    found.pop(STRATUM_FIELD, None)
    choices = []
    for name, values in found.items():
        if distinct := list(
            {value.casefold(): value for value in sorted(values) if value}.values()
        ):
            kind = "category"
            if all(as_number(value) is not None for value in distinct):
                kind = "number"
            elif all(map(as_day, distinct)):
                kind = "date"
            first = sorted(sorted(distinct, key=len)[:_CHOICES_SORTED], key=natural_order)[
                :_CHOICES_SHOWN
            ]
            choices.append(Choice(name, kind, first, len(distinct)))
    return choices


def as_number(name: str) -> float | None:
    """Reads a number with a decimal point or comma, or gives None."""
    return float(name.replace(",", ".").replace("−", "-")) if _NUMBER.fullmatch(name) else None


def as_day(name: str) -> date | None:
    """Reads a date, or a week, month or year as its first day. Anything else gives None."""
    try:
        if week := _WEEK.fullmatch(name):
            return date.fromisocalendar(int(week[1]), int(week[2]), 1)
        if italian := _ITALIAN_DATE.fullmatch(name):
            return date(*map(int, italian.groups()[::-1]))
        period = _PERIOD.fullmatch(name)
        return date(*map(int, period.groups("1"))) if period else None
    except ValueError:
        return None


def period_name(name: str, dates: str) -> str:
    """A date as its day, ISO week (2024-W05), month or year. Anything else stays as it is."""
    italian = _ITALIAN_DATE.fullmatch(name)
    if italian and dates == "day":
        return name.split()[0]
    if italian:
        if int(italian[2]) > 12:
            raise InputError(
                gettext(
                    '"{name}" is not a date as day/month/year. Write dates as 2024-12-31.',
                    name=name,
                )
            )
        name = f"{italian[3]}-{italian[2]:0>2}-{italian[1]:0>2}"
    if not _ISO_DATE.fullmatch(name):
        return name
    if dates == "week":
        return f"{day:%G-W%V}" if (day := as_day(name)) else name
    return name[: _DATE_LENGTHS[dates]]


def natural_order(name: str) -> tuple[bool, float, list[str]]:
    """A sort key by which 9 comes before 10, dates are in order, and a blank is last."""
    italian, number = _ITALIAN_DATE.fullmatch(name), as_number(name)
    text = "-".join(italian.groups()[::-1]) if italian else name.casefold()
    parts = [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", text)]
    return not name, math.inf if number is None else number, parts
