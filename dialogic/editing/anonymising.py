"""Makes records fit to share, by replacing the names on the user's own list."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, cast

from ..inference.spans import LabelledSpan
from ..records import Record, free_name
from .edits import Edit

_APOSTROPHES = "'’‘`´"
_LETTER = r"[^\W\d_]"
_ACCENT = r"[\u0300-\u036f]"
_JOINT = r"(?:\s+|[._-]+)?"  # between a name's words, as in an address or a file's name
_TURNED_JOINT = r"(?:,?\s+|[,._-]+)?"  # a list may have "Rossi, Anna"
_CAPITAL_INSIDE = r"(?-i:(?<=[a-zà-ÿ])(?=[A-ZÀ-Þ]))"  # as in "intervistaRossi"
_TELEPHONE = re.compile(r"[03]\d{8,10}")
_STRUCTURE = ("start", "end", "text", "label", "family", "suggestion", "alternatives", "cut")


class Match(NamedTuple):
    """A place in a text where a listed name stands, in any of its forms."""

    start: int
    end: int
    name: str  # as it is listed


class Replacements:
    """Names, and what stands for each. A name matches as whole words in any case, longest first.

    Its words may be reversed, run together, or joined by a dot, a hyphen or an underscore.
    """

    def __init__(self, pairs: Mapping[str, str]) -> None:
        self.pairs = {name.strip(): new for name, new in pairs.items() if name.strip()}
        self.counts: Counter[str] = Counter()
        forms = [
            (name, words, bool(turn))
            for name in self.pairs
            for turn, words in enumerate(_word_orders(name))
        ]
        forms.sort(key=lambda form: (-len("".join(form[1])), form[2]))
        self._each = [
            (name, re.compile(_pattern(words, turned), re.IGNORECASE))
            for name, words, turned in forms
        ]
        # Grouped by their first character, so that a list of thousands stays quick.
        groups: dict[str, list[str]] = {}
        for (_, words, _), (_, pattern) in zip(forms, self._each, strict=True):
            groups.setdefault(_initial(words[0]), []).append(pattern.pattern)
        choices = (f"(?={first})(?:{'|'.join(patterns)})" for first, patterns in groups.items())
        word_start = f"(?:(?!(?<={_LETTER}){_LETTER})|{_CAPITAL_INSIDE})"
        self._any = re.compile(f"{word_start}(?:{'|'.join(choices) or '(?!)'})", re.IGNORECASE)
        self._names: dict[str, str] = {}  # by the spelling found

    def find(self, text: str) -> list[Match]:
        """Lists where the names stand in a text, in order."""
        return [Match(*match.span(), self._name(match[0])) for match in self._any.finditer(text)]

    def edit(self, text: str) -> Edit:
        """Replaces the names in a text, and counts them."""
        found = self.find(text)
        self.counts.update(match.name for match in found)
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


def _word_orders(name: str) -> list[tuple[str, ...]]:
    """As listed, then turned: "Anna De Rossi" is "De Rossi Anna" too. A number has one order."""
    name = unicodedata.normalize("NFC", name)
    words = tuple(re.split(r"\s+|(?<=[^\W_])[_-](?=[^\W_])", name))
    if any(character.isdigit() or character == "@" for character in name):
        return [words]
    turned = (words[at:] + words[:at] for at in range(len(words)))
    return list(dict.fromkeys([*turned, words[::-1]]))


def _pattern(words: Sequence[str], turned: bool) -> str:
    """Rossi is found in "rossi_m" and "rossi85", and not in "Rossini". Nor is P1 in "P12"."""
    if _TELEPHONE.fullmatch(digits := "".join(words)):  # however it is spaced, and after +39 too
        return r"(?:(?<![^\W_])|(?<=39))" + r"[ ./-]?".join(digits) + r"(?![^\W_])"
    body = (_TURNED_JOINT if turned else _JOINT).join(map(_word, words))
    first, last = words[0][0], words[-1][-1]
    before = r"(?<![^\W_])" if first.isdigit() else ""
    if last.isalpha():
        return f"{before}{body}(?:(?!{_LETTER}|{_ACCENT})|{_CAPITAL_INSIDE})"
    return before + body + (r"(?![^\W_])" if last.isdigit() else "")


def _initial(word: str) -> str:
    """The same in either case, so that the longest name of a group is tried first."""
    return _spellings(lower if len(lower := word[0].lower()) == 1 else word[0])


def _word(word: str) -> str:
    """An address or a file's name has no apostrophe: "D'Amico" is "damico" or "D_Amico" there."""
    parts = re.split(f"(?<=.)[{_APOSTROPHES}](?=.)", word)
    return f"(?:[{_APOSTROPHES}] ?|[._-])?".join("".join(map(_spellings, part)) for part in parts)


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
