"""Conditions such as "ruolo=docente" or "eta>=30", which choose the spans of a report."""

import operator
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...inference.errors import InputError, did_you_mean
from ...inference.message import gettext, ngettext
from ...inference.repertoires import fold
from .columns import as_day, as_number, column_values, field_names, period_name
from .respondents import plain
from .span_table import Mask, SpanTable

_SIGN = re.compile(r"\s*(!=|<=|>=|==|=|<|>)")
_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_STEP_OF_LENGTH = {4: "year", 7: "month"}


def matching(table: SpanTable, conditions: Sequence[str]) -> Mask:
    """The spans that meet every condition. Several "=" on one column are alternatives."""
    required: dict[str | int, Mask] = {}
    names = field_names(table.records) if conditions else []
    for number, condition in enumerate(conditions):
        column, sign, wanted = _parse(condition, names)
        values = column_values(table, column)
        present = {name for each in values for name in each}
        passing = {name for name in present if _holds(name, sign, wanted)}
        if sign not in _ORDERS and not passing:
            raise InputError(
                gettext('No span has "{value}" in "{column}".', value=wanted, column=column),
                did_you_mean(wanted, sorted(present)),
            )
        rows = np.array([not passing.isdisjoint(each) for each in values], bool)
        if sign == "=":
            required[fold(column)] = rows | required.get(fold(column), False)
        else:
            required[number] = ~rows if sign == "!=" else rows
    kept = np.logical_and.reduce([np.ones(len(table), bool), *required.values()])
    if conditions and not kept.any():
        raise InputError(
            ngettext(
                "No span meets {conditions}.",
                "No span meets all of {conditions}.",
                len(conditions),
                conditions=list(conditions),
            )
        )
    return kept


def _parse(condition: str, names: Sequence[str]) -> tuple[str, str, str]:
    """A column's own name may hold one of the signs."""
    starts = [
        len(name)
        for name in names
        if condition.startswith(name) and _SIGN.match(condition, len(name))
    ]
    found = _SIGN.search(condition, max(starts, default=1))
    if found is not None:
        sign, wanted = found[1].replace("==", "="), plain(condition[found.end() :])
        if sign not in _ORDERS or as_number(wanted) is not None or as_day(wanted):
            return condition[: found.start()].strip(), sign, wanted
    raise InputError(
        gettext(
            '"{condition}" is not a condition. Write one such as "ruolo=docente", '
            '"eta>=30" or "data<2024-06-01": <, <=, > and >= take a number or a date.',
            condition=condition,
        )
    )


def _holds(name: str, sign: str, wanted: str) -> bool:
    """ "!=" is answered as "=" is. A date is compared by the day, month or year that is asked."""
    compare = _ORDERS.get(sign, operator.eq)
    number, limit = as_number(name), as_number(wanted)
    if number is not None and limit is not None:
        return compare(number, limit)
    if as_day(name) and as_day(wanted):
        step = _STEP_OF_LENGTH.get(len(wanted), "day")
        return compare(as_day(period_name(name, step)), as_day(wanted))
    return sign not in _ORDERS and name.casefold() == wanted.casefold()
