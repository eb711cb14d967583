"""A study's contents in the shapes that the page draws. page/types.d.ts declares them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..inference.spans import LabelledSpan
from ..operations.importing import Coding
from ..records import STRATUM_FIELD, Record, as_text, is_checked
from ..study.decisions import Spans, suggestions
from ..study.store import Study

if TYPE_CHECKING:
    from ..files.preview import Preview

View = dict[str, object]
_CONTEXT = 90  # characters shown on each side of an excerpt
_LONGEST_EXCERPT = 1500
_LONGEST_PREVIEW = 400


def span_views(text: str, spans: Spans) -> list[View]:
    """The spans of a text, each with the white space that comes before it."""
    ends = [spans[0]["start"] if spans else 0, *(span["end"] for span in spans)]
    return [
        span_view(span) | {"gap": text[end : span["start"]]}
        for span, end in zip(spans, ends, strict=False)
    ]


def span_view(span: LabelledSpan) -> View:
    return {
        "start": span["start"],
        "end": span["end"],
        "text": span["text"],
        "label": span["label"],
        "checked": is_checked(span),
        "suggestions": suggestions(span),
        "coder": span.get("coder", ""),
        "bulk": span.get("bulk", False),
        "aside": span.get("aside", False),
        "starred": span.get("starred", False),
        "note": span.get("note", ""),
        "themes": span.get("themes", []),
        "suggested_themes": [each["theme"] for each in span.get("suggested_themes", ())],
        "no_themes": span.get("no_themes", False),
    }


def heading(number: int, record: Record, blind: bool = False) -> View:
    """A record's number, question and fields. Blind, no fields: one may hold someone's coding."""
    shown = (
        (name, as_text(value))
        for name, value in record.fields.items()
        if not blind and name != STRATUM_FIELD
    )
    fields = [pair for pair in shown if pair[1] and pair[1] != record.question]
    return {"record": number, "question": record.question, "fields": fields}


def excerpts(study: Study, places: Sequence[tuple[int, int]]) -> list[View]:
    """The spans that hold these offsets of these records, each with a little of its text."""
    records = dict(study.records(list({number for number, _ in places})))
    views = []
    for number, offset in places:
        record = records[number]
        if span := next((span for span in record.spans if offset < span["end"]), None):
            start, end, text = span["start"], span["end"], record.text
            stop = min(end, start + _LONGEST_EXCERPT)
            around = {
                "record": number,
                "question": record.question,
                "text": text[start:stop] + "…" * (stop < end),
                "before": _shortened(text[max(0, start - _CONTEXT - 1) : start][::-1])[::-1],
                "after": _shortened(text[end : end + _CONTEXT + 1]),
            }
            views.append(span_view(span) | around)
    return views


def preview_view(found: "Preview", coding: Coding | None) -> View:
    """How an upload would be read, with its first records."""
    first: View = {"records": list(map(_opening, found.records)), "total": found.total}
    if coding:
        return first | {"kind": "coded", **coding._asdict()}
    return first | {
        "kind": found.kind,
        "split": found.options.split,
        "sheets": found.sheets,
        "columns": [column._asdict() for column in found.columns],
        "text_column": found.text_columns,
        "id_column": found.id_column,
        "question_column": found.question_column,
        "speakers": list(found.speakers.items()),
        "interviewer": found.interviewers,
    }


def _opening(record: Record) -> View:
    who = record.fields.get("respondent") or record.fields.get("speaker") or ""
    text = record.text[:_LONGEST_PREVIEW] + "…" * (len(record.text) > _LONGEST_PREVIEW)
    return {"who": str(who), "question": record.question[:_LONGEST_PREVIEW], "text": text}


def _shortened(context: str) -> str:
    """To whole words."""
    return context if len(context) <= _CONTEXT else (context.rpartition(" ")[0] or context) + "…"
