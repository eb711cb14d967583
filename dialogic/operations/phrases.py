"""Lists the words and phrases of a study of the workbench, as leads to its themes."""

from collections.abc import Sequence
from typing import TypedDict

from ..learning.themes.phrases import Phrase, frequent, typical
from ..study.search import Filter, matching_texts
from ..study.store import Study

_LISTED = 40
_MOST_CHARACTERS = 1_500_000  # of the texts that are counted, which takes about a second


class Phrases(TypedDict):
    """What stands out in some of a study's texts."""

    texts: int
    counted: int  # of a large study, only a random part
    words: list[Phrase]
    phrases: list[Phrase]
    typical: list[Phrase]  # of these texts, against the rest of the study


def list_phrases(study: Study, among: Filter) -> Phrases:
    """Finds the frequent words and phrases of a question or a group, and those typical of it."""
    chosen = matching_texts(study, among)
    shuffled = study.column("SELECT record FROM queue WHERE spans > 0 ORDER BY shuffle")
    texts = _first_texts(study, [number for number in shuffled if number in chosen])
    others = _first_texts(study, [number for number in shuffled if number not in chosen])
    words, phrases = frequent(texts, _LISTED)
    return Phrases(
        texts=len(chosen),
        counted=len(texts),
        words=words,
        phrases=phrases,
        typical=typical(texts, others, _LISTED // 2),
    )


def _first_texts(study: Study, numbers: Sequence[int]) -> list[str]:
    texts, characters = [], 0
    for _, record in study.records(numbers):
        texts.append(record.text)
        if (characters := characters + len(record.text)) > _MOST_CHARACTERS:
            break
    return texts
