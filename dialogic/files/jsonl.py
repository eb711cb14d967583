"""The spans and the audit of a JSONL line, checked and put in order."""

import math
from collections.abc import Sequence
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Any, cast

from ..inference.errors import InputError
from ..inference.message import Message, gettext
from ..inference.spans import LabelledSpan, trim
from ..records import Audit, are_suggested_themes, is_checked
from .alignment import skeleton
from .hand_coded.repair import EXACT
from .places import Place
from .workbook.cells import split_themes
from .workbook.locate_rows import find_rows
from .workbook.rows import ReviewRow
from .workbook.sampling import fit_audit

StoredSpan = dict[str, Any]

GAPS = "repaired: text between spans has no label"
MOVED = "repaired: spans found again in an edited text"
OVERLAPS = "repaired: overlapping spans cut apart"

_TYPES = {"checked": bool, "bulk": bool, "aside": bool, "starred": bool, "fields": dict}
_TYPES |= {"note": str, "coder": str, "cut": str, "model": str, "no_themes": bool}
_WORDS = {bool: gettext("true or false"), dict: gettext("an object"), str: gettext("a text")}
_SUGGESTION = '{"label": ..., "score": ...}'
_NUMBER = (float, int)
_PLAIN = {"start", "end", "text", "label", "family", "score", "alternatives"}


def take_audit(fields: dict[str, Any]) -> Audit | None:
    """Removes our "audit" from a line. Anything else of that name is the user's own field."""
    audit = fields.get("audit")
    if not isinstance(audit, dict) or audit.keys() != {"spans"}:
        return None
    spans = audit["spans"]
    if not isinstance(spans, list) or not all(
        _has_edges(span) and isinstance(span.get("label"), str) for span in spans
    ):
        return None
    del fields["audit"]
    if "audit (2)" in fields:  # as `Record.to_json` names the user's own, beside ours
        fields["audit"] = fields.pop("audit (2)")
    return {"spans": spans}


def read_spans(
    where: Place, spans: Any, text: str, audit: Audit | None
) -> tuple[Sequence[StoredSpan], str]:
    """Checks a line's spans, and arranges them as a partition of the untouched text.

    Each span keeps its keys. The second result says what repair was needed, if any.
    """
    inside = _are_inside(text, spans)
    exact = inside and _is_partition(text, spans)
    moved = not exact and _follow_edit(spans, text, audit)
    if not (inside or moved) or (audit and not _are_inside(text, audit["spans"])):
        raise InputError(
            gettext(
                '{where}: expected "spans", each with whole numbers as its "start" and '
                '"end", inside the text.',
                where=where,
            ),
            gettext("Label the file first.") if spans is None else "",
        )
    _check_keys(where, spans)
    if exact:
        return spans, EXACT
    arranged, outcome = _arranged(text, spans)
    return arranged, MOVED if moved else outcome


def _follow_edit(spans: Any, text: str, audit: Audit | None) -> bool:
    """Moves spans whose own "text" is no longer at their offsets, as after a name was replaced."""
    if not isinstance(spans, list) or not all(
        _has_edges(span) and isinstance(span.get("text"), str) for span in spans
    ):
        return False
    if all(text[span["start"] : span["end"]].strip() == span["text"].strip() for span in spans):
        return False
    rows = {
        ReviewRow({"span": span["text"]}, position=position): span
        for position, span in enumerate(sorted(spans, key=itemgetter("start")), 1)
    }
    parts = [part for part in find_rows(text, list(rows), len(rows)).parts if part.row]
    if [part.row for part in parts] != list(rows):
        return False
    places = list(zip(rows.values(), parts, strict=True))
    if audit is not None:
        audit |= fit_audit(audit, text, [(span["start"], part.start) for span, part in places])
    for span, part in places:
        span.update(start=part.start, end=part.end)
    return True


def _check_keys(where: Place, spans: Sequence[StoredSpan]) -> None:
    """Mends those whose meaning is plain, such as one theme given as a text."""
    for span in spans:
        if not span.keys() <= _PLAIN or span.get("score", 0) is None:
            _mend_keys(where, span)
        if not _is_score(span.get("score", 0)):
            raise _wrong(where, "score", gettext("a number"))
        others = span.get("alternatives", [])
        if not isinstance(others, list) or not all(map(_is_suggestion, others)):
            if others is not None:
                raise _wrong(where, "alternatives", gettext("a list of {item}", item=_SUGGESTION))
            del span["alternatives"]


