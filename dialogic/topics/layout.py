"""A text as the units that topics are made of: sentences, speakers' turns, or subtitles' cues."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..files.limits import check_file, check_text
from ..files.options import ReadOptions
from ..files.registry import DOCUMENT_SUFFIXES, PROSE_SUFFIXES, SUBTITLE_SUFFIXES
from ..files.transcripts.interviews import looks_like_transcript
from ..files.transcripts.lines import Line
from ..files.transcripts.reading import read_transcript_lines
from ..files.transcripts.speakers import usual_interviewers
from ..files.transcripts.turns import Turn, find_turns
from ..files.uncoded import read_records
from ..inference.errors import InputError
from ..inference.message import gettext
from .headings import heading_chances
from .sentences import SENTENCE_END, as_read, paragraph_starts, split_sentences
from .tokens import split_speakers

SUFFIXES = (*PROSE_SUFFIXES, *SUBTITLE_SUFFIXES)
# How much likelier a change of topic is before such a unit than before another.
_PARAGRAPH, _HEADING, _QUESTION = 30.0, 1000.0, 10.0
_LONGEST_MEAN_TURN = 400  # words: above it, the text is a speech and is cut inside its turns
_CUE_WORDS = 18  # cues are joined up to the end of a sentence, or to about one's length
_REST_OF_LINE = re.compile(r"[^\S\r\n]*(?:#[\d:-]+#[^\S\r\n]*)?(?:[\r\n]|\Z)")
_STAMP = re.compile(
    r"\s*(?:[\[(]|(?=\d+:\d\d:\d\d\s|[\d:]+\s*$))(\d+:\d\d(?::\d\d)?)(?:[.,]\d+)?[\])]?"
)


class Unit(NamedTuple):
    start: int  # it ends where the next starts
    words: str  # as a model reads them, without speaker or time
    speaker: str = ""
    time: str = ""
    end_time: str = ""
    preference: float = 1.0  # for a cut before it
    chance: float = 0.0  # of a change before it, whatever its words say

    @property
    def reading(self) -> str:
        return f"{self.speaker.replace(':', '')}: {self.words}" if self.speaker else self.words


@dataclass
class Document:
    text: str
    units: list[Unit]
    is_subtitles: bool = False


def read_document(path: Path, encoding: str | None = None) -> Document:
    """Read prose, a transcript or subtitles, as one text with its sentences or turns."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(
            gettext(
                "{file}: expected one running text, as {suffixes}.",
                file=path,
                suffixes=list(SUFFIXES),
            )
        )
    check_file(path)
    options = ReadOptions(encoding=encoding, split="file")
    if path.suffix.lower() in SUBTITLE_SUFFIXES:
        document = _of_cues(read_transcript_lines(path, options))
        check_text(document.text, str(path))
        return document
    (record,) = read_records(path, options)
    is_document = path.suffix.lower() in DOCUMENT_SUFFIXES
    return lay_out(record.text, read_transcript_lines(path, options) if is_document else None)


def lay_out(text: str, lines: Sequence[Line] | None = None) -> Document:
    """Find a text's sentences or turns.

    `lines` are the text's, where its file says more of them than the text does.
    """
    rows = [row for row in re.finditer(r"[^\r\n]+", text) if not row[0].isspace()]
    lines = lines or [Line(row[0]) for row in rows]
    turns = _located(text, find_turns(lines, ()).turns) if looks_like_transcript(lines) else []
    if not any(each.time or each.end_time for each in turns):
        turns = _tagged_lines(rows) or turns
    if turns and len(text.split()) <= _LONGEST_MEAN_TURN * len(turns):
        return Document(text, _questions_preferred(turns))
    return Document(text, with_times(_prose(text), turns))


def plain_sentences(text: str) -> list[Unit]:
    """Split a text into sentences, with no regard for speakers or paragraphs."""
    return [Unit(x.start, as_read(text[x.start : x.end])) for x in split_sentences(text)]


def _tagged_lines(rows: Sequence[re.Match[str]]) -> list[Unit]:
    """Where each line is a turn, a speaker's name may be of any length, and may come twice."""
    speakers, speech = split_speakers([as_read(row[0]) for row in rows])
    if not 1 < len(set(speakers)) <= len(rows) / 2:
        return []
    turns = zip(rows, speech, speakers, strict=True)
    return [Unit(row.start(), words, name) for row, words, name in turns if name]


