"""A study as the model labelled it, for those who study the model."""

from collections.abc import Sequence
from dataclasses import replace

from ..embeddings.store import PieceStore
from ..inference.spans import LabelledSpan
from ..records import Record, complete_span, is_checked
from .learner import Learner

_KEPT = "start", "end", "themes", "fields"


def models_coding(records: Sequence[Record]) -> list[Record]:
    """Gives every span the model's label, and no person's.

    That is the suggestion on file. Where there is none, as for a span that a person cut or coded
    by hand, the shipped model labels the span as it is cut. It also cuts a text that has no spans.
    """
    coded = [
        replace(record, spans=[_as_suggested(record, span) for span in record.spans], audit=None)
        for record in records
    ]
    lacking = [at for at, record in enumerate(coded) if _lacks_labels(record)]
    if not lacking:
        return coded
    suggested = Learner([], PieceStore()).suggest((coded[at] for at in lacking), keep_spans=True)
    for at, new in zip(lacking, list(suggested), strict=True):
        on_file = {span["start"]: span for span in coded[at].spans if span["label"]}
        coded[at] = replace(new, spans=[on_file.get(span["start"], span) for span in new.spans])
    return coded


def _as_suggested(record: Record, span: LabelledSpan) -> LabelledSpan:
    stored = {key: value for key, value in span.items() if key in _KEPT}
    if not is_checked(span) or ("score" in span and "suggestion" not in span):
        stored |= {key: value for key, value in span.items() if key in ("label", "score")}
    else:
        stored |= span.get("suggestion") or {"label": None}
    return complete_span(record.text, stored | {"checked": False})


def _lacks_labels(record: Record) -> bool:
    is_labelled = record.spans and all(span["label"] for span in record.spans)
    return bool(record.text.strip()) and not is_labelled
