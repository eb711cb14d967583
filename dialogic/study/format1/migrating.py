"""Writes a log from a study's old tables, in one transaction.

Every id and clock follows from what the study holds, so two copies that are migrated apart give
the same log for the past that they share.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from ...records import FILE_FIELD, as_text
from ..database import FORMAT, format_of, run_script
from ..fingerprints import fingerprints
from ..history import Action
from ..imports import NewText, import_entry, import_id, number_text, text_ids
from ..index import digest
from ..log.derived import Deriver
from ..log.entries import format1_first_step, identity, settle_undoing, write_step
from ..schema import FORMAT_1_HISTORY, MIGRATIONS
from ..store import BLIND, STUDY, Study, decode
from .replaying import REMOVED, Past, Replay, Waiting

_BLINDED = "blinded:"  # and a coder's name: her sample is open
_STACKS = {"done": "undo", "undone": "redo"}  # and none for "dropped"


class _Batch(NamedTuple):
    """The texts that one action added from one file."""

    action: int  # 0: the study began with them
    file: str


def migrate_format_1(study: Study) -> None:
    with study.transaction():
        if format_of(study.database) != 1:  # another program was quicker
            return
        run_script(study.database, "".join(MIGRATIONS[1:]))
        waiting = Waiting(study)
        past = _steps(study, waiting)
        _define(study, past)
        replay = Replay(study, past, waiting)
        for action, number, text in _texts(study, past):
            replay.text(action, number, text)
        _end_samples(study, past, replay, waiting)

        deriver = Deriver(study)
        deriver.reread()
        deriver.texts(study.column("SELECT number FROM texts"))
        deriver.finish()
        study.rows("DELETE FROM layers WHERE record = ? AND name GLOB ?", STUDY, f"{_BLINDED}*")
        run_script(study.database, FORMAT_1_HISTORY)
        study.rows(f"PRAGMA user_version = {FORMAT}")


def _steps(study: Study, waiting: Waiting) -> dict[int, Past]:
    """A step for each action, by its old number, and under 0 one for the study's first texts."""
    actions = study.rows("SELECT * FROM format1_actions ORDER BY id")
    began = actions[0][2] if actions else datetime.now(UTC).isoformat(timespec="seconds")
    first = write_step(study, "", "add", past=(format1_first_step(study.edition), 0, began))
    past, clock = {0: Past(Action(study, first, waiting), "add", True)}, 0
    for number, coder, time, kind, state, took_first in actions:
        query = (
            "SELECT record, layer, hex(after) FROM format1_changes WHERE action = ? ORDER BY rowid"
        )
        changes = study.rows(query, number)
        edition = any(layer == REMOVED for _, layer, _ in changes) and study.edition
        step_id = identity(number, coder, time, kind, changes, edition)
        # Each leaves room for its undo, and for the end of a blind sample.
        clock = max(clock + 3, int(datetime.fromisoformat(time).timestamp()) * 10**6)
        action = Action(study, write_step(study, coder, kind, past=(step_id, clock, time)), waiting)
        action.meet(coder)
        if state != "done":
            write_step(study, coder, "undo", step_id, (identity(step_id, "undo"), clock + 1, time))
            settle_undoing(study, step_id)
        stack = "UPDATE steps SET stack = ?, took_first = ? WHERE id = ?"
        study.rows(stack, _STACKS.get(state), took_first, step_id)
        past[number] = Past(action, kind, state == "done")
    return past


def _define(study: Study, past: dict[int, Past]) -> None:
    query = "SELECT action, before, after FROM format1_changes WHERE layer = 'codebook'"
    for number, *codebooks in study.rows(f"{query} ORDER BY rowid"):
        _define_as(past[number].action, *(decode(each) or {} for each in codebooks))
    # An undo that came after someone else's change did nothing in format 1.
    last = next(each.action for each in reversed(past.values()) if each.done)
    _define_as(last, last.overview.codebook, study.get(STUDY, "codebook") or {})


def _define_as(action: Action, before: dict[str, str], after: dict[str, str]) -> None:
    changed = [pair for pair in after.items() if pair not in before.items()]
    action.tell(*({"did": "define", "label": label, "definition": new} for label, new in changed))


def _texts(study: Study, past: dict[int, Past]) -> Iterator[tuple[Action, int, NewText]]:
    """Numbers each text as it was numbered, and logs its import."""
    added = dict(study.rows("SELECT record, action FROM format1_changes WHERE layer = ?", REMOVED))
    batches = defaultdict(list)
    for number, fields in study.rows("SELECT id, fields FROM records ORDER BY id"):
        batches[_Batch(added.get(number, 0), as_text(decode(fields).get(FILE_FIELD)))].append(
            number
        )
    taken: set[int] = set()
    names = set()
    for batch, numbers in batches.items():
        action = past[batch.action].action
        prints = fingerprints([replace(each, spans=[]) for _, each in study.records(numbers)])
        series = identity(*(each.cells for each in prints))
        if batch.action:  # a merge may have brought only part of the file, or several as one
            apart = [each._replace(row=identity(each.cells, each.answer)) for each in prints]
            ids = list(text_ids(identity(batch.file), apart, taken))
        else:
            ids = list(text_ids(series, prints, taken))
        origin = {"file": batch.file, "import": import_id(ids), "series": series}
        # Files of one name stay as they were, since nothing tells which respondents had an id.
        action.tell(import_entry(origin, 0) | ({"named": series} if batch.file in names else {}))
        names.add(batch.file)
        for (number, record), text_id, each in zip(
            study.records(numbers), ids, prints, strict=True
        ):
            text = NewText(record, text_id, each, origin | {"edition": study.edition})
            number_text(study, text, number)
            ranked = "UPDATE queue SET shuffle = ?, import_id = ? WHERE record = ?"
            study.rows(ranked, digest(str(text_id)), origin["import"], number)
            yield action, number, text


def _end_samples(study: Study, past: dict[int, Past], replay: Replay, waiting: Waiting) -> None:
    """Format 1 did not keep when a sample ended, so it ends with the last thing done in it."""
    for layer, samples in replay.samples.items():
        if not study.get(STUDY, _BLINDED + (coder := layer.removeprefix(BLIND))):
            last = "SELECT max(action) FROM format1_changes WHERE layer = ?"
            step = past[study.column(last, layer)[0]].action.step
            (time,) = study.column("SELECT time FROM steps WHERE id = ?", step.id)
            when = identity(step.id, "end", layer), step.clock + 2, time
            action = Action(study, write_step(study, coder, "blind_end", past=when), waiting)
            action.tell({"did": "end", "samples": sorted(samples)})
