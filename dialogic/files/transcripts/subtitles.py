"""The cues of a .vtt or .srt file, as Teams, Zoom, YouTube and Whisper write them."""

import html
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from ...inference.errors import InputError
from ...inference.message import gettext
from .lines import Line
from .tags import is_name, is_role, speaker_key

_CLOCK = r"(?:(\d{1,3}):)?(\d{1,2}):(\d{1,2})(?:[.,:]\d+)?"
_TIMING = re.compile(rf"\s*{_CLOCK}\s*--?>\s*{_CLOCK}(?:\s.*)?")
_ASIDE = re.compile(r"(NOTE|STYLE|REGION|WEBVTT)(\s|$)")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?(?:\s([^<>]*))?>")
_MARKUP = re.compile(
    r"</?(?:[biuvc]|ruby|rt|lang|font)(?:[.\s][^<>]*)?>|<\d[\d:.]+>|\{\\[^{}]*\}", re.IGNORECASE
)
_TAG = re.compile(r"([^\W\d_][^:]{0,40}): ")
_WORD_TIME = re.compile(r"<\d\d:[\d:.]+><c>")
_HIGHLIGHT = re.compile(r"<(?:u|b|font[^<>]*)>")
_ENTITY = re.compile(r"&#?\w{1,10};")


class _Cue(NamedTuple):
    start: str
    end: str
    lines: list[str]


def cue_lines(path: Path, lines: Iterable[str]) -> list[Line]:
    """What is said in a subtitle file: a line for each voice of each cue."""
    raw = [line.rstrip("\r\n") for line in lines]
    cues = _whole_words(list(_once_each(_cues(raw))))
    if not cues and any(line.strip() and not _ASIDE.match(line) for line in raw):
        raise InputError(
            gettext(
                '{file} has no cue with times such as "00:01:10.000 --> 00:01:14.000". If it is a '
                "typed transcript, save it as .txt.",
                file=path,
            ),
            code="no_cues",
        )
    # YouTube's automatic captions scroll: each cue first repeats the last line of the one before.
    repeats = sum(
        len(cue.lines) > 1 and _plain(cue.lines[0]) == _plain(before.lines[-1])
        for before, cue in pairwise(cues)
    )
    scrolls = repeats > max(1, len(cues) / 4) or any(map(_WORD_TIME.search, raw))
    found, last = list[Line](), None
    openers = {tag[1] for cue in cues if (tag := _TAG.match(_plain(cue.lines[0])))}
    for cue in cues:
        new = cue.lines[1:] if scrolls and _plain(cue.lines[0]) == last else cue.lines
        last = _plain(cue.lines[-1])
        for part in _by_speaker(new, openers):
            found += _spoken(cue._replace(lines=part))
    return list(_without_repeated_tags(found))


def _once_each(cues: Iterable[_Cue]) -> Iterator[_Cue]:
    """Whisper can repeat a cue for each of its words, with that word highlighted."""
    for _, run in groupby(cues, lambda cue: _plain(" ".join(cue.lines)).split()):
        same = list(run)
        marks = [_HIGHLIGHT.search("\n".join(cue.lines)) for cue in same]
        if len({mark.start() for mark in marks if mark}) < 2 and all(marks) == any(marks):
            yield from same
            continue
        said, last = same[0], -1
        for cue, mark in zip(same, marks, strict=True):
            if mark and mark.start() <= last:  # it starts again, so it was said twice
                yield said
                said = cue
            said, last = said._replace(end=cue.end), mark.start() if mark else last
        yield said


def _whole_words(cues: list[_Cue]) -> list[_Cue]:
    """whisper.cpp can give each piece of a word a cue. A space then shows where a word starts."""
    pieces = [cue.lines[0] for cue in cues if len(" ".join(cue.lines).split()) == 1]
    if len(pieces) < 0.9 * len(cues) or 2 * sum(x.startswith(" ") for x in pieces) < len(cues):
        return cues
    words: list[_Cue] = []
    for cue in cues:
        if words and not cue.lines[0].startswith(" "):
            cue = _Cue(words[-1].start, cue.end, ["".join(words.pop().lines + cue.lines)])
        words.append(cue)
    return words


