"""Interviews and focus groups as records: one for each turn, under the interviewer's question."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...inference.message import Option, gettext, ngettext
from ...notices import warn
from ...records import Record
from .. import limits
from ..documents.blocks import Block, Paragraph
from ..options import ReadOptions
from ..registry import DOCUMENT_SUFFIXES, FORMATS, SUBTITLE_SUFFIXES, load
from ..surveys.reading import QUESTION_FIELD, with_fields
from ..tables.table import quoted
from ..text import read_lines
from .interviews import NAME_THE_INTERVIEWER, Interview
from .lines import ANSWERING, ASKING, Line
from .speakers import asks_something, likely_interviewer
from .speech import LeftOut
from .subtitles import cue_lines
from .tables import table_lines
from .tags import is_role
from .turns import Turn

SPEAKER_FIELD, TIME_FIELD, END_TIME_FIELD = "speaker", "time", "end_time"
PART_FIELD = "section"
_ONE_QUESTION = re.compile(r"[A-ZÀ-Ü][^.?!]+\?")
# The columns that say which interview a row of a table belongs to.
_SESSION = re.compile(
    r"((id|n|codice)\W?_? ?)?(intervista|interview|colloquio|seduta|sessione?|file|foglio)$", re.I
)


def read_blocks(path: Path) -> list[Block]:
    """The paragraphs and tables of a document in any format."""
    blocks: list[Block] = load(FORMATS[path.suffix.lower()].block_reader)(path)
    return blocks


def read_transcript_lines(path: Path, options: ReadOptions) -> list[Line]:
    """The lines of a document, a text file or subtitles."""
    if path.suffix.lower() in DOCUMENT_SUFFIXES:
        return list(block_lines(read_blocks(path)))
    limits.check_size(path, limits.MAX_TRANSCRIPT_BYTES)
    lines = read_lines(path, options.encoding)
    if path.suffix.lower() in SUBTITLE_SUFFIXES:
        return cue_lines(path, lines)
    return [Line(line) for line in lines]


def block_lines(blocks: Iterable[Block]) -> Iterator[Line]:
    """The lines of a document's paragraphs and tables."""
    for block in blocks:
        if isinstance(block, Paragraph):
            for text in block.text.split("\n"):
                looks = block.is_heading, block.emphasis, block.is_listed
                yield Line(text, None, "", "", *looks, emphasised=block.emphasised)
        else:
            yield from table_lines(block)


def turn_records(path: Path, interview: Interview) -> Iterator[Record]:
    """Yields a record for each turn but the interviewer's, and then says how they were found."""
    if interview.problem:
        raise interview.problem
    joint = " " if path.suffix.lower() in SUBTITLE_SUFFIXES else "\n"
    question, asker, count, session = "", "", 0, dict[str, object]()
    has_parts = any(turn.title for turn in interview.turns[1:])
    part = {PART_FIELD: ""} if has_parts else {}
    for turn in interview.turns:
        part = {PART_FIELD: turn.title} if has_parts and turn.title else part
        text = joint.join(turn.parts)
        named = {key: cell for key, cell in turn.fields.items() if cell and _SESSION.match(key)}
        if turn.title or session | named != session:  # another interview begins
            question, asker, session = "", "", session | named
        if turn.speaker in interview.interviewers:
            question = question + joint + text if turn.speaker == asker else text
            asker = turn.speaker
            continue
        count, asker = count + 1, ""
        ours = {SPEAKER_FIELD: turn.speaker, QUESTION_FIELD: question}
        fields = with_fields(ours | _times(turn.time, turn.end_time) | part, turn.fields)
        where = gettext("{file}, turn {number}", file=path, number=count)
        yield Record(limits.check_text(text, where), fields, QUESTION_FIELD)
    _say_who_speaks(path, interview, count)
    _say_what_was_doubted(path, interview)
    say_what_was_left_out(path, interview.left_out)


def timed_records(path: Path, lines: Iterable[Line], left_out: LeftOut) -> Iterator[Record]:
    """Yields a record for each line of a transcript that names nobody."""
    for number, line in enumerate(lines, 1):
        where = gettext("{file}, text {number}", file=path, number=number)
        yield Record(limits.check_text(line.text, where), {**_times(line.time, line.end_time)})
    say_what_was_left_out(path, left_out)


