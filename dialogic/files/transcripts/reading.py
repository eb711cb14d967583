"""Interviews and focus groups as records: one for each turn, under the interviewer's question."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ...inference.errors import InputError
from ...inference.message import Option, gettext, ngettext
from ...notices import warn
from ...records import Record
from .. import limits
from ..documents.blocks import Block, Paragraph
from ..documents.docx import read_blocks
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
_NAME_THE_INTERVIEWER = gettext("Name the interviewer with {option}.", option=Option("interviewer"))


class Interview(NamedTuple):
    turns: list[Turn]
    left_out: list[str]
    interviewers: list[str]
    problem: InputError | None

    @property
    def speakers(self) -> Counter[str]:
        return Counter(turn.speaker for turn in self.turns if turn.speaker)


def read_transcript_lines(path: Path, options: ReadOptions) -> list[Line]:
    """The lines of a Word file, a text file or subtitles."""
    if path.suffix.lower() == ".docx":
        return list(block_lines(read_blocks(path)))
    limits.check_size(path, limits.MAX_TRANSCRIPT_BYTES)
    lines = read_lines(path, options.encoding)
    if path.suffix.lower() in SUBTITLE_SUFFIXES:
        return cue_lines(path, lines)
    return [Line(line) for line in lines]


def block_lines(blocks: Iterable[Block]) -> Iterator[Line]:
    """The lines of a Word file's paragraphs and tables."""
    for block in blocks:
        if isinstance(block, Paragraph):
            for text in block.text.split("\n"):
                yield Line(text, is_heading=block.is_heading, is_emphasised=bool(block.emphasis))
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
    """Finds the turns and the interviewer. Bad input is the `problem`, and raises nothing."""
    are_cues = path.suffix.lower() in SUBTITLE_SUFFIXES
    turns, left_out = find_turns(lines, options.interviewers, are_cues)
    if not are_cues and not _has_speakers(turns, left_out):
        turns, left_out = find_turns(_by_emphasis(lines), ()) if _asks_in_bold(lines) else ([], [])
    speakers = list(dict.fromkeys(turn.speaker for turn in turns if turn.speaker))
    listed = quoted(speakers) or "–"
    named = [each for name in options.interviewers for each in match_speaker(name, speakers)]
    usual, swapped = usual_interviewers([(turn.speaker, " ".join(turn.parts)) for turn in turns])
    problem = None
    if not turns and not are_cues and any(line.text.strip() for line in lines):
        problem = InputError(
            gettext(
                '{file} has no turns that start with a speaker, such as "I:" or "Maria:".',
                file=path,
            ),
            gettext("Set {option} to line or paragraph.", option=Option("split")),
            code="no_turns",
        )
    elif options.interviewers and not named and (swapped or not usual):
        problem = InputError(
            gettext(
                "{file} has no speaker {wanted}. Its speakers: {speakers}.",
                file=path,
                wanted=quoted(options.interviewers),
                speakers=listed,
            ),
            gettext("Check {option}.", option=Option("interviewer")),
            code="no_such_speaker",
        )
    elif swapped and not named:
        problem = InputError(
            gettext(
                "{file}: {usual} is usually the interviewer, but another speaker asks the "
                "questions. Speakers: {speakers}.",
                file=path,
                usual=quoted(usual),
                speakers=listed,
            ),
            _NAME_THE_INTERVIEWER,
            code="choose_interviewer",
        )
    # One who is named may share the work with a "Moderatore", but not with a mere initial.
    also = [each for each in usual if not named or len(each) > 4]
    interviewers = [] if problem else [*dict.fromkeys(named + also)]
    if interviewers and len(interviewers) == len(speakers) and not are_cues:
        turns = [each for turn in turns for each in _with_untagged_answer(turn)]
    if interviewers and all(turn.speaker in interviewers for turn in turns):
        problem = InputError(
            gettext(
                "{file}: only the interviewer, {names}, has turns. Start each answer on a new "
                'line, with a tag such as "R:".',
                file=path,
                names=quoted(interviewers),
            ),
            code="no_answers",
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
    """Yields a record for each turn but the interviewer's, and then says who speaks."""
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
        where = gettext("{file}, turn {number}", file=path, number=count)
        yield Record(limits.check_text(text, where), fields, QUESTION_FIELD)
    _say_who_speaks(path, interview, count)


def _say_who_speaks(path: Path, interview: Interview, count: int) -> None:
    coded = [each for each in interview.speakers if each not in interview.interviewers]
    if interview.interviewers:
        warn(
            ngettext(
                "{file}: {count:,} turn by {speakers}. The interviewer, {asking}, is not coded.",
                "{file}: {count:,} turns by {speakers}. The interviewer, {asking}, is not coded.",
                count,
                file=path,
                speakers=quoted(coded) or "–",
                asking=quoted(interview.interviewers),
            ),
            gettext("Name another with {option}.", option=Option("interviewer")),
            code="turns_read",
        )
    elif coded:
        warn(
            ngettext(
                "{file}: found no interviewer, so its one turn is coded. Speakers: {speakers}.",
                "{file}: found no interviewer, so all {count:,} turns are coded. Speakers: "
                "{speakers}.",
                count,
                file=path,
                speakers=quoted(coded),
            ),
            _NAME_THE_INTERVIEWER,
            code="no_interviewer",
        )
    elif count:
        warn(
            gettext(
                "{file} names no speakers, so an interviewer's words are coded with the rest.",
                file=path,
            ),
            code="no_speakers",
        )
    if lines := interview.left_out:
        warn(
            gettext(
                "{file}: left out as titles or front matter: {lines}.",
                file=path,
                lines=quoted(lines, 3),
            ),
            code="front_matter",
        )
