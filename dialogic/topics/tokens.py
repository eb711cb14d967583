"""A sentence or a turn as the cue model reads it: its speaker, and its words without fillers."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from .stop_words import STOP_WORDS

_SPEAKER = re.compile(r"([^:]{1,200}):(?: |$)")
_SHARE_OF_TURNS = 0.9
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")
_LOOSE_CLITIC = re.compile(r" (?='(?:s|re|m|ve|ll|d)\b|n't\b)")
_NOISE = re.compile(r"\{\w+\}")  # a transcriber's mark, such as {vocalsound}
_NAME = re.compile(r"(?<=[\w,;] )[A-Z][a-z]\w+")
_FILLERS = frozenset(["um", "uh", "uhm", "erm", "er", "eh", "mm", "hmm", "mmm", "hm", "huh", "ah"])
_CHATTER = (
    "yeah yep yes okay ok oh right alright just like know think mean really actually sort kind "
    "thing things gonna wanna got did does doing don't didn't doesn't can't isn't won't said say "
    "going good sure maybe guess exactly sorry thank thanks"
)
_EMPTY = STOP_WORDS | frozenset(_CHATTER.split())
_ENCODED_WORDS = 48  # the encoder reads so many. Shared words are counted in the whole.


class Wording(NamedTuple):
    text: str  # without the speaker
    words: tuple[str, ...]  # in lower case
    stems: tuple[str, ...]  # of the words that can name a topic
    names: tuple[str, ...]
    gist: str  # what the encoder reads: nothing, of a turn such as "Yeah, right."


def split_speakers(units: Sequence[str]) -> tuple[list[str], list[str]]:
    """Speakers and what they say, if nearly all are "Speaker: words". Otherwise no speaker."""
    found = [_SPEAKER.match(unit) for unit in units]
    if sum(map(bool, found)) < _SHARE_OF_TURNS * len(units):
        return [""] * len(units), list(units)
    return (
        [match[1] if match else "" for match in found],
        [unit[match.end() :] if match else unit for unit, match in zip(units, found, strict=True)],
    )


@lru_cache(2**18)
def wording(text: str) -> Wording:
    """Split a sentence into the words that the cue model reads.

    Case and punctuation change only `text` and `names`, since speech often has neither.
    """
    said = _WORD.findall(_LOOSE_CLITIC.sub("", without_noise(text)).lower())
    words = tuple(word for word, _ in groupby(each for each in said if each not in _FILLERS))
    stems = tuple(stem(word) for word in words if is_content(word))
    gist = " ".join(words[:_ENCODED_WORDS]) if stems else ""
    return Wording(text, words, stems, tuple(_NAME.findall(text)), gist)


def without_noise(text: str) -> str:
    return _NOISE.sub(" ", text)


def is_content(word: str) -> bool:
    """Say whether a word can tell what a text is about."""
    return len(word) > 2 and word not in _EMPTY and word.partition("'")[0] not in _EMPTY


def stem(word: str) -> str:
    """Its first six letters, less a plural's s."""
    return word.partition("'")[0].removesuffix("s")[:6]
