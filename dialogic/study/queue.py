"""Which text comes next."""

import json
from dataclasses import dataclass
from typing import Literal

from .index import digest
from .store import AUDIT, SPANS, Study
from .teams import unfinished

Order = Literal["file", "random", "doubt"]
Scope = Literal["all", "audit", "aside"]
MOST_BULK = 5000  # texts, which bounds the learner's memory
_KEYS = {"file": "record", "random": "shuffle, record", "doubt": "confidence, record"}
_IN_AUDIT = f"record IN (SELECT record FROM layers WHERE name = '{AUDIT}')"
_SCOPES = {
    "all": "state = 'open'",
    "audit": f"{_IN_AUDIT} AND +state IN ('open', 'aside')",  # + keeps the small table outermost
    "aside": "aside > 0",
}


@dataclass(frozen=True)
class Queue:
    order: Order = "file"
    scope: Scope = "all"
    layer: str = SPANS
    coder: str = ""  # each enters the random order at her own place, so that copies share the work


def default_order(study: Study) -> Order:
    """Checks made at random teach the learner most, but the turns of a talk are read in a row."""
    turns = study.rows("SELECT 1 FROM field_values WHERE name = 'speaker' LIMIT 1")
    return "file" if turns else "random"


def upcoming(study: Study, queue: Queue, after: int | None = None, count: int = 1) -> list[int]:
    """The next texts to code, going round to those that were skipped."""
    if queue.layer != SPANS:
        left = [number for number in unfinished(study, queue.layer) if number != after]
        return sorted(left, key=lambda number: number < (after or 0))[:count]
    keys = _KEYS[queue.order]
    select = f"SELECT record FROM queue WHERE {_SCOPES[queue.scope]} AND record != ?1"
    found = []
    if after is not None and _marks_a_place(study, queue, after):
        later = f"({keys}) > (SELECT {keys} FROM queue WHERE record = ?1)"
        found = study.column(f"{select} AND {later} ORDER BY {keys} LIMIT ?2", after, count)
    elif queue.order == "random" and queue.coder:
        entered = f"{select} AND shuffle >= ?3 ORDER BY {keys} LIMIT ?2"
        found = study.column(entered, 0, count, digest(queue.coder))
    if len(found) < count:
        found += study.column(f"{select} ORDER BY {keys} LIMIT ?2", after or 0, count)
    return list(dict.fromkeys(found))[:count]


def _marks_a_place(study: Study, queue: Queue, number: int) -> bool:
    """In the order of doubt a text moves as it is checked, so only a skipped one marks a place."""
    untouched = "SELECT 1 FROM queue WHERE record = ? AND checked = 0"
    return queue.order != "doubt" or bool(study.rows(untouched, number))


def preceding(study: Study, queue: Queue, number: int) -> int | None:
    """The text before this one in the file, coded or not."""
    if queue.layer != SPANS:
        return max((each for each in study.having(queue.layer) if each < number), default=None)
    earlier = "SELECT record FROM queue WHERE record < ? AND spans > 0 ORDER BY record DESC LIMIT 1"
    return next(iter(study.column(earlier, number)), None)


def waiting(study: Study, queue: Queue, count: int) -> list[int]:
    """The texts that the model should read first, for this queue."""
    keys = _KEYS["random" if queue.order == "random" else "file"]
    select = "SELECT record FROM queue WHERE"
    return study.column(
        f"{select} {_IN_AUDIT} AND +state = 'waiting' LIMIT ?", count
    ) or study.column(f"{select} state = 'waiting' ORDER BY {keys} LIMIT ?", count)


def outdated(study: Study, fit: str, among: list[int] | None = None) -> list[int]:
    """The texts whose suggestions, or whose audit, come from another fit."""
    query = f"SELECT record FROM queue WHERE fit != ? AND (spans > checked OR {_IN_AUDIT})"
    query += " AND +state != 'waiting'"
    if among is None:
        return study.column(query, fit)
    listed = "record IN (SELECT value FROM json_each(?))"
    found = set(study.column(f"{query} AND {listed}", fit, json.dumps(among)))
    return [number for number in among if number in found]


def teaching(study: Study) -> list[int]:
    """What a learner is given: all that was read, the audit, and a sample of bulk relabelling."""
    select = "SELECT record FROM queue WHERE teaches = ? ORDER BY shuffle LIMIT ?"
    read, bulk = study.column(select, "read", -1), study.column(select, "bulk", MOST_BULK)
    return sorted({*read, *bulk, *study.having(AUDIT)})


def audit_progress(study: Study) -> tuple[int, int]:
    """The audit's texts that are done, and all of them."""
    query = f"SELECT total(state = 'done'), count(*) FROM queue WHERE {_IN_AUDIT}"
    done, texts = study.rows(query)[0]
    return int(done), texts
