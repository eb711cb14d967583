"""What a page showed, handed back with each decision, so that nothing unseen is overwritten."""

from ..inference.errors import InputError
from ..inference.message import gettext
from ..records import Record, complete_span
from .decisions import Spans, decided, uncoded
from .index import digest
from .log.entries import CODING
from .store import SPANS, Study, bare, decode, encode, no_such_record


def snapshot(study: Study, number: int, layer: str = SPANS) -> tuple[Record, str]:
    """A record to show, with one span if the model has not read it, and what to hand back."""
    with study.transaction(write=False):
        record = study.record(number, layer)
        record.spans = record.spans or (uncoded(record.text) if layer == SPANS else [])
        if not record.spans:
            raise no_such_record(number)
        state = digest(record.text), _actions(study, number, layer), bare(record.spans)
    return record, (encode(state) or b"").hex()


def shown_spans(study: Study, number: int, layer: str, seen: str) -> Spans:
    """Refused if a person has changed the text since. What the model stored does not count."""
    text, stored = study.text(number), study.get(number, layer)
    present = study.rows("SELECT 1 FROM queue WHERE record = ?", number)
    if not present or (stored is None and layer != SPANS):
        raise no_such_record(number)
    try:
        wording, actions, shown = decode(bytes.fromhex(seen))
        spans = [complete_span(text, span) for span in shown]
    except (ValueError, TypeError, KeyError):
        raise changed_elsewhere() from None
    covered = "".join("".join(span["text"] for span in spans).split()) == "".join(text.split())
    # The learner may cut a stretch that came with a theme, so the marks alone cannot tell.
    untouched = actions == _actions(study, number, layer) or decided(stored or ()) == decided(spans)
    if not covered or wording != digest(text) or not untouched:
        raise changed_elsewhere()
    return spans


def changed_elsewhere() -> InputError:
    return InputError(
        gettext(
            "This text was changed in another window, and your last action was not "
            "saved. You now see the current version."
        ),
        code="changed_elsewhere",
    )


def _actions(study: Study, number: int, layer: str) -> list[int]:
    return study.column(
        "SELECT step FROM changes JOIN steps ON number = step "
        "WHERE record = ? AND changes.kind = ? AND NOT (undone OR hidden) ORDER BY step",
        number,
        CODING if layer == SPANS else layer,
    )
