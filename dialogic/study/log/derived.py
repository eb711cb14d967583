"""Works out from the log what the rest of the program reads: records, layers and indexes."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import combinations
from typing import Any

from ...editing.edits import Edit
from ...records import Record, complete_span
from ..decisions import Spans, uncoded
from ..index import forget_record, forget_unused_values, index_record
from ..store import AUDIT, BLIND, FROZEN, SHARED, SPANS, STUDY, Study, bare, decode, encode
from .entries import CODING, DRAWN
from .overview import Overview
from .rule import TextLog
from .tracks import under
from .wording import differences, moved_spans


class Deriver:
    """Use it inside a transaction, and end with `finish`."""

    def __init__(self, study: Study) -> None:
        self.study, self.overview = study, Overview.read(study)
        self._followed: Overview | None = None  # that the stored texts follow, if it is not this
        self._rewritten = False  # whether a text or its fields changed, or went

    def reread(self) -> None:
        """Takes in a change on the study as a whole."""
        self._followed = self._followed or self.overview
        self.overview = Overview.read(self.study)

    def text(self, number: int, suggested: Spans | None = None) -> bool:
        """Brings one text up to date, and says whether it or its coding changed.

        `suggested` are spans on its new wording, to take the model's part from.
        """
        study, log = self.study, TextLog(self.study, number, self.overview)
        stored = dict(study.rows("SELECT name, value FROM layers WHERE record = ?", number))
        old, listed = self._stored(number)
        layers: dict[str, Any] = dict.fromkeys(stored)
        if log.imported is None:
            # The suggestions stay, for a redo.
            for name in layers.keys() - {SPANS, AUDIT}:
                study.put(number, name, None)
            forget_record(study.database, number)
            self._rewritten |= listed
            return listed

        record = log.record()
        if suggested is None:
            suggested = decode(stored.get(SPANS)) or []
            if old and old.text != record.text:
                suggested = moved_spans(suggested, old.text, record.text)
        spans = log.coding().spans(record.text, suggested)
        if self.overview.retired:
            spans = [_without_retired(record.text, span, self.overview.retired) for span in spans]
        record.spans = [] if spans == uncoded(record.text) else spans
        layers |= log.marks() | _team_layers(log) | {SPANS: bare(record.spans) or None}
        if layers.get(AUDIT) is not None:
            layers[AUDIT] = layers[AUDIT] | _predictions(decode(stored.get(AUDIT)), old, record)

        changed = not listed or old is None or _content(old) != _content(record)
        if changed:
            self._rewritten |= listed
            forget_record(study.database, number)
            self._store(number, record, log.import_id)
        differing = [name for name, value in layers.items() if decode(stored.get(name)) != value]
        for name in differing:
            study.put(number, name, layers[name], indexed=changed)
        return changed or SPANS in differing

    def as_it_came(self, number: int, record: Record, origin: Mapping[str, Any]) -> bool:
        """Stores a new text with nothing decided on it, unless the log would change it.

        It is `text` without the reading of the log, which would double the time of an import.
        """
        overview = self.overview
        altered = (
            overview.renamings or overview.respondent or origin["series"] in overview.namesakes
        )
        if altered or self.study.rows("SELECT count(*) FROM changes WHERE record = ?", number) != [
            (1,)
        ]:
            return False
        spans = [] if record.spans == uncoded(record.text) else record.spans
        self._store(number, replace(record, spans=spans), origin["import"])
        self.study.put(number, SPANS, spans or None, indexed=True)
        return True

    def wording(self, number: int) -> str | None:
        """What a text says, according to the log. None if it is not in the study."""
        log = TextLog(self.study, number, self.overview)
        return log.text if log.imported else None

    def forget(self, number: int) -> None:
        """Drops all that was worked out or suggested for a text."""
        self.study.rows("DELETE FROM records WHERE id = ?", number)
        self.study.rows("DELETE FROM layers WHERE record = ?", number)
        forget_record(self.study.database, number)
        self._rewritten = True

    def texts(self, numbers: Iterable[int]) -> list[int]:
        """Brings these texts up to date. Returns those that changed."""
        return [number for number in sorted(set(numbers) - {STUDY}) if self.text(number)]

    def finish(self) -> list[int]:
        """Carries what changed in the study as a whole to its texts. Returns those that changed."""
        study, old, new = self.study, self._followed, self.overview
        changed = []
        if old is not None:
            for name in {*old.settings, *new.settings}:
                study.put(STUDY, name, new.settings.get(name))
            study.put(STUDY, "codebook", new.codebook or None)
            study.put(STUDY, "retired", sorted(new.retired) or None)
            changed = self.texts(self._affected(old, new))
        if self._rewritten:
            forget_unused_values(study.database)
            study.put(STUDY, "edition", study.edition + 1)
        self._followed, self._rewritten = None, False
        return changed

    def _affected(self, old: Overview, new: Overview) -> Iterable[int]:
        renamed = {each.what for each in set(old.renamings) ^ set(new.renamings)}
        if renamed - {"theme"} or old.respondent != new.respondent:
            yield from self.study.numbers()
        having = "SELECT record FROM changes WHERE kind = ? OR kind GLOB ?"
        if renamed or any(new.coders.get(key, name) != name for key, name in old.coders.items()):
            yield from self.study.column(having, CODING, f"{BLIND}*")
        if old.ended != new.ended:
            yield from self.study.column(having, "", f"{DRAWN}*")
        for series in {series for series, _ in old.namesakes.items() ^ new.namesakes.items()}:
            yield from self.study.column("SELECT number FROM texts WHERE series = ?", series)

    def _stored(self, number: int) -> tuple[Record | None, bool]:
        """The text as it was last worked out, and whether it is among the study's."""
        for text, fields, question_field, listed in self.study.rows(
            "SELECT text, fields, question_field, EXISTS (SELECT 1 FROM queue WHERE record = id) "
            "FROM records WHERE id = ?",
            number,
        ):
            text = text.decode(errors="surrogatepass")
            return Record(text, decode(fields), decode(question_field)), bool(listed)
        return None, False

    def _store(self, number: int, record: Record, import_id: int) -> None:
        study = self.study
        study.rows(
            "INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?)",
            number,
            record.text.encode(errors="surrogatepass"),
            encode(record.fields),
            encode(record.question_field),
        )
        (text_id,) = study.column("SELECT id FROM texts WHERE number = ?", number)
        index_record(study.database, number, record, text_id, import_id)


