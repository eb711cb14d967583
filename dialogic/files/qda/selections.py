"""Other tools' selections, which may overlap and leave gaps, as spans that partition a text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from heapq import heappop, heappush
from itertools import groupby, pairwise

from ...inference.repertoires import label_name
from ...inference.spans import trim
from .limits import check_theme_uses
from .losses import Losses

Range = tuple[int, int]


@dataclass
class Selection:
    """A range, and what one coding says of it."""

    start: int
    end: int
    label: str | None = None
    checked: bool = False
    coder: str = ""
    score: float | None = None
    themes: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    fields: dict[str, object] = field(default_factory=dict)
    fresh: bool = True  # made in the other tool, and not exported by us

    @property
    def range(self) -> Range:
        return self.start, self.end


def fitted(text: str, selections: Iterable[Selection], losses: Losses) -> list[Selection]:
    """Trims selections to the text and of outer white space, and drops those left empty."""
    inside = []
    for selection in selections:
        start, end = selection.range
        losses.add("outside", not 0 <= start <= end <= len(text))
        start, end = max(start, 0), min(end, len(text))
        if start < end and not (text[start].isspace() or text[end - 1].isspace()):
            selection.start, selection.end = start, end
        elif start < end and (span := trim(text, start, end)):
            selection.start, selection.end = span.start, span.end
        else:
            continue
        inside.append(selection)
    return inside


def partitioned(text: str, selections: Sequence[Selection], losses: Losses) -> list[Selection]:
    """Turns selections, given from old to new, into pieces that partition the text.

    Repertoires make the spans. Other selections cut only what no repertoire covers, and give their
    themes, notes and fields to each span that they touch.
    """
    pieces = list(_pieces(text, selections))
    starts, ends = [piece.start for piece in pieces], [piece.end for piece in pieces]
    touched = [
        range(bisect_right(ends, each.start), bisect_left(starts, each.end)) for each in selections
    ]
    check_theme_uses(losses.path, losses.number, sum(map(len, touched)))
    for selection, places in zip(selections, touched, strict=True):
        for at in places:
            pieces[at].themes += selection.themes
            pieces[at].fields |= selection.fields
        if not places:
            continue
        first = pieces[places[0]]
        first.notes += selection.notes
        if selection.label and selection.checked:
            beaten = [pieces[at].label != selection.label for at in places]
            losses.add("conflicts", any(beaten))
            if all(beaten):  # so that a person's coding leaves a trace
                first.notes.append(f"+ {label_name(selection.label, 'it')}")
    for piece in pieces:
        piece.themes = list(dict.fromkeys(piece.themes))
        piece.notes = list(dict.fromkeys(piece.notes))
    return pieces


def _pieces(text: str, selections: Sequence[Selection]) -> Iterator[Selection]:
    for winner, run in groupby(_winners(len(text), selections), lambda stretch: stretch[1]):
        stretches = [stretch for stretch, _ in run]
        if winner is not None:
            stretches = [(stretches[0][0], stretches[-1][1])]
        for span in filter(None, (trim(text, *stretch) for stretch in stretches)):
            if winner is None:
                yield Selection(span.start, span.end)
                continue
            piece = replace(selections[winner], themes=[], notes=[], fields={})
            if piece.range != (span.start, span.end):
                piece.start, piece.end, piece.score = span.start, span.end, None
            yield piece


def _winners(length: int, selections: Sequence[Selection]) -> Iterator[tuple[Range, int | None]]:
    """Each stretch between two edges, and which selection's repertoire it takes: a person's before
    a suggestion, then an edit before what we exported, then the narrower, then the newer.
    """
    edges = sorted({0, length, *(edge for each in selections for edge in each.range)})
    waiting = sorted(((each.start, at) for at, each in enumerate(selections) if each.label))[::-1]
    opened: list[tuple[bool, bool, int, int]] = []
    for start, end in pairwise(edges):
        while waiting and waiting[-1][0] <= start:
            at = waiting.pop()[1]
            each = selections[at]
            heappush(opened, (not each.checked, not each.fresh, each.end - each.start, -at))
        while opened and selections[-opened[0][3]].end <= start:
            heappop(opened)
        yield (start, end), -opened[0][3] if opened else None
