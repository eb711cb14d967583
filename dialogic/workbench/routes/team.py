"""Blind samples, merging, and consensus."""

from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from ...inference.errors import InputError
from ...notices import collect_notices
from ...study import teams
from ...study.codebook import check_label
from ...study.database import STUDY_SUFFIX
from ...study.decisions import overlapping
from ...study.merging import merge_records, merge_study
from ...study.snapshots import snapshot
from ..importing import for_page
from ..views import View, heading, span_views
from .coding import Number
from .dependencies import AnyCoder, Sighted, Visit, coder_name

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
def team(visit: Sighted) -> Response:
    study = visit.study
    conflicts = [
        {"record": number, "settled": settled, "opening": study.text(number)[:_OPENING]}
        for number, settled in teams.conflicts(study)
    ]
    shared = len(teams.shared_numbers(study))
    return visit.reply(samples=teams.blind_samples(study), conflicts=conflicts, shared=shared)


@router.post("/agreement")
def agreement(visit: Sighted) -> Response:
    return visit.reply(**visit.reporter.call("agreement", visit.language))


@router.post("/blind")
def draw_blind(visit: Sighted, sample: BlindSample) -> Response:
    if not (second := coder_name(sample.coder)):
        raise InputError(code="coder_missing")
    drawn = teams.draw_blind_sample(visit.study, visit.coder, second, sample.size, sample.keep_cuts)
    return visit.reply(drawn=drawn)


@router.post("/blind/end")
def end_blind(visit: AnyCoder) -> Response:
    teams.end_blind(visit.study, visit.coder)
    return visit.reply()


@router.post("/compare")
def compare(visit: Sighted, text: Text) -> Response:
    return visit.reply(**_comparison(visit, text.record))


@router.post("/settle")
def settle(visit: Sighted, made: Consensus) -> Response:
    if made.label:
        check_label(visit.study, made.label)
    chosen = made.start, made.side, made.label
    teams.settle(visit.study, visit.coder, made.record, made.seen, *chosen)
    visit.tutor.changed()
    return visit.reply(**_comparison(visit, made.record))


@router.post("/merge")
def merge(visit: Sighted, asked: Merge) -> Response:
    from ...files.coded import read_coded

    study, uploads = visit.study, visit.desk.uploads
    try:
        with uploads.on_disk(asked.upload) as path, collect_notices() as notices:
            sender = coder_name(asked.sender) or path.stem
            if path.suffix.lower() == STUDY_SUFFIX:
                merged = merge_study(study, visit.coder, path, sender)
            else:
                try:
                    coded = read_coded(path, study.info.labels)
                except InputError as problem:
                    raise for_page(problem, path) from None
                merged = merge_records(study, visit.coder, coded.records, sender, coded.numbers)
    finally:
        uploads.forget(asked.upload)
    visit.tutor.changed()
    counts = merged._asdict() | {"conflicts": len(merged.conflicts), "backup": merged.backup.name}
    return visit.reply(**counts, notices=visit.worded(notices))


def _comparison(visit: Visit, number: int) -> View:
    record, seen = snapshot(visit.study, number)
    originals, parts = teams.compare(visit.study, number)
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
