"""Tells a speaker's tag from words before a colon, and the interviewer from the interviewed."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..inference.repertoires import fold

_NUMBERED = r"\.?\s?\d{0,3}\.?(\s?\(.*\))?"
_INTERVIEWER = re.compile(
    r"(int|interv|intervistat(ore|rice)|mod|moderat(ore|rice|or)|interviewer|ric|researcher"
    r"|ricercat(ore|rice)|facilitat(ore|rice|or)|condutt(ore|rice)|domanda|question)" + _NUMBERED,
    re.IGNORECASE,
)
_INITIAL = re.compile(rf"([IQDM]){_NUMBERED}", re.IGNORECASE)  # an interviewer's, or somebody's
_INTERVIEWED = re.compile(
    r"(intervistat[oa]|partecipante|participant|rispondente|respondent|interviewee|risposta|answer"
    r"|speaker|relat(ore|rice)|oratore|parlante|soggetto|voce|tutti|risp)[ _]?[A-Z]?" + _NUMBERED,
    re.IGNORECASE,
)
_CODE = re.compile(r"([A-Z]{1,3}[ _-]?\d{1,3}[A-Z]?|([A-Z]\.?){1,2})\.?(\s?\(.*\))?")
_NAME_SIGNS = re.compile(r"[\w\s.,'’@/|&-]+")
_PARTICLE = re.compile(r"d[eia]?|del|della|dal|van|von|la|lo|e|ssa|ra")
_ALSO_WORDS = {"domanda", "risposta", "question", "answer", "tutti", "voce", "soggetto"}
# The keys of a transcript's front matter.
_FRONT_MATTER = re.compile(
    r"(data|date|luogo|place|location|durata|duration|ora|orario|time|titolo|title|progetto|project"
    r"|età|age|sesso|genere|gender|professione|ruolo|partecipanti|participants|presenti|legenda|file"
    r"|codice|id|intervista|interview|focus group|trascri\w+|transcri\w+|registrazione|argomento"
    r"|tema|sede|setting|nome|audio file|file audio|oggetto|note)\b.{0,25}",
    re.IGNORECASE,
)
# What opens a sentence and takes a colon.
_NO_NAME = re.compile(
    r"(allora|ecco|cioè|insomma|quindi|dunque|però|poi|anzi|infatti|comunque|e|ma|sì|no|ok|beh|bene"
    r"|certo|esempio|attenzione|nota|nb|n\.b|ps|p\.s|primo|secondo|terzo|prima|seconda|uno|due|tre"
    r"|punto|risultato|morale|problema|conclusione|premessa|ripeto|dico|dice|diciamo|guardi|guarda"
    r"|senta|senti|vede|vedi|pensi|pensa|ho|ha|mi|le|ti|io|lui|lei|per|ad|in|un|una|il|la|alle|ore"
    r"|lunedì|martedì|mercoledì|giovedì|venerdì|sabato|domenica|oggi|ieri|domani|https?|well|so"
    r"|example|first|second|third|look|listen|anyway|the|and|but|he|she|for|remember)(\W.*)?",
    re.IGNORECASE,
)


class Tag(NamedTuple):
    """What may be a speaker's name at the start of a line."""

    name: str
    speech: str
    is_set_apart: bool = False  # by a time or by markup, which speech would not have


def is_role(name: str) -> bool:
    """A tag that no sentence would start with, such as "Moderatrice" or "P3"."""
    return any(each.fullmatch(name) for each in (_INTERVIEWER, _INTERVIEWED, _CODE))


def is_front_matter(name: str) -> bool:
    return not is_role(name) and bool(_FRONT_MATTER.fullmatch(name))


def is_personal_name(name: str) -> bool:
    if not _NAME_SIGNS.fullmatch(name := re.sub(r"\([^()]*\)$", "", name)):
        return False
    words = re.findall(r"[^\W\d_]+", name)
    return (
        0 < len(words) <= 5
        and words[0][0].isupper()
        and words[-1][0].isupper()
        and all(word[0].isupper() or _PARTICLE.fullmatch(word) for word in words)
    )


def is_name(name: str) -> bool:
    """Whether it could stand for a speaker, even with no colon after it."""
    return is_role(name) or (is_personal_name(name) and not _is_ordinary(name))


def _is_ordinary(name: str) -> bool:
    return bool(_NO_NAME.fullmatch(name)) and not (" " in name and is_personal_name(name))


