"""Finds the headings of plain prose, where its author says that the topic changes."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from .sentences import SENTENCE_END

# The chance of a change. A title is cut before. A question may only be part of the argument, so it
# needs some help from the model.
_TITLE, _QUESTION = 0.7, 0.3
_TITLE_WORDS, _LONG_WORDS = 8, 20
_RECURRING = 3  # times, as a page's head or a speaker's name does: that is no new topic
_NUMBERED = re.compile(
    r"(?i:chapter|part|book|section|lecture|lesson) ([\dIVXLC]+|[A-Z][A-Za-z-]+)(?:[.:]|$| -)"
    r"|#{1,6} \S"
)


def heading_chances(sentences: Sequence[str], opens: Sequence[bool]) -> dict[int, float]:
    """Give the chance of a change of topic at each sentence that is part of a heading.

    `opens` marks the sentences that start a paragraph. A heading is a paragraph of its own.
    """
    closes = [bool(SENTENCE_END.search(each)) for each in sentences]
    if sum(closes) <= 0.6 * len(closes):  # so little punctuation that its lack says nothing
        return {}
    chances: dict[int, float] = {}
    edges = pairwise(at for at, each in enumerate(opens) if each)
    paragraphs = {(first, end): " ".join(sentences[first:end]) for first, end in edges}
    counts = Counter(paragraphs.values())
    for (first, end), words in paragraphs.items():
        if not 0 < len(words.split()) <= _LONG_WORDS:
            continue
        after_prose = first == 0 or closes[first - 1] or first - 1 in chances  # and not a list
        has_subtitle = _is_title(paragraphs.get((end, end + 1), "")) and closes[end + 1]
        in_prose = after_prose and (closes[end] or has_subtitle or words.startswith("="))
        if _NUMBERED.match(words) or (in_prose and _is_title(words)):
            chances |= dict.fromkeys(range(first, end), _TITLE * (counts[words] < _RECURRING))
        elif in_prose and end == first + 1 and _is_question(words):
            chances[first] = _QUESTION
    return chances


def _is_title(words: str) -> bool:
    return (
        0 < len(words.split()) <= _TITLE_WORDS
        and (words[0].isupper() or words[0] in "=123456789")
        and not words.endswith((":", ",", ";"))
        and not SENTENCE_END.search(words)
    )


def _is_question(words: str) -> bool:
    return words[0].isupper() and words.endswith("?")
