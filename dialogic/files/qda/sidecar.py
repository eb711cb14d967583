"""What other tools have no place for: scores, cuts, the audit. It travels beside a record.

It holds no text and no copy of a field, and it yields to whatever was edited in the other tool.
"""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...inference.spans import trim
from ...records import Audit, Prediction, Record, are_suggested_themes, is_checked
from .selections import Range, Selection

FORMAT = 1
_SHOWN = ("start", "end", "text", "label", "family", "checked")  # by every tool, in its own way
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")  # in UTF-8, or in the tools' databases


class Exported(NamedTuple):
    """A span as it left."""

    start: int
    end: int
    checksum: int
    label: str | None
    checked: bool
    rest: dict[str, Any]  # its other keys


@dataclass
class Sidecar:
    length: int
    checksum: int
    question_field: str | None
    spans: list[Exported]
    audit: Audit | None = None
    # What one format needs to restore: field names and positions, by the format's own keys.
    hints: dict[str, list[Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, record: Record, shown: Callable[[bool], Collection[str]]) -> "Sidecar":
        """Takes from a record what the other tool has no place for.

        `shown` names the other keys that the tool holds, for a checked or unchecked span.
        """
        spans = []
        for span in record.spans:
            if (trimmed := trim(record.text, span["start"], span["end"])) is None:
                continue
            start, end, checked = trimmed.start, trimmed.end, is_checked(span)
            in_tool = shown(checked)
            rest = {
                key: value
                for key, value in span.items()
                if key not in _SHOWN and not (value and key in in_tool)
            }
            if span.get("checked") is False:
                rest["checked"] = False
            sum_ = checksum(record.text[start:end])
            spans.append(Exported(start, end, sum_, span["label"], checked, rest))
        text = record.text
        return cls(len(text), checksum(text), record.question_field, spans, record.audit)

    def to_json(self) -> dict[str, object]:
        hints = {key: values for key, values in self.hints.items() if values}
        return {"format": FORMAT, **vars(self), "hints": hints}

    @classmethod
    def from_json(cls, stored: object) -> "Sidecar | None":
        """Reads a stored sidecar. Gives None where it is damaged, or of a later format."""
        match stored:
            case {
                "format": 1,
                "length": int(length),
                "checksum": int(sum_),
                "question_field": str() | None as question_field,
                "spans": list(spans),
                "audit": audit,
                "hints": dict(hints),
            } if (
                all(_is_exported(span, length) for span in spans)
                and (audit is None or _is_audit(audit, length))
                and all(isinstance(values, list) for values in hints.values())
            ):
                exported = [Exported(*span) for span in spans]
                return cls(length, sum_, question_field, exported, audit, hints)
        return None

    def names(self, hint: str) -> list[str]:
        return [name for name in self.hints.get(hint, ()) if isinstance(name, str)]

    def storable(self, text: str) -> str:
        """Puts U+FFFD for each NUL or half of an emoji, and remembers what stood there."""
        self.hints["halves"] = [[each.start(), ord(each[0])] for each in _UNSTORABLE.finditer(text)]
        return _UNSTORABLE.sub("\ufffd", text)

    def restored(self, text: str) -> str:
        """Puts back the characters that `storable` took out."""
        if "halves" not in self.hints:
            return text
        characters = list(text)
        for half in self.hints["halves"]:
            match half:
                case [int(at), int(unit)] if 0 <= at < len(text) and text[at] == "\ufffd":
                    if unit == 0 or 0xD800 <= unit <= 0xDFFF:
                        characters[at] = chr(unit)
        return "".join(characters)

    def fits(self, text: str) -> bool:
        """Tells whether a text is the one that was exported."""
        return (len(text), checksum(text)) == (self.length, self.checksum)

    def follow_edit(self, text: str, selections: Sequence[Selection]) -> bool:
        """Moves selections that stayed put while their text was edited by hand. Returns whether
        their places are now sure, as they are when one span was edited.
        """
        shift, exported = len(text) - self.length, {span[:2] for span in self.spans}
        if not shift or not selections or any(each.range not in exported for each in selections):
            return True

        def intact(span: Exported, by: int) -> bool:
            return checksum(text[span.start + by : span.end + by]) == span.checksum

        moved = [span for span in self.spans if not intact(span, 0)]
        edited = [span for span in moved if not intact(span, shift)]
        if not moved:
            return True
        stays = edited[0].start if edited else moved[0].start - 1
        for each in selections:
            each.start, each.end = (edge + shift * (edge > stays) for edge in each.range)
        return len(edited) <= 1

    def find_spans(self, text: str, selections: Sequence[Selection]) -> dict[Range, Exported]:
        """Finds the exported spans again, and gives them by where they now are."""
        if self.fits(text):
            return {(span.start, span.end): span for span in self.spans}
        labels: dict[Range, set[str | None]] = {}
        for each in sorted(selections, key=lambda each: each.range):
            labels.setdefault(each.range, set()).add(each.label)
        if len(labels) == len(self.spans):
            in_order = dict(zip(labels, self.spans, strict=True))
            if all(span.label in labels[place] for place, span in in_order.items()):
                return in_order
        marks = [(span.end - span.start, span.checksum) for span in self.spans]
        counts, lengths = Counter(marks), {length for length, _ in marks}
        unique = {
            mark: span for mark, span in zip(marks, self.spans, strict=True) if counts[mark] == 1
        }
        return {
            (start, end): span
            for start, end in labels
            if end - start in lengths
            and (span := unique.get((end - start, checksum(text[start:end]))))
        }

    def moved_audit(self, text: str, found: Mapping[Range, Exported]) -> Audit | None:
        """Fits the model's coding to the text. Gives None if an edit lost one of its edges."""
        if self.audit is None or self.fits(text):
            return self.audit
        starts = {span.start: start for (start, _), span in found.items()}
        ends = {span.end: end for (_, end), span in found.items()}
        predicted = self.audit["spans"]
        if not all(span["start"] in starts and span["end"] in ends for span in predicted):
            return None
        return Audit(
            spans=[
                Prediction(start=starts[span["start"]], end=ends[span["end"]], label=span["label"])
                for span in predicted
            ]
        )


def checksum(text: str) -> int:
    """Sums a text up in 16 bits: enough to notice an edit, too few to give a name away."""
    return zlib.crc32(text.encode(errors="surrogatepass")) & 0xFFFF


def is_score(score: object) -> bool:
    return isinstance(score, int | float) and 0 <= score <= 1


def _is_suggestion(stored: object) -> bool:
    match stored:
        case {"label": str(), "score": score}:
            return is_score(score)
    return False


def _is_exported(stored: object, length: int) -> bool:
    match stored:
        case [int(start), int(end), int(), str() | None, bool(), dict(rest)]:
            themes, alternatives = rest.get("themes", []), rest.get("alternatives", [])
            return (
                0 <= start < end <= length
                and not rest.keys() & {"start", "end", "label"}
                and rest.get("checked", False) is False
                and is_score(rest.get("score", 0))
                and ("suggestion" not in rest or _is_suggestion(rest["suggestion"]))
                and isinstance(alternatives, list)
                and all(map(_is_suggestion, alternatives))
                and are_suggested_themes(rest.get("suggested_themes", []))
                and isinstance(themes, list)
                and all(isinstance(theme, str) for theme in themes)
                and all(isinstance(rest.get(key, ""), str) for key in ("note", "coder"))
                and isinstance(rest.get("fields", {}), dict)
            )
    return False


def _is_audit(stored: object, length: int) -> bool:
    def is_prediction(span: object) -> bool:
        match span:
            case {"start": int(start), "end": int(end), "label": str()}:
                return 0 <= start < end <= length
        return False

    match stored:
        case {"spans": list(spans)}:
            return all(map(is_prediction, spans))
    return False
