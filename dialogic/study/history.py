"""Who changed what, and undoing it. Each coder has her own stack, and an undo is a step too."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypedDict

from ..inference.errors import InputError
from ..inference.message import gettext
from ..inference.spans import LabelledSpan
from ..records import complete_span
from .decisions import Spans, spliced, uncoded
from .log import coder_key
from .log.action import Action as Action
from .log.derived import Deriver
from .log.entries import CODING, DRAWN, MARK, MERGE, TEXT, settle_undoing, write_step
from .log.overview import Overview
from .log.rule import TextLog
from .store import BLIND, SPANS, STUDY, Study, decode

RECENT = 50  # decisions over which the acceptance of first suggestions is counted
SHOWN_EVENTS = 30
FOR_GOOD = ("erase", "replace")  # kinds of step that stay when their merge is undone


@contextmanager
def acting(
    study: Study, coder: str, kind: str, took_first: bool | None = None, undoable: bool = True
) -> Iterator[Action]:
    """One step of a coder, saved whole or not at all. One that changes nothing is not logged."""
    with study.transaction():
        action = Action(study, step := write_step(study, coder, kind))
        yield action
        if not action.logged:
            study.rows("DELETE FROM steps WHERE number = ?", step.number)
            return
        action.meet(coder)
        action.deriver.finish()
        if undoable:
            put_on_stack(study, step.number, step.coder, took_first)


def put_on_stack(study: Study, step: int, key: str, took_first: bool | None = None) -> None:
    """Makes a step the next that its coder would undo. She can no longer redo any."""
    study.rows("UPDATE steps SET stack = NULL WHERE coder = ? AND stack = 'redo'", key)
    study.rows("UPDATE steps SET stack = 'undo', took_first = ? WHERE number = ?", took_first, step)


class Reversal(TypedDict):
    kind: str
    record: int | None  # the text to show, where the action was about one
    start: int
    skipped: int  # texts that stay as they are, since someone has changed them meanwhile


def undo(study: Study, coder: str) -> Reversal:
    return _reverse(study, coder, forward=False)


def redo(study: Study, coder: str) -> Reversal:
    return _reverse(study, coder, forward=True)


def next_action(study: Study, coder: str, forward: bool) -> tuple[int, str] | None:
    """The number and kind of the step that redo or undo would take. Blind, only her sample's."""
    key, (stack, order) = coder_key(coder), ("redo", "ASC") if forward else ("undo", "DESC")
    for step, kind in study.rows(
        "SELECT number, kind FROM steps WHERE coder = ? AND stack = ? AND undone = ? "
        f"ORDER BY number {order} LIMIT 1",
        *(key, stack, forward),
    ):
        blind = study.rows("SELECT 1 FROM layers WHERE name = ? LIMIT 1", BLIND + key)
        of_sample = "SELECT 1 FROM changes WHERE step = ? AND kind IN (?, ?) LIMIT 1"
        if not blind or study.rows(of_sample, step, BLIND + key, DRAWN + key):
            return step, kind
    return None


def latest_coder(study: Study) -> str:
    """Whoever last did anything in this copy, or nobody."""
    query = (
        "SELECT coder FROM steps WHERE coder != '' AND merge ISNULL ORDER BY number DESC LIMIT 1"
    )
    return next(map(Overview.read(study).name_of, study.column(query)), "")


def recent_acceptance(study: Study, coder: str) -> tuple[int, int]:
    """Of her latest labels, how many were the first suggestion, and how many there were."""
    took = study.column(
        "SELECT took_first FROM steps WHERE coder = ? AND stack = 'undo' "
        "AND took_first IS NOT NULL ORDER BY number DESC LIMIT ?",
        coder_key(coder),
        RECENT,
    )
    return sum(took), len(took)


class Event(TypedDict):
    kind: str
    coder: str
    time: str
    undone: bool
    labels: list[str]  # that it gave this stretch


def span_history(study: Study, number: int, layer: str, start: int, end: int) -> list[Event]:
    """What was done to a stretch of text, in this copy or another, latest first."""
    events: list[Event] = []
    with study.transaction(write=False):
        log = TextLog(study, number, overview := Overview.read(study))
        imports = {change.step for change in log.changes if change.kind == TEXT}
        for change in reversed(log.changes):
            if change.kind != _kind(layer) or change.hidden or change.step in imports:
                continue
            entries = (each for _, *parts in log.entries(change) for part in parts for each in part)
            if here := [each for each in entries if each["start"] < end and start < each["end"]]:
                ((kind, time),) = study.rows(
                    "SELECT kind, time FROM steps WHERE id = ?", change.step
                )
                coder = overview.name_of(here[0].get("by", change.coder))
                labels = [each["label"] for each in here if "label" in each]
                events.append(
                    Event(
                        kind=kind, coder=coder, time=time, undone=bool(change.undone), labels=labels
                    )
                )
            if len(events) == SHOWN_EVENTS:
                break
    return events


