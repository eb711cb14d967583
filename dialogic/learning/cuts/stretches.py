"""Uncoded stretches between a person's marks, as QDA tools' projects have them."""

from collections.abc import Iterable
from dataclasses import replace

from ...inference.spans import LabelledSpan, partition
from ...records import Record, complete_span, is_checked

_LONGEST_SPAN = 1000  # characters; beside checked spans, a longer one was left out and not cut


def stretches(record: Record) -> list[int]:
    """The spans with no label whose edges are a theme's or a gap's, and no repertoire's."""
    has_themes = any(span.get("themes") for span in record.spans)
    has_checks = any(map(is_checked, record.spans))
    return [
        at
        for at, span in enumerate(record.spans)
        if not span["label"]
        and "cut" not in span
        and (has_themes or (has_checks and span["end"] - span["start"] > _LONGEST_SPAN))
    ]


def cut_stretches(record: Record, machines: Iterable[LabelledSpan]) -> Record:
    """Adds the machine's cuts inside a record's uncoded stretches.

    Each part keeps the themes, and the first the note.
    """
    cuts = [span["start"] for span in machines]
    chosen, spans = set(stretches(record)), []
    for at, span in enumerate(record.spans):
        if at not in chosen:
            spans.append(span)
            continue
        start, kept = span["start"], dict(span)
        for part in partition(record.text[start : span["end"]], (cut - start for cut in cuts)):
            edges = {"start": start + part.start, "end": start + part.end}
            spans.append(complete_span(record.text, kept | edges))
            kept.pop("note", None)
    return replace(record, spans=spans)
