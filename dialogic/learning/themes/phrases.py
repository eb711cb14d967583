"""The words and phrases that many texts have, or that set some texts apart from the others."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .function_words import FUNCTION_WORDS

_TOKEN = re.compile(r"[^\W\d_]+['’]?|\S")
_LONGEST = 3  # words in a phrase
_FEWEST = 2  # texts with a phrase
_LEAST_SURPRISE = 6.63  # of the log-likelihood ratio, which chance passes once in a hundred


class Phrase(NamedTuple):
    words: str
    texts: int  # that have it
    share: float  # of the texts
    elsewhere: float | None = None  # its share of the texts that these are compared with


def frequent(texts: Sequence[str], count: int) -> tuple[list[Phrase], list[Phrase]]:
    """The words, and then the phrases, that stand in most texts."""
    found = [Phrase(words, n, n / len(texts)) for words, n in _counted(texts).most_common()]
    words = [each for each in found if each.words.isalpha()]
    phrases = [each for each in found if not each.words.isalpha()]
    return words[:count], _without_parts(phrases, count)


def typical(texts: Sequence[str], others: Sequence[str], count: int) -> list[Phrase]:
    """The words and phrases that are commoner in `texts` than in `others`, the surest first.

    They are ranked by Dunning's log-likelihood ratio.
    """
    if not others:
        return []
    elsewhere, ranked = _counted(others, fewest=1), []
    for words, n in _counted(texts).items():
        phrase = Phrase(words, n, n / len(texts), elsewhere[words] / len(others))
        surprise = _surprise(n, len(texts), elsewhere[words], len(others))
        if n * len(others) > elsewhere[words] * len(texts) and surprise >= _LEAST_SURPRISE:
            ranked.append((-surprise, phrase))
    return _without_parts([phrase for _, phrase in sorted(ranked)], count)


def _counted(texts: Iterable[str], fewest: int = _FEWEST) -> Counter[str]:
    counts = Counter(words for text in texts for words in dict.fromkeys(_phrases(text)))
    return Counter({words: n for words, n in counts.items() if n >= fewest})


def _phrases(text: str) -> Iterator[str]:
    """Runs of words with no sign between them, and no function word at either end."""
    tokens = _TOKEN.findall(text.lower().replace("’", "'"))
    is_content = [len(x) > 1 and x.isalpha() and x not in FUNCTION_WORDS for x in tokens]
    for first in (at for at, is_word in enumerate(is_content) if is_word):
        words = ""
        for at in range(first, min(first + _LONGEST, len(tokens))):
            if not tokens[at][0].isalpha():
                break
            words += tokens[at] if not words or words.endswith("'") else f" {tokens[at]}"
            if is_content[at]:
                yield words


def _without_parts(ranked: Sequence[Phrase], count: int) -> list[Phrase]:
    """The first `count`, but for those that stand only inside a longer one of them."""
    first = ranked[: 3 * count]

    def is_part(one: Phrase) -> bool:
        return any(
            other.texts == one.texts and other != one and f" {one.words} " in f" {other.words} "
            for other in first
        )

    return [each for each in first if not is_part(each)][:count]


def _surprise(here: int, texts: int, there: int, others: int) -> float:
    share = (here + there) / (texts + others)
    cells = (
        (here, texts * share),
        (texts - here, texts * (1 - share)),
        (there, others * share),
        (others - there, others * (1 - share)),
    )
    return 2 * sum(seen * math.log(seen / expected) for seen, expected in cells if seen)
