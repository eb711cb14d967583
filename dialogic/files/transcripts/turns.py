"""Cuts a transcript's lines into turns, however their speakers and times were typed."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from ...records import is_blank
from .habits import TIME
from .lines import Line
from .speakers import find_speakers
from .speech import (
    LeftOut,
    with_overlaps_apart,
    with_run_ons_apart,
    without_notices,
    without_stamps,
)
from .starts import Start, end_of_front_matter, find_starts, key_of
from .tags import TITLE, Tag, aside_of, is_front_matter, is_role, speaker_key

_LINE_NUMBER = re.compile(r"(\d{1,5})[.)]?\s+")
_UNNAMED_CUES = 30
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d")


@dataclass
class Turn:
    speaker: str
    time: str = ""
    end_time: str = ""
    parts: list[str] = field(default_factory=list)
    tagged: set[int] = field(default_factory=set)  # the parts that come right after a tag
    fields: dict[str, Any] = field(default_factory=dict)  # the other cells of its row
    title: str = ""  # of the part that it opens

    @property
    def words(self) -> str:
        return " ".join(self.parts)


class Transcript(NamedTuple):
    turns: list[Turn]
    left_out: LeftOut


def find_turns(lines: Iterable[Line], named: Sequence[str], are_cues: bool = False) -> Transcript:
    """Groups lines into turns, and sets titles, front matter and time stamps apart.

    `named` are known to be speakers. Cues need no speaker, and have no front matter.
    """
    kept, habits = without_notices(lines, left_out := LeftOut())
    kept = kept if are_cues else _without_line_numbers(kept)
    starts = find_starts(kept, habits, are_cues)
    first = 0 if are_cues else end_of_front_matter(kept, starts)
    tags = [start.tag for start in starts[first:] if start]
    speakers = find_speakers(tags, named, all_tagged=are_cues and len(tags) >= 0.8 * len(kept))
    if are_cues and 3 * sum(key_of(start) in speakers for start in starts) < len(kept):
        speakers &= _unmistakable(tags, named)  # a cue may start anywhere in a sentence
    bare = {speaker_key(tag.name) for tag in tags if not aside_of(tag.name)}
    tagged, has_begun = list[Line](), False
    for line, start in zip(kept[first:], starts[first:], strict=True):
        # A closed overlap starts no turn: whoever was speaking goes on after it.
        is_overlap = has_begun and line.text.startswith("//") and "//" in line.text[2:]
        if start and key_of(start) in speakers and not is_overlap:
            line, has_begun = _tagged(line, start, bare), True
        tagged.append(line)
    left_out.titles += [line.text for line in kept[:first]]
    known = {speaker_key(line.speaker) for line in tagged if line.speaker}
    said = tagged if are_cues else _untitled(tagged, left_out)
    unbroken = (without_stamps(line, habits, left_out, "murmur") for line in said)
    spoken = with_overlaps_apart(with_run_ons_apart(unbroken, habits, tagged), habits, known)
    return Transcript(_joined([without_stamps(x, habits, left_out) for x in spoken]), left_out)


def _unmistakable(tags: Sequence[Tag], named: Sequence[str]) -> set[str]:
    names = Counter(tag.name for tag in tags)
    sure = (name for name, count in names.items() if count > 1 or is_role(name) or name.isupper())
    return set(map(speaker_key, (*sure, *named)))


def _without_line_numbers(lines: list[Line]) -> list[Line]:
    numbers = [_LINE_NUMBER.match(line.text) for line in lines]
    found = [int(number[1]) for number in numbers if number]
    if sum(1 for one, two in pairwise(found) if two == one + 1) < max(3, 0.7 * len(lines)):
        return lines
    return [
        line._replace(text=line.text[number.end() :]) if number else line
        for line, number in zip(lines, numbers, strict=True)
    ]


def _tagged(line: Line, start: Start, bare: Collection[str]) -> Line:
    name, speech = start.tag.name, start.tag.speech
    if (aside := aside_of(name)) and key_of(start) in bare and not is_role(aside[1:-1]):
        name, speech = name.removesuffix(aside).strip(), f"{aside} {speech}".strip()
    if line.text.startswith("//"):  # an overlap on a line of its own
        speech = speech.removesuffix("//")
    times = start.time or line.time, start.end_time or line.end_time
    return Line(speech, name, *times, fields=line.fields)


def _untitled(lines: Sequence[Line], left_out: LeftOut) -> Iterator[Line]:
    """Typed lines without titles, front matter, and times on lines of their own.

    A line that follows a title is given it.
    """
    time, has_begun, title, awaits_words = "", False, "", False
    for at, line in enumerate(lines):
        key, colon, _ = line.text.partition(":")
        stamp = TIME.fullmatch(line.text) if line.speaker is None else None
        # Between a bare tag and the next, "10:30" is the answer.
        is_answer = awaits_words and (at + 1 == len(lines) or lines[at + 1].speaker is not None)
        if stamp and not (is_answer and _TIME_OF_DAY.fullmatch(line.text)):
            time = stamp["time"]
            left_out.stamps.append(line.text)
        # A file may hold several interviews, each with its title and front matter.
        elif line.speaker is None and (
            not has_begun
            or line.is_heading
            or TITLE.fullmatch(line.text)
            or (title and colon and is_front_matter(key))
        ):
            left_out.titles.append(line.text)
            title = title or line.text
        else:
            yield line._replace(time=line.time or time, title=title)
            time, has_begun, title, awaits_words = "", True, "", not line.text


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
            or (speaker and line.title)
            or (speaker and line.fields and line.fields != turns[-1].fields)
        ):
            turns.append(Turn(speaker or "", turns[-1].end_time if turns else ""))
            turns[-1].title = line.title
        turn = turns[-1]
        _add_fields(turn, line.fields)
        if not turn.parts:
            turn.time = line.time or turn.time
        if speaker:
            turn.tagged.add(len(turn.parts))
        turn.parts += [line.text] if line.text else []
        turn.end_time = line.end_time or turn.end_time
    return [turn for turn in turns if turn.parts]


def _add_fields(turn: Turn, fields: Mapping[str, Any]) -> None:
    """A row that goes on with a turn adds to its fields."""
    for name, value in fields.items():
        if is_blank(old := turn.fields.get(name)):
            turn.fields[name] = value
        elif not is_blank(value) and value != old:
            turn.fields[name] = f"{old}\n{value}"


def _is_full(turn: Turn) -> bool:
    """Subtitles that name nobody would be one text, hours long."""
    if turn.speaker or len(turn.parts) < _UNNAMED_CUES:
        return False
    return turn.parts[-1].endswith((".", "?", "!", "…")) or len(turn.parts) >= 2 * _UNNAMED_CUES
