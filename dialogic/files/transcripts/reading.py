"""Interviews and focus groups as records: one for each turn, under the interviewer's question."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ...inference.errors import InputError
from ...notices import warn
from ...records import Record
from .. import limits
from ..docx import Block, Paragraph, read_blocks
from ..options import ReadOptions
from ..registry import SUBTITLE_SUFFIXES
from ..surveys.reading import QUESTION_FIELD
from ..tables.table import quoted
from ..text import read_lines
from .speakers import match_speaker, usual_interviewers
from .subtitles import cue_lines
from .tables import table_lines
from .tags import is_role
from .turns import Line, Turn, find_turns

SPEAKER_FIELD, TIME_FIELD, END_TIME_FIELD = "speaker", "time", "end_time"
_ASKING, _ANSWERING = "Domanda", "Risposta"  # for speakers whom a file does not name


class Interview(NamedTuple):
    turns: list[Turn]
    left_out: list[str]
    interviewers: list[str]
    problem: InputError | None

    @property
    def speakers(self) -> Counter[str]:
        return Counter(turn.speaker for turn in self.turns if turn.speaker)


def read_transcript_lines(path: Path, options: ReadOptions) -> list[Line]:
    if path.suffix.lower() == ".docx":
        return list(block_lines(read_blocks(path)))
    limits.check_size(path, limits.MAX_TRANSCRIPT_BYTES)
    lines = read_lines(path, options.encoding)
    if path.suffix.lower() in SUBTITLE_SUFFIXES:
        return cue_lines(path, lines)
    return [Line(line) for line in lines]


def block_lines(blocks: Iterable[Block]) -> Iterator[Line]:
    for block in blocks:
        if isinstance(block, Paragraph):
            for text in block.text.split("\n"):
                yield Line(text, is_heading=block.is_heading, is_emphasised=block.is_emphasised)
        else:
            yield from table_lines(block)


def looks_like_transcript(lines: Sequence[Line]) -> bool:
    """Whether speakers take turns in it, so that its lines are no texts of their own."""
    turns, left_out = find_turns(lines, ())
    counts = Counter(turn.speaker for turn in turns)
    alternate = len(counts) > 1 and 2 * len(counts) <= len(turns)
    asked = usual_interviewers([(turn.speaker, " ".join(turn.parts)) for turn in turns])[0]
    spoken = sum(len(turn.parts) for turn in turns)
    return (alternate or (bool(asked) and len(counts) > 1)) and len(left_out) <= spoken + 10


def read_interview(path: Path, lines: Sequence[Line], options: ReadOptions) -> Interview:
    are_cues = path.suffix.lower() in SUBTITLE_SUFFIXES
    turns, left_out = find_turns(lines, options.interviewers, are_cues)
    if not are_cues and not _has_speakers(turns, left_out):
        turns, left_out = find_turns(_by_emphasis(lines), ()) if _asks_in_bold(lines) else ([], [])
    speakers = list(dict.fromkeys(turn.speaker for turn in turns if turn.speaker))
    facts = {"file": path.name, "speakers": quoted(speakers) or "–"}
    named = [each for name in options.interviewers for each in match_speaker(name, speakers)]
    usual, swapped = usual_interviewers([(turn.speaker, " ".join(turn.parts)) for turn in turns])
    problem = None
    if not turns and not are_cues and any(line.text.strip() for line in lines):
        problem = InputError(
            f'{path} has no turns that start with a speaker, such as "I:" or "Maria:". '
            "Read it with --split line or --split paragraph.",
            code="no_turns",
            **facts,
        )
    elif options.interviewers and not named and (swapped or not usual):
        problem = InputError(
            f"{path} has no speaker {quoted(options.interviewers)}. Its speakers: "
            f"{facts['speakers']}. Check --interviewer.",
            code="no_such_speaker",
            wanted=quoted(options.interviewers),
            **facts,
        )
    elif swapped and not named:
        problem = InputError(
            f"{path}: {quoted(usual)} is usually the interviewer, but another speaker asks the "
            f"questions. Name the interviewer with --interviewer. Speakers: {facts['speakers']}.",
            code="choose_interviewer",
            **facts,
        )
    # One who is named may share the work with a "Moderatore", but not with a mere initial.
    also = [each for each in usual if not named or len(each) > 4]
    interviewers = [] if problem else [*dict.fromkeys(named + also)]
    if interviewers and len(interviewers) == len(speakers) and not are_cues:
        turns = [each for turn in turns for each in _with_untagged_answer(turn)]
    if interviewers and all(turn.speaker in interviewers for turn in turns):
        problem = InputError(
            f"{path}: only the interviewer, {quoted(interviewers)}, has turns. Start each answer "
            'on a new line, with a tag such as "R:".',
            code="no_answers",
            **facts,
        )
    return Interview(turns, left_out, interviewers, problem)


def _has_speakers(turns: Sequence[Turn], left_out: Sequence[str]) -> bool:
    """False also of prose in which one line happens to start with a word and a colon."""
    return len(turns) > 1 or any(is_role(turn.speaker) or len(left_out) < 2 for turn in turns)


def _is_stressed(line: Line) -> bool:
    return bool(line.text.strip()) and (line.is_emphasised or line.is_heading)


def _asks_in_bold(lines: Sequence[Line]) -> bool:
    asked = ["?" in line.text for line in lines if _is_stressed(line)]
    return sum(asked) >= max(2, len(asked) / 2)


def _by_emphasis(lines: Iterable[Line]) -> Iterator[Line]:
    """For an interview with no tags, whose questions are in bold, in italics or headings."""
    has_begun = False
    for line in lines:
        has_begun |= _is_stressed(line) and "?" in line.text
        speaker = _ASKING if _is_stressed(line) else _ANSWERING
        yield Line(line.text, speaker) if has_begun else line._replace(is_heading=True)


def _with_untagged_answer(turn: Turn) -> Iterator[Turn]:
    """Where only the questions have a tag, the lines under each are its answer."""
    for is_tagged, run in groupby(enumerate(turn.parts), lambda each: each[0] in turn.tagged):
        parts = [part for _, part in run]
        yield (
            Turn(turn.speaker, turn.time, "", parts) if is_tagged else Turn(_ANSWERING, parts=parts)
        )


def turn_records(path: Path, interview: Interview) -> Iterator[Record]:
    if interview.problem:
        raise interview.problem
    joint = " " if path.suffix.lower() in SUBTITLE_SUFFIXES else "\n"
    question, count = "", 0
    for turn in interview.turns:
        text = joint.join(turn.parts)
        if turn.speaker in interview.interviewers:
            question = text
            continue
        count += 1
        times = {TIME_FIELD: turn.time, END_TIME_FIELD: turn.end_time}
        fields = {SPEAKER_FIELD: turn.speaker, QUESTION_FIELD: question}
        fields |= {name: time for name, time in times.items() if time}
        yield Record(limits.check_text(text, f"{path}, turn {count}"), fields, QUESTION_FIELD)
    _say_who_speaks(path, interview, count)


def _say_who_speaks(path: Path, interview: Interview, count: int) -> None:
    coded = [each for each in interview.speakers if each not in interview.interviewers]
    facts = {"file": path.name, "count": count, "speakers": quoted(coded) or "–"}
    if interview.interviewers:
        asking = quoted(interview.interviewers)
        warn(
            f"{path}: {count:,} turns by {facts['speakers']}. The interviewer, {asking}, is not "
            "coded. Name another with --interviewer.",
            code="turns_read",
            interviewers=asking,
            **facts,
        )
    elif coded:
        warn(
            f"{path}: found no interviewer, so all {count:,} turns are coded. Name one with "
            f"--interviewer. Speakers: {facts['speakers']}.",
            code="no_interviewer",
            **facts,
        )
    elif count:
        warn(
            f"{path} names no speakers, so an interviewer's words are coded with the rest.",
            code="no_speakers",
            **facts,
        )
    if lines := interview.left_out:
        warn(
            f"{path}: left out as titles or front matter: {quoted(lines, 3)}.",
            code="front_matter",
            file=path.name,
            lines=quoted(lines, 3),
        )
