"""The text that is being coded, as the page gets it: a part at a time, among its turns."""

import threading
from bisect import bisect_right
from collections import OrderedDict
from hashlib import sha256

from ..inference.spans import LabelledSpan
from ..records import Record, as_text, is_checked
from ..study.coding import untouched_copies
from ..study.conversation import Turn, is_turn, last_question, turns_round
from ..study.decisions import Spans
from ..study.queue import Queue
from ..study.snapshots import snapshot
from ..study.store import SPANS, Study
from .views import View, heading, span_views

NEAR_TURNS = 5  # on each side, until she asks for more
PART_SPANS = 120
PART_CHARACTERS = 20_000
_LEAD_SPANS = 3  # shown above the span that a part is opened for
_TURN_CHARACTERS = 3000  # of a neighbouring turn
_LONGEST_SEEN = 100_000  # characters
_KEPT_SNAPSHOTS = 8
_KEPT = "kept:"


class Snapshots:
    """Keeps a long text's snapshot here, and gives the page its digest to hand back instead."""

    def __init__(self) -> None:
        self._kept: OrderedDict[str, str] = OrderedDict()
        self._lock = threading.Lock()

    def shorten(self, seen: str) -> str:
        if len(seen) <= _LONGEST_SEEN:
            return seen
        name = _KEPT + sha256(seen.encode()).hexdigest()
        with self._lock:
            self._kept[name] = seen
            self._kept.move_to_end(name)
            if len(self._kept) > _KEPT_SNAPSHOTS:
                self._kept.popitem(last=False)
        return name

    def restore(self, name: str, study: Study, number: int, layer: str) -> str:
        """One that was forgotten is known again if the text is still as it was."""
        if name.startswith(_KEPT) and name not in self._kept:
            self.shorten(snapshot(study, number, layer)[1])
        return self._kept.get(name, name)


snapshots = Snapshots()


def text_view(
    study: Study, queue: Queue, number: int, start: int | None = None, first: int | None = None
) -> View:
    """A long text comes as the part that begins at span `first`, or that holds offset `start`.

    With neither, it is the part that holds the first span left to check.
    """
    (record, seen), blind = snapshot(study, number, queue.layer), queue.layer != SPANS
    spans = record.spans
    due = [at for at, span in enumerate(spans) if _is_due(span, queue)]
    if start is None:
        wanted = next(iter(due), 0)
    else:
        wanted = min(bisect_right(spans, start, key=lambda span: span["end"]), len(spans) - 1)
    part = _part(spans, wanted, first)
    outside = [at for at in due if at >= part.stop] or [at for at in due if at < part.start]
    return heading(number, record, blind) | {
        "question": last_question(study, number, record),
        "spans": [
            _clipped(each) for each in span_views(record.text, spans[part.start : part.stop])
        ],
        "first": part.start,
        "total": len(spans),
        "earlier": spans[part.start - 1]["start"] if part.start else None,
        "due_outside": spans[outside[0]]["start"] if outside else None,
        "seen": snapshots.shorten(seen),
        "audit": not blind and record.audit is not None,
        "copies": 0 if blind or record.audit else len(untouched_copies(study, number)),
        "talk": talk_view(study, number, record, blind) if is_turn(record) else None,
    }


def talk_view(
    study: Study,
    number: int,
    record: Record,
    blind: bool,
    before: int = NEAR_TURNS,
    after: int = NEAR_TURNS,
) -> View:
    """The turns round this one, and whether there are more. Blind, with no cuts and no labels."""
    turns = turns_round(study, number, record, before + 1, after + 1)
    earlier = sum(turn.number < number for turn in turns) > before
    later = sum(turn.number > number for turn in turns) > after
    shown = turns[earlier : len(turns) - later]
    views = [_turn_view(turn, number, blind) for turn in shown]
    return {"turns": views, "earlier": earlier, "later": later}


def _turn_view(turn: Turn, current: int, blind: bool) -> View:
    """Of a long turn, the end that is nearer to the current one."""
    text, fields = turn.record.text, turn.record.fields
    start = max(0, len(text) - _TURN_CHARACTERS) if turn.number < current else 0
    end = start if turn.number == current else start + _TURN_CHARACTERS
    spans = [span for span in turn.record.spans if start <= span["start"] and span["end"] <= end]
    if blind:
        spans = []
    if spans:
        start, end = spans[0]["start"], spans[-1]["end"]
    return {
        "record": turn.number,
        "speaker": as_text(fields.get("speaker")),
        "time": as_text(fields.get("time")),
        "prompt": turn.prompt,
        "text": "" if spans else text[start:end],
        "spans": [view | {"suggestions": []} for view in span_views(text, spans)],
        "clipped": bool(text[:start].strip() or text[end:].strip()),
    }


def _is_due(span: LabelledSpan, queue: Queue) -> bool:
    aside = span.get("aside", False)
    sampled = queue.samples or queue.scope == "audit"
    unread = not is_checked(span) or (span.get("bulk") and sampled)
    return aside if queue.scope == "aside" else not aside and bool(unread)


def _part(spans: Spans, wanted: int, first: int | None) -> range:
    """It reaches past the wanted span, which can then be joined with the next."""
    if len(spans) <= PART_SPANS and spans[-1]["end"] <= PART_CHARACTERS:
        return range(len(spans))
    first = max(0, wanted - _LEAD_SPANS) if first is None else min(first, len(spans) - 1)
    limit = spans[first]["start"] + PART_CHARACTERS
    fitting = bisect_right(spans, limit, key=lambda span: span["end"])
    stop = max(min(fitting, first + PART_SPANS), first + _LEAD_SPANS + 2)
    return range(first, min(stop, len(spans)))


def _clipped(view: View) -> View:
    """A span that is longer than a part shows its beginning, and says how much follows."""
    text = str(view["text"])
    if len(text) <= PART_CHARACTERS:
        return view
    return view | {"text": text[:PART_CHARACTERS], "unshown": len(text) - PART_CHARACTERS}
