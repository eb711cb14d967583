"""Which repertoires of a project a person stands behind.

A suggestion leaves with three marks: the code "da controllare", the model as its coder, and its
line in our memo. Taking the code off a segment confirms it. Any other loss of a mark does not.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..losses import Losses
from ..selections import Range, Selection
from ..sidecar import Exported


@dataclass
class Coding(Selection):
    by_model: bool = False
    marks_unchecked: bool = False


def settle_checks(
    selections: Sequence[Selection],
    exported: Mapping[Range, Exported],
    has_mark_code: bool,
    losses: Losses,
) -> None:
    """Marks as checked each repertoire that a person gave or confirmed."""
    codings = [each for each in selections if isinstance(each, Coding)]
    marks = sorted((each for each in codings if each.marks_unchecked), key=_middle)
    middles = list(map(_middle, marks))
    for coding in (each for each in codings if each.label):
        before = exported.get(coding.range)
        suggested = before.label if before and not before.checked else None
        if suggested and suggested != coding.label:
            coding.checked = True
        elif not has_mark_code:
            coding.checked = not (coding.by_model or suggested)
            losses.add("unmarked", not coding.checked)
        else:
            at = bisect_left(middles, coding.start)
            over = [mark for mark in marks[max(at - 1, 0) : at + 1] if _overlap(mark, coding)]
            # The model's own mark says nothing of a coding that a person added under it.
            coding.checked = all(mark.by_model and not coding.by_model for mark in over)


def _middle(selection: Selection) -> float:
    return (selection.start + selection.end) / 2


def _overlap(first: Selection, second: Selection) -> bool:
    """By half of either, so that a slip of the mouse does not count."""
    return first.start < _middle(second) < first.end or second.start < _middle(first) < second.end
