"""Which text comes next."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from .history import acting
from .sample import entry_rank, served_layer
from .store import AUDIT, SPANS, Study
from .teams import owed, unfinished

Order = Literal["file", "random", "doubt"]
Scope = Literal["all", "audit", "aside", "themes"]
WITH_THEMES = "+"  # ends the name of a fit that suggests themes, for checked texts too
MOST_BULK = 5000  # texts, which bounds the learner's memory
# Texts served to a coder. Until then, those decided in bulk come up to be read, so that her sample
# does not end at the first of them.
_AMPLE_SAMPLE = 400
_KEYS = {"file": "record", "random": "shuffle, record", "doubt": "confidence, record"}
_IN_AUDIT = f"record IN (SELECT record FROM layers WHERE name = '{AUDIT}')"
_SCOPES = {
    "all": "state = 'open'",
    # The + keeps the small table outermost.
    "audit": f"{_IN_AUDIT} AND (+state IN ('open', 'aside') OR +bulk > 0)",
    "aside": "aside > 0",
    "themes": "teaches = 'read' AND +state = 'done' AND record NOT IN (SELECT record FROM themes) "
    "AND NOT (SELECT instr(value, CAST('\"no_themes\"' AS BLOB)) FROM layers "
    f"WHERE record = queue.record AND name = '{SPANS}')",
}


@dataclass(frozen=True)
class Queue:
    order: Order = "file"
    scope: Scope = "all"
    layer: str = SPANS
    coder: str = ""  # each enters the random order at her own place, so that copies share the work

    @property
    def samples(self) -> bool:
        """Whether the texts that it serves make a random sample."""
        return (self.order, self.scope, self.layer) == ("random", "all", SPANS)


def default_order(study: Study) -> Order:
    """Checks made at random teach the learner most, but the turns of a talk are read in a row."""
    turns = study.rows("SELECT 1 FROM field_values WHERE name = 'speaker' LIMIT 1")
    return "file" if turns else "random"


def upcoming(study: Study, queue: Queue, after: int | None = None, count: int = 1) -> list[int]:
    """The next texts to code, going round to those that were skipped."""
    if queue.layer != SPANS:
        left = [number for number in unfinished(study, queue.layer) if number != after]
        return sorted(left, key=lambda number: number < (after or 0))[:count]
    if queue.samples:
        return _at_random(study, queue.coder, after, count)
    keys = _KEYS[queue.order]
    select = f"SELECT record FROM queue WHERE {_SCOPES[queue.scope]} AND record != ?1"
    found = []
    if after is not None and _marks_a_place(study, queue, after):
        later = f"({keys}) > (SELECT {keys} FROM queue WHERE record = ?1)"
        found = study.column(f"{select} AND {later} ORDER BY {keys} LIMIT ?2", after, count)
    if len(found) < count:
        found += study.column(f"{select} ORDER BY {keys} LIMIT ?2", after or 0, count)
    return list(dict.fromkeys(found))[:count]


def skip(study: Study, queue: Queue, number: int) -> None:
    """Notes that the coder left a text that was served to her, so that the queue goes past it."""
    if queue.samples and queue.coder:
        with acting(study, queue.coder, "skip", undoable=False) as action:
            action.put(number, served_layer(queue.coder), True)


def _at_random(study: Study, coder: str, after: int | None, count: int) -> list[int]:
    """The first unread texts in her random order, wherever she has been meanwhile.

    So a new import comes first, until it has caught up. Before it come the texts that others wait
    for, and those of a draw. Those that she skipped come last, or first when she starts afresh.
    """
    layer, entry = served_layer(coder), entry_rank(coder)
    was_served = "EXISTS (SELECT 1 FROM layers WHERE record = queue.record AND name = ?4)"

    def first(condition: str, fresh: bool, among: Sequence[int] = ()) -> list[tuple[int, int, int]]:
        """Each as whether her order has gone round to reach it, its rank and its number."""
        found: list[tuple[int, int, int]] = []
        for lap, side in enumerate((">=", "<")):
            found += study.rows(
                f"SELECT {lap}, shuffle, record FROM queue WHERE {condition} AND record != ?1 "
                f"AND shuffle {side} ?2 AND NOT (?5 AND {was_served}) ORDER BY shuffle LIMIT ?6",
                *(after or 0, entry, json.dumps(among), layer, fresh, count - len(found)),
            )
        return found

    fresh, listed = after is not None, "record IN (SELECT value FROM json_each(?3))"
    awaited = first(f"{listed} AND +state = 'open'", fresh, owed(study, coder))
    drawn = first(f"{_IN_AUDIT} AND (+state = 'open' OR +bulk > 0 AND +state = 'done')", fresh)
    walk = first("state = 'open'", fresh)
    served = "SELECT 1 FROM layers WHERE name = ? LIMIT 1 OFFSET ?"
    if walk and not study.rows(served, layer, _AMPLE_SAMPLE):
        in_bulk = first("bulk > 0 AND +state = 'done'", fresh)
        walk = sorted([*walk, *(each for each in in_bulk if each < walk[-1])])
    skipped = first("state = 'open'", False) if fresh and len(walk) < count else []
    numbers = (number for *_, number in (*awaited, *drawn, *walk, *skipped))
    return list(dict.fromkeys(numbers))[:count]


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
    select = "SELECT record FROM queue WHERE"
    if drawn := study.column(f"{select} {_IN_AUDIT} AND +state = 'waiting' LIMIT ?", count):
        return drawn
    select += " state = 'waiting'"
    if queue.order != "random":
        return study.column(f"{select} ORDER BY record LIMIT ?", count)
    ranked = f"{select} AND shuffle >= ? ORDER BY shuffle LIMIT ?"
    return study.column(ranked, entry_rank(queue.coder), count) or study.column(ranked, 0, count)


def outdated(study: Study, fit: str, among: list[int] | None = None) -> list[int]:
    """The texts whose suggestions, or whose audit, come from another fit."""
    query = "SELECT record FROM queue WHERE fit != ? AND +state != 'waiting'"
    if not fit.endswith(WITH_THEMES):
        query += f" AND (spans > checked OR {_IN_AUDIT})"
    if among is None:
        return study.column(query, fit)
    listed = "record IN (SELECT value FROM json_each(?))"
    found = set(study.column(f"{query} AND {listed}", fit, json.dumps(among)))
    return [number for number in among if number in found]


def teaching(study: Study) -> list[int]:
    """What a learner is given: all that was read or given themes, and some bulk relabelling."""
    select = "SELECT record FROM queue WHERE teaches = ? ORDER BY shuffle LIMIT ?"
    read, bulk = study.column(select, "read", -1), study.column(select, "bulk", MOST_BULK)
    return sorted({*read, *bulk})


def audit_progress(study: Study) -> tuple[int, int]:
    """The audit's texts that were read, and all of them."""
    query = f"SELECT total(state = 'done' AND NOT bulk), count(*) FROM queue WHERE {_IN_AUDIT}"
    done, texts = study.rows(query)[0]
    return int(done), texts
