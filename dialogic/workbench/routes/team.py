"""Blind samples, merging, and consensus."""

from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from ...inference.errors import InputError
from ...notices import collect_notices
from ...study import teams
from ...study.codebook import check_label
from ...study.decisions import overlapping
from ...study.merging import merge_study
from ...study.snapshots import snapshot
from ..views import View, heading, span_views
from ..wording import CODER_MISSING
from .coding import Number
from .dependencies import AnyCoder, Sighted, StudyCaller, coder_name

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
    sender: str = ""


@router.get("/team")
def team(caller: Sighted) -> Response:
    study = caller.study
    conflicts = [
        {"record": number, "settled": settled, "opening": study.text(number)[:_OPENING]}
        for number, settled in teams.conflicts(study)
    ]
    shared = len(teams.shared_numbers(study))
    return caller.reply(samples=teams.blind_samples(study), conflicts=conflicts, shared=shared)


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
def merge(caller: Sighted, asked: Merge) -> Response:
    """Brings in a colleague's decisions, from her copy of the study."""
    study, uploads = caller.study, caller.studies.uploads
    try:
        with uploads.get(asked.upload).on_disk() as path, collect_notices() as notices:
            merged = merge_study(study, caller.coder, path)
    finally:
        uploads.forget(asked.upload)
    caller.scheduler.changed()
    counts = {
        "matched": merged.matched,
        "added": merged.added,
        "taken": sum(merged.decisions.values()),
        "conflicts": len(merged.conflicts),
        "backup": merged.backup.name if merged.backup else "",
    }
    return caller.reply(**counts, notices=caller.worded(notices))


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
