"""Cuts a transcript's lines into turns, however their speakers and times were typed."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .speakers import Tag, find_speakers, is_front_matter, is_personal_name, is_role, speaker_key

_CLOCK = r"\d{1,3}:\d{1,2}(?::\d{1,2})?(?:[.,-]\d{1,3})?"
_TIME = rf"[\[(#]?(?P<time>{_CLOCK})(?:\s?(?:-->|[-–])\s?{_CLOCK})?[\])#]?"
_NAME = r"(?P<name>[^\W\d_][^:\t\n?!;\[\]]{0,60}?)"
_SPEECH = r"\s*(?P<speech>.*)"
TIME = re.compile(rf"\s*{_TIME}\s*")
# Each form of a line that starts a turn, and whether speech could not look like it by chance.
_FORMS = [
    (re.compile(form, re.DOTALL), is_set_apart)
    for form, is_set_apart in (
        (rf"{_TIME}\s?[-–]?\s*{_NAME}\s?[:\t](?!\d|//){_SPEECH}", False),  # 00:01:10 P1: ...
        (rf"{_NAME}\s*[-–,]?\s*(?=[\[(#]){_TIME}\s?:{_SPEECH}", True),  # P1 [00:01:10]: ...
        (rf"\[{_NAME}\]\s+{_TIME}(?P<speech>)", True),  # Zoom
        (rf"{_NAME}(?:\s\s+|\t){_TIME}(?P<speech>)", True),  # Teams, Otter
        (rf"{_NAME}\s?{_TIME}\s?:?(?P<speech>)", False),
        (rf"{_TIME}\s+{_NAME}(?P<speech>)", False),  # Word's own transcription
        (rf"{_NAME}\s+{_TIME}\s?:\s{_SPEECH}", False),
        (rf"(?:\d{{1,4}}[.)]?\s+|[-–•]\s*|>>\s*)?\**{_NAME}\**\s?:(?!\d\d|//)\**{_SPEECH}", False),
        (rf"{_NAME}\t{_SPEECH}", False),
    )
]
# These need a tag that is known by other means: "D. Come va?", "INT - Come va?", "[P1] Bene".
_LOOSE_FORMS = [
    re.compile(form, re.DOTALL)
    for form in (
        rf"(?:{_TIME}\s*)?{_NAME}\s[-–—]\s{_SPEECH}",
        rf"(?:{_TIME}\s*)?(?P<name>[^\W\d_]+\s?\d*)[.)>]\s{_SPEECH}",
        rf"(?:{_TIME}\s*)?\[{_NAME}\]:?{_SPEECH}",
        rf"(?:{_TIME}\s*)?{_NAME}(?P<speech>)",
    )
]
_LEADING_STAMP = re.compile(rf"(?=[\[(#]|\d+:\d\d:\d\d){_TIME}\s*[-–]?\s*")
_CLOSING_STAMP = re.compile(r"#\d\d:\d\d:\d\d-\d#$")  # f4 ends each turn with one
_STATUS = re.compile(
    r".{0,60} (started|stopped) transcription|.{0,60} ha (avviato|interrotto|arrestato) la "
    r"trascrizione|trascrizione (avviata|arrestata|interrotta).{0,60}",
    re.IGNORECASE,
)
_FRONT_LINES = 15


class Line(NamedTuple):
    text: str
    speaker: str | None = None  # where the format says who speaks; "" is somebody new, unnamed
    time: str = ""
    end_time: str = ""
    is_heading: bool = False


@dataclass
class Turn:
    speaker: str
    time: str = ""
    end_time: str = ""
    parts: list[str] = field(default_factory=list)


class Transcript(NamedTuple):
    turns: list[Turn]
    left_out: list[str]  # titles, front matter and headings


class _Start(NamedTuple):
    tag: Tag
    time: str
    is_loose: bool


def find_turns(lines: Iterable[Line], named: Sequence[str], are_cues: bool = False) -> Transcript:
    """`named` are known to be speakers. Cues need no speaker, and have no front matter."""
    kept = [line._replace(text=line.text.strip()) for line in lines]
    kept = [line for line in kept if line.text and not _STATUS.fullmatch(line.text)]
    marked = are_cues and any(line.speaker for line in kept)  # then a colon is only a colon
    starts = [None if line.speaker or marked else _start(line.text) for line in kept]
    first = 0 if are_cues else _end_of_front_matter(kept, starts)
    _settle_loose_tags(kept, starts)
    speakers = find_speakers([start.tag for start in starts[first:] if start], named)
    if are_cues and 3 * sum(_key(start) in speakers for start in starts) < len(kept):
        speakers &= _unmistakable(starts, named)  # a cue may start anywhere in a sentence

    turns: list[Turn] = []
    left_out, spellings, time = [line.text for line in kept[:first]], dict[str, str](), ""
    for line, start in zip(kept[first:], starts[first:], strict=True):
        speaker, speech, time = line.speaker, line.text, line.time or time
        if start and _key(start) in speakers:
            speaker, speech, time = start.tag.name, start.tag.speech, start.time or time
        elif not are_cues and speaker is None and (stamp := TIME.fullmatch(speech)):
            time = stamp["time"]
            if turns and not turns[-1].parts:
                turns[-1].time = turns[-1].time or time
            continue
        elif not are_cues and speaker is None and (line.is_heading or not turns):
            left_out.append(line.text)
            continue
        if not are_cues:
            if stamp := _LEADING_STAMP.match(speech):
                speech, time = speech[stamp.end() :], time or stamp["time"]
            if stamp := _CLOSING_STAMP.search(speech):
                speech, line = (
                    speech[: stamp.start()].rstrip(),
                    line._replace(end_time=stamp[0][1:9]),
                )
        if speaker:
            speaker = spellings.setdefault(speaker_key(speaker), speaker)
        if not turns or speaker == "" or speaker not in (None, turns[-1].speaker):
            turns.append(Turn(speaker or "", time or (turns[-1].end_time if turns else "")))
        turns[-1].parts += [speech] if speech else []
        turns[-1].end_time, time = line.end_time or turns[-1].end_time, ""
    return Transcript([turn for turn in turns if turn.parts], left_out)


def _start(text: str) -> _Start | None:
    for form, is_set_apart in _FORMS:
        if match := form.fullmatch(text):
            name, time = match["name"].strip(" *"), match.groupdict().get("time") or ""
            alone = not match["speech"] and bool(time) and not is_set_apart
            # "Sono arrivato alle 10:30" is speech, and so is "Lunedì 10:30".
            is_name = is_role(name) or (is_personal_name(name) and " " in name)
            if len(name.split()) <= 6 and (is_name or not alone):
                return _Start(Tag(name, match["speech"], is_set_apart or alone), time, False)
    for form in _LOOSE_FORMS:
        if (match := form.fullmatch(text)) and len(match["name"].split()) <= 4:
            return _Start(Tag(match["name"].strip(), match["speech"]), match["time"] or "", True)
    return None


def _key(start: _Start | None) -> str | None:
    return start and speaker_key(start.tag.name)


def _unmistakable(starts: Sequence[_Start | None], named: Sequence[str]) -> set[str]:
    names = Counter(start.tag.name for start in starts if start)
    sure = (name for name, count in names.items() if count > 1 or is_role(name) or name.isupper())
    return set(map(speaker_key, (*sure, *named)))


def _settle_loose_tags(lines: Sequence[Line], starts: list[_Start | None]) -> None:
    """They count in a transcript that has few others, or under a time."""
    firm = sum(1 for start in starts if start and not start.is_loose and _is_like_a_name(start))
    loose = [start for start in starts if start and start.is_loose and _is_like_a_name(start)]
    counts = Counter(map(_key, loose))
    roles = {_key(start) for start in loose if is_role(start.tag.name)}
    usual = {key for key, count in counts.items() if key in roles or count > 1}
    is_style = len(usual) > 1 and sum(counts[key] for key in usual) > 2 * firm
    known = {_key(start) for start in starts if start and not start.is_loose}
    for at, start in enumerate(starts):
        if start and start.is_loose:
            alone = not start.tag.speech and not start.tag.name.endswith(".")
            timed = alone and at > 0 and "-->" in lines[at - 1].text and _is_like_a_name(start)
            spelled_out = _key(start) in roles and _key(start) in known and len(start.tag.name) > 1
            counted = is_style and _key(start) in usual and _is_like_a_name(start)
            tag = start.tag._replace(is_set_apart=timed)
            starts[at] = _Start(tag, start.time, False) if timed or counted or spelled_out else None


def _is_like_a_name(start: _Start) -> bool:
    return is_role(start.tag.name) or is_personal_name(start.tag.name)


def _end_of_front_matter(lines: Sequence[Line], starts: Sequence[_Start | None]) -> int:
    """Such as "Data: 12 marzo", and "Intervistatrice: Anna Neri", which looks like a turn."""
    end = 0
    for at, (line, start) in enumerate(zip(lines[:_FRONT_LINES], starts, strict=False)):
        if line.speaker or "?" in line.text:
            break
        if start is None or start.is_loose:
            continue
        name, speech = start.tag.name, start.tag.speech
        introduces = is_role(name) and (
            (is_personal_name(speech.partition(",")[0]) and not speech.endswith((".", "!")))
            or is_role(speech.capitalize())
        )
        once = sum(_key(other) == _key(start) for other in starts) == 1
        if is_front_matter(name) or (introduces and (once or " " in speech or is_role(speech))):
            end = at + 1
        elif not once:
            break
    return end