def aside_of(name: str) -> str:
    """Such as the "(ride)" of "Sara (ride)"."""
    return aside[0] if (aside := re.search(r"\([a-zà-ù ,]+\)$", name)) else ""


@lru_cache(maxsize=4096)
def speaker_key(name: str) -> str:
    """One for "INT.", "Int" and "int (ride)"."""
    return fold(name.removesuffix(aside_of(name))) or name


def find_speakers(tags: Sequence[Tag], named: Iterable[str]) -> set[str]:
    """The keys of the tags that are speakers."""
    by_key: dict[str, list[Tag]] = {}
    for tag in tags:
        by_key.setdefault(speaker_key(tag.name), []).append(tag)
    sure = {speaker_key(name) for name in named} & by_key.keys()
    sure |= {key for key, same in by_key.items() if any(is_role(tag.name) for tag in same)}
    # Typed after a colon, speech goes on in lower case. A turn starts with a capital, if any does.
    common = sure - _ALSO_WORDS or [key for key, same in by_key.items() if len(same) > 2] or by_key
    cased = [_starts_lower(tag) for key in common for tag in by_key[key]]
    capitalised = sum(cased) <= 0.2 * len(cased)
    for key, same in by_key.items():
        name, goes_on = same[0].name, capitalised and all(map(_starts_lower, same))
        if goes_on and key in _ALSO_WORDS:
            sure.discard(key)
            continue
        if key in sure or is_front_matter(name):
            continue
        if any(tag.is_set_apart for tag in same) and (len(same) > 1 or is_personal_name(name)):
            sure.add(key)
        elif _is_ordinary(name):
            continue
        elif is_personal_name(name):
            quotes = same[0].speech.startswith(("«", '"', "“"))
            if len(same) > 1 or not (quotes or goes_on):
                sure.add(key)
        elif len(same) > 1 and len(name.split()) <= 3 and not goes_on:
            sure.add(key)
    return sure


def _starts_lower(tag: Tag) -> bool:
    return tag.speech[:1].islower()


def match_speaker(name: str, speakers: Iterable[str]) -> list[str]:
    """By the whole tag, or else by words of it, such as a surname."""
    speakers = list(speakers)
    words = set(map(fold, name.split()))
    return [each for each in speakers if speaker_key(each) == speaker_key(name)] or [
        each for each in speakers if words and words <= set(map(fold, each.split()))
    ]


def usual_interviewers(turns: Sequence[tuple[str, str]]) -> tuple[list[str], bool]:
    """From each turn's speaker and words. Also whether the questions are somebody else's."""
    counts = Counter(speaker for speaker, _ in turns)
    asked = Counter(speaker for speaker, words in turns if "?" in words)
    asks = {speaker: asked[speaker] / count for speaker, count in counts.items()}
    found = [
        speaker
        for speaker in counts
        if any(map(_INTERVIEWER.fullmatch, [speaker, *re.findall(r"\((.*)\)", speaker)]))
        or (_INTERVIEWER.fullmatch(speaker.partition(" ")[0]) and is_personal_name(speaker))
    ]
    initials = {each: match[1].upper() for each in counts if (match := _INITIAL.fullmatch(each))}
    others_ask = max((asks[each] for each in counts if each not in initials), default=0)
    if found:
        found += [each for each in initials if each.strip(".") in "IQ" and asks[each] >= 0.5]
    else:  # beside a moderator, "I1" and "I2" are the interviewed
        found = [each for each, letter in initials.items() if letter in "IQ"]
        if len(found) > 1 or len(found) == len(counts) > 1:
            found = [each for each in found if asks[each] >= 0.5 or each.strip(".") in "IQ"]
    if not found:  # "D" is a domanda or Davide, and "M" a moderator or Maria
        found = [
            each
            for each, letter in initials.items()
            if (asks[each] >= 0.5 and asks[each] > others_ask)
            or (letter == "D" and set(map(fold, counts)) == {"d", "r"})
        ]
    rest = [each for each in counts if each not in found and asked[each] > 1]
    # "R" and "I" are also "ricercatore" and "intervistato".
    swapped = all(asks[each] < 0.25 for each in found) and any(asks[each] > 0.6 for each in rest)
    return found, bool(found) and swapped and all(len(fold(each)) <= 3 for each in found)