def _located(text: str, turns: Sequence[Turn]) -> list[Unit]:
    """A turn starts after the last line of the one before, so its tag and time stay with it."""
    units, end = [], 0
    for turn in turns:
        start = end
        for part in turn.parts:
            found = text.find(part, end)
            while found >= 0 and not (rest := _REST_OF_LINE.match(text, found + len(part))):
                found = text.find(part, found + 1)
            end = rest.end() if found >= 0 and rest else end
        if end > start:
            words = as_read(" ".join(turn.parts))
            units.append(Unit(start, words, turn.speaker or "?", turn.time, turn.end_time))
    return units


def _questions_preferred(turns: Sequence[Unit]) -> list[Unit]:
    asking, doubtful = usual_interviewers([(each.speaker, each.words) for each in turns])
    return [
        each._replace(preference=_QUESTION) if each.speaker in asking and not doubtful else each
        for each in turns
    ]


def _prose(text: str) -> list[Unit]:
    """A heading, or a time on its own line, is one unit with the sentence after it."""
    sentences, starts = [*map(_without_stamp, plain_sentences(text))], paragraph_starts(text)
    opens = [at == 0 or each.start in starts for at, each in enumerate(sentences)]
    has_paragraphs = sum(opens) < 0.9 * len(opens)  # and not one sentence a line
    chances = heading_chances([each.words for each in sentences], opens) if has_paragraphs else {}
    units: list[Unit] = []
    waiting: Unit | None = None
    for at, unit in enumerate(sentences):
        if at in chances:
            unit = unit._replace(preference=_HEADING, chance=chances[at])
        elif opens[at] and has_paragraphs:
            unit = unit._replace(preference=_PARAGRAPH)
        if waiting:
            time, chance = waiting.time or unit.time, max(waiting.chance, unit.chance)
            unit = waiting._replace(words=unit.words, time=time, chance=chance)
        waiting = unit if at in chances or not (unit.words or at + 1 == len(sentences)) else None
        units += [] if waiting else [unit]
    return units


def _without_stamp(unit: Unit) -> Unit:
    if stamp := _STAMP.match(unit.words):
        return unit._replace(words=unit.words[stamp.end() :].strip(), time=stamp[1])
    return unit


def with_times(units: Sequence[Unit], timed: Sequence[Unit]) -> list[Unit]:
    """Copies each time to the first unit from there on, and the closing time to the last."""
    found, starts = list(units), [each.start for each in units]
    for each in timed if found else ():
        at = bisect_left(starts, each.start)
        if at < len(found) and not found[at].time:
            found[at] = found[at]._replace(time=each.time)
    if found and timed:
        found[-1] = found[-1]._replace(end_time=timed[-1].end_time)
    return found


def _of_cues(cues: Sequence[Line]) -> Document:
    """Its text is a line for each turn or, of a single voice, for each sentence."""
    turns = find_turns(cues, (), are_cues=True).turns
    words = sum(len(part.split()) for turn in turns for part in turn.parts)
    is_dialogue = len(turns) > 1 and words <= _LONGEST_MEAN_TURN * len(turns)
    if not is_dialogue:
        turns = _cue_sentences(cues)
    units, text, start = [], [], 0
    for turn in turns:
        speech = " ".join(turn.parts)
        text.append(f"{turn.speaker}: {speech}\n" if turn.speaker else f"{speech}\n")
        speaker = (turn.speaker or "?") if is_dialogue else ""
        units.append(Unit(start, as_read(speech), speaker, turn.time, turn.end_time))
        start += len(text[-1])
    return Document("".join(text), _questions_preferred(units), is_subtitles=True)


def _cue_sentences(cues: Sequence[Line]) -> list[Turn]:
    """A speaker is named where the voice changes."""
    sentences: list[Turn] = []
    speaker, length = None, 0
    for cue in cues:
        is_new = cue.speaker is not None and cue.speaker != speaker
        ended = not sentences or (length > 3 and SENTENCE_END.search(sentences[-1].parts[-1]))
        if is_new or ended or length >= _CUE_WORDS:
            sentences.append(Turn((cue.speaker or "") if is_new else "", cue.time))
            speaker, length = cue.speaker or speaker, 0
        sentences[-1].parts.append(cue.text)
        sentences[-1].end_time = cue.end_time
        length += len(cue.text.split())
    return sentences
