"""What a coder can do to the spans of one text. Each function returns new spans."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, cast

from ..inference.errors import InputError
from ..inference.message import gettext
from ..inference.spans import LabelledSpan, Suggestion, partition, trim
from ..records import complete_span, is_checked

Spans = list[LabelledSpan]
SHOWN_SUGGESTIONS = 5
_CHECK = ("checked", "coder", "bulk")
_MACHINE = ("label", "score", "alternatives", "suggestion")
_MARKS = ("cut", "aside", "starred", "note", "themes", "no_themes")


def uncoded(text: str, cuts: Iterable[int] = ()) -> Spans:
    return [complete_span(text, vars(span)) for span in partition(text, cuts)]


def suggestions(span: LabelledSpan) -> list[Suggestion]:
    """The model's best labels, in its order, also once a person has chosen."""
    first = span.get("suggestion")
    if first is None and span["label"] and "score" in span:
        first = Suggestion(label=span["label"], score=span["score"])
    ranked = [*([first] if first else []), *span.get("alternatives", ())]
    return list({each["label"]: each for each in ranked}.values())[:SHOWN_SUGGESTIONS]


def decided(spans: Iterable[LabelledSpan]) -> list[dict[str, object]]:
    """All that people have put into these spans, and nothing of the model's."""
    found = []
    for span in spans:
        keys = (*_MARKS, "label", "coder", "bulk") if is_checked(span) else _MARKS
        if marks := {key: value for key in keys if (value := span.get(key))}:
            found.append({"start": span["start"], "end": span["end"], **marks})
    return found


def checked(span: LabelledSpan, label: str | None, coder: str, bulk: bool = False) -> LabelledSpan:
    """With `label`, or else with the one that it shows."""
    if not (label := label or span["label"]):
        raise InputError(
            gettext("There is no suggestion to accept here. Type a repertoire's name."),
            code="span_unlabelled",
        )
    result = _without(span, "score", "suggestion", "aside", *_CHECK)
    if span["label"] == label and "suggestion" not in span and "score" in span:
        result["score"] = span["score"]
    elif first := _first_suggestion(span):
        result |= {"score": first["score"]} if first["label"] == label else {"suggestion": first}
    result |= {"label": label, "checked": True, "coder": coder} | ({"bulk": True} if bulk else {})
    return cast(LabelledSpan, result)


def unchecked(span: LabelledSpan) -> LabelledSpan:
    """Back to the model's suggestion, or to no label."""
    if not is_checked(span):
        return span
    rest = _without(span, "score", "suggestion", *_CHECK)
    return cast(LabelledSpan, rest | (_first_suggestion(span) or {"label": None}))


def annotated(span: LabelledSpan, **marks: object) -> LabelledSpan:
    """With this note, these themes, a star, or set aside. An empty value takes the mark away."""
    kept = {key: value for key, value in marks.items() if value}
    return cast(LabelledSpan, _without(span, *marks) | kept)


def split(text: str, spans: Spans, index: int, at: int) -> Spans:
    """The first part keeps the check and the note. Both keep the themes and the star."""
    whole = spans[index]
    rest = annotated(unchecked(whole), note="")
    return [*spans[:index], *_cut_at(text, whole, rest, at), *spans[index + 1 :]]


def move_cut(text: str, spans: Spans, index: int, at: int) -> Spans:
    """Moves the cut between span `index` and the next."""
    first, second = _pair(spans, index)
    return [*spans[:index], *_cut_at(text, first, second, at), *spans[index + 2 :]]


def join(spans: Spans, index: int) -> Spans:
    """Span `index` and the next. The whole is checked only if both were, with one label."""
    first, second = _pair(spans, index)
    agreed = is_checked(first) and is_checked(second) and first["label"] == second["label"]
    whole = annotated(
        first if agreed else unchecked(first),
        note="\n".join(dict.fromkeys(filter(None, (first.get("note"), second.get("note"))))),
        themes=list(dict.fromkeys([*first.get("themes", ()), *second.get("themes", ())])),
        aside=first.get("aside", False) or second.get("aside", False),
        starred=first.get("starred", False) or second.get("starred", False),
    )
    whole["end"], whole["cut"] = second["end"], "person"
    if fields := second.get("fields", {}) | first.get("fields", {}):
        whole["fields"] = fields
    return [*spans[:index], whole, *spans[index + 2 :]]


def with_suggestions(spans: Spans, suggested: Spans) -> Spans:
    """Takes the model's labels for the unchecked spans that `suggested` cuts alike."""
    by_place = {(span["start"], span["end"]): span for span in suggested}
    result = []
    for span in spans:
        new: Mapping[str, Any] | None = by_place.get((span["start"], span["end"]))
        if new and not is_checked(span):
            labels = {key: new[key] for key in _MACHINE if key in new}
            span = cast(LabelledSpan, _without(span, *_MACHINE) | labels)
        result.append(span)
    return result


def overlapping(spans: Iterable[LabelledSpan], start: int, end: int) -> Spans:
    return [span for span in spans if span["start"] < end and start < span["end"]]


def spliced(text: str, spans: Spans, window: Spans) -> Spans:
    """`window` in place of what covered its stretch. A span across its edge is shortened."""
    start, end = window[0]["start"], window[-1]["end"]
    before = (_resized(text, span, span["start"], min(span["end"], start)) for span in spans)
    after = (_resized(text, span, max(span["start"], end), span["end"]) for span in spans)
    return [*filter(None, before), *window, *filter(None, after)]


def stretches(*codings: Sequence[LabelledSpan]) -> list[tuple[int, int]]:
    """The parts of a text between the cuts that all its codings share."""
    shared = set.intersection(*({span["start"] for span in spans[1:]} for spans in codings))
    edges = [0, *sorted(shared), max(spans[-1]["end"] for spans in codings)]
    return [(edges[at], edges[at + 1]) for at in range(len(edges) - 1)]


def _first_suggestion(span: LabelledSpan) -> Suggestion | None:
    return suggestions(span)[0] if "suggestion" in span or "score" in span else None


def _pair(spans: Spans, index: int) -> tuple[LabelledSpan, LabelledSpan]:
    if not 0 <= index < len(spans) - 1:
        raise InputError(gettext("No span follows this one."), code="span_last")
    return spans[index], spans[index + 1]


def _cut_at(text: str, first: LabelledSpan, second: LabelledSpan, at: int) -> Spans:
    left = _resized(text, first, first["start"], at)
    right = _resized(text, second, at, second["end"])
    if left is None or right is None:
        raise InputError(gettext("A cut needs words on both sides."), code="cut_outside")
    left["cut"] = right["cut"] = "person"
    return [left, right]


def _resized(text: str, span: LabelledSpan, start: int, end: int) -> LabelledSpan | None:
    if (start, end) == (span["start"], span["end"]):
        return span.copy()
    if end <= start or (place := trim(text, start, end)) is None:
        return None
    return complete_span(text, {**span, "start": place.start, "end": place.end})


def _without(span: LabelledSpan, *keys: str) -> dict[str, Any]:
    return {key: value for key, value in span.items() if key not in keys}