def _times(time: str, end_time: str) -> dict[str, str]:
    return {name: each for name, each in ((TIME_FIELD, time), (END_TIME_FIELD, end_time)) if each}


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
        asking = likely_interviewer([(turn.speaker, turn.words) for turn in interview.turns])
        warn(
            ngettext(
                "{file}: found no interviewer, so its one turn is coded. Speakers: {speakers}.",
                "{file}: found no interviewer, so all {count:,} turns are coded. Speakers: "
                "{speakers}.",
                count,
                file=path,
                speakers=quoted(coded),
            ),
            gettext("{speaker} asks most of the questions.", speaker=quoted([asking]))
            if asking
            else "",
            NAME_THE_INTERVIEWER,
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


def _say_what_was_doubted(path: Path, interview: Interview) -> None:
    counts = interview.speakers
    once = [x for x in interview.turns if counts[x.speaker] == 1 and not is_role(x.speaker)]
    if once and 2 * len(once) < len(counts) and path.suffix.lower() not in SUBTITLE_SUFFIXES:
        warn(
            ngettext(
                "{file}: {speakers} starts only one turn, and is taken for a speaker.",
                "{file}: {speakers} each start only one turn, and are taken for speakers.",
                len(once),
                file=path,
                speakers=quoted([turn.speaker for turn in once]),
            ),
            gettext("If such a word is part of the speech, join its line to the one before."),
            code="speaks_once",
            details=[f"{turn.speaker}: {turn.words}" for turn in once],
        )
    if doubted := [each for turn in interview.turns for each in _doubted(turn, interview)]:
        warn(
            gettext(
                "{file}: it is unclear who says {lines}.",
                file=path,
                lines=quoted([line for _, line in doubted], 3),
            ),
            gettext("If such a line has gone to the wrong person, mark it as the others are."),
            code="whose_words",
            details=[f"{speaker}: {line}" for speaker, line in doubted],
        )
    coded = (turn for turn in interview.turns if turn.speaker not in interview.interviewers)
    if joined := [turn for turn in coded if len(turn.parts) > 1]:
        warn(
            ngettext(
                "{file}: {count:,} turn is joined from several lines.",
                "{file}: {count:,} turns are joined from several lines.",
                len(joined),
                file=path,
            ),
            code="joined_lines",
            details=[f"{turn.speaker or '?'}: {' ⏎ '.join(turn.parts)}" for turn in joined],
        )


def _doubted(turn: Turn, interview: Interview) -> list[tuple[str, str]]:
    """A statement that only its look gives to the interviewer, or a question inside an answer."""
    if turn.speaker == ASKING:
        lines = [part for part in turn.parts[:-1] if not asks_something(part)]
    elif interview.interviewers and turn.speaker not in interview.interviewers:
        own = () if turn.speaker == ANSWERING else turn.tagged
        inner = (part for at, part in enumerate(turn.parts[:-1]) if at and at not in own)
        lines = list(filter(_ONE_QUESTION.fullmatch, inner))
    else:
        lines = []
    return [(turn.speaker, line) for line in lines]


def say_what_was_left_out(path: Path, left_out: LeftOut) -> None:
    """Warns of the titles, a program's lines and the time stamps that are not coded."""
    if lines := left_out.titles:
        message = gettext(
            "{file}: left out as titles or front matter: {lines}.",
            file=path,
            lines=quoted(lines, 3),
        )
        warn(message, code="front_matter", details=lines)
    if lines := left_out.notices:
        message = gettext(
            "{file}: left out as the transcribing program's own words: {lines}.",
            file=path,
            lines=quoted(lines, 2),
        )
        warn(message, code="programs_lines", details=lines)
    if stamps := left_out.stamps:
        message = ngettext(
            "{file}: a time stamp or a mark is taken out of the text: {first}.",
            "{file}: {count:,} time stamps and marks are taken out of the text, such as {first}.",
            len(stamps),
            file=path,
            first=quoted(stamps[:1]),
        )
        warn(message, code="time_stamps", details=stamps)
