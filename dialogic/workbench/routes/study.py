"""The study as a whole: its progress, its files, its repertoires, and names to replace."""

from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel

from ...inference.repertoires import FAMILIES, OTHER_FAMILY, family_name
from ...notices import collect_notices
from ...rendering.palette import SIGNS
from ...study import codebook
from ...study.adding import add_records
from ...study.database import backup_folder
from ...study.queue import default_order
from ...study.renaming import count_name, replace_name
from ...study.teams import blind_samples
from ..importing import Chosen, read_uploads
from .dependencies import AnyCoder, Sighted

router = APIRouter()


class Labelling(BaseModel):
    running: bool


class Watch(BaseModel):
    suggestions: Literal["hold", "update"] | None = None


class Files(BaseModel):
    files: list[Chosen]


class Definition(BaseModel):
    label: str
    definition: str
    new: bool = False


class Replacement(BaseModel):
    name: str
    replacement: str = ""


@router.get("")
def summary(visit: AnyCoder) -> Response:
    study, language = visit.study, visit.language
    families = [
        {"family": family, "name": family_name(family, language), "sign": SIGNS[family]}
        for family in (*FAMILIES, OTHER_FAMILY)
    ]
    return visit.reply(
        name=study.path.stem,
        path=str(study.path),
        repertoires=codebook.repertoires(study, language),
        families=families,
        order=default_order(study),
        blind_coders=[each["coder"] for each in blind_samples(study) if each["open"]],
    )


@router.post("/status")
def status(visit: AnyCoder, watch: Watch) -> Response:
    if watch.suggestions == "hold":
        visit.tutor.hold()
    elif watch.suggestions == "update":
        visit.tutor.hurry()
    return visit.reply()


@router.post("/labelling")
def labelling(visit: AnyCoder, asked: Labelling) -> Response:
    visit.tutor.set_labelling(asked.running)
    return visit.reply()


@router.post("/files")
def add_files(visit: Sighted, asked: Files) -> Response:
    with collect_notices() as notices:
        coded = read_uploads(visit.desk.uploads, asked.files, visit.study.info.labels, later=True)
    added = add_records(visit.study, visit.coder, coded.records)
    for each in asked.files:
        visit.desk.uploads.forget(each.upload)
    visit.tutor.set_labelling(True)
    visit.tutor.changed()
    return visit.reply(added=len(added), notices=visit.worded(notices))


@router.post("/repertoires")
def define(visit: Sighted, asked: Definition) -> Response:
    change = codebook.add_repertoire if asked.new else codebook.define
    change(visit.study, visit.coder, asked.label, asked.definition)
    return summary(visit)


@router.post("/names/count")
def count(visit: Sighted, asked: Replacement) -> Response:
    return visit.reply(found=count_name(visit.study, asked.name))


@router.post("/names/replace")
def replace(visit: Sighted, asked: Replacement) -> Response:
    found = replace_name(visit.study, asked.name, asked.replacement)
    visit.reporter.stop()  # it holds the old wording
    visit.tutor.changed()
    backups = backup_folder(visit.study.path)
    return visit.reply(found=found, backups=str(backups) if any(backups.glob("*")) else None)