def _content(record: Record) -> tuple[object, ...]:
    return record.text, encode(record.fields), record.question_field


def _team_layers(log: TextLog) -> dict[str, Any]:
    layers: dict[str, Any] = {
        (BLIND if each.ended is None else FROZEN) + coder: bare(each.spans)
        for coder, each in log.blind.items()
    }
    if len(coders := log.coders()) > 1:
        checks = [
            [piece for piece in log.own_coding(coder).pieces if "label" in piece.value]
            for coder in coders
        ]
        pairs = combinations(checks, 2)
        if any(his[under(his, *piece[:2])] for hers, his in pairs for piece in hers):
            layers[SHARED] = True
    return layers


def _predictions(audit: Any, old: Record | None, record: Record) -> dict[str, Any]:
    """The machine's coding of a sampled text, which is no decision and so is not in the log."""
    if audit and old and old.text != record.text:
        audit = Edit.of(old.text, differences(old.text, record.text)).move_audit(audit)
    return {"spans": audit["spans"] if audit else []}


def _without_retired(text: str, span: Any, retired: set[str]) -> Any:
    """Without suggestions of a repertoire that is gone."""
    span = dict(span)
    if "alternatives" in span:
        span["alternatives"] = [
            each for each in span["alternatives"] if each["label"] not in retired
        ]
    if span.get("suggestion", {}).get("label") in retired:
        del span["suggestion"]
    if span["label"] in retired:
        span = {key: span[key] for key in span.keys() - {"score", "checked", "coder", "bulk"}}
        span["label"] = None
    return complete_span(text, span)
