"""Cuts a transcript's lines into turns, however their speakers and times were typed."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from .speakers import find_speakers
from .tags import (
    Tag,
    aside_of,
    is_front_matter,
    is_name,
    is_personal_name,
    is_role,
    may_ask,
    speaker_key,
)

_CLOCK = (  # 1:10, 00:01:10, 00.01.10 or 1'10"
    r"(?<!\d)(?>\d{1,3}:\d{1,2}(?::\d{1,2})?|0\d?\.\d\d\.\d\d(?!\d)|\d{1,3}['’]\d\d(?:[\"”]|['’]{2}))"
)
_FRACTION = r"(?:[.,-]\d{1,3}(?![\d:]))?"
_UNTIL = rf"(?:\s?(?:-->|[-–])\s?{_CLOCK}{_FRACTION})?"
_TIME = rf"[\[(#]?(?P<time>{_CLOCK}){_FRACTION}{_UNTIL}[\])#]?"
_NAME = r"(?P<name>[^\W\d_][^:\t\n?!;\[\]]{0,60}?)"
_SPEECH = r"\s*(?P<speech>.*)"
TIME = re.compile(rf"\s{{0,9}}{_TIME}\s*")
# Each form of a line that starts a turn, and whether speech could not look like it by chance.
_FORMS = [
    (re.compile(form, re.DOTALL), is_set_apart)
    for form, is_set_apart in (
        (rf"{_TIME}\s?[-–]?\s*{_NAME}\s?[:\t](?!\d|//){_SPEECH}", False),  # 00:01:10 P1: ...
        (rf"{_NAME}\s*[-–,]?\s*(?=[\[(#]){_TIME}\s?:{_SPEECH}", True),  # P1 [00:01:10]: ...
        (rf"{_NAME}\s*(?=[\[(]){_TIME}\s{_SPEECH}", False),
        (rf"{_NAME}\s*(?P<aside>\[[^\W\d][^\]]{{0,40}}\])\s?:{_SPEECH}", False),  # R [ride]: ...
        (rf"\[{_NAME}\]:{_SPEECH}", False),  # Whisper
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
        rf"(?:{_TIME}\s*)?(?P<name>[^\W\d_]+\s?\d*)[.;)>]\s{_SPEECH}",
        rf"(?:{_TIME}\s*)?\[{_NAME}\]:?{_SPEECH}",
        rf"(?:{_TIME}\s*)?{_NAME}(?P<speech>)",
    )
]
_DOTTED = 1  # the form that a sentence of one word has too
_LEADING_STAMP = re.compile(rf"(?=[\[(#]|\d+:\d\d:\d\d){_TIME}\s*[-–]?\s*")
_CLOSING_STAMP = re.compile(r"#(\d\d:\d\d:\d\d)-\d#$")  # f4 ends each turn with one
_STATUS = re.compile(
    r".{0,60} (started|stopped) transcription|.{0,60} ha (avviato|interrotto|arrestato) la "
    r"trascrizione|trascrizione (avviata|arrestata|interrotta).{0,60}",
    re.IGNORECASE,
)
_TITLE = re.compile(
    r"(intervista|interview|focus group)\s*(n\W{0,2}|numero|#)?\s*\d+(\s*[-–:,(].{0,60}[^.!?])?"
    r"|\W*(fine (dell['’a] ?)?(intervista|registrazione|trascrizione)|end of \w+( \w+)?)\W*",
    re.IGNORECASE,
)
_PARTICULARS = re.compile(r"([A-Z]\. ?){2,}(,.{0,60})?|.{2,40}[,(] ?\d\d anni.{0,40}")
_LINE_NUMBER = re.compile(r"(\d{1,5})[.)]?\s+")
_UNSEEN = "\u200b\u200e\u200f\ufeff"  # pasted in with a tag
_FRONT_LINES, _UNNAMED_CUES = 15, 30
_TAG_REACH = 200  # characters


class Line(NamedTuple):
    text: str
    speaker: str | None = None  # where the format says who speaks; "" is somebody new, unnamed
    time: str = ""
    end_time: str = ""
    is_heading: bool = False
    is_emphasised: bool = False  # all in bold or italics


@dataclass
class Turn:
    speaker: str
    time: str = ""
    end_time: str = ""
    parts: list[str] = field(default_factory=list)
    tagged: set[int] = field(default_factory=set)  # the parts that come right after a tag


class Transcript(NamedTuple):
    turns: list[Turn]
    left_out: list[str]  # titles, front matter and headings


class _Start(NamedTuple):
    tag: Tag
    time: str
    form: int = 0  # which of the loose forms


def find_turns(lines: Iterable[Line], named: Sequence[str], are_cues: bool = False) -> Transcript:
    """Groups lines into turns, and sets titles and front matter apart.

    `named` are known to be speakers. Cues need no speaker, and have no front matter.
    """
    kept = [line._replace(text=line.text.lstrip(_UNSEEN).strip()) for line in lines]
    kept = [line for line in kept if line.text and not _STATUS.fullmatch(line.text)]
    kept = kept if are_cues else _without_line_numbers(kept)
    starts = _starts(kept, are_cues)
    first = 0 if are_cues else _end_of_front_matter(kept, starts)
    tags = [start.tag for start in starts[first:] if start]
    speakers = find_speakers(tags, named, all_tagged=are_cues and len(tags) >= 0.8 * len(kept))
    if are_cues and 3 * sum(_key(start) in speakers for start in starts) < len(kept):
        speakers &= _unmistakable(tags, named)  # a cue may start anywhere in a sentence
    bare = {speaker_key(tag.name) for tag in tags if not aside_of(tag.name)}
    spoken = (
        _tagged(line, start, bare) if start and _key(start) in speakers else line
        for line, start in zip(kept[first:], starts[first:], strict=True)
    )
    left_out = [line.text for line in kept[:first]]
    return Transcript(_joined(list(spoken if are_cues else _timed(spoken, left_out))), left_out)


def _without_line_numbers(lines: list[Line]) -> list[Line]:
    numbers = [_LINE_NUMBER.match(line.text) for line in lines]
    found = [int(number[1]) for number in numbers if number]
    if sum(1 for one, two in pairwise(found) if two == one + 1) < max(3, 0.7 * len(lines)):
        return lines
    return [
        line._replace(text=line.text[number.end() :]) if number else line
        for line, number in zip(lines, numbers, strict=True)
    ]


def _tagged(line: Line, start: _Start, bare: Collection[str]) -> Line:
    name, speech, _ = start.tag
    if (aside := aside_of(name)) and _key(start) in bare and not is_role(aside[1:-1]):
        name, speech = name.removesuffix(aside).strip(), f"{aside} {speech}".strip()
    return Line(speech, name, start.time or line.time, line.end_time)


def _timed(lines: Iterable[Line], left_out: list[str]) -> Iterator[Line]:
    """Typed lines without their time stamps. Titles and headings go to `left_out`."""
    time, has_begun, is_titled = "", False, False
    for line in lines:
        key, colon, _ = line.text.partition(":")
        # A file may hold several interviews, each with its title and front matter.
        is_titled = line.speaker is None and bool(
            line.is_heading
            or _TITLE.fullmatch(line.text)
            or (is_titled and colon and is_front_matter(key))
        )
        if line.speaker is None and (stamp := TIME.fullmatch(line.text)):
            time = stamp["time"]
        elif is_titled or (line.speaker is None and not has_begun):
            left_out.append(line.text)
        else:
            text, time, end_time = line.text, line.time or time, line.end_time
            if stamp := _LEADING_STAMP.match(text):
                text, time = text[stamp.end() :], time or stamp["time"]
            if stamp := _CLOSING_STAMP.search(text):
                text, end_time = text[: stamp.start()].rstrip(), stamp[1]
            yield Line(text, line.speaker, time, end_time)
            time, has_begun = "", True


def _spellings(names: Iterable[str]) -> dict[str, str]:
    """The first for each speaker. "P1" is "P1 (F, 34)", unless two were introduced so."""
    first: dict[str, str] = {}
    introduced: dict[str, list[str]] = {}
    for name in names:
        if (key := speaker_key(name)) not in first:
            first[key] = name
            if key != (short := speaker_key(name.partition("(")[0])):
                introduced.setdefault(short, []).append(name)
    return first | {key: full[0] for key, full in introduced.items() if len(full) == 1}


def _joined(lines: Sequence[Line]) -> list[Turn]:
    turns: list[Turn] = []
    spellings = _spellings(line.speaker for line in lines if line.speaker)
    for line in lines:
        speaker = line.speaker and spellings[speaker_key(line.speaker)]
        if (
            not turns
            or speaker == ""
            or speaker not in (None, turns[-1].speaker)
            or _is_full(turns[-1])
        ):
            turns.append(Turn(speaker or "", turns[-1].end_time if turns else ""))
        turn = turns[-1]
        if not turn.parts:
            turn.time = line.time or turn.time
        if speaker:
            turn.tagged.add(len(turn.parts))
        turn.parts += [line.text] if line.text else []
        turn.end_time = line.end_time or turn.end_time
    return [turn for turn in turns if turn.parts]


def _is_full(turn: Turn) -> bool:
    """Subtitles that name nobody would be one text, hours long."""
    if turn.speaker or len(turn.parts) < _UNNAMED_CUES:
        return False
    return turn.parts[-1].endswith((".", "?", "!", "…")) or len(turn.parts) >= 2 * _UNNAMED_CUES


def _starts(lines: Sequence[Line], are_cues: bool) -> list[_Start | None]:
    """What may be each line's tag. A loose one counts if most are loose, or under a time."""
    if are_cues and any(line.speaker for line in lines):
        return [None] * len(lines)  # voices are marked up, so a colon is only a colon
    firm = [None if line.speaker else _firm_start(line.text) for line in lines]
    loose = [None if line.speaker else _loose_start(line.text) for line in lines]
    firm_keys, loose_keys = _recurring(firm), _recurring(loose)
    spoken = [each for each in loose if each and each.tag.speech]
    asking = {_key(each) for each in spoken if may_ask(each.tag.name) and "?" in each.tag.speech}
    times = Counter(map(_key, spoken))
    asking = {key for key in asking if times[key] > 1 or key in firm_keys or len(key) > 2}
    is_style = len(loose_keys) > 1 or bool(asking)
    is_style &= loose_keys.total() > 2 * firm_keys.total()
    forms = {each.form for each in spoken if is_style and _key(each) in loose_keys} - {_DOTTED}
    starts = []
    for at, (one, other) in enumerate(zip(firm, loose, strict=True)):
        if other is None:
            starts.append(one)
        elif not other.tag.speech and at and "-->" in lines[at - 1].text and not are_cues:
            starts.append(other._replace(tag=other.tag._replace(is_set_apart=True)))
        elif is_style and _key(other) in loose_keys:
            starts.append(other)
        elif other.tag.speech and (other.form in forms or _key(other) in asking):
            starts.append(one if one and _key(one) in firm_keys else other)
        else:  # a colon was forgotten
            slip = _key(other) in firm_keys and is_role(other.tag.name) and len(other.tag.name) > 1
            starts.append(one or (other if slip else None))
    return starts


