"""A record from another tool's selections, and from the remainder that travelled with them."""

from collections.abc import Callable, Mapping
from typing import Any

from ...inference.repertoires import fold
from ...records import Record, complete_span
from ..limits import check_text
from ..tables.table import QUESTION_NAMES
from .losses import Losses
from .selections import Range, Selection, fitted, partitioned
from .sidecar import Exported, Remainder

# A format's last word on the selections, once it is known which spans we exported.
Settle = Callable[[list[Selection], Mapping[Range, Exported]], None]


def rebuild(
    text: str,
    fields: dict[str, Any],
    selections: list[Selection],
    remainder: Remainder | None,
    losses: Losses,
    settle: Settle,
) -> Record:
    check_text(text, f"{losses.path}, text {losses.number}")
    record = Record(text, fields, _question_field(fields, remainder))
    if remainder and not remainder.spans and not selections and remainder.fits(text):
        record.audit = remainder.audit
        return record
    if remainder:
        losses.add("misplaced", not remainder.follow_edit(text, selections))
    selections = fitted(text, selections, losses)
    exported = remainder.find_spans(text, selections) if remainder else {}
    settle(selections, exported)
    for selection in selections:
        before = exported.get(selection.range)
        selection.fresh = before is None or before.label != selection.label
    same_text = remainder is not None and remainder.fits(text)
    for piece in partitioned(text, selections, losses):
        before = exported.get(piece.range)
        span = _shown(piece) if before is None else _merged(piece, before)
        if before is None and same_text and piece.label and not piece.checked:
            span["cut"] = "person"
        record.spans.append(complete_span(text, span))
    if remainder and remainder.audit is not None:
        record.audit = remainder.moved_audit(text, exported)
        losses.add("audits", record.audit is None)
    return record


def _question_field(fields: Mapping[str, object], remainder: Remainder | None) -> str | None:
    if remainder:
        return remainder.question_field
    names = {fold(name): name for name in reversed(list(fields))}
    return next((names[name] for name in ("question", *QUESTION_NAMES) if name in names), None)


def _shown(piece: Selection) -> dict[str, Any]:
    """A span as the other tool has it."""
    span: dict[str, Any] = {"start": piece.start, "end": piece.end, "label": piece.label}
    if piece.label and piece.checked:
        span["checked"] = True
    elif piece.label:
        span |= {"checked": False} if piece.score is None else {"score": piece.score}
    optional = {
        "coder": piece.coder if piece.checked else "",
        "themes": piece.themes,
        "note": "\n".join(piece.notes),
        "fields": piece.fields,
    }
    return span | {key: value for key, value in optional.items() if value}


def _merged(piece: Selection, before: Exported) -> dict[str, Any]:
    shown, rest = _shown(piece), dict(before.rest)
    if (piece.label, piece.checked) != (before.label, before.checked):
        for key in ("checked", "coder", "bulk", "aside"):  # they spoke of the earlier decision
            rest.pop(key, None)
    score = None if piece.label == before.label else rest.pop("score", None)
    if score is not None and before.label:
        rest.setdefault("suggestion", {"label": before.label, "score": score})
    if "score" in rest and not piece.checked:
        shown.pop("checked", None)
    if rest.get("note") and "note" in shown:
        shown["note"] = f"{rest['note']}\n{shown['note']}"
    if "fields" in shown:
        shown["fields"] = rest.get("fields", {}) | shown["fields"]
    return rest | shown
