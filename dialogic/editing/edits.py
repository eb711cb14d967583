"""Replaces parts of a text, and follows its offsets."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..inference.spans import trim
from ..records import Audit, Prediction


@dataclass(frozen=True)
class Edit:
    """A text after its replacements, and where its old offsets have gone."""

    text: str
    changes: Sequence[tuple[int, int, int]]  # old start, old end and new end of each

    @classmethod
    def of(cls, text: str, replacements: Iterable[tuple[int, int, str]]) -> "Edit":
        """Replaces ranges of a text, given in order, each with what stands for it."""
        parts, changes, last, length = [], [], 0, 0
        for start, end, new in replacements:
            parts += [text[last:start], new]
            length += start - last + len(new)
            changes.append((start, end, length))
            last = end
        return cls("".join([*parts, text[last:]]), changes)

    @classmethod
    def removing(cls, text: str, ranges: Iterable[tuple[int, int]]) -> "Edit":
        """Removes ranges, each with the white space before it or, at the start, after it."""
        removals, last = [], 0
        for start, end in ranges:
            if not text[:start].strip():
                end = len(text) - len(text[end:].lstrip())
            elif text[end : end + 1].isspace() or end == len(text):
                start = max(last, len(text[:start].rstrip()))
            removals.append((start, last := end, ""))
        return cls.of(text, removals)

    def move(self, start: int, end: int) -> tuple[int, int] | None:
        """Gives a range's place in the new text, or None if nothing is left of it.

        A replacement that a cut runs through goes whole to the range in which it starts.
        """
        span = trim(self.text, self._offset(start), self._offset(end))
        return None if span is None else (span.start, span.end)

    def move_audit(self, audit: Audit) -> Audit:
        """Moves the model's coding of a sampled record to the new text."""
        places = ((self.move(each["start"], each["end"]), each["label"]) for each in audit["spans"])
        return {
            "spans": [Prediction(start=at[0], end=at[1], label=label) for at, label in places if at]
        }

    def _offset(self, offset: int) -> int:
        if not (before := bisect_left(self.changes, (offset,))):
            return offset
        _, old_end, new_end = self.changes[before - 1]
        return new_end + max(0, offset - old_end)
