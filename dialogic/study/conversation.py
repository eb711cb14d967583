"""A text's neighbours in its file: the turns round it, and the question that it answers."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from ..records import Record, as_text
from .index import searchable
from .store import SPANS, Study

Step = Literal[-1, 1]
_BATCH = 8  # turns read at a time
_FARTHEST_QUESTION = 60  # turns back
_LONGEST_REMARK = 5  # words that say something. More make a prompt, even with no question mark
_WORD = re.compile(r"[^\W\d_]+")
_STAGE_DIRECTION = re.compile(r"\[[^\]]*\]|\([^)]*\)")
# What an interviewer says to keep someone talking, without accents.
_FILLER = re.compile(
    r"[mh]+|[aeiou]+h*m*|si+|no+|ok|okay|gia|certo|certamente|chiaro|capisco|capito|ho|bene"
    r"|benissimo|perfetto|esatto|giusto|vero|davvero|veramente|grazie|ecco|beh|be|ma|poi|quindi"
    r"|allora|cioe|ovvero|tipo|dopo|perche|come|mai|in|che|senso|cosa|ad|per|esempio|altro|d"
    r"|accordo|prego|continui|continua|dica|pure|yes|yeah|right|really|see|and|so|then|why"
)
_PROMPT = re.compile(r"raccont|descriv|spieg|parl[aieo]|dimmi|dite|vorrei|tell|describe|explain")


class Turn(NamedTuple):
    number: int
    record: Record
    prompt: str  # what the interviewer said just before it, if anything


def is_turn(record: Record) -> bool:
    """Whether it comes from an interview or a focus group."""
    return "speaker" in record.fields


def is_question(said: str) -> bool:
    """Whether an interviewer's words ask something by themselves, unlike "Mmm." or "E poi?"."""
    words = _WORD.findall(searchable(_STAGE_DIRECTION.sub(" ", said)))
    telling = [word for word in words if not _FILLER.fullmatch(word)]
    asks = "?" in said or len(telling) > _LONGEST_REMARK or any(map(_PROMPT.match, telling))
    return bool(telling) and asks


def adjacent(study: Study, number: int, step: Step, layer: str = SPANS) -> int | None:
    """The text before or after this one, coded or not. Blind, only those of the sample count."""
    if layer != SPANS:
        beyond = (each for each in study.having(layer) if step * (each - number) > 0)
        return min(beyond, key=lambda each: abs(each - number), default=None)
    return next(iter(_numbers(study, number, step, 1)), None)


def last_question(study: Study, number: int, record: Record) -> str:
    """The latest real question at or before this turn, or else the turn's own."""
    if not is_turn(record) or is_question(record.question):
        return record.question
    earlier = islice(_walk(study, number, record, -1), _FARTHEST_QUESTION)
    asked = (each.question for _, each in earlier)
    return next(filter(is_question, asked), record.question)


def turns_round(study: Study, number: int, record: Record, before: int, after: int) -> list[Turn]:
    """This turn, with up to so many of the same interview on each side, in order."""
    earlier = list(islice(_walk(study, number, record, -1), before + 1))[::-1]
    talk = [*earlier, (number, record), *islice(_walk(study, number, record, 1), after)]
    previous = [None, *(each for _, each in talk[:-1])]
    turns = [
        Turn(at, each, _prompt(last, each)) for (at, each), last in zip(talk, previous, strict=True)
    ]
    return turns[1:] if len(earlier) > before else turns


def _prompt(previous: Record | None, record: Record) -> str:
    """A turn repeats the last question, even where another speaker has answered it since."""
    if previous is None or previous.question != record.question:
        return record.question
    same_speaker = previous.fields["speaker"] == record.fields["speaker"]
    return record.question if same_speaker and not is_question(record.question) else ""


def _walk(study: Study, number: int, record: Record, step: Step) -> Iterator[tuple[int, Record]]:
    """The turns of the same interview, moving away from this one."""
    file = as_text(record.fields.get("file"))
    while numbers := _numbers(study, number, step, _BATCH):
        for at, other in study.records(numbers):
            if not is_turn(other) or as_text(other.fields.get("file")) != file:
                return
            yield at, other
        number = numbers[-1]


def _numbers(study: Study, number: int, step: Step, count: int) -> list[int]:
    side, order = (">", "ASC") if step > 0 else ("<", "DESC")
    return study.column(
        f"SELECT record FROM queue WHERE record {side} ? AND (spans > 0 OR +state = 'waiting') "
        f"ORDER BY record {order} LIMIT ?",
        number,
        count,
    )
