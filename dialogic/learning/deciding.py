"""One decision for all copies of an answer."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..records import Record, complete_span, is_checked
from .checks import is_uncoded, is_untouched
from .copies import copy_key, group_copies


def decide_like(decided: Record, copy: Record) -> Record | None:
    """`copy` with the cuts and labels of `decided`, checked in bulk.

    None unless `decided` is checked in full and `copy` is an untouched copy of it. A record of an
    audit sample must be read by itself.
    """
    if (
        copy_key(decided) != copy_key(copy)
        or copy.audit is not None
        or not is_decided(decided)
        or not (is_untouched(copy) or is_uncoded(copy))
    ):
        return None
    suggested = {(span["start"], span["end"]): span for span in copy.spans if "score" in span}
    spans = []
    for span in decided.spans:
        start, end = span["start"], min(span["end"], len(copy.text))
        stored: dict[str, Any] = {"start": start, "end": end, "label": span["label"]}
        if (before := suggested.get((start, end))) and before["label"] == span["label"]:
            stored = {**before}
        elif before:
            stored["suggestion"] = {"label": before["label"], "score": before["score"]}
        stored |= {key: value for key, value in span.items() if key in ("cut", "coder")}
        spans.append(complete_span(copy.text, stored | {"checked": True, "bulk": True}))
    return replace(copy, spans=spans)


def decide_copies(records: Sequence[Record]) -> list[Record]:
    """Spreads each decision to its copies, unless the answer was decided in two ways."""
    spread = list(records)
    for group in group_copies(records):
        decided = [records[at] for at in group if is_decided(records[at])]
        codings = {tuple((span["start"], span["label"]) for span in one.spans) for one in decided}
        if len(codings) == 1:
            for at in group:
                spread[at] = decide_like(decided[0], records[at]) or records[at]
    return spread


def is_decided(record: Record) -> bool:
    """Whether a record has spans, and all are checked."""
    return bool(record.spans) and all(map(is_checked, record.spans))
