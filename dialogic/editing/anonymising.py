"""Makes records fit to share, by replacing the names on the user's own list."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from typing import Any, cast

from ..inference.spans import LabelledSpan
from ..records import Record, free_name
from .edits import Edit

_APOSTROPHES = "'’‘`´"
_LETTER = r"[^\W\d_]"
_ACCENT = r"[\u0300-\u036f]"
_STRUCTURE = ("start", "end", "text", "label", "family", "suggestion", "alternatives", "cut")


class Replacements:
    """Names, and what stands for each. A name matches as whole words in any case, longest first."""

    def __init__(self, pairs: Mapping[str, str]) -> None:
        self.pairs = {name.strip(): new for name, new in pairs.items() if name.strip()}
        self.counts: Counter[str] = Counter()
        self._each = [
            (name, re.compile(_pattern(name), re.IGNORECASE))
            for name in sorted(self.pairs, key=len, reverse=True)
        ]
        # Grouped by their first character, so that a list of thousands stays quick.
        groups: dict[str, list[str]] = {}
        for name, pattern in self._each:
            groups.setdefault(_first_character(name), []).append(pattern.pattern)
        choices = (f"(?={first})(?:{'|'.join(patterns)})" for first, patterns in groups.items())
        inside_word = f"(?<={_LETTER}){_LETTER}"
        self._any = re.compile(f"(?!{inside_word})(?:{'|'.join(choices) or '(?!)'})", re.IGNORECASE)
        self._names: dict[str, str] = {}  # by the spelling found

    def edit(self, text: str) -> Edit:
        """Replaces the names in a text, and counts them."""
        found = [(*match.span(), self._name(match[0])) for match in self._any.finditer(text)]
        self.counts.update(name for _, _, name in found)
        return Edit.of(text, ((start, end, self.pairs[name]) for start, end, name in found))

    def value(self, value: Any) -> Any:
        """Replaces the names in any JSON value: in its texts, its keys and its numbers."""
        if isinstance(value, str):
            return self.edit(value).text
        if isinstance(value, list):
            return [self.value(each) for each in value]
        if isinstance(value, dict):
            renamed: dict[str, Any] = {}
            for key, each in value.items():
                renamed[free_name(self.edit(key).text, renamed)] = self.value(each)
            return renamed
        if type(value) in (int, float) and self._any.fullmatch(str(value)):  # an id, a telephone
            return self.edit(str(value)).text
        return value

    def _name(self, found: str) -> str:
        if found in self.pairs:
            return found
        if found not in self._names:
            self._names[found] = next(name for name, each in self._each if each.fullmatch(found))
        return self._names[found]


def _pattern(name: str) -> str:
    """Rossi is found in "rossi_m" and "rossi85", and not in "Rossini". Nor is P1 in "P12"."""
    name = unicodedata.normalize("NFC", name)
    words = r"\s+".join("".join(map(_spellings, word)) for word in name.split())
    before = r"(?<![^\W_])" if name[0].isdigit() else ""
    after = {name[-1].isalpha(): f"(?!{_LETTER}|{_ACCENT})", name[-1].isdigit(): r"(?![^\W_])"}
    return before + words + after.get(True, "")


def _first_character(name: str) -> str:
    return _spellings(unicodedata.normalize("NFC", name)[0])


def _spellings(character: str) -> str:
    """People type "Niccolò" as "Niccolo'", "Niccoló" and "Niccolo" too."""
    if character in _APOSTROPHES:
        return f"[{_APOSTROPHES}]"
    parts = unicodedata.normalize("NFD", character)
    base = parts[0]
    if len(parts) == 1 or not base.isascii():
        return re.escape(character)
    accented = (unicodedata.normalize("NFC", base + accent) for accent in "\u0300\u0301")
    return f"(?:{'|'.join([character, *accented])}|{base}(?:{_ACCENT}+|[{_APOSTROPHES}])?)"


def replace_names(record: Record, names: Replacements) -> Record:
    """Copies a record with the names replaced wherever they stand, and its spans moved to fit."""
    edit = names.edit(record.text)
    spans = []
    for span in record.spans:
        if place := edit.move(span["start"], span["end"]):
            kept = {
                key: value if key in _STRUCTURE else names.value(value)
                for key, value in span.items()
            }
            moved = {"start": place[0], "end": place[1], "text": edit.text[slice(*place)]}
            spans.append(cast(LabelledSpan, kept | moved))
    fields = names.value(record.fields)
    question_field = dict(zip(record.fields, fields, strict=True)).get(
        record.question_field or "", record.question_field
    )
    audit = record.audit and edit.move_audit(record.audit)
    return Record(edit.text, fields, question_field, spans, audit)
