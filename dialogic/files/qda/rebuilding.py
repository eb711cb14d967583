"""A record from another tool's selections, and from the sidecar that travelled with them."""

from collections.abc import Callable, Mapping
from typing import Any

from ...inference.message import gettext
from ...inference.repertoires import fold
from ...records import Record, complete_span
from ..limits import check_text
from ..tables.table import QUESTION_NAMES
from .losses import Losses
from .selections import Range, Selection, fitted, partitioned
from .sidecar import Exported, Sidecar

# A format's last word on the selections, once it is known which spans we exported.
Settle = Callable[[list[Selection], Mapping[Range, Exported]], None]


def rebuild(
    text: str,
    fields: dict[str, Any],
    selections: list[Selection],
    sidecar: Sidecar | None,
    losses: Losses,
    settle: Settle,
) -> Record:
    """Builds a record whose spans are the selections, with what the sidecar kept of each."""
    check_text(text, gettext("{file}, text {number}", file=losses.path, number=losses.number))
    record = Record(text, fields, _question_field(fields, sidecar))
    if sidecar and not sidecar.spans and not selections and sidecar.fits(text):
        record.audit = sidecar.audit
        return record
    if sidecar:
        losses.add("misplaced", not sidecar.follow_edit(text, selections))
    selections = fitted(text, selections, losses)
    exported = sidecar.find_spans(text, selections) if sidecar else {}
    settle(selections, exported)
    for selection in selections:
        before = exported.get(selection.range)
        selection.fresh = before is None or before.label != selection.label
    same_text = sidecar is not None and sidecar.fits(text)
    for piece in partitioned(text, selections, losses):
        before = exported.get(piece.range)
        span = _shown(piece) if before is None else _merged(piece, before)
        if before is None and same_text and piece.label and not piece.checked:
            span["cut"] = "person"
        record.spans.append(complete_span(text, span))
    if sidecar and sidecar.audit is not None:
        record.audit = sidecar.moved_audit(text, exported)
        losses.add("audits", record.audit is None)
    return record


def _question_field(fields: Mapping[str, object], sidecar: Sidecar | None) -> str | None:
    if sidecar:
        return sidecar.question_field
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
