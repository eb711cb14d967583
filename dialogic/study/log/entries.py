"""Reads and writes the log's two tables, `steps` and `changes`."""

import secrets
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import blake2b
from typing import Any

from ..store import Study, decode, encode
from . import coder_key
from .masks import Mask, shown

# The kinds of change. A step has at most one of each kind on a text.
TEXT = "text"  # as it was imported, with its fields
WORDING = "wording"
FIELDS = "fields"
CODING = "coding"
DRAWN = "drawn:"  # and a coder's key: into her blind sample. Her work there is `store.BLIND`
MARK = "mark:"  # and its name
OF_STUDY = "study"  # a list of what the step did to the study as a whole

# The kind of a step of this copy alone, which stands in its undo stack for those that it brought.
MERGE = "merge_here"

Order = tuple[int, int]  # a step's clock, then its id


@dataclass(slots=True)
class Change:
    row: int
    step: int  # its id, which is the same in every copy
    clock: int
    coder: str  # her key
    undone: bool
    hidden: bool  # it came by a merge that was undone
    kind: str
    stored: Any
    masks: list[Mask]
    value: Any  # with the masks' replacements

    @property
    def order(self) -> Order:
        return self.clock, self.step

    @property
    def live(self) -> bool:
        return not (self.undone or self.hidden)


@dataclass(frozen=True)
class Step:
    number: int  # in this copy
    id: int
    clock: int
    coder: str  # her key


def identity(*parts: object) -> int:
    """An id that follows from these values, and so is the same wherever it is worked out."""
    return int.from_bytes(blake2b(encode(parts) or b"", digest_size=8).digest()) >> 1


def format1_first_step(edition: int) -> int:
    """The id of the step with a migrated study's first texts. Replacing a name rewrote those."""
    return identity("format 1", edition)


def read_changes(study: Study, number: int) -> list[Change]:
    """All the changes on a text, or on the study, oldest first."""
    changes = []
    for *head, value, stored_masks in study.rows(
        "SELECT changes.rowid, id, clock, coder, undone, hidden, changes.kind, value, masks "
        "FROM changes JOIN steps ON number = step WHERE record = ?",
        number,
    ):
        stored, masks = decode(value), read_masks(stored_masks)
        changes.append(Change(*head, stored, masks, shown(stored, masks)))  # type: ignore[call-arg]
    return sorted(changes, key=lambda change: change.order)


def read_masks(stored: bytes | None) -> list[Mask]:
    return [Mask(*each) for each in decode(stored) or ()]


def write_step(
    study: Study,
    coder: str,
    kind: str,
    target: int | None = None,
    past: tuple[int, int, str] | None = None,
) -> Step:
    """Logs a step as made now or, with `past`, under that id, clock and time.

    Its clock is the time in microseconds, or else one more than any that this copy has seen. So a
    step comes after all that its coder could know of, however wrong a computer's clock is.
    """
    step_id, clock, when = past or (
        secrets.randbits(63),
        max(time.time_ns() // 1000, study.clock + 1),
        datetime.now(UTC).isoformat(timespec="seconds"),
    )
    key = coder_key(coder)
    (number,) = study.column(
        "INSERT INTO steps (id, clock, coder, time, kind, target) VALUES (?, ?, ?, ?, ?, ?) "
        "RETURNING number",
        *(step_id, clock, key, when, kind, target),
    )
    return Step(number, step_id, clock, key)


def write_change(study: Study, step: Step, number: int, kind: str, value: Any) -> None:
    """A list is added to what the step has logged there already. Any other value replaces it."""
    place = number, step.number, kind
    insert = "INSERT OR IGNORE INTO changes (record, step, kind, value) VALUES (?, ?, ?, ?)"
    if not study.database.execute(insert, (*place, encode(value))).rowcount:
        there = "WHERE record = ? AND step = ? AND kind = ?"
        if isinstance(value, list):
            value = decode(study.column(f"SELECT value FROM changes {there}", *place)[0]) + value
        study.rows(f"UPDATE changes SET value = ? {there}", encode(value), *place)


def settle_undoing(study: Study, target: int) -> bool:
    """Marks a step as its latest undo or redo leaves it. Says whether that changed."""
    return bool(
        study.rows(
            "UPDATE steps SET undone = NOT undone WHERE id = ?1 AND undone != coalesce(("
            "SELECT kind = 'undo' FROM steps WHERE target = ?1 AND NOT hidden "
            "ORDER BY clock DESC, id DESC LIMIT 1), 0) RETURNING 1",
            target,
        )
    )
