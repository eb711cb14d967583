"""Works out what someone changed in an exported record, and what of that the study can take.

There are three versions: the exported one, known by its stamp; the file's, "theirs"; and the
study's, "ours". Where both changed the same thing, the study's later work stays.
"""

from collections.abc import Callable, Collection, Container, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, cast

from ...inference.spans import LabelledSpan
from ...records import STRATUM_FIELD, Record, is_checked
from ..decisions import Spans, annotated, checked, overlapping, spliced, unchecked, uncoded
from ..log import coder_key
from ..log.wording import moved_spans
from ..teams import with_remarks
from .stamps import (
    CELL,
    FLAGS,
    Fact,
    Remark,
    Stamp,
    coding,
    field_fact,
    place,
    remarks,
    shown,
    text_fact,
    visible,
)


class LeftOut(NamedTuple):
    """Something in a record that the study does not take."""

    reason: Literal[
        "changed_since",  # the study changed it too
        "unstamped",  # it differs, and nothing tells which side changed
        "emptied",  # its whole column is empty or gone
        "other_coder",  # the file gives it as someone else's decision
        "other_copy",  # it was exported so, and this copy does not have it
    ]
    part: str  # "text", "coding", a kind of remark, CELL and a field's name, or that other coder


class Past(NamedTuple):
    """What the history has held of a text. It stands in for the stamp that an older file lacks."""

    spans: Sequence[LabelledSpan] = ()
    fields: Collection[tuple[str, object]] = ()
    replaced: bool = False  # some name was replaced, so the history does not have all that was


@dataclass
class Changes:
    """A text with a record's corrections."""

    text: str
    spans: Spans
    fields: dict[str, object] = field(default_factory=dict)  # those that change
    decisions: int = 0
    remarks: int = 0  # spans whose note, themes, flags or cells change
    second_opinions: list[Spans] = field(default_factory=list)  # where others decided since
    left_out: set[LeftOut] = field(default_factory=set)


