"""One text at a time."""

from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from ...learning.deciding import decide_like
from ...study import history
from ...study.coding import Decision, decide
from ...study.conversation import adjacent, is_turn
from ...study.queue import Order, Queue, Scope, skip, upcoming
from ...study.snapshots import snapshot
from ...study.store import SPANS
from ..text_views import snapshots, talk_view, text_view
from ..views import View, excerpts
from .dependencies import AnyCoder, Sighted, StudyCaller, reply

router = APIRouter()
Number = Annotated[int, Field(ge=0, lt=2**53)]
_AHEAD = 2  # texts that the page holds ready, so that a key never waits for the next one


class InQueue(BaseModel):
    order: Order = "file"
    scope: Scope = "all"
    served: bool = False  # the queue brought her to this text: she did not pick it

    def queue(self, caller: StudyCaller) -> Queue:
        return Queue(self.order, self.scope, caller.layer, caller.name)


class Place(InQueue):
    record: Number | None = None
    step: Literal[-1, 0, 1, "due"] = 0
    start: Number | None = None  # with `first`, which part of a long text: see `text_view`
    first: Number | None = None


class Decided(InQueue):
    record: Number
    seen: str
    decision: Decision
    first: Number | None = None
    showing: Number | None = None  # the text that the page has moved on to meanwhile


class Stretch(BaseModel):
    record: Number
    start: Number
    end: Number


class Reach(BaseModel):
    record: Number
    before: Number
    after: Number


@router.post("/text")
def text(caller: AnyCoder, place: Place) -> Response:
    """A text, its neighbour in the file, or the next one to check."""
    study, queue, number = caller.study, place.queue(caller), place.record
    if number is not None and place.step == "due" and place.served:
        skip(study, queue, number)
    if number is None or place.step == "due":
        number = next(iter(upcoming(study, queue, number)), None)
    elif place.step:
        number = adjacent(study, number, place.step, queue.layer)
    caller.scheduler.follow(queue, number)
    if number is None:
        return caller.reply(text=None, ahead=[])
    shown = text_view(study, queue, number, place.start, place.first)
    return caller.reply(text=shown, ahead=_ahead(caller, queue, number))


@router.post("/decide")
def decision(caller: AnyCoder, made: Decided) -> Response:
    """Stores a decision. The reply has the text as it now stands, and the next ones to check."""
    study, queue, showing = caller.study, made.queue(caller), made.showing or made.record
    helpers, served = (caller.scheduler.suggest, decide_like), made.served and queue.samples
    seen = snapshots.restore(made.seen, study, made.record, queue.layer)
    decide(study, caller.coder, made.record, seen, made.decision, *helpers, served)
    caller.scheduler.follow(queue, showing, decided=True)
    shown = text_view(study, queue, made.record, first=made.first)
    return caller.reply(text=shown, ahead=_ahead(caller, queue, showing))


@router.post("/talk")
def talk(caller: AnyCoder, reach: Reach) -> Response:
    """More of the interview round a turn."""
    record, _ = snapshot(caller.study, reach.record, caller.layer)
    if not is_turn(record):
        return reply(None)
    blind = caller.layer != SPANS
    return reply(talk_view(caller.study, reach.record, record, blind, reach.before, reach.after))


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


def _ahead(caller: StudyCaller, queue: Queue, number: int) -> list[View]:
    following = upcoming(caller.study, queue, number, _AHEAD)
    return [text_view(caller.study, queue, each) for each in following]