def _match(form: re.Pattern[str], text: str) -> tuple[re.Match[str], str] | None:
    """And the speech. A tag is sought at the start alone, so that a long line costs little."""
    match = form.fullmatch(text[:_TAG_REACH])
    if match is None or (len(text) > _TAG_REACH and not match["speech"]):
        return None
    return match, text[match.start("speech") :]


def _firm_start(text: str) -> _Start | None:
    for form, is_set_apart in _FORMS:
        if found := _match(form, text):
            match, speech = found
            name, time = match["name"].strip(" *"), match.groupdict().get("time") or ""
            alone = not speech and bool(time) and not is_set_apart
            # "Sono arrivato alle 10:30" is speech, and so is "Lunedì 10:30".
            if len(name.split()) <= 6 and (not alone or is_name(name)):
                speech = f"{match.groupdict().get('aside', '')} {speech}".strip()
                return _Start(Tag(name, speech, is_set_apart or alone), time)
    return None


def _loose_start(text: str) -> _Start | None:
    for index, form in enumerate(_LOOSE_FORMS):
        if found := _match(form, text):
            match, speech = found
            name = match["name"].strip()
            if is_role(name) or (is_name(name) and not name.endswith(".")):
                return _Start(Tag(name, speech), match["time"] or "", index)
    return None


