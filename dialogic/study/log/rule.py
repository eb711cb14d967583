"""From a text's changes to its wording, its fields and its codings.

The rule: take the steps that are not undone, in the order of their clocks. On each stretch the
latest decision stands, and a consensus stands over all of them. A blind coding lies apart.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...editing.edits import Edit
from ...records import FILE_FIELD, RESPONDENT_FIELD, Record, as_text, free_name
from ..decisions import Spans, uncoded
from ..store import BLIND, Study
from . import coder_key
from .entries import CODING, DRAWN, FIELDS, MARK, TEXT, WORDING, Change, read_changes
from .masks import showing
from .overview import Names, Overview, Renaming, interleaved
from .tracks import CUSTOM, IMPORTED, REMARKS, Coding, Entry, Piece, paint, relabelled
from .wording import Move, followed, mover, reversed_changes


@dataclass(frozen=True)
class BlindCoding:
    sample: int  # the id of the step that drew it
    ended: int | None  # the clock
    spans: Spans


class TextLog:
    def __init__(self, study: Study, number: int, overview: Overview) -> None:
        self.study, self.number, self.overview = study, number, overview
        self.changes = read_changes(study, number)
        # Several, where people added the same file each to her own copy.
        self._imports = [each for each in self.changes if each.kind == TEXT and not each.hidden]
        self._movers: dict[int, Move] = {}

    @cached_property
    def imported(self) -> Change | None:
        """What brought the text in. None if it is erased, or undone with nobody's work on it."""
        if found := next((each for each in self._imports if each.live), None):
            return found
        worked = (
            each.live and (each.kind in (CODING, WORDING, FIELDS) or each.kind.startswith(BLIND))
            for each in self.changes
        )
        return self._imports[0] if self._imports and any(worked) else None

    @cached_property
    def wording(self) -> Change:
        edits = [each for each in self.changes if each.kind == WORDING and each.live]
        return edits[-1] if edits else self._base

    @property
    def text(self) -> str:
        return str(self.wording.value["text"])

    @property
    def import_id(self) -> int:
        return int(self._base.value["import"])

    def record(self) -> Record:
        """The text and its fields, with no spans."""
        fields: dict[str, Any] = {}
        names, base = Names(), self._base
        edits = [(each.order, each) for each in self.changes if each.kind == FIELDS and each.live]
        for event in interleaved([(self._first, base), *edits], self.overview.renamings):
            if isinstance(event, Renaming):
                names.follow(event)
                if event.what == "column" and event.new is None:
                    fields.pop(event.old, None)
                continue
            entries = [base.value] if event is base else event.value
            for name, value in (pair for entry in entries for pair in entry["fields"]):
                if names.get(("column", name), True):
                    # Two titles may have become one, where a name was replaced in them.
                    fields[free_name(name, fields) if event is base else name] = value
            if event is base:
                self._tell_from_namesakes(fields)
        if chosen := as_text(fields.get(self.overview.respondent or "")).strip():
            fields[RESPONDENT_FIELD] = chosen
        elif self.overview.respondent in fields and base.value.get("counted"):
            fields[RESPONDENT_FIELD] = f"#{fields.get(RESPONDENT_FIELD)}"  # apart from real ids
        return Record(self.text, fields, base.value["question"])

    def marks(self) -> dict[str, Any]:
        """Each mark that was ever put on the text, as it stands. None: it is off."""
        found: dict[str, Any] = {}
        for each in self.changes:
            if each.kind.startswith(MARK):
                name = each.kind.removeprefix(MARK)
                standing = each.live or each.step == self._base.step
                found[name] = each.value["value"] if standing else found.get(name)
        return found

    def coding(self, kind: str = CODING, until: int | None = None) -> Coding:
        """The study's coding, or a blind one. `until` is a clock: as it stood then."""
        return self._folded(kind, until, lambda piece, layer: layer != "own" and piece)

    def own_coding(self, coder: str) -> Coding:
        """One coder's open decisions, by her key. Cutting a colleague's check does not adopt it."""

        def hers(piece: Piece, layer: str) -> Piece | bool:
            if piece.coder != coder or layer == "consensus":
                return False
            adopted = coder_key(piece.value.get("coder", "")) == coder
            return piece if adopted else piece._replace(value=relabelled(piece.value, None))

        return self._folded(CODING, None, hers)

    def coders(self) -> list[str]:
        """The keys of those who have decided anything openly here, in order."""
        found = (
            piece.get("by", change.coder)
            for change in self.changes
            if change.kind == CODING and not change.hidden
            for entry in change.value
            for piece in entry["pieces"]
        )
        return [coder for coder in dict.fromkeys(found) if coder]

    @cached_property
    def blind(self) -> dict[str, BlindCoding]:
        """By her key, the coding of each coder whose blind sample has this text.

        Undoing the draw leaves her the texts that she has begun.
        """
        found = {}
        begun = {each.kind for each in self.changes if each.live}
        draws = (each for each in self.changes if each.kind.startswith(DRAWN) and not each.hidden)
        for draw in sorted(draws, key=lambda each: each.undone):
            coder = draw.kind.removeprefix(DRAWN)
            if coder not in found and (draw.live or BLIND + coder in begun):
                move, ended = self.mover(draw.value["on"]), self.overview.ended.get(draw.step)
                cuts = [place[0] for each in draw.value["cuts"] if (place := move(*each))]
                coding = self.coding(BLIND + coder, ended)
                spans = coding.spans(self.text, uncoded(self.text, cuts))
                found[coder] = BlindCoding(draw.step, ended, spans)
        return found

    def compared_coding(self) -> Coding | None:
        """What the blind codings are compared with: the others' open decisions.

        It is frozen when a sample ends or a consensus begins or, if it was not finished by then,
        when it first is. Until it is finished there is none, so nobody sees a comparison early.
        """

        def others(piece: Piece, layer: str) -> Piece | bool:
            return not layer and piece.coder not in self.blind and piece

        work = [each for each in self.changes if each.kind == CODING and not each.hidden]
        moments = [each.ended for each in self.blind.values() if each.ended is not None]
        moments += [
            each.clock
            for each in work
            if any(
                piece.get("layer") == "consensus"
                for entry in each.value
                for piece in entry["pieces"]
            )
        ]
        candidates: list[int | None] = [None]
        if moments:
            clocks = {each.clock for each in work} | {clock for _, clock, _ in self._undoings}
            first = min(moments)
            candidates = [first, *sorted(each for each in clocks if each > first)]
        codings = (self._folded(CODING, until, others) for until in candidates)
        return next((coding for coding in codings if coding.finished(self.text)), None)

    def entries(self, change: Change) -> Iterator[tuple[Entry, list[Entry], list[Entry]]]:
        """Each entry of a change to a coding, with its pieces and remarks on today's wording."""
        for entry in change.value:
            move = self.mover(entry["on"])
            pieces, remarks = (
                [
                    each | {"start": place[0], "end": place[1]}
                    for each in entry[part]
                    if (place := move(each["start"], each["end"]))
                ]
                for part in ("pieces", "remarks")
            )
            yield entry, pieces, remarks

    def mover(self, wording: int) -> Move:
        """From offsets in the log, made on the wording of this step, to those of today's text."""
        if wording not in self._movers:
            wordings = (each for each in self.changes if each.kind in (TEXT, WORDING))
            source = {each.step: each for each in wordings}.get(wording, self._base)
            edit = self._showing(source)
            onward = mover(edit.text, self.text)

            def through_masks(start: int, end: int) -> tuple[int, int] | None:
                return (place := edit.move(start, end)) and onward(*place)

            self._movers[wording] = through_masks if edit.changes else onward
        return self._movers[wording]

    def logged(self, entries: list[Entry]) -> list[Entry]:
        """Entries on today's text, with the offsets that the log keeps."""
        if not self.wording.masks:
            return entries
        back = reversed_changes(self._showing(self.wording))
        return [
            each | {key: followed(back, each[key]) for key in ("start", "end")} for each in entries
        ]

    @property
    def _base(self) -> Change:
        return self.imported or next(each for each in self.changes if each.kind == TEXT)

    @property
    def _first(self) -> tuple[int, int]:
        return (self._imports[0] if self._imports else self._base).order

    @cached_property
    def _undoings(self) -> list[tuple[int, int, bool]]:
        """Each undo and redo on this text, oldest first: its target and clock, and if it undoes."""
        return self.study.rows(
            "SELECT DISTINCT later.target, later.clock, later.kind = 'undo' FROM changes "
            "JOIN steps ON steps.number = step JOIN steps AS later ON later.target = steps.id "
            "WHERE record = ? AND NOT later.hidden ORDER BY later.clock, later.id",
            self.number,
        )

    def _standing(self, kind: str, until: int | None) -> list[tuple[tuple[int, int], Change]]:
        """What came in the file counts once, and before all else."""
        files = {each.step for each in self.changes if each.kind == TEXT}
        chosen = [each for each in self.changes if each.kind == kind and not each.hidden]
        first = [(self._first, each) for each in chosen if each.step == self._base.step]
        if until is None:
            chosen = [each for each in chosen if not each.undone]
        else:
            undone = {step: undoes for step, clock, undoes in self._undoings if clock <= until}
            chosen = [each for each in chosen if each.clock <= until and not undone.get(each.step)]
        return first + [(each.order, each) for each in chosen if each.step not in files]

    def _folded(
        self, kind: str, until: int | None, admit: Callable[[Piece, str], Piece | bool]
    ) -> Coding:
        coding, names = Coding(), Names()
        for event in interleaved(self._standing(kind, until), self.overview.renamings):
            if not isinstance(event, Renaming):
                self._apply(coding, event, names, admit)
            # A frozen coding takes a new name, but no merging or deleting: that would move a kappa.
            elif until is None or event.order[0] <= until or (event.new and not event.merged):
                names.follow(event)
                if event.what == "theme":
                    coding.rename_theme(event.old, event.new)
                elif event.what == "label":
                    coding.rename_label(event.old, event.new)
        return coding

    def _apply(
        self,
        coding: Coding,
        change: Change,
        names: Names,
        admit: Callable[[Piece, str], Piece | bool],
    ) -> None:
        step = IMPORTED if change.step == self._base.step else change.step
        for entry, pieces, remarks in self.entries(change):
            for value in pieces:
                start, end, layer = value.pop("start"), value.pop("end"), value.pop("layer", "")
                coder = value.pop("by", change.coder)
                if "coder" in value:
                    value["coder"] = self.overview.name_of(value["coder"])
                if "label" in value and names:
                    value = relabelled(value, names.now("label", value["label"]))
                if isinstance(piece := admit(Piece(start, end, value, step, coder), layer), Piece):
                    if layer == "consensus":
                        paint(coding.consensus, piece)
                    else:
                        coding.decide(piece, entry["seen"])
            for each in remarks:
                if "theme" in each and (theme := names.now("theme", each["theme"])):
                    coding.give_theme(theme, each["start"], each["end"], each["given"])
                for key in each.keys() & {*REMARKS, CUSTOM}:
                    said = dict(each[key]) if key in ("fields", CUSTOM) and each[key] else each[key]
                    remark = Piece(each["start"], each["end"], said, step, change.coder)
                    coding.remark(key, remark, entry["seen"])

    def _tell_from_namesakes(self, fields: dict[str, Any]) -> None:
        if rank := self.overview.namesakes.get(self._base.value["series"]):
            file = as_text(fields.get(FILE_FIELD))
            renamed = f"{file} ({rank})".strip()
            if file:
                fields[FILE_FIELD] = renamed
            if self._base.value.get("counted") and RESPONDENT_FIELD in fields:
                row = as_text(fields[RESPONDENT_FIELD]).removeprefix(f"{file}:")
                fields[RESPONDENT_FIELD] = f"{renamed}:{row}"

    @staticmethod
    def _showing(wording: Change) -> Edit:
        """The text is the first of a wording's strings."""
        return showing(wording.stored["text"], (mask for mask in wording.masks if not mask.string))
