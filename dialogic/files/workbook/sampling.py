"""Reads the model's own coding of a record in the audit sample, and fits it to an edited text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from ...inference.spans import trim
from ...records import Audit, Prediction, as_text
from .cells import split_audit
from .rows import ReviewRow
from .verdicts import is_marked


def read_audit(rows: Sequence[ReviewRow], labels: Sequence[str]) -> Audit | None:
    """Reads the model's coding of a record that is marked as in the sample."""
    if not any(row.cells["sample"] is not None and is_marked(row, "sample") for row in rows):
        return None
    codings = (split_audit(as_text(row.cells["audit"]), labels) for row in rows)
    return next(filter(None, codings), None)


def fit_audit(audit: Audit, text: str, moved: Sequence[tuple[int, int]]) -> Audit:
    """Moves the model's cuts to fit an edited text.

    `moved` pairs old offsets with new ones. A cut between two of them goes to a word's start.
    """
    spans = audit["spans"]
    if not spans or spans[-1]["end"] == len(text.rstrip()):
        return audit
    last = spans[-1]["end"]
    anchors = [(0, 0), *(pair for pair in sorted(moved) if 0 < pair[0] < last), (last, len(text))]
    words = [match.start() for match in re.finditer(r"\S+", text)] or [0]
    cuts = [0]
    for span in spans[1:]:
        at = min(bisect_right(anchors, (span["start"], len(text))), len(anchors) - 1)
        (old, new), (next_old, next_new) = anchors[at - 1 : at + 1]
        cut = new + (span["start"] - old) * (next_new - new) // max(1, next_old - old)
        if span["start"] != old:
            near = bisect_left(words, cut)
            cut = min(words[max(0, near - 1) : near + 1], key=lambda start: abs(start - cut))
        cuts.append(max(cut, cuts[-1]))
    places = map(trim, [text] * len(spans), cuts, [*cuts[1:], len(text)])
    return {
        "spans": [
            Prediction(start=place.start, end=place.end, label=span["label"])
            for place, span in zip(places, spans, strict=True)
            if place
        ]
    }
