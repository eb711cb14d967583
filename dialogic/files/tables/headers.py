"""Finds a table's header among its first rows, and never takes an answer for it."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from ...inference.repertoires import fold
from ...records import as_text, is_blank
from .cells import Row, filled_cells

_NUMBER = re.compile(r"[-+]?\d[\d.,]*\s?%?")
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}([ T,].{0,30})?|\d{1,2}:\d\d(:\d\d)?")
_ADDRESS = re.compile(r"[^\s@]+@[^\s@]+\.\w+|(https?://|www\.)\S+")
_CODE = re.compile(r"([^\W\d_]*)[\w#.-]*\d[\w.-]*")
_COLUMN_OF_TEXTS = re.compile(r"commento?|opinione?|nota|descrizione|feedback", re.IGNORECASE)
_LONGEST_VALUE = 300  # characters of a date, a code or an address
_NEAR = 20  # rows that show what a column holds


def value_kind(cell: Any) -> str | None:
    """What a cell holds: "number", "date", "address", or "code" and its first letters.

    None for words.
    """
    text = as_text(cell).strip()
    if len(text) > _LONGEST_VALUE:
        return None
    for kind, pattern in (("date", _DATE), ("number", _NUMBER), ("address", _ADDRESS)):
        if pattern.fullmatch(text):
            return kind
    return f"code {code[1][:2]}" if (code := _CODE.fullmatch(text)) else None


def compare_kinds(row: Row, below: Sequence[Row]) -> tuple[int, int]:
    """In how many columns of numbers, dates or codes the row is like those below, and unlike."""
    alike = unlike = 0
    for at, cell in enumerate(row.cells):
        if is_blank(cell):
            continue
        column = [each.cells[at] for each in below[:_NEAR] if at < len(each.cells)]
        kinds = Counter(value_kind(each) for each in column if not is_blank(each))
        kind, count = kinds.most_common(1)[0] if kinds else (None, 0)
        if kind and count >= 0.8 * kinds.total():
            alike, unlike = alike + (value_kind(cell) == kind), unlike + (value_kind(cell) != kind)
    return alike, unlike


def is_data(row: Row, others: Sequence[Row]) -> bool:
    """Whether a row holds the same kinds of values as the others, and so is no header."""
    alike, unlike = compare_kinds(row, others)
    return alike > 2 * unlike


def named_header(rows: Sequence[Row], names: Sequence[str]) -> Row | None:
    """The row that has one of these names. A name may end in *."""
    wanted = {fold(name) for name in names} - {""}
    prefixes = tuple(fold(name) for name in names if name.endswith("*"))

    def is_wanted(cell: str) -> bool:
        return cell in names or (
            len(cell) < 1000 and ((folded := fold(cell)) in wanted or folded.startswith(prefixes))
        )

    title = None
    for at, row in enumerate(rows):
        if any(map(is_wanted, filled := filled_cells(row))) and not _is_answer(rows, at):
            if len(filled) > 1:
                return row
            title = title or row  # such as "Risposte", if a wider header follows
    return title


def _is_answer(rows: Sequence[Row], at: int) -> bool:
    """Whether a row that has a column's name lies in the body of a table."""
    row, width = rows[at], len(filled_cells(rows[at]))
    heads = [index for index in range(at) if len(filled_cells(rows[index])) >= width]
    if not heads:
        return False
    others = [*rows[heads[0] + 1 : at], *rows[at + 1 :]]
    alike, unlike = compare_kinds(row, others)
    if alike or unlike:
        return alike > 2 * unlike
    if width > 1 and any(_shares_a_value(row, other) for other in others):
        return True
    if heads[-1] != at - 1 or rows[at - 1].number != row.number - 1:
        return False  # a title is narrower than the header, or has a blank row under it
    above = filled_cells(rows[at - 1])
    return (
        any(map(_COLUMN_OF_TEXTS.fullmatch, above))
        or (width > 1 and any(cell.endswith("?") for cell in above))
        or (width > 1 and not others and any(map(value_kind, row.cells)))
        or (len(heads) > 1 and _is_prose(rows[at - 1]))
    )


def _shares_a_value(row: Row, other: Row) -> bool:
    pairs = [pair for pair in zip(row.cells, other.cells, strict=False) if not is_blank(pair[0])]
    return 0 < sum(one == two for one, two in pairs) < len(pairs) and not is_repeat(other, row)


def _is_prose(row: Row) -> bool:
    return any(cell.endswith((".", "!", "…")) or cell[0].islower() for cell in filled_cells(row))


def likely_header(rows: Sequence[Row]) -> Row | None:
    """The first row that is about as wide as the table, unless it only groups the next one's."""
    widths = [len(filled_cells(row)) for row in rows]
    least = min(max(widths, default=0), max(2, 0.6 * max(widths, default=0)))
    first = next((at for at, width in enumerate(widths) if width >= least), None)
    if first is None:
        return None
    for at in range(first + 1, min(first + 6, len(rows))):
        alike, unlike = compare_kinds(rows[at], rows[at + 1 :])
        apart = widths[at] > widths[first] or rows[at].number > rows[at - 1].number + 1
        if apart and widths[at] >= max(widths[first:at]) and unlike and not alike:
            return rows[at]
        if widths[at] > max(widths[first:at]) and not alike and _asks_first(rows[: at + 1]):
            return rows[at]  # under lines such as "Esportato il | 12/03/2026"
        if alike > 2 * unlike:
            break
    # Under a header of one cell, a stray note makes a row wider.
    lone = widths[0] == 1 and widths.count(1) > 0.8 * len(widths)
    return rows[0 if lone else first]


def _asks_first(rows: Sequence[Row]) -> bool:
    """Whether the last row has a question, and none above it does."""
    *above, last = (any(cell.endswith("?") for cell in filled_cells(row)) for row in rows)
    return last and not any(above)


def is_repeat(row: Row, header: Row) -> bool:
    """Whether a row repeats the header, as where one export was pasted under another."""
    same = 0
    for cell, name in zip(row.cells, header.cells, strict=False):
        if is_blank(cell) and is_blank(name):
            continue
        text, name = as_text(cell), as_text(name)
        if len(text) > len(name) + 10 or text.strip('\ufeff" ').lower() != name.strip('" ').lower():
            return False
        same += 1
    return same > 1 and same == len(filled_cells(header))
