"""One decision on one text, saved with its history."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from ..inference.errors import InputError
from ..inference.message import gettext
from ..records import Record, complete_span, is_checked
from . import decisions, theming
from .codebook import check_label
from .decisions import Spans, suggestions
from .history import acting
from .index import span_state
from .sample import served_layer
from .snapshots import changed_elsewhere, shown_spans
from .store import AUDIT, SPANS, Study
from .teams import working_layer

Kind = Literal[
    "label",
    "accept_text",
    "uncheck",
    "split",
    "join",
    "move",
    "themes",
    "note",
    "aside",
    "starred",
    "take_themes",
    "no_themes",
]
_RECUTS = ("split", "join", "move")


@dataclass(frozen=True)
class Decision:
    kind: Kind
    span: int = 0  # its index in the text
    start: int | None = None  # of that span, as a check on the index
    label: str | None = None  # None accepts the suggestion
    at: int = 0  # where to cut
    note: str = ""
    themes: tuple[str, ...] = ()
    count: int | None = None  # how many spans, from `span` on, `accept_text` covers. None is all
    copies: bool = False  # once the text is done, so are its untouched copies


def decide(
    study: Study,
    coder: str,
    number: int,
    seen: str,
    decision: Decision,
    suggest: Callable[[Record], Spans] | None = None,
    decide_like: Callable[[Record, Record], Record | None] | None = None,
    served: bool = False,
) -> Spans:
    """Applies a decision to the spans that the coder saw, whatever the model has stored since.

    `suggest` labels what she cuts, and `decide_like` gives a copy the coding of this text. A text
    that was `served` by the random order joins the sample.
    """
    layer, record = working_layer(study, coder), study.record(number)
    shown = shown_spans(study, number, layer, seen)
    if not 0 <= decision.span < len(shown) or decision.start not in (
        None,
        shown[decision.span]["start"],
    ):
        raise changed_elsewhere()
    if decision.label:
        check_label(study, decision.label)
    record.spans = _applied(record.text, shown, decision, coder)
    if suggest and layer == SPANS and decision.kind in _RECUTS:
        old = {(span["start"], span["end"]) for span in shown}
        fresh = [span for span in suggest(record) if (span["start"], span["end"]) not in old]
        record.spans = decisions.with_suggestions(record.spans, fresh)
    record.spans = spans = [complete_span(record.text, span) for span in record.spans]

    took_first, span = None, shown[decision.span]
    if decision.kind == "label" and not is_checked(span) and (offered := suggestions(span)):
        took_first = spans[decision.span]["label"] == offered[0]["label"]
    with acting(study, coder, decision.kind, took_first) as action:
        shown_spans(study, number, layer, seen)  # again, now that nobody else can write
        action.put(number, layer, spans, before=shown)
        if served and action.logged and not study.get(number, served_layer(coder)):
            action.put(number, served_layer(coder), True)
        if decide_like and decision.copies and layer == SPANS and all(map(is_checked, spans)):
            for other, copy in study.records(untouched_copies(study, number)):
                if alike := decide_like(record, copy):
                    action.put(other, SPANS, alike.spans)
    return spans


def untouched_copies(study: Study, number: int) -> list[int]:
    """The same answer to the same question. An audit's texts are read one by one."""
    return study.column(
        "SELECT record FROM queue AS copy WHERE touched = 0 AND record != ?1 "
        "AND twin = (SELECT twin FROM queue WHERE record = ?1) "
        "AND NOT EXISTS (SELECT 1 FROM layers WHERE record = copy.record AND name = ?2)",
        number,
        AUDIT,
    )


def _applied(text: str, spans: Spans, decision: Decision, coder: str) -> Spans:
    index, span = decision.span, spans[decision.span]
    match decision.kind:
        case "split":
            return decisions.split(text, spans, index, decision.at)
        case "join":
            return decisions.join(spans, index)
        case "move":
            return decisions.move_cut(text, spans, index, decision.at)
        case "accept_text":
            read = (
                range(len(spans))
                if decision.count is None
                else range(index, index + decision.count)
            )
            return [
                decisions.checked(each, None, coder)
                if at in read and span_state(each) in ("suggested", "bulk")
                else each
                for at, each in enumerate(spans)
            ]
        case "label":
            same = is_checked(span) and decision.label in (None, span["label"])
            if not same or span.get("bulk") or span.get("aside"):
                span = decisions.checked(span, decision.label, coder)
        case "uncheck":
            span = decisions.unchecked(span)
        case "aside":
            span = decisions.annotated(span, aside=not span.get("aside"))
        case "starred":
            span = decisions.annotated(span, starred=not span.get("starred"))
        case "note":
            span = decisions.annotated(span, note=decision.note.strip())
        case "themes":
            themes = dict.fromkeys(filter(None, map(str.strip, decision.themes)))
            span = decisions.annotated(span, themes=list(themes))
            return theming.settled([*spans[:index], span, *spans[index + 1 :]])
        case "take_themes":
            return theming.with_suggested_themes(spans)
        case "no_themes":
            return theming.with_no_themes(spans)
        case _:
            raise InputError(gettext('"{kind}" is not a kind of decision.', kind=decision.kind))
    return [*spans[:index], span, *spans[index + 1 :]]
