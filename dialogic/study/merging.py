"""Brings in a colleague's copy of the study, and makes the copy to send her."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from ..atomic import atomic_path
from ..inference.errors import InputError
from ..inference.message import gettext
from .database import back_up, connect, explained
from .erasing import covered
from .history import put_on_stack, settle_undoings_of
from .log.derived import Deriver
from .log.entries import CODING, FIELDS, MERGE, OF_STUDY, TEXT, WORDING, write_step
from .log.spreading import mask_older_editions, replaced_names, spread
from .log.union import Side, Union
from .log.wording import moved_spans
from .store import AUDIT, BLIND, STUDY, Study
from .sweeping import erase_texts, show_masks, sweep
from .teams import conflicts


class Merged(NamedTuple):
    matched: int  # texts that both copies have
    added: int  # texts that this study did not have
    decisions: dict[str, int]  # by coder, the steps that this study did not have
    changed: list[int]  # texts whose coding, wording or fields changed
    conflicts: list[int]  # texts with a new decision, on which coders differ and have no consensus
    erased: int  # texts taken out of this study, since they were erased from the copy
    replaced: int  # texts in which a name went
    left_out: int  # texts of the copy that were erased from this study
    samples: list[str]  # coders whose blind sample starts
    backup: Path | None = None
    # Texts in which both copies changed the same thing apart, so that the earlier change gives way.
    overruled: Mapping[str, list[int]] = MappingProxyType({})
    nothing_new: bool = False


def merge_study(study: Study, coder: str, path: Path, dry_run: bool = False) -> Merged:
    """Makes the study's log the union of its own and that of the copy at `path`, after a backup.

    Undo takes back all of it but the erasures and the replaced names.
    """
    with closing(Study.open(path, migrate=False)) as copy:
        with study.transaction(write=False), copy.transaction(write=False):
            union = Union(study, copy)
            if not union.shared and union.ours.texts:
                raise InputError(
                    gettext("None of this file's texts is in the study."),
                    gettext("To bring in new texts, add the file to the study instead."),
                    code="merge_unrelated",
                )
            if not union:
                matched, left_out = _shared(union)
                return Merged(matched, 0, {}, [], [], 0, 0, left_out, [], nothing_new=True)
            backup = None if dry_run else back_up(study.database, study.path)
        with study.rehearsal() if dry_run else study.transaction(), copy.transaction(write=False):
            merged = _take(Union(study, copy), coder)  # compared again, now that nobody can write
    if not dry_run:
        sweep(study)
    return merged._replace(backup=backup)


def find_copy(path: Path, among: Iterable[Path]) -> Path | None:
    """The first of these studies that began with the same text as the one at `path`."""

    def first_text(study: Path) -> list[int]:
        with closing(Study.open(study, migrate=False)) as opened:
            return opened.column("SELECT id FROM texts ORDER BY number LIMIT 1")

    wanted = first_text(path)
    for each in among:
        with suppress(InputError):  # a damaged study says so when it is opened
            if wanted and first_text(each) == wanted:
                return each
    return None


def write_copy(study: Study, target: Path) -> None:
    """Writes the study as it is sent to a colleague: with no import or merge that was undone."""
    with (
        atomic_path(target, private=True) as scratch,
        explained(target),
        closing(Study(scratch, connect(scratch, "rwc"))) as copy,
    ):
        with study.transaction(write=False):
            study.database.backup(copy.database)
        with copy.transaction():
            _drop_what_was_undone(copy)
        copy.rows("VACUUM")


def _drop_what_was_undone(copy: Study) -> None:
    hidden = "SELECT number FROM steps WHERE hidden OR (kind = ? AND undone)"
    copy.rows(f"DELETE FROM changes WHERE step IN ({hidden})", MERGE)
    copy.rows(f"DELETE FROM steps WHERE number IN ({hidden})", MERGE)
    copy.rows("UPDATE steps SET stack = NULL WHERE stack = 'redo'")
    deriver, gone = Deriver(copy), "erased ISNULL AND number NOT IN (SELECT record FROM queue)"
    for number in copy.column(f"DELETE FROM texts WHERE {gone} RETURNING number"):
        copy.rows("DELETE FROM changes WHERE record = ?", number)
        deriver.forget(number)
    deriver.finish()


def _shared(union: Union) -> tuple[int, int]:
    """Of the texts that they have, how many we have too, and how many we erased."""
    theirs = [
        ours for number, ours in union.shared.items() if not union.theirs.texts[number].erased
    ]
    left_out = len(union.erased.intersection(theirs))
    return len(theirs) - left_out, left_out


def _take(union: Union, coder: str) -> Merged:
    study, deriver = union.study, Deriver(union.study)
    before, open_samples = set(study.numbers()), set(study.layer_names(BLIND))
    replaced, erasures, overruled = replaced_names(union), _erasures(union), _overruled(union)
    merge = write_step(study, coder, MERGE)
    put_on_stack(study, merge.number, merge.coder)
    union.take_additions(merge.number)
    masked, older = mask_older_editions(union)
    masked.update(union.take_masks(), *(spread(study, each) for each in (*replaced, *older)))
    erase_texts(deriver, union.to_erase)
    _take_provenance(study, union.theirs.study)

    brought = "SELECT record FROM changes JOIN steps ON number = step WHERE merge = ?"
    touched = {number for number, _, _ in union.changes} | settle_undoings_of(study, merge.number)
    touched.update(study.column(brought, merge.number))
    deriver.reread()
    changed = _derive(union, deriver, touched - {STUDY}) + show_masks(deriver, masked)
    changed += deriver.finish()
    for side, its_erasures in erasures:
        unseen = set(study.numbers()) - {number for number, _, _ in side.changes}
        erase_texts(deriver, covered(study, its_erasures, unseen))
    deriver.finish()

    after, name_of = set(study.numbers()), deriver.overview.name_of
    erased = set(study.column("SELECT number FROM texts WHERE erased NOTNULL"))
    coders = (
        "SELECT coder FROM steps WHERE merge = ? AND kind != 'add' AND coder != '' ORDER BY clock"
    )
    matched, left_out = _shared(union)
    return Merged(
        matched=matched,
        added=len(after - before),
        decisions=dict(Counter(map(name_of, study.column(coders, merge.number)))),
        changed=sorted(before.intersection(changed, after)),
        conflicts=[number for number, settled in conflicts(study, touched) if not settled],
        erased=len(before & erased),
        replaced=len(masked & after),
        left_out=left_out
        + sum(
            ours in erased and not union.theirs.texts[theirs].erased
            for theirs, ours in union.new.items()
        ),
        overruled={
            part: kept for part, numbers in overruled.items() if (kept := sorted(after & numbers))
        },
        samples=[
            name_of(layer.removeprefix(BLIND))
            for layer in study.layer_names(BLIND)
            if layer not in open_samples
        ],
    )


def _overruled(union: Union) -> dict[str, set[int]]:
    """By "text", "fields" or "consensus", the texts in which the two copies made rival changes."""

    def cells(edits: list[Any]) -> dict[object, Any]:
        return dict(pair for edit in edits for entry in edit for pair in entry["fields"])

    def agreed(codings: list[Any]) -> dict[object, Any]:
        pieces = (piece for coding in codings for entry in coding for piece in entry["pieces"])
        return {x["start"]: x.get("label") for x in pieces if x.get("layer") == "consensus"}

    def wording(edits: list[Any]) -> dict[object, Any]:
        return {"text": edits[-1]["text"]}

    found: dict[str, set[int]] = {}
    parts = ("text", WORDING, wording), ("fields", FIELDS, cells), ("consensus", CODING, agreed)
    for part, kind, values in parts:
        for number, both in union.made_apart(kind).items():
            ours, theirs = values(both[0]), values(both[1])
            if any(theirs.get(key, value) != value for key, value in ours.items()):
                found.setdefault(part, set()).add(number)
    return found


def _derive(union: Union, deriver: Deriver, numbers: set[int]) -> list[int]:
    """A text that is new here, or has new cuts, takes the suggestions that it has in their copy."""
    study, copy, changed = union.study, union.theirs.study, []
    theirs = {ours: number for number, ours in union.numbers.items()}
    coded = {number for number, _, kind in union.changes if kind in (TEXT, CODING)}
    for number in sorted(numbers):
        record = dict(copy.records([theirs[number]] if number in theirs else [])).get(
            theirs.get(number, 0)
        )
        suggested = None
        if record and record.spans and number in coded and (text := deriver.wording(number)):
            suggested = moved_spans(record.spans, record.text, text)
        if deriver.text(number, suggested):
            changed.append(number)
        audit = study.get(number, AUDIT)
        if (
            record
            and record.audit
            and audit
            and not audit["spans"]
            and record.text == study.text(number)
        ):
            study.put(number, AUDIT, audit | {"spans": record.audit["spans"]})
    return changed


def _erasures(union: Union) -> list[tuple[Side, list[dict[str, object]]]]:
    """Each side's erasures that the other has not heard of. It may have added more of the same."""
    found = []
    for side, other in ((union.ours, union.theirs), (union.theirs, union.ours)):
        news = (key for key in side.changes if key[2] == OF_STUDY and key not in other.changes)
        if entries := [each for key in news for each in side.value(key) if each["did"] == "erase"]:
            found.append((side, entries))
    return found


def _take_provenance(study: Study, copy: Study) -> None:
    """Their checks keep what their model suggested, so the study names that model too."""
    ours, theirs = study.get(STUDY, "info"), copy.get(STUDY, "info")
    ours["labels"] = list(dict.fromkeys([*ours["labels"], *theirs["labels"]]))
    others = [name for name in theirs.get("models", ()) if name not in ours.get("models", ())]
    study.put(STUDY, "info", ours | {"models": [*others, *ours.get("models", ())]})
