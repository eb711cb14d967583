"""Sorts a review's rows into their records, and finds each record's text."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from operator import attrgetter

from ...inference.errors import InputError
from ...inference.message import gettext
from ...records import as_text, is_blank
from ..alignment import skeleton
from ..tables.cell_limits import SHORTENED
from .hidden_sheet import HiddenRecord, unshortened
from .invisibles import bare, checksum, with_runs
from .rows import ReviewRow


def group_rows(
    rows: Sequence[ReviewRow], hidden_records: Mapping[int, HiddenRecord]
) -> dict[int, list[ReviewRow]]:
    """Sorts rows by record and position. One that repeats a position counts as inserted."""
    records: dict[int, list[ReviewRow]] = {}
    for row in rows:
        if row.record is not None:
            records.setdefault(row.record, []).append(row)
    if hidden_records:
        for number in records.keys() - hidden_records.keys():
            if all(is_blank(row.cells["text"]) for row in records[number]):
                where = records[number][0].where
                raise InputError(
                    gettext(
                        '{where}: "{value}" in RECORD is not the number of a text in this file.',
                        where=where,
                        value=str(number),
                    )
                )
    if any(row.record is None for row in rows):
        _adopt(rows, records, hidden_records)
    for grouped in records.values():
        grouped.sort(key=attrgetter("position"))
        if len(grouped) > 1:
            for one, other in pairwise(row for row in grouped if not row.inserted):
                other.inserted = other.position == one.position
    return dict(sorted(records.items()))


def record_text(rows: Sequence[ReviewRow], hidden: HiddenRecord | None) -> tuple[str, bool]:
    """Gives a record's text as the sheet has it now, and whether it is surely as we wrote it."""
    shown = [text for row in rows if (text := as_text(row.cells["text"])).strip()]
    if hidden is not None and len(shown) > 1:  # it was copied down, and then one copy was edited
        shown.sort(key=lambda text: checksum(text) == hidden.text[0])
    text = shown[0] if shown else ""
    if not text or (text.endswith(SHORTENED) and _is_start(text, rows)):
        text = _from_rows(rows, hidden) or as_text(rows[0].cells["text"])
        if shown and hidden is not None and hidden.original is not None:
            text = _shortened_text(shown[0], text, hidden.original.text)
    if hidden is None or checksum(text) != hidden.text[0]:
        return text, False
    text = with_runs(text, hidden.text[1])
    return text, len(text) == hidden.length


def _is_start(text: str, rows: Sequence[ReviewRow]) -> bool:
    """Format 1 showed only the start of a long text."""
    return len(text) > 10_000 and len(bare(text)) < sum(len(bare(row.piece)) for row in rows)


def _shortened_text(shown: str, from_rows: str, original: str) -> str:
    """The start is as TESTO shows it. The rest, which it does not show, is as the rows have it."""
    start = shown.removesuffix(SHORTENED)
    if unshortened(shown, original) is not shown or bare(from_rows).startswith(bare(start)):
        return from_rows
    seam = from_rows.find(start[-50:], len(start) // 2)
    return from_rows if seam < 0 else start + from_rows[seam + 50 :]


def _from_rows(rows: Sequence[ReviewRow], hidden: HiddenRecord | None) -> str:
    """Where the first row or the text's column is gone."""
    written = hidden.rows if hidden else []
    touching = {
        at for at, (one, other) in enumerate(pairwise(written), 2) if one.end == other.start
    }
    pieces = [
        ("" if row.position in touching and not row.inserted else " ") + row.piece for row in rows
    ]
    return "".join(piece for piece in pieces if piece.strip()).strip()


def _adopt(
    rows: Sequence[ReviewRow],
    records: dict[int, list[ReviewRow]],
    hidden_records: Mapping[int, HiddenRecord],
) -> None:
    """Gives each row with no number its record: the one whose other rows lack its text."""
    letters, lacking = {}, {}
    for number, grouped in records.items():
        letters[number] = bare(record_text(grouped, hidden_records.get(number))[0])
        if (short := len(letters[number]) - sum(len(bare(row.piece)) for row in grouped)) > 0:
            lacking[number] = short
    above = None
    for row in rows:
        if row.record is None:
            piece = bare(row.piece)
            owners = [at for at, short in lacking.items() if short > 0 and piece in letters[at]]
            if above is not None and (above in owners or not owners):
                textless = all(is_blank(each.cells["text"]) for each in records[above])
                fits = skeleton(piece) in skeleton(letters[above]) or lacking.get(above, 0) > 0
                owners = [above] if fits or textless else []
            if len(owners) != 1:
                raise InputError(
                    gettext(
                        "{where}: cannot tell which text this row belongs to. Type its number in "
                        "RECORD.",
                        where=row.where,
                    )
                )
            row.record = owners[0]
            lacking[row.record] = lacking.get(row.record, 0) - len(piece)
            records[row.record].append(row)
        above = row.record
