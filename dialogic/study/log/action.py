"""Writes one step of a coder into the log, and brings what follows from it up to date."""

from collections.abc import Iterable, Mapping
from typing import Any

from ...inference.errors import InputError
from ...inference.message import gettext
from ...records import Record
from ..decisions import Spans, uncoded
from ..store import AUDIT, BLIND, SPANS, STUDY, Study, encode, no_such_record
from . import coder_key
from .derived import Deriver
from .entries import CODING, DRAWN, FIELDS, MARK, OF_STUDY, TEXT, WORDING, Step, write_change
from .overview import Named, Overview
from .rule import TextLog
from .tracks import Coding, Entry, suggestions_of, under


class Action:
    """One step of undo, over any number of texts."""

    def __init__(self, study: Study, step: Step, deriver: Deriver | None = None) -> None:
        self.study, self.step, self.deriver = study, step, deriver or Deriver(study)
        self._past = deriver is not None  # a migration writes on texts whose import was undone
        self.logged = False  # whether it has changed anything

    @property
    def overview(self) -> Overview:
        return self.deriver.overview

    def put(self, number: int, layer: str, value: Any, before: Spans | None = None) -> None:
        """Gives a text these spans or this mark, or the study this setting. None takes it off.

        `before` is what the person saw, where the model may have changed the stored spans.
        """
        if number == STUDY:
            if self.overview.settings.get(layer) != value:
                self.tell({"did": "set", "name": layer, "setting": value})
        elif layer == SPANS or layer.startswith(BLIND):
            self.code(number, value, layer, before)
        else:
            self._mark(number, layer, value)
            self.deriver.text(number)

    def code(
        self,
        number: int,
        spans: Spans,
        layer: str = SPANS,
        before: Spans | None = None,
        *,
        brought: bool = False,
        agreed: range = range(0),
    ) -> None:
        """Logs what `spans` differ in. A stretch that has a consensus is changed in the consensus.

        With `brought`, each check is credited to the coder whom it names, and not to the one who
        acts. The spans that start in `agreed` become the consensus.
        """
        log, kind = self._log(number), CODING if layer == SPANS else layer
        logged = self._code(number, log, kind, spans, brought, agreed)
        if logged and layer == SPANS:
            before = before or self.study.spans(number) or uncoded(log.text)
            self._keep_shown(log, before, spans)
        self.deriver.text(number, spans if layer == SPANS else None)

    def code_apart(self, number: int, spans: Spans) -> None:
        """Logs what `spans` differ in as the coder's own coding. The study's stays as it is."""
        log = self._log(number)
        pieces = log.logged([each | {"layer": "own"} for each in log.coding().new_pieces(spans)])
        entry = {"on": log.wording.step, "seen": [], "pieces": pieces, "remarks": []}
        self._write(number, CODING, [entry])
        self.deriver.text(number)

    def edit_text(self, number: int, text: str) -> None:
        """Gives a text a new wording. Every coding of it is moved to fit."""
        if text != (old := self._log(number).text):
            if not text.strip() and old.strip():
                raise InputError(
                    gettext("A text cannot be left empty. To take it out of the study, erase it."),
                    code="text_empty",
                )
            self._write(number, WORDING, {"text": text})
            self.deriver.text(number)

    def set_fields(self, number: int, fields: Mapping[str, Any]) -> bool:
        """Edits or adds fields of a text. Says whether any was different."""
        old = self._log(number).record().fields
        if pairs := [pair for pair in fields.items() if pair not in old.items()]:
            self.use_names("column", (name for name, _ in pairs))
            self._write(number, FIELDS, [{"fields": pairs}])
            self.deriver.text(number)
        return bool(pairs)

    def add_text(self, number: int, record: Record, origin: Mapping[str, Any]) -> None:
        """Logs a text that has its row in `texts`, with the coding that came in its file."""
        fields, question = list(record.fields.items()), record.question_field
        self._write(
            number, TEXT, {"text": record.text, "fields": fields, "question": question, **origin}
        )
        coded = self._code(number, None, CODING, record.spans, True, range(0))
        if record.audit is not None:
            self._write(number, MARK + AUDIT, {"value": _decided_part(AUDIT, record.audit)})
            self.study.put(number, AUDIT, record.audit)
        if coded or record.audit is not None or not self.deriver.as_it_came(number, record, origin):
            self.deriver.text(number, record.spans)

    def draw(self, number: int, coder: str, cut_as: Spans) -> None:
        """Puts a text into a coder's blind sample, with the cuts of these spans."""
        log = self._log(number)
        places = log.logged([{"start": span["start"], "end": span["end"]} for span in cut_as])
        cuts = [(place["start"], place["end"]) for place in places]
        self.meet(coder)
        self._write(number, DRAWN + coder_key(coder), {"on": log.wording.step, "cuts": cuts})
        self.deriver.text(number)

    def tell(self, *entries: Entry) -> None:
        """Logs something about the study as a whole, as `Overview.take` reads it."""
        if entries:
            self._write(STUDY, OF_STUDY, list(entries))
            self.deriver.reread()

    def meet(self, coder: str) -> None:
        """Logs how a coder's name is spelt, the first time that it is met."""
        if coder and coder_key(coder) not in self.overview.coders:
            self.tell({"did": "coder", "name": coder})

    def use_names(self, what: Named, names: Iterable[str]) -> None:
        """A name that was renamed or deleted, and is now given anew, stands for itself again."""
        retired = [
            name for name in dict.fromkeys(names) if self.overview.names.now(what, name) != name
        ]
        self.tell(*({"did": "rename", what: [name, name]} for name in retired))

    def _code(
        self,
        number: int,
        log: TextLog | None,
        kind: str,
        spans: Spans,
        brought: bool,
        agreed: range,
    ) -> bool:
        """With no `log`, the text is new."""
        coding = log.coding(kind) if log else Coding()
        pieces, remarks = list(coding.new_pieces(spans, agreed)), list(coding.new_remarks(spans))
        if not pieces and not remarks:
            return False
        for piece in pieces:
            self.meet(coder := piece.get("coder", ""))
            if brought and (coder or log is None):
                piece["by"] = coder_key(coder)
            start, end = piece["start"], piece["end"]
            if start in agreed or coding.consensus[under(coding.consensus, start, end)]:
                piece["layer"] = "consensus"
        self.use_names("theme", (each["theme"] for each in remarks if each.get("given")))
        entry = {"on": self.step.id, "seen": coding.seen_under([*pieces, *remarks])}
        if log is not None:
            entry["on"] = log.wording.step
            pieces, remarks = log.logged(pieces), log.logged(remarks)
        self._write(number, kind, [entry | {"pieces": pieces, "remarks": remarks}])
        return True

    def _mark(self, number: int, name: str, value: Any) -> None:
        self._log(number)
        logged = _decided_part(name, value)
        if logged != _decided_part(name, self.study.get(number, name)):
            self._write(number, MARK + name, {"value": logged})
        if name == AUDIT and value is not None:
            self.study.put(number, AUDIT, value)

    def _keep_shown(self, log: TextLog, before: Spans, after: Spans) -> None:
        """Keeps the suggestions that a step replaced, in this copy alone, so undo is exact."""
        old, new = _differing(suggestions_of(before), suggestions_of(after))
        if old != new:
            shown = encode([log.wording.step, log.logged(old), log.logged(new)])
            self.study.rows(
                "UPDATE changes SET shown = ? WHERE record = ? AND step = ? AND kind = ?",
                *(shown, log.number, self.step.number, CODING),
            )

    def _log(self, number: int) -> TextLog:
        log = TextLog(self.study, number, self.overview)
        if log.imported is None and not self._past:
            raise no_such_record(number)
        return log

    def _write(self, number: int, kind: str, value: Any) -> None:
        write_change(self.study, self.step, number, kind, value)
        self.logged = True


def _decided_part(name: str, value: Any) -> Any:
    if name == AUDIT and value is not None:
        return {key: each for key, each in value.items() if key != "spans"}
    return value


def _differing(before: list[Any], after: list[Any]) -> tuple[list[Any], list[Any]]:
    """Without the spans that both start and end with, so a long text's history stays small."""
    if not before or not after or before == after:
        return before, after
    most = min(len(before), len(after)) - 1
    head = next((at for at in range(most) if before[at] != after[at]), most)
    tail = next((at for at in range(most - head) if before[~at] != after[~at]), most - head)
    return before[head : len(before) - tail], after[head : len(after) - tail]
