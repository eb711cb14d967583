"""Interviews and focus groups as records: one for each turn, under the interviewer's question."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..inference.errors import InputError
from ..notices import warn
from ..records import Record
from . import limits
from .plain import read_lines
from .speakers import match_speaker, usual_interviewers
from .subtitles import SUBTITLE_SUFFIXES, cue_lines
from .surveys import QUESTION_FIELD
from .tables import ReadOptions, quoted
from .transcript_tables import table_lines
from .turns import Line, Turn, find_turns
from .word import Block, Paragraph, read_blocks

SPEAKER_FIELD, TIME_FIELD, END_TIME_FIELD = "speaker", "time", "end_time"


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
            yield from (Line(line, is_heading=block.is_heading) for line in block.text.split("\n"))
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
    speakers = list(dict.fromkeys(turn.speaker for turn in turns if turn.speaker))
    facts = {"file": path.name, "speakers": quoted(speakers) or "–"}
    named = [each for name in options.interviewers for each in match_speaker(name, speakers)]
    usual, swapped = usual_interviewers([(turn.speaker, " ".join(turn.parts)) for turn in turns])
    problem = None
    if lines and not turns and not are_cues and left_out:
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
    return Interview(turns, left_out, [] if problem else [*dict.fromkeys(named + also)], problem)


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
