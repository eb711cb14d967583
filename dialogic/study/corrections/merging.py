"""Brings a corrected file's changes into the study, as one step that can be undone."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace

from ...inference.errors import InputError
from ...inference.message import Command, gettext
from ...records import Record
from ..codebook import admit_labels
from ..decisions import spliced
from ..history import Action, acting, past_spans
from ..log import coder_key
from ..mending import past_fields
from ..renaming import ever_replaced
from ..store import SPANS, Study
from .comparing import Changes, Comparison, LeftOut, Past
from .matching import match_records
from .stamps import CELL, Stamp, remarks, shown

_VERSIONS = "corrected:"  # a mark on a text, and a stamp's name: its file as it was merged


@dataclass
class Corrected:
    """What a corrected file changes. The lists hold the numbers of texts."""

    unmatched: int  # records that are no text of the study
    decisions: int = 0
    remarks: int = 0  # spans
    second_opinions: list[int] = field(default_factory=list)
    edited: list[int] = field(default_factory=list)
    fields: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    left_out: dict[LeftOut, list[int]] = field(default_factory=lambda: defaultdict(list))


def merge_corrections(
    study: Study,
    coder: str,
    records: Sequence[Record],
    positions: Sequence[int] = (),
    dry_run: bool = False,
) -> Corrected:
    """Takes in what was changed in these records since their export, as `coder`'s work.

    `positions` are a workbook's RECORD cells. No text is added, so none that was erased returns.
    """
    columns = {CELL + name for each in records for name in each.fields if shown(each.fields[name])}
    columns |= {kind for each in records for span in each.spans for kind, _ in remarks(span)}
    with (
        study.rehearsal() if dry_run else nullcontext(),
        acting(study, coder, "workbook") as action,
    ):
        if not (matches := match_records(study, records, positions)):
            raise InputError(
                gettext("None of this file's texts is in the study."),
                gettext("To add them, use {command}.", command=Command("add")),
                code="merge_unrelated",
            )
        done, replaced = Corrected(len(records) - len(matches)), ever_replaced(study)
        for number, ours in study.records(list(matches)):
            theirs, text_id = matches[number]
            theirs, stamp, past = _with_question_as(theirs, ours.question_field), None, Past()
            if text_id:
                stamp = Stamp(theirs.origin, text_id, coder_key(coder))
                stamp.versions = study.get(number, _VERSIONS + stamp.name) or []
            else:
                past = Past([*past_spans(study, number)], past_fields(study, number), replaced)
            changes = Comparison(ours, theirs, stamp, past, columns, coder).changes()
            if _apply(action, number, ours, changes, done) and stamp:
                stamp.add_version(theirs)
                action.put(number, _VERSIONS + stamp.name, stamp.versions)
    return done


def _with_question_as(record: Record, name: str | None) -> Record:
    """A sheet that was copied into a new workbook no longer says which field its question is."""
    if not name or record.question_field in (None, name):
        return record
    fields = {name if k == record.question_field else k: v for k, v in record.fields.items()}
    return replace(record, fields=fields, question_field=name)


def _apply(action: Action, number: int, ours: Record, changes: Changes, done: Corrected) -> bool:
    """Makes the changes and counts them. Tells whether there were any."""
    if changes.text != ours.text:
        action.edit_text(number, changes.text)
        done.edited.append(number)
    if changes.fields:
        action.set_fields(number, changes.fields)
    if changes.decisions or changes.remarks:
        admit_labels(action, (span["label"] for span in changes.spans))
        action.put(number, SPANS, changes.spans)
    if changes.second_opinions:
        spans = changes.spans
        for window in changes.second_opinions:
            spans = spliced(changes.text, spans, window)
        action.code_apart(number, spans)
        done.second_opinions.append(number)
    done.decisions += changes.decisions
    done.remarks += changes.remarks
    for name in changes.fields:
        done.fields[name].append(number)
    for each in sorted(changes.left_out):
        done.left_out[each].append(number)
    return changes.text != ours.text or any(
        (changes.fields, changes.decisions, changes.remarks, changes.second_opinions)
    )
