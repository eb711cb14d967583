"""A coding as what people put on ranges of a text, and the way from it to spans and back.

Checks and cuts lie on one track, the consensus on another, and each kind of remark on its own. So
one coder's note and another's label on the same span never displace each other.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ...inference.spans import LabelledSpan, partition
from ...records import complete_span, is_checked
from ..decisions import Spans, unchecked

# A person's keys of a span, beside its check and its cut. A new one needs only to be listed here.
REMARKS = ("note", "themes", "fields", "aside", "starred", "no_themes")
# The model's keys that it goes on writing after a span is checked.
MODELS = ("suggested_themes",)
CUSTOM = "custom"  # the remark that holds the keys which a file brought, and which are not ours
_OURS = frozenset((*LabelledSpan.__annotations__, *REMARKS, *MODELS))
_OF_A_CHECK = _OURS - {*REMARKS, *MODELS, "start", "end", "text", "family"}
_OF_THE_MODEL = _OURS - {*REMARKS, "cut"}
IMPORTED = 0  # stands for the step of what came in the file, which everyone has seen

Entry = dict[str, Any]  # of the log: "start", "end", and what was put there


class Piece(NamedTuple):
    start: int
    end: int
    value: Any
    step: int = IMPORTED
    coder: str = ""  # her key


Track = list[Piece]  # in order, and never overlapping


def under(track: Track, start: int, end: int) -> slice:
    """Where the pieces that overlap a range lie in a track."""
    first = bisect_right(track, start, key=lambda piece: piece.end)
    return slice(first, bisect_left(track, end, lo=first, key=lambda piece: piece.start))


def paint(track: Track, piece: Piece) -> None:
    """Puts a piece over what was there. One with no value only clears its range."""
    covered = track[where := under(track, piece.start, piece.end)]
    left = [each._replace(end=piece.start) for each in covered[:1] if each.start < piece.start]
    right = [each._replace(start=piece.end) for each in covered[-1:] if each.end > piece.end]
    track[where] = [*left, *([] if piece.value is None else [piece]), *right]


class Coding:
    def __init__(self) -> None:
        self.pieces: Track = []  # a value has a check's keys, or a cut, or both
        self.consensus: Track = []
        self.notes: list[Piece] = []  # by start. Two people's may lie on one span
        self.themes: dict[str, Track] = defaultdict(list)  # a value is its turn, for their order
        self.others: dict[str, Track] = defaultdict(list)
        self._turn = 0

    def decide(self, piece: Piece, seen: Sequence[int]) -> None:
        """The later decision stands, but a mere cut leaves a check that its coder had not seen."""
        if "label" in piece.value or not any(
            "label" in each.value and not _known(each, piece, seen)
            for each in self.pieces[under(self.pieces, piece.start, piece.end)]
        ):
            paint(self.pieces, piece if piece.value else piece._replace(value=None))

    def remark(self, key: str, piece: Piece, seen: Sequence[int]) -> None:
        """A note replaces those that its coder had seen there."""
        if key != "note":
            paint(self.others[key], piece)
            return
        here = self._notes_from(piece.start, piece.end)
        kept = [each for each in self.notes[here] if not _known(each, piece, seen)]
        kept += [piece] if piece.value else []
        self.notes[here] = sorted(kept, key=lambda each: each.start)

    def give_theme(self, theme: str, start: int, end: int, given: bool) -> None:
        self._turn += 1
        paint(self.themes[theme], Piece(start, end, self._turn if given else None))

    def rename_theme(self, old: str, new: str | None) -> None:
        for piece in self.themes.pop(old, []):
            if new:
                paint(self.themes[new], piece)

    def rename_label(self, old: str, new: str | None) -> None:
        for track in (self.pieces, self.consensus):
            for at, piece in enumerate(track):
                if piece.value.get("label") == old:
                    track[at] = piece._replace(value=relabelled(piece.value, new))
        self.pieces = [piece for piece in self.pieces if piece.value]

    def standing(self) -> Track:
        """The checks and cuts, with the consensus over them."""
        track = self.pieces.copy()
        for piece in self.consensus:
            paint(track, piece)
        return track

    def finished(self, text: str) -> bool:
        """Whether every word is checked or set aside."""
        done = [piece for piece in self.pieces if "label" in piece.value] + self.others["aside"]
        reached = 0
        for piece in sorted(done, key=lambda each: each.start):
            if text[reached : piece.start].strip():
                return False
            reached = max(reached, piece.end)
        return not text[reached:].strip()

    def remarks_on(self, start: int, end: int) -> dict[str, Any]:
        """A note belongs to the span in which it starts, and the rest to each that they touch."""
        found: dict[str, Any] = {}
        if self.notes and (notes := self.notes[self._notes_from(start, end)]):
            found["note"] = "\n".join(dict.fromkeys(each.value for each in notes))
        turns = [
            (min(piece.value for piece in pieces), theme)
            for theme, track in self.themes.items()
            if (pieces := track[under(track, start, end)])
        ]
        if turns:
            found["themes"] = [theme for _, theme in sorted(turns)]
        for key, track in self.others.items():
            if pieces := track[under(track, start, end)]:
                found[key] = pieces[0].value
        return found

    def spans(self, text: str, suggested: Spans) -> Spans:
        """Spans that cover the text. Where nobody has cut or checked, they are the `suggested`."""
        standing = self.standing()
        remarks = [self.notes, *self.themes.values(), *self.others.values()]
        offered = [edge for track in remarks for piece in track for edge in piece[:2]]
        starts = [span["start"] for span in suggested]
        cuts = [cut for cut in (*offered, *starts) if not standing[under(standing, cut, cut)]]
        spans = []
        for part in partition(text, [*cuts, *(edge for piece in standing for edge in piece[:2])]):
            start, end = part.start, part.end
            pieces = standing[under(standing, start, end)]
            value = pieces[0].value if pieces else {}
            at = bisect_right(starts, start)
            source = suggested[max(0, at - 1) : max(1, at)]
            models = _models_part(source, MODELS if "label" in value else None)
            place = {"start": start, "end": end}
            remarked = self.remarks_on(start, end)
            custom = remarked.pop(CUSTOM, {})
            spans.append(complete_span(text, models | value | custom | remarked | place))
        return spans

    def new_pieces(self, spans: Spans, again: range = range(0)) -> Iterator[Entry]:
        """The checks and cuts that `spans` differ in, and all those that start in `again`."""
        standing = self.standing()
        for span in spans:
            start, end, value = span["start"], span["end"], _persons_part(span)
            there = standing[under(standing, start, end)]
            if len(there) == 1 and there[0].start <= start and end <= there[0].end:
                same = _decision(there[0].value) == _decision(value)
            else:
                same = not there and not value
            if not same or start in again or (there and _divides(there[0], spans, span)):
                yield {"start": start, "end": end, **value}

    def new_remarks(self, spans: Spans) -> Iterator[Entry]:
        """The remarks that `spans` differ in."""
        for span in spans:
            place = {"start": span["start"], "end": span["end"]}
            had = self.remarks_on(span["start"], span["end"])
            has = {**span, CUSTOM: {key: value for key, value in span.items() if key not in _OURS}}
            for key in (*REMARKS, CUSTOM):
                old, new = had.get(key), has.get(key) or None
                if key == "themes":
                    yield from _theme_entries(place, old or (), span.get("themes", ()))
                elif old != new:
                    # As pairs, so that a name can be replaced in a column's title too.
                    yield place | {key: list(new.items()) if isinstance(new, dict) else new}

    def seen_under(self, entries: Iterable[Entry]) -> list[int]:
        """The steps whose checks and notes lie where these entries go."""
        steps = set()
        for entry in entries:
            start, end = entry["start"], entry["end"]
            here = self.pieces[under(self.pieces, start, end)]
            steps |= {each.step for each in (*here, *self.notes[self._notes_from(start, end)])}
        return sorted(steps - {IMPORTED})

    def _notes_from(self, start: int, end: int) -> slice:
        first, last = (
            bisect_left(self.notes, at, key=lambda each: each.start) for at in (start, end)
        )
        return slice(first, last)


def relabelled(value: Mapping[str, Any], label: str | None) -> dict[str, Any]:
    """A piece's value with another label. With none, only its cut is left."""
    if label:
        return {**value, "label": label}
    return {"cut": value["cut"]} if "cut" in value else {}


