"""Which of a transcript's tags are speakers, and which of those is the interviewer."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from ...inference.repertoires import fold
from ..surveys.open_questions import bids_an_answer
from .tags import (
    ALSO_WORDS,
    INITIAL,
    INTERVIEWER,
    Tag,
    is_front_matter,
    is_interviewed,
    is_ordinary,
    is_personal_name,
    is_role,
    is_subject,
    may_ask,
    speaker_key,
)

_TURNS_OF_AN_INTERVIEW = 5  # by one person, while nobody else answers twice
# They interview if they ask the questions. In a focus group they may be asked them.
_PROFESSIONAL = re.compile(
    r"(psicolog[oa]|(psico)?terapeuta|operat(ore|rice)|therapist|counsell?or)\s?\d?", re.IGNORECASE
)
# The tags that answer "D" for domanda, and "M" for moderatore.
_ANSWERS_TO = {"D": re.compile(r"r\d*"), "M": re.compile(r"p(artecipante)?\d+")}


def find_speakers(tags: Sequence[Tag], named: Iterable[str], all_tagged: bool = False) -> set[str]:
    """The keys of the tags that are speakers. `all_tagged` is for a file with one on each cue."""
    by_key: dict[str, list[Tag]] = {}
    for tag in tags:
        by_key.setdefault(speaker_key(tag.name), []).append(tag)
    names = {key: same[0].name for key, same in by_key.items()}
    asking = {
        key for name in named for key in map(speaker_key, match_speaker(name, names.values()))
    }
    sure = asking | {key for key, same in by_key.items() if any(is_role(tag.name) for tag in same)}
    asking |= {key for key in sure if may_ask(names[key])}
    all_tagged &= sure == asking  # by a program, with whatever name each gave it
    # Typed after a colon, speech goes on in lower case. A turn starts with a capital, if any does.
    common = sure - ALSO_WORDS or [key for key, same in by_key.items() if len(same) > 2] or by_key
    cased = [_starts_lower(tag) for key in common for tag in by_key[key]]
    capitalised = sum(cased) <= 0.2 * len(cased)
    doubtful = set[str]()  # written like a name, and seen once
    for key, same in by_key.items():
        name, goes_on = names[key], capitalised and all(map(_starts_lower, same))
        # "NB: ..." and "TV: poca" look like somebody's initials.
        is_word = len(same) == 1 and key.isalpha() and len(key) == 2 and key not in asking
        if (goes_on and key in ALSO_WORDS) or (is_word and (goes_on or is_ordinary(name))):
            sure.discard(key)
            continue
        if key in sure or is_front_matter(name):
            continue
        if any(tag.is_set_apart for tag in same) and (len(same) > 1 or is_personal_name(name)):
            sure.add(key)
        elif is_ordinary(name) and (len(same) < 3 or any(map(_starts_lower, same))):
            continue  # or else it is a name too, as Domenica is
        elif is_personal_name(name):
            quotes = same[0].speech.startswith(("«", '"', "“"))
            if len(same) > 1 or not (quotes or goes_on):
                is_plain = (len(same) > 1 and not goes_on) or name.isupper() or all_tagged
                (sure if is_plain else doubtful).add(key)
        elif len(name.split()) <= 3 and not goes_on:
            is_account = all_tagged and (len(name.split()) < 3 or not name[1:].islower())
            sure |= {key} if len(same) > 1 or is_account else set()
    answering = {names[key]: len(by_key[key]) for key in sure - asking - ALSO_WORDS}
    is_one_to_one = len(answering) == 1 and sum(answering.values()) >= _TURNS_OF_AN_INTERVIEW
    if answering and (all(map(is_role, answering)) or is_one_to_one):
        keys = [key for tag in tags if (key := speaker_key(tag.name)) in sure | doubtful]
        asked = {key for before, key in pairwise(keys) if before in asking}
        doubtful = {key for key in doubtful if key in asked or _joins_in(by_key[key][0])}
    return sure | {key for key in doubtful if not is_subject(names[key])}


def _joins_in(tag: Tag) -> bool:
    """Whether a name that was asked nothing is that of somebody who speaks up."""
    return not (tag.is_bulleted or _starts_lower(tag))


def _starts_lower(tag: Tag) -> bool:
    return tag.speech[:1].islower()


def match_speaker(name: str, speakers: Iterable[str]) -> list[str]:
    """The speakers whom a name means: by the whole tag, or else by words such as a surname."""
    speakers = list(speakers)
    words = set(map(fold, name.split()))
    return [each for each in speakers if speaker_key(each) == speaker_key(name)] or [
        each for each in speakers if words and words <= set(map(fold, each.split()))
    ]


def asks_something(words: str) -> bool:
    """Whether they hold a question, or a prompt such as "Mi racconti"."""
    return "?" in words or bids_an_answer(words)


def usual_interviewers(turns: Sequence[tuple[str, str]]) -> tuple[list[str], bool]:
    """Finds who interviews, from each turn's speaker and words.

    Also says whether the questions are somebody else's, so that the user must choose.
    """
    counts = Counter(speaker for speaker, _ in turns)
    asked = Counter(speaker for speaker, words in turns if asks_something(words))
    asks = {speaker: asked[speaker] / count for speaker, count in counts.items()}
    if found := list(filter(_is_titled, asks)):  # beside one, "I1" and "I2" are the interviewed
        found += [each for each in asks if each.strip(".") in ("I", "Q") and asks[each] >= 0.5]
    found = found or _by_initial(asks) or _by_asking(asks) or _by_letter(asks, asked)
    if not found or any(len(fold(each)) > 3 for each in found):
        return found, False
    # "R" and "I" are also "ricercatore" and "intervistato". Who interviews asks, and says less.
    usual = max(asks[each] for each in found)
    words = Counter[str]()
    for speaker, said in turns:
        words[speaker] += len(said)
    rivals = [
        x for x in counts if x not in found and asked[x] > 1 and asks[x] > max(0.4, 2 * usual)
    ]
    if len(rivals) == 1 and not is_interviewed(rival := rivals[0]):
        is_brief = words[rival] < sum(words[each] for each in found)
        if is_brief or (rival == turns[0][0] and asks[rival] > 0.6):
            return rivals, False
    return found, usual < 0.25 and any(asks[each] > 0.6 for each in rivals)


def likely_interviewer(turns: Sequence[tuple[str, str]]) -> str | None:
    """The one speaker, if any, whose turns are mostly questions."""
    counts = Counter(speaker for speaker, _ in turns)
    asked = Counter(speaker for speaker, words in turns if asks_something(words))
    asking = [speaker for speaker, count in counts.items() if 2 * asked[speaker] > count]
    return asking[0] if len(asking) == 1 and len(counts) > 1 else None


def _by_letter(asks: Mapping[str, float], asked: Mapping[str, int]) -> list[str]:
    """A tag of letters alone, such as "R" or "AN", that asks far more than any other."""
    most = max(asks, key=asks.__getitem__, default="")
    others = [share for each, share in asks.items() if each != most]
    is_letters = fold(most).isalpha() and len(fold(most)) <= 2
    if not (is_letters and others and asked[most] > 1):
        return []
    return [most] if asks[most] > max(0.5, 2 * max(others)) else []


def _is_titled(speaker: str) -> bool:
    titles = [speaker, *re.findall(r"\((.*)\)", speaker)]
    if is_personal_name(speaker):
        titles += [speaker.partition(" ")[0], speaker.rpartition(" - ")[2]]
    return any(map(INTERVIEWER.fullmatch, titles))


def _initial(speaker: str) -> str:
    return match[1].upper() if (match := INITIAL.fullmatch(speaker)) else ""


def _by_initial(asks: Mapping[str, float]) -> list[str]:
    found = [each for each in asks if _initial(each) in ("I", "Q")]
    others = [share for each, share in asks.items() if each not in found]
    numbered = [each for each in found if len(fold(each)) > 1]
    if len(found) > 1 and not (others and max(others) < max([0, *(asks[x] for x in numbered)])):
        return [each for each in found if asks[each] >= 0.5 or each not in numbered]
    return found


def _by_asking(asks: Mapping[str, float]) -> list[str]:
    """For tags such as "D", a domanda or Davide, and "M", a moderator or Maria."""
    for letter, answer in _ANSWERS_TO.items():
        found = [each for each in asks if _initial(each) == letter]
        if 0 < len(found) < len(asks) and all(
            answer.fullmatch(fold(x)) for x in {*asks} - {*found}
        ):
            return found
    likely = [each for each in asks if _initial(each) or _PROFESSIONAL.fullmatch(each)]
    others_ask = max((asks[each] for each in asks if each not in likely), default=0)
    return [each for each in likely if asks[each] >= 0.5 and asks[each] > others_ask]
