"""The study as a whole: its progress, its files, its repertoires, and names to replace."""

from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel

from ...inference.repertoires import FAMILIES, OTHER_FAMILY, family_name
from ...notices import collect_notices
from ...rendering.palette import SIGNS
from ...study import codebook
from ...study.database import backup_folder
from ...study.imports import add_records
from ...study.queue import default_order
from ...study.renaming import find_passages, replace_name
from ...study.teams import blind_samples
from ..uploads import Chosen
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
def summary(caller: AnyCoder) -> Response:
    study, language = caller.study, caller.language
    families = [
        {"family": family, "name": family_name(family, language), "sign": SIGNS[family]}
        for family in (*FAMILIES, OTHER_FAMILY)
    ]
    return caller.reply(
        name=study.path.stem,
        path=str(study.path),
        repertoires=codebook.repertoires(study, language),
        families=families,
        order=default_order(study),
        blind_coders=[each["coder"] for each in blind_samples(study) if each["open"]],
    )


@router.post("/status")
def status(caller: AnyCoder, watch: Watch) -> Response:
    if watch.suggestions == "hold":
        caller.scheduler.hold()
    elif watch.suggestions == "update":
        caller.scheduler.hurry()
    return caller.reply()


@router.post("/labelling")
def labelling(caller: AnyCoder, asked: Labelling) -> Response:
    caller.scheduler.set_labelling(asked.running)
    return caller.reply()


@router.post("/files")
def add_files(caller: Sighted, asked: Files) -> Response:
    with collect_notices() as notices:
        coded = caller.studies.uploads.read(asked.files, caller.study.info.labels, adding=True)
    added = add_records(caller.study, caller.coder, coded.records).numbers
    for each in asked.files:
        caller.studies.uploads.forget(each.upload)
    caller.scheduler.set_labelling(True)
    caller.scheduler.changed()
    return caller.reply(added=len(added), notices=caller.worded(notices))


@router.post("/repertoires")
def define(caller: Sighted, asked: Definition) -> Response:
    change = codebook.add_repertoire if asked.new else codebook.define
    change(caller.study, caller.coder, asked.label, asked.definition)
    return summary(caller)


@router.post("/names/count")
def count(caller: Sighted, asked: Replacement) -> Response:
    return caller.reply(found=len(find_passages(caller.study, asked.name)))


@router.post("/names/replace")
def replace(caller: Sighted, asked: Replacement) -> Response:
    found = replace_name(caller.study, caller.coder, asked.name, asked.replacement)
    caller.reporter.stop()  # it holds the old wording
    caller.scheduler.changed()
    backups = backup_folder(caller.study.path)
    return caller.reply(found=found, backups=str(backups) if any(backups.glob("*")) else None)
