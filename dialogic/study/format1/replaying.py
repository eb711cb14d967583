"""Turns one text's old history, a list of states before and after, into decisions."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from ...records import Record, complete_span, is_checked
from ..decisions import Spans, decided, spliced, uncoded
from ..history import Action
from ..imports import NewText
from ..log import coder_key
from ..log.derived import Deriver
from ..log.entries import CODING, FIELDS, MARK, identity, write_change, write_step
from ..log.rule import TextLog
from ..log.tracks import REMARKS
from ..store import AUDIT, BLIND, SPANS, Study, bare, decode

REMOVED = "removed"  # adding its file was undone
_KEPT = "kept:"  # and a coder's name: her coding as it was before a merge or a consensus
_SETTLED = "settled"  # where each stretch that has a consensus starts


class Past(NamedTuple):
    action: Action
    kind: str
    done: bool


class Waiting(Deriver):
    """Leaves the stored texts as they are, since the log is being written from them."""

    def text(self, number: int, suggested: Spans | None = None) -> bool:
        return False

    def as_it_came(self, number: int, record: Record, origin: Mapping[str, Any]) -> bool:
        return True


class Replay:
    def __init__(self, study: Study, past: dict[int, Past], waiting: Waiting) -> None:
        self.study, self.past, self.waiting = study, past, waiting
        self.samples: defaultdict[str, set[int]] = defaultdict(set)  # by layer, the drawing steps

    def text(self, adding: Action, number: int, new: NewText) -> None:
        record, text = new.record, new.record.text
        query = "SELECT action, layer, before, after FROM format1_changes WHERE record = ?"
        changes = [
            (self.past[action], layer, decode(before), decode(after))
            for action, layer, before, after in self.study.rows(f"{query} ORDER BY rowid", number)
        ]
        spans = record.spans
        for past, layer, before, _ in reversed(changes):
            if layer == SPANS and past.done:
                spans = _with(text, spans, before) if before else uncoded(text)
        drawn = any(layer == AUDIT and past.done for past, layer, _, _ in changes)
        adding.add_text(
            number, replace(record, spans=spans, audit=None if drawn else record.audit), new.origin
        )

        for past, layer, before, after in changes:
            action, merged = past.action, past.kind == "merge"
            if layer == SPANS and after:
                window = (
                    range(after[0]["start"], after[-1]["end"])
                    if past.kind == "consensus"
                    else range(0)
                )
                shown, coded = _with(text, spans, before), _with(text, spans, after)
                action.code(number, coded, before=shown, brought=merged, agreed=window)
                spans = coded if past.done else spans
            elif layer == _SETTLED:
                for start in set(after or ()) - set(before or ()):
                    action.code(number, spans, before=spans, agreed=range(start, start + 1))
            elif layer == AUDIT:
                write_change(self.study, action.step, number, MARK + AUDIT, {"value": after and {}})
            elif layer.startswith(BLIND) and after:
                self._blind(past, number, layer, before, after)
            elif layer.startswith(_KEPT) and after and merged:
                self._keep(action, number, layer.removeprefix(_KEPT), after)
        if changes:
            self._reconcile(number, new, changes[-1][0].action)

    def _blind(self, past: Past, number: int, layer: str, before: Any, after: Any) -> None:
        action, coder, text = past.action, layer.removeprefix(BLIND), self.study.text(number)
        if before is None:
            action.draw(number, coder, after)
            self.samples[layer].add(action.step.id)
        so_far = TextLog(self.study, number, action.overview).blind.get(key := coder_key(coder))
        spans = _with(text, so_far.spans if so_far else [], after)
        action.code(number, spans, BLIND + key, brought=True)

    def _keep(self, action: Action, number: int, coder: str, spans: Any) -> None:
        """A colleague's checks that a merge left out of the study's coding are still hers."""
        key, text = coder_key(coder), self.study.text(number)
        hers = [
            complete_span(text, span) for span in spans if coder_key(span.get("coder", "")) == key
        ]
        if key != action.step.coder and (checks := [span for span in hers if is_checked(span)]):
            action.meet(coder)
            pieces = [
                {name: span[name] for name in span if name not in REMARKS}
                | {"by": key, "layer": "own"}
                for span in bare(checks)
            ]
            on = TextLog(self.study, number, action.overview).wording.step
            entry = {"on": on, "seen": [], "pieces": pieces, "remarks": []}
            write_change(self.study, action.step, number, CODING, [entry])

    def _reconcile(self, number: int, new: NewText, last: Action) -> None:
        """Where an old undo was skipped, the history and the text differ: the text wins."""
        log, spans = TextLog(self.study, number, last.overview), new.record.spans
        lost = log.imported is None and not self.study.get(number, REMOVED)
        if lost or decided(log.coding().spans(log.text, spans)) != decided(spans):
            (time,) = self.study.column("SELECT time FROM steps WHERE id = ?", last.step.id)
            when = identity(last.step.id, new.id, decided(spans)), last.step.clock + 2, time
            action = Action(
                self.study, write_step(self.study, "", "merge", past=when), self.waiting
            )
            if lost:
                write_change(self.study, action.step, number, FIELDS, [])
            action.code(number, spans or uncoded(log.text), before=spans, brought=True)


def _with(text: str, spans: Spans, window: Any) -> Spans:
    """The old history has only the stretch that changed."""
    whole = spans or uncoded(text)
    return spliced(text, whole, [complete_span(text, span) for span in window]) if window else whole
