"""Puts spans in groups: by a column, by bands of a number, or by two columns crossed."""

import math
import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, product

import numpy as np

from ...inference.errors import InputError
from ...inference.message import Option, gettext, ngettext
from ...inference.repertoires import fold
from ...notices import warn
from .columns import as_number, column_values, field_names, natural_order, period_name
from .options import ReportOptions
from .respondents import find_field, name_respondents
from .span_table import Integers, Mask, SpanTable

_CROSS = re.compile(r"\s*[+*×]\s*")
# The alphabet would put "post" before "pre", and "dopo" before "prima".
_EARLY = re.compile(r"\b(pre|pretest|prima|before|baseline|inizi\w*|ingresso|ante|start)\b")
_LATE = re.compile(r"\b(post|posttest|dopo|after|fine|final[ei]?|uscita|end)\b")
_LAST = re.compile(r"\bfollow ?up\b")


@dataclass(frozen=True)
class Grouping:
    """Spans and their groups, as pairs: with several themes, a span is in several groups."""

    column: str
    names: Sequence[str]  # the blank group, "", is last
    rows: Integers  # of the span table
    groups: Integers  # places in `names`

    @cached_property
    def members(self) -> list[Integers]:
        """Each group's rows."""
        ends = np.cumsum(np.bincount(self.groups, minlength=len(self.names)))
        return np.split(self.rows[np.argsort(self.groups, kind="stable")], ends)[:-1]

    @property
    def named(self) -> int:
        """How many groups there are, without the blank one."""
        return len(self.names) - ("" in self.names[-1:])

    def keep(self, pairs: Mask) -> "Grouping":
        return replace(self, rows=self.rows[pairs], groups=self.groups[pairs])


def crossed_columns(table: SpanTable, by: str) -> list[str]:
    """The columns that `by` names. A column's own name may hold the sign."""
    is_crossed = _CROSS.search(by) and not find_field(field_names(table.records), by)
    return [part for part in _CROSS.split(by) if part and is_crossed] or [by]


def group_spans(table: SpanTable, by: str, options: ReportOptions) -> Grouping:
    """Puts the spans in the groups of a column, or of several crossed."""
    parts = [_column_groups(table, column, options) for column in crossed_columns(table, by)]
    # Of spans with the same values, only one needs its groups worked out.
    keys = list(zip(*(places for _, places in parts), strict=True))
    cells_of = {
        key: {
            cell if all(names[at] for (names, _), at in zip(parts, cell, strict=True)) else ()
            for cell in product(*key)
        }
        for key in set(keys)
    }
    cells = sorted(set().union(*cells_of.values()), key=lambda cell: (not cell, cell))
    place = {cell: at for at, cell in enumerate(cells)}
    pairs = [(row, place[cell]) for row, key in enumerate(keys) for cell in cells_of[key]]
    rows, groups = np.array(pairs, np.int64).reshape(-1, 2).T
    titles = [" × ".join(parts[part][0][at] for part, at in enumerate(cell)) for cell in cells]
    return Grouping(by, titles, rows, groups)


def pair_spans(table: SpanTable, column: str, options: ReportOptions) -> tuple[Grouping, int]:
    """The spans of those who answered at every time, and how many people did not."""
    grouping = group_spans(table, column, options)
    times = grouping.named
    if times < 2:
        raise InputError(
            gettext(
                'Comparing before and after needs at least two values in "{column}", and it '
                "has {found}.",
                column=column,
                found=times,
            )
        )
    grouping = replace(grouping.keep(grouping.groups < times), names=grouping.names[:times])
    people = table.respondent[grouping.rows]
    present = np.bincount(np.unique(people * times + grouping.groups) // times)
    matched = int((present == times).sum())
    if not matched:
        raise InputError(
            gettext('No respondent has answers at every value of "{column}".', column=column),
            name_respondents(),
            gettext(
                "To compare two of the values, choose them with {option}.", option=Option("where")
            ),
        )
    return grouping.keep(present[people] == times), table.sizes().respondents - matched


def _column_groups(
    table: SpanTable, column: str, options: ReportOptions
) -> tuple[list[str], list[tuple[int, ...]]]:
    """The groups' names in order, and each span's places among them."""
    values = column_values(table, column)
    typed = list(dict.fromkeys(name for each in values for name in each))
    banded = (edges for name, edges in options.bands.items() if fold(name) == fold(column))
    if (edges := next(banded, None)) is not None:
        order, renamed = _bands(column, typed, edges, options.language)
    else:
        spellings: dict[str, str] = {}  # "Donna" and "donna " are one group
        periods = {name: period_name(name, options.dates) for name in typed}
        renamed = {
            name: spellings.setdefault(period.casefold(), period)
            for name, period in periods.items()
        }
        order = sorted(spellings.values(), key=natural_order)
        if all(_stage(name) for name in order if name):
            order.sort(key=lambda name: (not name, _stage(name)))
    place = {name: at for at, name in enumerate(order)}
    places = {each: tuple(place[renamed[name]] for name in each) for each in set(values)}
    return order, [places[each] for each in values]


def _stage(name: str) -> int:
    """1 for a name that says "before", 2 for "after", 3 for a follow-up, and otherwise 0."""
    words = re.sub(r"[\W_]+", " ", name.casefold())
    stages = enumerate((_EARLY, _LATE, _LAST), 1)
    return max((stage for stage, pattern in stages if pattern.search(words)), default=0)


def _bands(
    column: str, typed: Sequence[str], edges: Sequence[float], language: str
) -> tuple[list[str], dict[str, str]]:
    """The bands' names in order, and each value's band. A band holds its lower edge."""
    numbers = {name: number for name in typed if (number := as_number(name)) is not None}
    edges = sorted(set(edges))
    if not (numbers and edges and all(map(math.isfinite, edges))):
        raise InputError(
            gettext('Bands need numbers, both in "{column}" and as their edges.', column=column)
        )
    if others := [name for name in typed if name and name not in numbers]:
        warn(
            ngettext(
                '{count:,} value of "{column}", "{example}", is not a number, and is in no band.',
                '{count:,} values of "{column}", such as "{example}", are not numbers, and '
                "are in no band.",
                len(others),
                column=column,
                example=others[0],
            )
        )

    def written(number: float) -> str:
        return f"{number:.10g}".replace(".", "," if language == "it" else ".")

    whole = all(float(number).is_integer() for number in (*numbers.values(), *edges))
    inner = (
        f"{written(low)}–{written(high - 1)}" if whole else f"{written(low)} – <{written(high)}"
        for low, high in pairwise(edges)
    )
    names = [f"< {written(edges[0])}", *inner, f"≥ {written(edges[-1])}"]
    band = {name: names[bisect_right(edges, number)] for name, number in numbers.items()}
    return [*names, ""], {name: band.get(name, "") for name in typed}