def _known(earlier: Piece, piece: Piece, seen: Sequence[int]) -> bool:
    return earlier.coder == piece.coder or earlier.step == IMPORTED or earlier.step in seen


def _divides(piece: Piece, spans: Spans, span: Mapping[str, Any]) -> bool:
    """Whether `span` is one of several into which a piece was cut."""
    at = bisect_left(spans, span["start"], key=lambda each: each["start"])
    before, after = spans[max(0, at - 1) : at], spans[at + 1 : at + 2]
    return any(each["start"] < piece.end and piece.start < each["end"] for each in before + after)


def _decision(value: Mapping[str, Any]) -> tuple[object, ...]:
    return tuple(value.get(key) or None for key in ("label", "coder", "bulk", "cut"))


def _persons_part(span: Any) -> dict[str, Any]:
    """A check keeps the suggestion that was on show, which is what it agrees with or corrects."""
    if is_checked(span):
        return {key: value for key, value in span.items() if key in _OF_A_CHECK}
    return {"cut": span["cut"]} if span.get("cut") else {}


def _models_part(spans: Spans, only: Collection[str] | None = None) -> dict[str, Any]:
    found: dict[str, Any] = {"label": None}
    for span in spans if only else map(unchecked, spans):
        found |= {key: value for key, value in span.items() if key in (only or _OF_THE_MODEL)}
    return found


def suggestions_of(spans: Spans) -> list[dict[str, Any]]:
    """What the model has put into these spans, and nothing of people's."""
    parts = (_models_part([span]) for span in spans)
    return [{key: part[key] for key in part if key not in ("text", "family")} for part in parts]


def _theme_entries(place: Entry, old: Sequence[str], new: Sequence[str]) -> Iterator[Entry]:
    """Those that were taken away, then those that were given or put in another order."""
    yield from (place | {"theme": theme, "given": False} for theme in old if theme not in new)
    kept = [theme for theme in old if theme in new]
    fresh = new[len(kept) :] if list(new[: len(kept)]) == kept else new
    yield from (place | {"theme": theme, "given": True} for theme in fresh)
