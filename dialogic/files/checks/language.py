"""Refuses texts in a language that the model does not know, and would label all the same."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from ...inference.errors import InputError
from ...inference.message import Message, Option, gettext
from ...records import Record
from ..places import Place

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier


class _Language(NamedTuple):
    refusal: Message
    marks: re.Pattern[str]  # words and spellings that are common in it, and rare in others
    labels: tuple[str, ...]  # what the identifier calls it and its dialects


_WANTED = {
    "it": _Language(
        gettext("The model knows only Italian."),
        re.compile(
            r"\b(?:di|che|è|per|sono|ho|più|anche|ci|molto|quest[aeio]|nel|nei|dei|gli|cosa)\b"
            r"|\b(?:de|da|ne|su)ll[ao'’]|(?:zion[ei]|[a-z]tà|ché|gli[aeio]|(?:tt|zz|cc|gg)i?[aio])\b"
        ),
        ("it", "vec", "lij"),
    ),
    "en": _Language(
        gettext("The model knows only English."),
        re.compile(r"\b(?:the|and|that|with|this|have|you|are|for|it|they|what|from|which)\b"),
        ("en", "pcm"),
    ),
}
# The identifier takes some dialects of Italy for these, in which hardly any study is written.
_LIKE_DIALECTS = {"an", "br", "eo", "ext", "gcf", "gcr", "ht", "la", "lb", "oc", "wa", "zxx"}
_WORD = re.compile(r"[^\W\d_]+")
# Italians answer with these as with their own words.
_LOANWORD = re.compile(
    r"\b(?:ok|okay|stress|relax|privacy|burn-?out|mobbing|smart ?working|lockdown|covid|online|top"
    r"|internet|social|computer|smartphone|e-?mail|sport|hobby|shopping|week-?end|team|staff|feedback"
    r"|caregiver|welfare|part[- ]time|full[- ]time|routine|shock|no comment|design|smog|comfort)\b"
)
_ADDRESS = re.compile(r"(?:https?://|www\.|[@#])\S+")
_PASSAGE = 200  # characters. Short answers are judged together
_SAMPLE = 200  # passages
_FEWEST_LETTERS, _FEWEST_DIGITS = 25, 8  # of a file that can be judged
_MARKED = 0.06  # of a passage's words. Italian has about 0.2
_RULED_OUT = 0.005  # the probability of the wanted language
_SURE = 0.35  # that of another, which may share the rest with its close kin


def check_language(texts: Iterable[str], source: Place, wanted: str = "it") -> None:
    """Refuses texts that are mostly in another language than `wanted`, "it" or "en", or are digits.

    Short answers, dialect and some foreign lines pass. It takes all the texts, and judges a sample.
    """
    language, passages = _WANTED[wanted], _sample(_passages(texts))
    letters = [sum(map(str.isalpha, passage)) for passage in passages]
    digits = sum(sum(map(str.isdecimal, passage)) for passage in passages)
    if digits >= max(_FEWEST_DIGITS, 4 * sum(letters)):
        found = gettext(
            '{where} holds numbers, and no text: "{example}".',
            where=source,
            example=_opening(passages[0]),
        )
        raise _refusal(found, language)
    half = sum(map(len, passages)) / 2
    unmarked = [passage for passage in passages if not _is_marked(passage, language)]
    if sum(letters) < _FEWEST_LETTERS or sum(map(len, unmarked)) <= half:
        return  # as most files do, so that they never wait for the identifier to load
    foreign = [passage for passage in unmarked if _is_foreign(passage, language)]
    if sum(map(len, foreign)) > half:
        found = gettext(
            '{where} is mostly in another language, as in "{example}".',
            where=source,
            example=_opening(foreign[0]),
        )
        raise _refusal(found, language)


def check_new_texts(records: Iterable[Record], source: Place, any_language: bool) -> None:
    """Refuses records that have no spans yet and are not Italian, unless `any_language`."""
    if not any_language:
        check_language((record.text for record in records if not record.spans), source)


def _refusal(found: Message, language: _Language) -> InputError:
    go_on = gettext("To go on all the same, use {option}.", option=Option("any_language"))
    return InputError(found, language.refusal, go_on, code="other_language")


def _passages(texts: Iterable[str]) -> Iterator[str]:
    """Short texts joined, and long ones cut."""
    passage = ""
    for text in texts:
        for at in range(0, len(text), _PASSAGE):
            passage += text[at : at + _PASSAGE] if at else " " + text[:_PASSAGE]
            if len(passage) >= _PASSAGE:
                yield passage
                passage = ""
    if passage.strip():
        yield passage


def _sample(passages: Iterable[str]) -> list[str]:
    """Drawn evenly from a stream of any length, and the same each time."""
    generator, kept = random.Random(0), list[str]()
    for seen, passage in enumerate(passages):
        if seen < _SAMPLE:
            kept.append(passage)
        elif (at := generator.randrange(seen + 1)) < _SAMPLE:
            kept[at] = passage
    return [" ".join(_ADDRESS.sub("", passage).split()) for passage in kept]


def _is_marked(passage: str, language: _Language) -> bool:
    return len(language.marks.findall(passage.lower())) >= _MARKED * len(_WORD.findall(passage))


def _is_foreign(passage: str, language: _Language) -> bool:
    # Each word once, since a hundred times "ok" is no more English than one.
    words = " ".join(Counter(_LOANWORD.sub("", passage.lower()).split()))
    if sum(map(str.isalpha, words)) < _FEWEST_LETTERS / 2:
        return False
    ranking = _identifier().rank(words)
    likeliest, probability = ranking[0]
    wanted = sum(each for label, each in ranking if label in language.labels)
    return likeliest not in _LIKE_DIALECTS and probability >= _SURE and wanted < _RULED_OUT


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _opening(passage: str) -> str:
    return passage if len(passage) <= 50 else passage[:49] + "…"
