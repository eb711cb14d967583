"""Finds what may be the tag at the start of each line, and where the front matter ends."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .habits import Habits, as_clock, plainly_spaced
from .lines import Line
from .tags import (
    MOST_NAME_WORDS,
    Tag,
    is_front_matter,
    is_name,
    is_personal_name,
    is_role,
    may_ask,
    speaker_key,
)

_PARTICULARS = re.compile(r"([A-Z]\. ?){2,}(,.{0,60})?|.{2,40}[,(] ?\d\d anni.{0,40}")
_FRONT_LINES = 15
_TAG_REACH = 200  # characters


class Start(NamedTuple):
    tag: Tag
    time: str
    end_time: str = ""
    form: re.Pattern[str] | None = None  # of a loose tag, unless a sentence of one word has it too


def find_starts(lines: Sequence[Line], habits: Habits, are_cues: bool) -> list[Start | None]:
    """What may be each line's tag. A loose one counts if most are loose, or under a time."""
    if are_cues and any(line.speaker for line in lines):
        return [None] * len(lines)  # voices are marked up, so a colon is only a colon
    firm = [None if line.speaker else _firm_start(line.text, habits) for line in lines]
    loose = [None if line.speaker else _loose_start(line.text, habits) for line in lines]
    firm_keys, loose_keys = _recurring(firm), _recurring(loose)
    spoken = [each for each in loose if each and each.tag.speech]
    asking = {key_of(each) for each in spoken if may_ask(each.tag.name) and "?" in each.tag.speech}
    times = Counter(map(key_of, spoken))
    asking = {key for key in asking if times[key] > 1 or key in firm_keys or len(key) > 2}
    is_style = len(loose_keys) > 1 or bool(asking)
    is_style &= loose_keys.total() > 2 * firm_keys.total()
    forms = {each.form for each in spoken if is_style and key_of(each) in loose_keys} - {None}
    starts = []
    for at, (one, other) in enumerate(zip(firm, loose, strict=True)):
        if other is None:
            starts.append(one)
        elif not other.tag.speech and at and "-->" in lines[at - 1].text and not are_cues:
            starts.append(other._replace(tag=other.tag._replace(is_set_apart=True)))
        elif is_style and key_of(other) in loose_keys:
            starts.append(other)
        elif other.tag.speech and (other.form in forms or key_of(other) in asking):
            starts.append(one if one and key_of(one) in firm_keys else other)
        else:  # a colon was forgotten
            slip = (
                key_of(other) in firm_keys and is_role(other.tag.name) and len(other.tag.name) > 1
            )
            starts.append(one or (other if slip else None))
    return starts


def _match(form: re.Pattern[str], text: str) -> tuple[re.Match[str], str] | None:
    """And the speech. A tag is sought at the start alone, so that a long line costs little."""
    match = form.fullmatch(plainly_spaced(text[:_TAG_REACH]))
    if match is None or (len(text) > _TAG_REACH and not match["speech"]):
        return None
    return match, text[match.start("speech") :]


def _firm_start(text: str, habits: Habits) -> Start | None:
    for role, form in habits.of_role("tag", "sure_tag"):
        if found := _match(form, text):
            match, speech = found
            groups, is_set_apart = match.groupdict(), role == "sure_tag"
            name, time = match["name"].strip(" *"), as_clock(groups.get("time"))
            alone = not speech and bool(time) and not is_set_apart
            # "Sono arrivato alle 10:30" is speech, and so is "Lunedì 10:30".
            if len(name.split()) <= MOST_NAME_WORDS and (not alone or is_name(name)):
                speech = f"{groups.get('aside', '')} {speech}".strip()
                tag = Tag(name, speech, is_set_apart or alone, bool(groups.get("bullet")))
                return Start(tag, time, groups.get("end") or "")
    return None


def _loose_start(text: str, habits: Habits) -> Start | None:
    for role, form in habits.of_role("loose_tag", "dotted_tag"):
        if found := _match(form, text):
            match, speech = found
            name = match["name"].strip()
            if is_role(name) or (is_name(name) and not name.endswith(".")):
                times = match["time"] or "", match["end"] or ""
                return Start(Tag(name, speech), *times, form if role == "loose_tag" else None)
    return None


def key_of(start: Start | None) -> str:
    """The key of a tag's speaker, or nothing for a line with no tag."""
    return speaker_key(start.tag.name) if start else ""


def _recurring(starts: Iterable[Start | None]) -> Counter[str]:
    names = [start.tag.name for start in starts if start and is_name(start.tag.name)]
    counts = Counter(map(speaker_key, names))
    roles = {speaker_key(name) for name in names if is_role(name)}
    return Counter({key: count for key, count in counts.items() if count > 1 or key in roles})


def end_of_front_matter(lines: Sequence[Line], starts: Sequence[Start | None]) -> int:
    """Such as "Data: 12 marzo", and "Intervistatrice: Anna Neri", which looks like a turn."""
    end, counts = 0, Counter(map(key_of, starts))
    for at, (line, start) in enumerate(zip(lines[:_FRONT_LINES], starts, strict=False)):
        if line.speaker or "?" in line.text:
            break
        if start is None:
            continue
        name, speech = start.tag.name, start.tag.speech
        once, person = counts[key_of(start)] == 1, speech.partition(",")[0]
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
