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
from .dependencies import AnyCoder, Sighted, Visit, reply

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
def text(visit: AnyCoder, place: Place) -> Response:
    queue, number = Queue(place.order, place.scope, visit.layer, visit.name), place.record
    if number is None or place.step == 1:
        number = next(iter(upcoming(visit.study, queue, number)), None)
    elif place.step == -1:
        number = preceding(visit.study, queue, number)
    visit.tutor.follow(queue, number)
    return visit.reply(text=None if number is None else _text_view(visit, number))


@router.post("/decide")
def decision(visit: AnyCoder, made: Decided) -> Response:
    """The reply has the next text too, when nothing is left to do on this one."""
    study, queue = visit.study, Queue(made.order, made.scope, visit.layer, visit.name)
    helpers = visit.tutor.suggest, decide_like
    spans = decide(study, visit.coder, made.record, made.seen, made.decision, *helpers)
    finished = all(is_checked(span) or span.get("aside") for span in spans)
    following = upcoming(study, queue, made.record) if finished else []
    visit.tutor.follow(queue, following[0] if following else made.record, decided=True)
    return visit.reply(
        text=_text_view(visit, made.record),
        next=_text_view(visit, following[0]) if following else None,
    )


@router.post("/undo")
def undo(visit: AnyCoder) -> Response:
    reversal = history.undo(visit.study, visit.coder)
    visit.tutor.changed()
    return visit.reply(**reversal)


@router.post("/redo")
def redo(visit: AnyCoder) -> Response:
    reversal = history.redo(visit.study, visit.coder)
    visit.tutor.changed()
    return visit.reply(**reversal)


@router.post("/history")
def span_history(visit: AnyCoder, at: Stretch) -> Response:
    return reply(history.span_history(visit.study, at.record, visit.layer, at.start, at.end))


@router.post("/precedents")
def precedents(visit: Sighted, at: Stretch) -> Response:
    places = visit.tutor.precedents(visit.study.record(at.record), at.record, at.start, at.end)
    return reply([each for each in excerpts(visit.study, places) if each["checked"]])


def _text_view(visit: Visit, number: int) -> View:
    study, layer = visit.study, visit.layer
    (record, seen), blind = snapshot(study, number, layer), layer != SPANS
    return heading(number, record, blind) | {
        "spans": span_views(record.text, record.spans),
        "seen": seen,
        "audit": not blind and record.audit is not None,
        "copies": 0 if blind or record.audit else len(untouched_copies(study, number)),
    }
