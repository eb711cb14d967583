"""Tells the rows that an analyst split or joined from those that are cut as we wrote them."""

from collections.abc import Sequence

from .hidden_sheet import HiddenRecord, HiddenRow
from .locate_rows import Placement
from .rows import ReviewRow


def recut_rows(
    rows: Sequence[ReviewRow], placement: Placement, hidden: HiddenRecord | None, as_written: bool
) -> tuple[set[ReviewRow], dict[ReviewRow, HiddenRow]]:
    """Finds the rows with new cuts, and what we wrote for each of the others."""
    placed = [(start, end, row) for start, end, row in placement.parts if row is not None]
    written = hidden.rows if hidden else []
    known: dict[ReviewRow, HiddenRow] = {}
    if as_written:
        places = {(at.start, at.end): at for at in written}
        known = {row: places[start, end] for start, end, row in placed if (start, end) in places}
        if placement.exact:
            return {row for _, _, row in placed} - known.keys(), known
    if not rows[0].has("position"):
        return set(), known
    recut = _by_position([row for _, _, row in placed], placement, written) - known.keys()
    for _, _, row in placed:
        if row not in recut and not row.inserted and 1 <= row.position <= len(written):
            known.setdefault(row, written[int(row.position) - 1])
    return recut, known


def _by_position(
    rows: Sequence[ReviewRow], placement: Placement, written: Sequence[HiddenRow]
) -> set[ReviewRow]:
    """A row with no position of its own was split off. Where one is missing, two were joined."""

    def grew(row: ReviewRow) -> bool:
        if not 1 <= row.position <= len(written):
            return not placement.deleted
        was = written[int(row.position) - 1]
        return len(row.piece.strip()) > was.end - was.start

    recut, last = set[ReviewRow](), 0.0
    for at, row in enumerate(rows):
        neighbours = rows[max(0, at - 1) : at + 1]
        if row.inserted or row.position % 1:
            recut.update(neighbours if at else rows[:2])
            continue
        if row.position > last + 1:
            recut.update([each for each in neighbours if grew(each)][:1])
        last = row.position
    if rows and last < len(written) and grew(rows[-1]):
        recut.add(rows[-1])
    return recut
