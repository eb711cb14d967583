"""Proposes what may identify a person in a study, for someone to read and replace."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, get_args

from ..records import Record, as_text

Kind = Literal["email", "telephone", "tax_code", "name_column", "capitalised"]

_PATTERNS: dict[Kind, re.Pattern[str]] = {
    "email": re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"),
    # A mobile starts with 3, a land line with 0, and a number abroad with +.
    "telephone": re.compile(
        r"(?<![\w+])(?<!\d[.,/:-])"
        r"(?:\+\d(?:[ ./-]?\d){7,13}|(?:0039 ?)?(?:3\d\d|0[1-9]\d|0[26]|\(0\d{1,3}\))"
        r"(?:[ ./-]?\d){6,8})(?!\w|[.,/:-]\d)"
    ),
    # Where two people would have the same code, letters stand in for some of its digits.
    "tax_code": re.compile(
        r"\b[A-Z]{3} ?[A-Z]{3} ?[\dL-V]{2}[A-EHLMPRST][0-7L-T][\dL-V] ?[A-Z][\dL-V]{3}[A-Z]\b"
        r"(?<![A-Z]{16})",
        re.IGNORECASE,
    ),
}
_DATE = re.compile(r"\d\d([./-])\d\d\1\d{4}")
_NAME_COLUMN = re.compile(
    r"(?<![a-z])((cog)?nom[ei]|nominativo|(si|ti) chiam[ai]|(sur|last|first|full)?name)(?![a-z])"
    r"|^(recipient\w+name|respondent|speaker|partecipante|intervistat[oa]|paziente)$",
    re.IGNORECASE,
)
_OTHER_NAME = re.compile(r"file|utente|user", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+")
_PLACEHOLDER = re.compile(r"\[[^\[\]]{1,40}\]")  # what stands for a name that was replaced
_OPENERS = " \t\xa0\"'«“‘(-–—•*"
_TITLE = re.compile(r"\b(dott|dr|sig|prof|avv|ing|on|mons|s)\.$", re.IGNORECASE)
_POLITE = {"Lei", "Le", "Suo", "Sua", "Suoi", "Sue", "Voi", "Vi", "Vostro", "Vostra", "Io"}
_LOOK_BACK = 20  # characters


class Candidate(NamedTuple):
    text: str
    kind: Kind
    texts: int  # how many records have it


def find_candidates(records: Iterable[Record]) -> list[Candidate]:
    """Finds e-mail addresses, telephone numbers, tax codes, names in columns and in sentences.

    They come kind by kind, the most frequent first. A capitalised word that the texts also have
    in lower case, as "Comune", comes after the others.
    """
    counts: Counter[tuple[Kind, str]] = Counter()
    lower_case: set[str] = set()
    for record in records:
        counts.update(set(_in_record(record)))
        lower_case.update(filter(str.islower, _WORD.findall(record.text)))
    in_columns = {text.casefold() for kind, text in counts if kind == "name_column"}
    found = (
        Candidate(text, kind, texts)
        for (kind, text), texts in counts.items()
        if kind != "capitalised" or text.casefold() not in in_columns
    )

    def order(each: Candidate) -> tuple[int, bool, int, str]:
        common = each.kind == "capitalised" and each.text.lower() in lower_case
        return get_args(Kind).index(each.kind), common, -each.texts, each.text

    return sorted(found, key=order)


def is_likely(name: str, before: str, found: str, after: str) -> bool:
    """Whether a match is probably the name. "Rosa" is in "rosa.neri85", and not in "casa rosa"."""
    joined = re.search(r"[\d_]$|\w[.@-]$", before) or re.match(r"[\d_]|[.@-]\w", after)
    return name.islower() or not found.isalpha() or not found.islower() or bool(joined)


def _in_record(record: Record) -> Iterator[tuple[Kind, str]]:
    prose = [record.text, record.question, *(span.get("note", "") for span in record.spans)]
    for text in filter(None, prose):
        yield from _by_pattern(text)
        yield from (("capitalised", name) for name in _capitalised(text))
    for name, cell in record.fields.items():
        if name != record.question_field and (value := as_text(cell).strip()):
            yield from _by_pattern(value)
            if _NAME_COLUMN.search(name) and not _OTHER_NAME.search(name) and _is_name(value):
                yield "name_column", value


def _by_pattern(text: str) -> Iterator[tuple[Kind, str]]:
    for kind, pattern in _PATTERNS.items():
        yield from ((kind, found) for found in pattern.findall(text) if not _DATE.match(found))


def _is_name(value: str) -> bool:
    """Not a code such as "P12", a sentence, or a name that was replaced already."""
    return len(value) > 1 and len(value.split()) <= 6 and not re.search(r"[\d@\[]", value)


def _capitalised(text: str) -> Iterator[str]:
    """Each run of capitalised words, less the word that opens a sentence."""
    text = _PLACEHOLDER.sub("_", _PATTERNS["email"].sub("_", text))
    runs: list[list[int]] = []
    for word in _WORD.finditer(text):
        start, end = word.span()
        elided = len(word[0]) == 1 and text[end : end + 1] in ("'", "’")  # as in "D'Angelo"
        if not word[0][0].isupper() or (word[0].isupper() and not elided) or word[0] in _POLITE:
            continue
        if runs and text[runs[-1][1] : start] in (" ", "'", "’", "-"):
            runs[-1][1] = end
        elif not _opens_sentence(text, start):
            runs.append([start, end])
    return (text[start:end] for start, end in runs if end - start > 1)


def _opens_sentence(text: str, start: int) -> bool:
    near = text[max(0, start - _LOOK_BACK) : start]
    before = near.rstrip(_OPENERS)
    return not before or (before[-1] in ".!?…:\n\r" and not _TITLE.search(before))