def _without_repeated_tags(lines: list[Line]) -> Iterator[Line]:
    """noScribe writes a voice's tag, or the name that it was given, in the cue's text too."""
    runs = [list(run) for _, run in groupby(lines, lambda line: line.speaker)]
    openings: dict[str | None, list[str]] = {}
    for first, *_ in runs:
        tag = _TAG.match(first.text + " ")
        openings.setdefault(first.speaker, []).append(tag[1] if tag else "")
    for run in runs:
        names = openings[voice := run[0].speaker]
        for at, line in enumerate(run):
            if voice and (tag := _TAG.match(line.text + " ")):
                is_bare = at == 0 and tag.end() > len(line.text)
                is_habit = len(names) > 1 and set(names) == {tag[1]}
                is_own = speaker_key(tag[1]) == speaker_key(voice)
                if is_own or ((is_bare or is_habit) and is_name(tag[1])):
                    line = line._replace(text=line.text[tag.end() :])
            yield line


def _cues(lines: list[str]) -> Iterator[_Cue]:
    timings = [(at, match) for at, line in enumerate(lines) if (match := _TIMING.fullmatch(line))]
    ends = [at for at, _ in timings[1:]]
    for (at, timing), end in zip(timings, [*ends, len(lines)], strict=False):
        block = lines[at + 1 : end]
        if end < len(lines):
            _drop_identifier(block)
        text: list[str] = []
        for index, line in enumerate(block):
            if index and not block[index - 1] and _ASIDE.match(line):
                break
            text += [line] if line.strip() else []
        if text:
            yield _Cue(_clock(timing.groups()[:3]), _clock(timing.groups()[3:]), text)


def _drop_identifier(block: list[str]) -> None:
    """The next cue's number or name stands before its times, after a blank line if all is well."""
    filled = [at for at, line in enumerate(block) if line.strip()]
    if not filled:
        return
    last = filled[-1]
    is_apart = last > 0 and not block[last - 1].strip()
    if last == len(block) - 1:
        if is_apart or (len(filled) > 1 and block[last].strip().isdecimal()):
            del block[last]
    elif is_apart and len(filled) > 1 and re.fullmatch(r"\d+|[\w-]+[/-][\d-]+", block[last]):
        del block[last]  # a file with its line ends doubled


def _clock(parts: Iterable[str | None]) -> str:
    return ":".join(f"{int(part or 0):02}" for part in parts)


def _plain(text: str) -> str:
    return _ENTITY.sub(lambda name: html.unescape(name[0]), _MARKUP.sub("", text)).strip()


def _by_speaker(lines: Sequence[str], openers: Collection[str]) -> list[list[str]]:
    """A cue's later line may start with a tag: a role, or one that opens other cues."""
    parts: list[list[str]] = []
    for line in lines:
        tag = _TAG.match(_plain(line))
        if not parts or (tag and (tag[1] in openers or is_role(tag[1]))):
            parts.append([])
        parts[-1].append(line)
    return parts


def _spoken(cue: _Cue) -> Iterator[Line]:
    """A line for each voice in the cue."""
    plain = [_plain(line) for line in cue.lines]
    if len(plain) > 1 and all(line.startswith("-") for line in plain):  # two people in one cue
        yield from (Line(line.lstrip("- "), "", cue.start, cue.end) for line in plain)
        return
    before, *voices = _VOICE.split(" ".join(line.strip() for line in cue.lines))
    first, *others = re.split(r"(?:^|\s)>>+\s*", _plain(before))
    pieces = [(None, first), *(("", other) for other in others)]
    pieces += [
        (_plain(name or "") or None, _plain(words))
        for name, words in zip(voices[::2], voices[1::2], strict=True)
    ]
    yield from (Line(words, name, cue.start, cue.end) for name, words in pieces if words)