def _key(start: _Start | None) -> str:
    return speaker_key(start.tag.name) if start else ""


def _recurring(starts: Iterable[_Start | None]) -> Counter[str]:
    names = [start.tag.name for start in starts if start and is_name(start.tag.name)]
    counts = Counter(map(speaker_key, names))
    roles = {speaker_key(name) for name in names if is_role(name)}
    return Counter({key: count for key, count in counts.items() if count > 1 or key in roles})


def _unmistakable(tags: Sequence[Tag], named: Sequence[str]) -> set[str]:
    names = Counter(tag.name for tag in tags)
    sure = (name for name, count in names.items() if count > 1 or is_role(name) or name.isupper())
    return set(map(speaker_key, (*sure, *named)))


def _end_of_front_matter(lines: Sequence[Line], starts: Sequence[_Start | None]) -> int:
    """Such as "Data: 12 marzo", and "Intervistatrice: Anna Neri", which looks like a turn."""
    end, counts = 0, Counter(map(_key, starts))
    for at, (line, start) in enumerate(zip(lines[:_FRONT_LINES], starts, strict=False)):
        if line.speaker or "?" in line.text:
            break
        if start is None:
            continue
        name, speech, _ = start.tag
        once, person = counts[_key(start)] == 1, speech.partition(",")[0]
        is_named = len(name) > 4 and is_personal_name(person) and not speech.endswith((".", "!"))
        is_legend = len(speech) > 4 and is_role(speech)
        is_legend |= 0 < at == end and len(name) > 4 and bool(_PARTICULARS.fullmatch(speech))
        if is_front_matter(name) or (
            is_role(name) and (is_legend or (is_named and (once or " " in person)))
        ):
            end = at + 1
        elif is_role(name) or not once:
            break
    return end
