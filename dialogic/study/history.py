"""Who changed what, and undoing it. Each coder has her own stack."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, TypedDict

from ..inference.errors import InputError
from ..inference.message import gettext
from ..inference.spans import LabelledSpan
from ..records import is_checked
from .decisions import Spans, decided, overlapping, spliced
from .store import AUDIT, REMOVED, STUDY, Study, bare, decode, encode, holds_spans

RECENT = 50  # decisions over which the acceptance of first suggestions is counted
SHOWN_EVENTS = 30


@dataclass
class Action:
    """One step of undo, over any number of texts."""

    study: Study
    id: int

    def put(self, number: int, layer: str, value: Any, before: Any = None) -> None:
        """`before` is what the person saw, where the model may have changed the stored spans."""
        before = before or self.study.get(number, layer)
        self.study.put(number, layer, value)
        if holds_spans(layer):
            before, value = _differing(before and bare(before), value and bare(value))
        if before != value:
            self.log(number, layer, before, value)

    def log(self, number: int, layer: str, before: object, after: object) -> None:
        row = self.id, number, layer, encode(before), encode(after)
        self.study.rows("INSERT INTO changes VALUES (?, ?, ?, ?, ?)", *row)


@contextmanager
def acting(study: Study, coder: str, kind: str, took_first: bool | None = None) -> Iterator[Action]:
    with study.transaction():
        now = datetime.now(UTC).isoformat(timespec="seconds")
        number = study.database.execute(
            "INSERT INTO actions (coder, time, kind, took_first) VALUES (?, ?, ?, ?)",
            (coder, now, kind, took_first),
        ).lastrowid
        assert number is not None
        yield Action(study, number)
        if study.rows("SELECT 1 FROM changes WHERE action = ? LIMIT 1", number):
            study.rows(
                "UPDATE actions SET state = 'dropped' WHERE coder = ? AND state = 'undone'", coder
            )
        else:
            study.rows("DELETE FROM actions WHERE id = ?", number)


class Reversal(TypedDict):
    kind: str
    record: int | None  # the text to show, where the action was about one
    start: int
    skipped: int  # texts left alone, since someone has changed them meanwhile


def undo(study: Study, coder: str) -> Reversal:
    return _reverse(study, coder, forward=False)


def redo(study: Study, coder: str) -> Reversal:
    return _reverse(study, coder, forward=True)


def next_action(study: Study, coder: str, forward: bool) -> tuple[int, str] | None:
    """What redo or undo would take."""
    state, order = ("undone", "ASC") if forward else ("done", "DESC")
    query = (
        f"SELECT id, kind FROM actions WHERE coder = ? AND state = ? ORDER BY id {order} LIMIT 1"
    )
    return next(iter(study.rows(query, coder, state)), None)


def recent_acceptance(study: Study, coder: str) -> tuple[int, int]:
    """Of her latest labels, how many were the first suggestion, and how many there were."""
    took = study.column(
        "SELECT took_first FROM actions WHERE coder = ? AND state = 'done' "
        "AND took_first IS NOT NULL ORDER BY id DESC LIMIT ?",
        coder,
        RECENT,
    )
    return sum(took), len(took)


class Event(TypedDict):
    kind: str
    coder: str
    time: str
    undone: bool
    labels: list[str]  # that stood checked on this stretch afterwards


def span_history(study: Study, number: int, layer: str, start: int, end: int) -> list[Event]:
    """What was done to a stretch of text, latest first."""
    events: list[Event] = []
    for kind, coder, time, state, after in study.rows(
        "SELECT kind, coder, time, state, after FROM changes JOIN actions ON id = action "
        "WHERE record = ? AND layer = ? ORDER BY action DESC",
        number,
        layer,
    ):
        if spans := overlapping(decode(after) or (), start, end):
            labels = [span["label"] or "" for span in spans if is_checked(span)]
            if kind == "merge":
                coder = spans[0].get("coder", coder)
            events.append(
                Event(kind=kind, coder=coder, time=time, undone=state != "done", labels=labels)
            )
    return events[:SHOWN_EVENTS]


def past_spans(study: Study, number: int, layer: str) -> Iterator[LabelledSpan]:
    query = "SELECT before, after FROM changes WHERE record = ? AND layer = ?"
    for row in study.rows(query, number, layer):
        yield from (span for stored in row for span in decode(stored) or ())


def _reverse(study: Study, coder: str, forward: bool) -> Reversal:
    with study.transaction():
        if (found := next_action(study, coder, forward)) is None:
            if forward:
                raise InputError(gettext("There is nothing more to redo."), code="no_redo")
            raise InputError(gettext("There is nothing more to undo."), code="no_undo")
        action, kind = found
        order = "ASC" if forward else "DESC"
        changes = f"SELECT rowid FROM changes WHERE action = ? ORDER BY rowid {order}"
        touched, skipped, start = set(), set(), 0
        for change in study.column(changes, action):
            number, layer, before, after = study.rows(
                "SELECT record, layer, before, after FROM changes WHERE rowid = ?", change
            )[0]
            expected, wanted = map(decode, (before, after) if forward else (after, before))
            if layer == REMOVED and wanted and _worked_on(study, number):
                skipped.add(number)
            elif holds_spans(layer):
                start = wanted[0]["start"] if wanted else 0
                if not _restore_spans(study, number, layer, expected, wanted):
                    skipped.add(number)
            elif layer == AUDIT or study.get(number, layer) == expected:  # the model fills that
                study.put(number, layer, wanted)
            else:
                skipped.add(number)
            touched.add(number)
        state = "done" if forward else "undone"
        study.rows("UPDATE actions SET state = ? WHERE id = ?", state, action)
    single = len(touched) == 1 and STUDY not in touched and kind != "add"
    record = touched.pop() if single else None
    return Reversal(kind=kind, record=record, start=start, skipped=len(skipped))


def _restore_spans(
    study: Study, number: int, layer: str, expected: Spans | None, wanted: Spans | None
) -> bool:
    """Unless a person has changed that stretch since. What the model did there does not count."""
    current = study.get(number, layer) or []
    if expected and wanted:
        found = overlapping(current, expected[0]["start"], expected[-1]["end"])
        wanted = spliced(study.text(number), current, wanted)
    else:
        found = current
    if unchanged := decided(found) == decided(expected or ()):
        study.put(number, layer, wanted)
    return unchanged


def _worked_on(study: Study, number: int) -> bool:
    return bool(
        study.rows(
            "SELECT 1 FROM changes JOIN actions ON id = action "
            "WHERE record = ? AND layer != ? AND state = 'done' LIMIT 1",
            number,
            REMOVED,
        )
    )


def _differing(before: list[Any] | None, after: list[Any] | None) -> tuple[Any, Any]:
    """Without the spans that both start and end with, so a long text's history stays small."""
    if not before or not after or before == after:
        return before, after
    most = min(len(before), len(after)) - 1
    head = next((at for at in range(most) if before[at] != after[at]), most)
    tail = next((at for at in range(most - head) if before[~at] != after[~at]), most - head)
    return before[head : len(before) - tail], after[head : len(after) - tail]
