"""One text at a time."""

from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from ...learning.deciding import decide_like
from ...records import is_checked
from ...study import history
from ...study.coding import Decision, decide, untouched_copies
from ...study.queue import Order, Queue, Scope, preceding, upcoming
from ...study.snapshots import snapshot
from ...study.store import SPANS
from ..views import View, excerpts, heading, span_views
from .dependencies import AnyCoder, Sighted, StudyCaller, reply

router = APIRouter()
Number = Annotated[int, Field(ge=0, lt=2**53)]


class Place(BaseModel):
    order: Order = "file"
    scope: Scope = "all"
    record: Number | None = None
    step: Literal[-1, 0, 1] = 0


class Decided(BaseModel):
    order: Order = "file"
    scope: Scope = "all"
    record: Number
    seen: str
    decision: Decision


class Stretch(BaseModel):
    record: Number
    start: Number
    end: Number


@router.post("/text")
def text(caller: AnyCoder, place: Place) -> Response:
    """The text at a place in the queue, or the one before or after it."""
    queue, number = Queue(place.order, place.scope, caller.layer, caller.name), place.record
    if number is None or place.step == 1:
        number = next(iter(upcoming(caller.study, queue, number)), None)
    elif place.step == -1:
        number = preceding(caller.study, queue, number)
    caller.scheduler.follow(queue, number)
    return caller.reply(text=None if number is None else _text_view(caller, number))


@router.post("/decide")
def decision(caller: AnyCoder, made: Decided) -> Response:
    """Stores a decision. The reply has the next text too, when this one is finished."""
    study, queue = caller.study, Queue(made.order, made.scope, caller.layer, caller.name)
    helpers = caller.scheduler.suggest, decide_like
    spans = decide(study, caller.coder, made.record, made.seen, made.decision, *helpers)
    finished = all(is_checked(span) or span.get("aside") for span in spans)
    following = upcoming(study, queue, made.record) if finished else []
    caller.scheduler.follow(queue, following[0] if following else made.record, decided=True)
    return caller.reply(
        text=_text_view(caller, made.record),
        next=_text_view(caller, following[0]) if following else None,
    )


@router.post("/undo")
def undo(caller: AnyCoder) -> Response:
    reversal = history.undo(caller.study, caller.coder)
    caller.scheduler.changed()
    return caller.reply(**reversal)


@router.post("/redo")
def redo(caller: AnyCoder) -> Response:
    reversal = history.redo(caller.study, caller.coder)
    caller.scheduler.changed()
    return caller.reply(**reversal)


@router.post("/history")
def span_history(caller: AnyCoder, at: Stretch) -> Response:
    return reply(history.span_history(caller.study, at.record, caller.layer, at.start, at.end))


@router.post("/precedents")
def precedents(caller: Sighted, at: Stretch) -> Response:
    places = caller.scheduler.precedents(
        caller.study.record(at.record), at.record, at.start, at.end
    )
    return reply([each for each in excerpts(caller.study, places) if each["checked"]])


def _text_view(caller: StudyCaller, number: int) -> View:
    study, layer = caller.study, caller.layer
    (record, seen), blind = snapshot(study, number, layer), layer != SPANS
    return heading(number, record, blind) | {
        "spans": span_views(record.text, record.spans),
        "seen": seen,
        "audit": not blind and record.audit is not None,
        "copies": 0 if blind or record.audit else len(untouched_copies(study, number)),
    }
