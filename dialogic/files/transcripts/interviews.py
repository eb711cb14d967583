"""Whether a file is an interview, what its turns are, and who asks the questions."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ...inference.errors import InputError
from ...inference.message import Option, gettext
from ..options import ReadOptions
from ..registry import SUBTITLE_SUFFIXES
from ..tables.table import quoted
from .lines import ANSWERING, Line
from .speakers import match_speaker, usual_interviewers
from .speech import LeftOut
from .tags import is_personal_name, is_role, is_testimony
from .turns import Transcript, Turn, find_turns
from .untagged import by_questions

NAME_THE_INTERVIEWER = gettext("Name the interviewer with {option}.", option=Option("interviewer"))
OPENING_LINES = 200  # in which a transcript shows that it is one
_FRONT_LINES = 10
_NUMBERED_PAIR = re.compile(r"(?i)(?:D|Q|Domanda) ?(\d+)\.? (?:R|A|Risposta) ?\1\.? ")


class Interview(NamedTuple):
    turns: list[Turn]
    left_out: LeftOut
    interviewers: list[str]
    problem: InputError | None

    @property
    def speakers(self) -> Counter[str]:
        return Counter(turn.speaker for turn in self.turns if turn.speaker)


def looks_like_transcript(lines: Sequence[Line]) -> bool:
    """Whether speakers with tags take turns in it, so that its lines are no texts of their own."""
    return _takes_turns(find_turns(lines, ()))


def looks_like_interview(lines: Sequence[Line]) -> bool:
    """Whether to read it by turns unasked.

    Prose must never be, since its opening would be left out as front matter. So two labels that
    recur, as "Pro:" and "Contro:" do, are not enough.
    """
    transcript = find_turns(lines, ())
    if transcript.turns and _is_talk(transcript) and _opens_briefly(transcript):
        return True
    untagged = find_turns(by_questions(lines), ())
    return bool(untagged.turns) and _opens_briefly(untagged)


def _is_talk(transcript: Transcript) -> bool:
    turns, left_out = transcript
    asking = usual_interviewers([(turn.speaker, turn.words) for turn in turns])[0]
    are_roles = all(is_role(turn.speaker) for turn in turns)
    tags = sum(len(turn.tagged) for turn in turns)
    # Nobody need speak twice where every tag is a role, and nothing but a title comes before.
    is_plain = are_roles and tags > 1 and (bool(asking) or tags >= sum(len(x.parts) for x in turns))
    if left_out.notices or (is_plain and not _sentences(left_out.titles)):
        return True
    are_people = all(
        is_role(x.speaker) or (" " in x.speaker and is_personal_name(x.speaker)) for x in turns
    )
    has_signs = any(turn.time or turn.words.endswith("?") for turn in turns)
    return (are_people or has_signs or bool(asking)) and _takes_turns(transcript)


def _sentences(lines: Sequence[str]) -> list[str]:
    return [line for line in lines if line.endswith((".", "!", "?", "…")) and " " in line]


def _takes_turns(transcript: Transcript) -> bool:
    turns = transcript.turns
    counts = Counter(turn.speaker for turn in turns)
    alternate = len(counts) > 1 and min(2 * len(counts), len(counts) + 2) <= len(turns)
    asked = usual_interviewers([(turn.speaker, turn.words) for turn in turns])[0]
    spoken = sum(len(turn.parts) for turn in turns)
    is_talk = alternate or (bool(asked) and len(counts) > 1)
    return is_talk and len(transcript.left_out.titles) <= spoken + _FRONT_LINES


def _opens_briefly(transcript: Transcript) -> bool:
    """Whether the sentences before the first turn are a preface, and not the text itself."""
    sentences = _sentences(transcript.left_out.titles)
    spoken = sum(len(turn.words) for turn in transcript.turns)
    return len(sentences) <= 1 + len(transcript.turns) // 4 or sum(map(len, sentences)) < spoken / 4


def _transcript(lines: Sequence[Line], named: Sequence[str], are_cues: bool) -> Transcript:
    tagged = find_turns(lines, named, are_cues)
    if are_cues or named or (_takes_turns(tagged) and _opens_briefly(tagged)):
        return tagged if tagged.turns or are_cues else find_turns(by_questions(lines), ())
    turns, titles = tagged.turns, tagged.left_out.titles
    # Prose may have one line that happens to start with a word and a colon.
    has_speakers = len(turns) > 1 or any(is_role(x.speaker) or len(titles) < 2 for x in turns)
    untagged = find_turns(by_questions(lines, any_question=not has_speakers), ())
    is_tagged = has_speakers and (len(turns) >= len(untagged.turns) or not untagged.turns)
    return tagged if is_tagged else untagged


def read_interview(path: Path, lines: Sequence[Line], options: ReadOptions) -> Interview:
    """Finds the turns and the interviewer. Bad input is the `problem`, and raises nothing."""
    are_cues = path.suffix.lower() in SUBTITLE_SUFFIXES
    turns, left_out = _transcript(lines, options.interviewers, are_cues)
    turns = turns if options.interviewers else _without_pair_numbers(turns)
    speakers = list(dict.fromkeys(turn.speaker for turn in turns if turn.speaker))
    listed = quoted(speakers) or "–"
    named = [each for name in options.interviewers for each in match_speaker(name, speakers)]
    usual, swapped = usual_interviewers([(turn.speaker, turn.words) for turn in turns])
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
            NAME_THE_INTERVIEWER,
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
    if told := [line for line in left_out.titles if turns and is_testimony(line)]:
        left_out.titles = [line for line in left_out.titles if line not in told]
        first = turns[0]
        turns = [Turn("", parts=[line]) for line in told] + [replace(first, title=""), *turns[1:]]
    return Interview(turns, left_out, interviewers, problem)


def _without_pair_numbers(turns: list[Turn]) -> list[Turn]:
    """In "D1", "R1", "D2", "R2", the numbers count the questions, and not the people."""
    tags = " ".join(turn.speaker for turn in turns) + " "
    if len({turn.speaker for turn in turns}) < 4 or _NUMBERED_PAIR.sub("", tags):
        return turns
    return [replace(turn, speaker=turn.speaker.rstrip("0123456789. ")) for turn in turns]


def _with_untagged_answer(turn: Turn) -> Iterator[Turn]:
    """Where only the questions have a tag, the lines under each are its answer."""
    title = turn.title
    for is_tagged, run in groupby(enumerate(turn.parts), lambda each: each[0] in turn.tagged):
        parts = [part for _, part in run]
        asked = Turn(turn.speaker, turn.time, "", parts, title=title)
        yield asked if is_tagged else Turn(ANSWERING, parts=parts)
        title = ""