def _arranged(text: str, spans: Sequence[StoredSpan]) -> tuple[Sequence[StoredSpan], str]:
    trimmed = [
        span | {"start": at.start, "end": at.end}
        for span in spans
        if (at := trim(text, span["start"], span["end"]))
    ]
    trimmed.sort(key=lambda span: (span["start"], -span["end"]))
    if _is_partition(text, trimmed):
        return trimmed, EXACT
    overlap = any(one["end"] > other["start"] for one, other in pairwise(trimmed))
    # A person's label outranks a suggestion, and a span inside another takes that part from it.
    owners = [-1] * len(text)
    ranked = sorted(enumerate(trimmed), key=lambda pair: is_checked(cast(LabelledSpan, pair[1])))
    for index, span in ranked:
        owners[span["start"] : span["end"]] = [index] * (span["end"] - span["start"])
    arranged: list[StoredSpan] = []
    end = 0
    for owner, run in groupby(owners):
        start, end = end, end + len(list(run))
        if (at := trim(text, start, end)) is None:
            continue
        if owner < 0 and arranged and not skeleton(text[start:end]):  # punctuation left out
            arranged[-1]["end"] = at.end
        else:
            keys = trimmed[owner] if owner >= 0 else {"label": None}
            arranged.append(keys | {"start": at.start, "end": at.end})
    return arranged, OVERLAPS if overlap else GAPS


def _has_edges(span: Any) -> bool:
    return (
        isinstance(span, dict)
        and isinstance(span.get("start"), int)
        and isinstance(span.get("end"), int)
    )


def _are_inside(text: str, spans: Any) -> bool:
    return isinstance(spans, list) and all(
        _has_edges(span) and 0 <= span["start"] < span["end"] <= len(text) for span in spans
    )


def _is_score(score: Any) -> bool:
    return isinstance(score, _NUMBER) and -math.inf < score < math.inf


def _is_suggestion(value: Any) -> bool:
    return type(value) is dict and type(value.get("label")) is str and _is_score(value.get("score"))


def _wrong(where: Place, key: str, expected: Message | str) -> InputError:
    return InputError(
        gettext(
            '{where}: a span\'s "{key}" must be {expected}.',
            where=where,
            key=key,
            expected=expected,
        )
    )


def _mend_keys(where: Place, span: StoredSpan) -> None:
    if span.get("score", 0) is None and span.get("checked") is None:
        span["checked"] = False
    for key in (*_TYPES, "score", "suggestion", "themes", "suggested_themes"):
        if span.get(key, 0) is None:  # as a DataFrame or a dataset writes a missing key
            del span[key]
    for key, kind in _TYPES.items():
        if key in span and not isinstance(span[key], kind):
            if kind is dict or not isinstance(span[key], int | float):
                raise _wrong(where, key, _WORDS[kind])
            span[key] = kind(span[key])
    if "suggestion" in span:
        suggestion = span["suggestion"]
        if not isinstance(suggestion, dict) or not _is_suggestion(
            suggestion | {"score": suggestion.get("score") or 0}
        ):
            raise _wrong(where, "suggestion", _SUGGESTION)
    if not are_suggested_themes(span.get("suggested_themes", [])):
        raise _wrong(where, "suggested_themes", '[{"theme": ..., "score": ...}]')
    if "themes" in span:
        themes = span["themes"]
        if isinstance(themes, str | int):
            themes = split_themes(str(themes))
        if not isinstance(themes, list) or not all(isinstance(each, str | int) for each in themes):
            raise _wrong(where, "themes", gettext("a list of texts"))
        span["themes"] = [str(each) for each in themes]


def _is_partition(text: str, spans: Sequence[StoredSpan]) -> bool:
    last = 0
    for span in spans:
        start, end = span["start"], span["end"]
        if start < last or text[last:start].strip() or text[start].isspace():
            return False
        if text[end - 1].isspace():
            return False
        last = end
    return not text[last:].strip()