def past_spans(study: Study, number: int) -> Iterator[LabelledSpan]:
    """Each check, cut, note and theme that a step which is not undone ever gave a text."""
    log = TextLog(study, number, Overview.read(study))
    for change in log.changes:
        if change.kind == CODING and change.live:
            for _, pieces, remarks in log.entries(change):
                for each in (*pieces, *remarks):
                    themes = {"themes": [each["theme"]]} if each.get("given") else {}
                    yield complete_span(log.text, {"label": None} | each | themes)


def _kind(layer: str) -> str:
    return CODING if layer == SPANS else layer


def _reverse(study: Study, coder: str, forward: bool) -> Reversal:
    with study.transaction():
        if (found := next_action(study, coder, forward)) is None:
            if forward:
                raise InputError(gettext("There is nothing more to redo."), code="no_redo")
            raise InputError(gettext("There is nothing more to undo."), code="no_undo")
        (step, kind), deriver = found, Deriver(study)
        if kind == MERGE:
            skipped = _reverse_merge(deriver, step, forward)
            return Reversal(kind="merge", record=None, start=0, skipped=skipped)
        (target,) = study.column("SELECT id FROM steps WHERE number = ?", step)
        write_step(study, coder, "redo" if forward else "undo", target)
        settle_undoing(study, target)
        study.rows("UPDATE steps SET stack = ? WHERE number = ?", _stack(forward), step)
        rows = study.rows("SELECT record, kind, shown FROM changes WHERE step = ?", step)
        touched = {number for number, _, _ in rows}
        if STUDY in touched:
            deriver.reread()
        shown = {number: decode(each) for number, _, each in rows if each}
        changed = {
            number
            for number in sorted(touched - {STUDY})
            if deriver.text(number, _as_shown(deriver, number, shown.get(number), forward))
        }
        deriver.finish()
        visible = {number for number, each, _ in rows if each in (CODING, TEXT)}
        texts = {number for number, each, _ in rows if not each.startswith(MARK)} - {STUDY}
        record = texts.pop() if len(texts) == 1 and kind != "add" else None
        if not study.rows("SELECT 1 FROM queue WHERE record = ?", record):
            record = None
        start = _start(deriver, record, target) if record else 0
    return Reversal(kind=kind, record=record, start=start, skipped=len(visible - changed))


def _stack(forward: bool) -> str:
    """Where a step lies once it is redone, or undone."""
    return "undo" if forward else "redo"


def _as_shown(deriver: Deriver, number: int, shown: Any, forward: bool) -> Spans | None:
    """The text's spans, with the suggestions that were there before a step, or after it."""
    record = dict(deriver.study.records([number] if shown else [])).get(number)
    if (
        record is None
        or (log := TextLog(deriver.study, number, deriver.overview)).text != record.text
    ):
        return None
    (wording, before, after), text = shown, record.text
    window = [
        complete_span(text, span | {"start": place[0], "end": place[1]})
        for span in (after if forward else before)
        if (place := log.mover(wording)(span["start"], span["end"]))
    ]
    return spliced(text, record.spans or uncoded(text), window) if window else None


def _start(deriver: Deriver, number: int, step: int) -> int:
    log = TextLog(deriver.study, number, deriver.overview)
    starts = (
        each["start"]
        for change in log.changes
        if change.step == step and (change.kind == CODING or change.kind.startswith(BLIND))
        for _, pieces, remarks in log.entries(change)
        for each in (*pieces, *remarks)
    )
    return min(starts, default=0)


def _reverse_merge(deriver: Deriver, merge: int, forward: bool) -> int:
    """Hides the steps that a merge brought, or shows them again.

    It stays, with this many of its texts, if someone else has worked in this copy since.
    """
    study = deriver.study
    brought = f"SELECT number FROM steps WHERE merge = ? AND kind NOT IN {FOR_GOOD}"
    numbers = set(study.column(f"SELECT record FROM changes WHERE step IN ({brought})", merge))
    later = "SELECT number FROM steps WHERE number > ? AND merge ISNULL AND NOT undone"
    since = set(study.column(f"SELECT record FROM changes WHERE step IN ({later})", merge))
    if not forward and (built_on := (numbers & since) - {STUDY}):
        study.rows("UPDATE steps SET stack = NULL WHERE number = ?", merge)
        return len(built_on)
    study.rows(f"UPDATE steps SET hidden = ? WHERE number IN ({brought})", not forward, merge)
    study.rows(
        "UPDATE steps SET undone = ?, stack = ? WHERE number = ?",
        not forward,
        _stack(forward),
        merge,
    )
    numbers |= settle_undoings_of(study, merge)
    deriver.reread()
    deriver.texts(numbers)
    deriver.finish()
    return 0


def settle_undoings_of(study: Study, merge: int) -> set[int]:
    """Follows the undos and redos that a merge brought. Returns the texts that they bear on."""
    targets = study.column("SELECT target FROM steps WHERE merge = ? AND target NOTNULL", merge)
    touched = "SELECT record FROM changes JOIN steps ON number = step WHERE id = ?"
    return {
        number
        for target in set(targets)
        if settle_undoing(study, target)
        for number in study.column(touched, target)
    }
