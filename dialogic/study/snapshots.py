"""What a page showed, handed back with each decision, so that nothing unseen is overwritten."""

from ..inference.errors import InputError
from ..records import complete_span
from .decisions import Spans, annotated, decided
from .store import SPANS, Study, bare, decode, encode, no_such_record


def snapshot(study: Study, spans: Spans) -> str:
    return (encode([study.edition, bare(spans)]) or b"").hex()


def shown_spans(study: Study, number: int, layer: str, seen: str) -> Spans:
    """Refused if a person has changed the text since. What the model stored does not count."""
    text, stored = study.text(number), study.get(number, layer)
    present = study.rows("SELECT 1 FROM queue WHERE record = ?", number)
    if not present or (stored is None and layer != SPANS):
        raise no_such_record(number)
    try:
        edition, shown = decode(bytes.fromhex(seen))
        spans = [complete_span(text, span) for span in shown]
    except (ValueError, TypeError, KeyError):
        raise changed_elsewhere() from None
    covered = "".join("".join(span["text"] for span in spans).split()) == "".join(text.split())
    # When the learner first labels spans that came cut in a file, it marks the cuts as a person's.
    marked = [span if span["label"] else annotated(span, cut="person") for span in spans]
    unchanged = decided(stored or ()) in (decided(spans), decided(marked))
    if not covered or edition != study.edition or not unchanged:
        raise changed_elsewhere()
    return spans


def changed_elsewhere() -> InputError:
    return InputError("The text was changed in another window.", code="changed_elsewhere")
