"""Blind samples, merging, and consensus."""

from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from ...inference.errors import InputError
from ...notices import collect_notices
from ...operations.merge import is_study, merge
from ...operations.options import StudyOptions
from ...study import teams
from ...study.codebook import check_label
from ...study.decisions import overlapping
from ...study.snapshots import snapshot
from ..views import View, heading, span_views
from ..wording import CODER_MISSING
from .coding import Number
from .dependencies import AnyCoder, Sighted, StudyCaller, coder_name
from .erasing import forget_old_texts
from .study import account_view

router = APIRouter()
_OPENING = 120  # characters of a text, in the list of conflicts


class BlindSample(BaseModel):
    coder: str
    size: Annotated[int, Field(ge=1)]
    keep_cuts: bool = False


class Text(BaseModel):
    record: Number


class Consensus(BaseModel):
    record: Number
    seen: str
    start: Number
    side: str | None = None
    label: str | None = None


class Merge(BaseModel):
    upload: str
    coder: str = ""  # whose a file's corrections are, if not the present coder's
    dry_run: bool = False


@router.get("/team")
def team(caller: Sighted) -> Response:
    study = caller.study
    conflicts = [
        {"record": number, "settled": settled, "opening": study.text(number)[:_OPENING]}
        for number, settled in teams.conflicts(study)
    ]
    shared = len(teams.shared_numbers(study))
    samples, owed = teams.blind_samples(study), teams.owed(study, caller.name)
    return caller.reply(samples=samples, owed=owed, conflicts=conflicts, shared=shared)


@router.post("/agreement")
def agreement(caller: Sighted) -> Response:
    return caller.reply(**caller.reporter.call("agreement", caller.language))


@router.post("/blind")
def draw_blind(caller: Sighted, sample: BlindSample) -> Response:
    if not (second := coder_name(sample.coder)):
        raise InputError(CODER_MISSING)
    drawn = teams.draw_blind_sample(
        caller.study, caller.coder, second, sample.size, sample.keep_cuts
    )
    return caller.reply(drawn=drawn)


@router.post("/blind/end")
def end_blind(caller: AnyCoder) -> Response:
    teams.end_blind(caller.study, caller.coder)
    return caller.reply()


@router.post("/compare")
def compare(caller: Sighted, text: Text) -> Response:
    return caller.reply(**_comparison(caller, text.record))


@router.post("/settle")
def settle(caller: Sighted, made: Consensus) -> Response:
    if made.label:
        check_label(caller.study, made.label)
    chosen = made.start, made.side, made.label
    teams.settle(caller.study, caller.coder, made.record, made.seen, *chosen)
    caller.scheduler.changed()
    return caller.reply(**_comparison(caller, made.record))


@router.post("/merge")
def merge_upload(caller: Sighted, asked: Merge) -> Response:
    """Merges a colleague's copy, or a corrected file. The upload stays after a dry run."""
    uploads = caller.studies.uploads
    with uploads.get(asked.upload).on_disk() as path, collect_notices() as notices:
        names_coders = is_study(path)
        coder = ("" if names_coders else coder_name(asked.coder)) or caller.coder
        account = merge(caller.study, path, StudyOptions(coder=coder, dry_run=asked.dry_run))
    if not asked.dry_run:
        uploads.forget(asked.upload)
        forget_old_texts(caller)
        caller.scheduler.set_labelling(True)
    return caller.reply(**account_view(caller, account, notices), names_coders=names_coders)


def _comparison(caller: StudyCaller, number: int) -> View:
    record, seen = snapshot(caller.study, number)
    originals, parts = teams.compare(caller.study, number)
    codings = [*originals.values(), record.spans]
    rows = [
        part
        | {
            "sides": [
                span_views(record.text, overlapping(spans, part["start"], part["end"]))
                for spans in codings
            ]
        }
        for part in parts
    ]
    return heading(number, record) | {"coders": list(originals), "rows": rows, "seen": seen}