class Comparison:
    """`columns` are the kinds of remark, and the fields, that some record of the file has."""

    def __init__(
        self,
        ours: Record,
        theirs: Record,
        stamp: Stamp | None,
        past: Past,
        columns: Container[str],
        coder: str,
    ) -> None:
        self.ours, self.theirs, self.stamp, self.past = ours, theirs, stamp, past
        self.columns, self.coder = columns, coder
        self.said: Callable[[Fact], bool] = stamp.said if stamp else lambda _: False
        self.always_said: Callable[[Fact], bool] = stamp.always_said if stamp else lambda _: False
        self.found = Changes(ours.text, ours.spans or uncoded(ours.text))

    def changes(self) -> Changes:
        found = self.found
        self._compare_text()
        self._compare_fields()
        found.spans = moved_spans(found.spans, self.ours.text, found.text)
        theirs = moved_spans(self.theirs.spans, self.theirs.text, found.text)
        for stretch in _stretches(theirs, found.spans):
            self._compare_coding(stretch)
        if any(map(remarks, (*theirs, *found.spans))):
            held = {remark for span in found.spans for remark in remarks(span)}
            for span in theirs:
                self._compare_remarks(span, held)
        return found

    def _clash(self, part: str) -> None:
        self.found.left_out.add(LeftOut("changed_since" if self.stamp else "unstamped", part))

    def _compare_text(self) -> None:
        ours, theirs = self.ours.text, self.theirs.text
        if visible(ours) == visible(theirs) or self.said(text_fact(theirs)):
            return
        if self.said(text_fact(ours)) and theirs.strip():
            self.found.text = theirs
        else:
            self._clash("text")

    def _compare_fields(self) -> None:
        ours, theirs = self.ours.fields, self.theirs.fields
        earlier = {field_fact(name, value) for name, value in self.past.fields}
        for name in ours | theirs:
            mine, other = field_fact(name, ours.get(name)), field_fact(name, theirs.get(name))
            if mine == other or name == STRATUM_FIELD or self.said(other) or other in earlier:
                continue
            if name not in ours and (name, None) in self.past.fields:  # it was dropped
                continue
            if not shown(theirs.get(name)):
                if self.always_said(mine) and self._may_clear(CELL + name):
                    self.found.fields[name] = None
            elif self.said(mine) or not (shown(ours.get(name)) or self.past.replaced):
                self.found.fields[name] = theirs[name]
            else:
                self._clash(CELL + name)

    def _may_clear(self, column: str) -> bool:
        """A column is deleted to share a file, which is no reason for the study to lose it."""
        if column not in self.columns:
            self.found.left_out.add(LeftOut("emptied", column))
        return column in self.columns

    def _of_span(self, ask: Callable[[Fact], bool], span: LabelledSpan, *fact: object) -> bool:
        """Asks the stamp about a span, in each wording that the text may have had."""
        text = self.found.text
        return ask((*fact, place(text, span))) or any(
            ask((*fact, place(wording, moved)))
            for wording in {self.ours.text, self.theirs.text} - {text}
            for moved in _on_wording(span, text, wording)
        )

    def _compare_coding(self, theirs: Spans) -> None:
        found = self.found
        ours = overlapping(found.spans, theirs[0]["start"], theirs[-1]["end"])
        mine, other, earlier = _decided(ours), _decided(theirs), _decided(self.past.spans)
        lacking = [span for key, span in mine.items() if key not in other]
        new = []
        for key, span in other.items():
            if key in mine or key in earlier:
                continue
            if not self._of_span(self.said, span, "coding", coding(span)):
                new.append(span)
            elif self._is_unaccounted(span, lacking):
                found.left_out.add(LeftOut("other_copy", "coding"))
        if not new and not any(
            self._of_span(self.always_said, span, "coding", coding(span)) for span in lacking
        ):
            return
        later = [span for span in lacking if not self._was_before_her(span, new)]
        window = [mine.get(_key(span)) or self._taken(span, span in new) for span in theirs]
        if signer := next(filter(None, (self._other_coder(span, ours) for span in new)), None):
            found.left_out.add(LeftOut("other_coder", signer))
        elif not later:
            found.spans = spliced(found.text, found.spans, with_remarks(window, ours))
            found.decisions += len(new or lacking)
        elif any(map(is_checked, new)) and all(map(self._is_colleagues, later)):
            found.second_opinions.append(window)
        else:
            self._clash("coding")

    def _is_unaccounted(self, span: LabelledSpan, ours: Spans) -> bool:
        """Whether it is an exported check, and its coder has no later one there in this copy."""
        replaced = any(_same_coder(span, each) for each in ours)
        exported = self._of_span(self.always_said, span, "coding", coding(span))
        return exported and "coder" in span and not replaced

    def _is_colleagues(self, span: LabelledSpan) -> bool:
        return coder_key(span.get("coder", "")) not in ("", coder_key(self.coder))

    def _other_coder(self, span: LabelledSpan, ours: Spans) -> str | None:
        """A label that is changed in a spreadsheet still has the first coder's name beside it."""
        signer = span.get("coder")
        if self.stamp or not signer or coder_key(signer) == coder_key(self.coder):
            return None
        before = overlapping([*ours, *self.past.spans], span["start"], span["end"])
        return None if any(_same_coder(span, each) for each in before) else signer

    def _was_before_her(self, span: LabelledSpan, new: Spans) -> bool:
        """Whether this decision of the study's was in the file that she corrected."""
        if self.stamp:
            return self._of_span(self.said, span, "coding", coding(span))
        history = _decided(overlapping(self.past.spans, span["start"], span["end"]))
        labels = {label for *_, label in history if label} | {coding(span)}
        return len(labels) == 1 and any(_same_coder(span, each) for each in new)

    def _taken(self, span: LabelledSpan, is_new: bool) -> LabelledSpan:
        """Her label and cuts. Her remarks are compared apart."""
        bare = annotated(span, **dict.fromkeys(("note", "themes", "fields", *FLAGS)))
        return checked(bare, None, self.coder) if is_new and is_checked(span) else unchecked(bare)

    def _compare_remarks(self, theirs: LabelledSpan, held: Container[Remark]) -> None:
        """`held` are the remarks that the study has anywhere on this text."""
        start, end, spans = theirs["start"], theirs["end"], self.found.spans
        places = [at for at, span in enumerate(spans) if overlapping([span], start, end)]
        mine = {remark for at in places for remark in remarks(spans[at])}
        other = remarks(theirs)
        earlier = {r for span in overlapping(self.past.spans, start, end) for r in remarks(span)}
        added = {
            remark: value
            for remark, value in other.items()
            if remark not in mine
            and remark not in earlier
            and not self._of_span(self.said, theirs, *remark)
            and (remark in held or not self.said(remark))  # else renamed or removed since
        }
        kinds = {kind for kind, _ in added} - {"themes"}  # a span has one of each of the others
        removed = {
            remark
            for remark in mine - other.keys()
            if (
                self._of_span(self.said, theirs, *remark)
                if remark[0] in kinds
                else self._of_span(self.always_said, theirs, *remark) and self._may_clear(remark[0])
            )
        }
        blocked = {kind for kind, _ in mine - removed if kind in kinds}
        if self.past.replaced:
            blocked |= {kind for kind, _ in added if kind not in FLAGS}
        for kind in blocked:
            self._clash(kind)
        added = {remark: value for remark, value in added.items() if remark[0] not in blocked}
        for at in places if added or removed else ():
            new = {r: value for r, value in added.items() if r[0] != "note" or at == places[0]}
            spans[at] = _remarked(spans[at], new, removed)
        self.found.remarks += bool(added or removed)


def _key(span: LabelledSpan) -> tuple[int, int, str | None]:
    return span["start"], span["end"], coding(span)


def _decided(spans: Sequence[LabelledSpan]) -> dict[tuple[int, int, str | None], LabelledSpan]:
    return {_key(span): span for span in spans if coding(span) is not None}


def _same_coder(one: LabelledSpan, other: LabelledSpan) -> bool:
    return coder_key(one.get("coder", "")) == coder_key(other.get("coder", ""))


def _stretches(theirs: Spans, ours: Spans) -> Iterator[Spans]:
    """Their spans, together wherever one that a person decided in the study runs across a cut."""
    decided, stretch = list(_decided(ours).values()), list[LabelledSpan]()
    for span in theirs:
        if stretch and not overlapping(decided, span["start"], span["start"]):
            yield stretch
            stretch = []
        stretch.append(span)
    if stretch:
        yield stretch


def _on_wording(span: LabelledSpan, text: str, wording: str) -> Spans:
    parts = uncoded(text, [span["start"], span["end"]])
    marked = [annotated(part, aside=part["start"] == span["start"]) for part in parts]
    return [part for part in moved_spans(marked, text, wording) if part.get("aside")]


def _remarked(
    span: LabelledSpan, added: dict[Remark, object], removed: set[Remark]
) -> LabelledSpan:
    kept = {remark: value for remark, value in remarks(span).items() if remark not in removed}
    values = [(kind, value) for (kind, _), value in (kept | added).items()]
    cells = {kind.removeprefix(CELL): value for kind, value in values if kind.startswith(CELL)}
    marks = {kind: dict(values).get(kind) for kind in ("note", *FLAGS)}
    themes = [value for kind, value in values if kind == "themes"]
    return cast(LabelledSpan, annotated(span, **marks, themes=themes, fields=cells))
