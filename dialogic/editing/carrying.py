"""Keeps what a person put on a text's spans when the text is cut and labelled again."""

from collections.abc import Sequence
from typing import Any, cast

from ..inference.spans import LabelledSpan, trim
from ..records import Record, is_checked

_MARKS = ("aside", "starred", "no_themes")


def carry_work(record: Record, new: Sequence[LabelledSpan]) -> list[LabelledSpan]:
    """Gives new spans the themes, notes, marks and fields of the record's spans that they touch.

    A note goes to the span that has most of its words. A checked span stays as it is.
    """
    if not record.spans:
        return list(new)
    checked = [span for span in record.spans if is_checked(span)]
    spans = [part for span in new for part in _outside(record.text, span, checked)]
    for old in cast(list[dict[str, Any]], record.spans):
        touched = [span for span in spans if _shared(span, old) > 0]
        for span in touched:
            span.update({mark: True for mark in _MARKS if old.get(mark)})
            if old.get("themes"):
                span["themes"] = list(dict.fromkeys([*span.get("themes", ()), *old["themes"]]))
            if old.get("fields"):
                span["fields"] = old["fields"] | span.get("fields", {})
        if touched and old.get("note"):
            _, at = max((_shared(span, old), -at) for at, span in enumerate(touched))
            touched[-at]["note"] = "\n".join(filter(None, [touched[-at].get("note"), old["note"]]))
    for span in spans:
        if span.get("themes"):
            span.pop("no_themes", None)
    return sorted([*checked, *cast(list[LabelledSpan], spans)], key=lambda span: span["start"])


def _shared(one: dict[str, Any], other: dict[str, Any]) -> int:
    return int(min(one["end"], other["end"]) - max(one["start"], other["start"]))


def _outside(text: str, span: LabelledSpan, taken: Sequence[LabelledSpan]) -> list[dict[str, Any]]:
    """Copies of a span, one for each part of it that the `taken` spans leave."""
    inside = [each for each in taken if each["start"] < span["end"] and span["start"] < each["end"]]
    starts = [span["start"], *(each["end"] for each in inside)]
    ends = [*(each["start"] for each in inside), span["end"]]
    places = (trim(text, start, end) for start, end in zip(starts, ends, strict=True))
    return [
        {**span, "start": at.start, "end": at.end, "text": text[at.start : at.end]}
        for at in places
        if at
    ]
