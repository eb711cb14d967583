"""Makes records fit to share: names replaced from the user's own list, and columns dropped."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from ..files.workbook.layout import EXTRA_HEADERS, HEADERS
from ..inference.errors import InputError, did_you_mean
from ..inference.repertoires import fold
from ..inference.spans import LabelledSpan
from ..notices import warn
from ..records import Record, as_text, free_name, is_blank
from .edits import Edit

_APOSTROPHES = "'’‘`´"
_LETTER = r"[^\W\d_]"
_ACCENT = r"[\u0300-\u036f]"
_STRUCTURE = ("start", "end", "text", "label", "family", "suggestion", "alternatives", "cut")
_DROPPABLE = {"themes": HEADERS["themes"]} | {key: EXTRA_HEADERS[key] for key in ("note", "coder")}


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
        found = [(*match.span(), self._name(match[0])) for match in self._any.finditer(text)]
        self.counts.update(name for _, _, name in found)
        return Edit.of(text, ((start, end, self.pairs[name]) for start, end, name in found))

    def value(self, value: Any) -> Any:
        """Any JSON value, with the names replaced in its texts, its keys and its numbers."""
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
    """A copy with the names replaced wherever they stand, and its spans moved to fit."""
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


def drop_columns(records: Sequence[Record], names: Iterable[str]) -> list[Record]:
    """Copies without these fields. The question, themes, notes and coder go by their headers."""
    fields = dict.fromkeys(
        name
        for record in records
        for holder in (record.fields, *(span.get("fields", ()) for span in record.spans))
        for name in holder
    )
    questions = {record.question_field for record in records if record.question_field in fields}
    dropped: set[str | None] = set()
    keys: set[str] = set()
    for typed in names:
        for name in [typed] if fold(typed) in map(fold, fields) else typed.split(","):
            folded = fold(name)
            found: set[str | None] = {
                each for each in fields if each == name or (folded and fold(each) == folded)
            }
            if folded in map(fold, HEADERS["question"]):
                found |= questions
            ours = {key for key, both in _DROPPABLE.items() if folded in map(fold, (key, *both))}
            if not found and not ours:
                listed = ", ".join(f'"{each[:40]}"' for each in list(fields)[:20]) or "none"
                raise InputError(
                    f'There is no column "{name}" to drop.{did_you_mean(name, fields)} '
                    f"The file's own columns: {listed}."
                )
            dropped |= found
            keys |= ours if not found or name.isupper() else set()
    for name in (each for each in fields if each in dropped):
        for copy in _copies(records, name, [each for each in fields if each not in dropped]):
            warn(
                f'"{copy}" holds the same values as "{name}". To remove them, drop it too.',
                code="dropped_column_copied",
                column=name,
                copy=copy,
            )
    return [_without(record, dropped, keys) for record in records]


def _copies(records: Sequence[Record], name: str, others: Sequence[str]) -> list[str]:
    """As a survey's `respondent` is a copy of its column of ids or e-mail addresses."""
    filled = [record.fields for record in records if not is_blank(record.fields.get(name))]
    return [
        other
        for other in others
        if filled and all(as_text(at.get(other)).strip() == str(at[name]).strip() for at in filled)
    ]


def _without(record: Record, names: set[str | None], keys: set[str]) -> Record:
    def kept(fields: Mapping[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in fields.items() if name not in names}

    spans = []
    for span in record.spans:
        copy = {key: value for key, value in span.items() if key not in keys and key != "fields"}
        if fields := kept(span.get("fields", {})):
            copy["fields"] = fields
        spans.append(cast(LabelledSpan, copy))
    question_field = None if record.question_field in names else record.question_field
    return replace(record, fields=kept(record.fields), question_field=question_field, spans=spans)
