"""A few words for each segment: those that it uses often, and the others seldom."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from .tokens import is_content, without_noise

_KEYWORDS = 4
_WORD = re.compile(r"[^\W\d_][^\W_]*(?:[-'][^\W\d_]+)*")
_VAGUE_WORDS = (
    "able ago ask asked bad basically better big bit came certainly come comes coming course day "
    "days definitely different doesn don end fact far feel fine gets getting given goes gone "
    "great haven't having hmm important isn kinda later left let little long look looked looking "
    "looks lot lots makes making means mm-hmm mrs need needs new nice obviously people point "
    "possible pretty probably question quite saying says seen stuff suppose taken taking talk "
    "talked talking tell thinking thought time times today told took tried try trying uh-huh uhm "
    "use used uses using wait want wanted wants wasn't way ways went wouldn't couldn't aren't "
    "year years anybody everybody somebody perhaps including"
)
_VAGUE = frozenset(_VAGUE_WORDS.split())


def find_keywords(segments: Sequence[str], speakers: Collection[str] = ()) -> list[list[str]]:
    """Choose each segment's keywords, as the text spells them. Names of `speakers` are left out."""
    unwanted = _VAGUE | {word.lower() for name in speakers for word in _WORD.findall(name)}
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    counts: list[Counter[str]] = []
    for segment in segments:
        counts.append(Counter())
        for word in _WORD.findall(without_noise(segment)):
            word = word.removesuffix("'s")
            if is_content(plain := word.lower()) and plain not in unwanted:
                key = plain.removesuffix("s")
                counts[-1][key] += 1
                spellings[key][word] += 1
    totals = {key: sum(each.values()) for key, each in spellings.items()}

    def title(count: Counter[str]) -> list[str]:
        def weight(key: str) -> float:
            # Among words used once, a long one says more.
            return math.log1p(count[key]) ** 1.5 * count[key] / totals[key] + min(len(key), 9) / 50

        best = sorted(count, key=weight, reverse=True)[:_KEYWORDS]
        return [spellings[key].most_common(1)[0][0] for key in best]

    return [title(each) for each in counts]
