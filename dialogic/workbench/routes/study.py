"""The study as a whole: its progress, what it holds, more files, and its own file."""

from collections.abc import Iterable
from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel

from ...inference.errors import InputError
from ...inference.repertoires import FAMILIES, LABELS, OTHER_FAMILY, family_name
from ...messages import PageWording
from ...notices import Notice, collect_notices
from ...operations.accounts import Account, of_adding
from ...rendering.palette import SIGNS
from ...study import codebook
from ...study.imports import add_records, list_imports
from ...study.index import storable
from ...study.mending import field_names
from ...study.queue import default_order
from ...study.teams import blind_samples
from ..uploads import Chosen
from ..views import View
from ..wording import BAD_VALUE
from .dependencies import AnyCoder, Sighted, StudyCaller, reply

router = APIRouter()
_EXAMPLES = 4  # values of a field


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


class Name(BaseModel):
    name: str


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
        added_repertoires=[label for label in study.info.labels if label not in LABELS],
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


@router.get("/contents")
def contents(caller: Sighted) -> Response:
    """The study's imports, fields, themes and questions."""
    study = caller.study
    first_values = "SELECT substr(value, 1, 40) FROM field_values WHERE name = ? LIMIT ?"
    fields = [
        {"name": name, "examples": study.column(first_values, storable(name), _EXAMPLES)}
        for name in field_names(study)
    ]
    return caller.reply(
        imports=[each._asdict() for each in list_imports(study)],
        fields=fields,
        themes=study.rows("SELECT theme, count(*) FROM themes GROUP BY theme"),
        questions=study.rows(
            "SELECT id, wording FROM questions "
            "WHERE wording != '' AND id IN (SELECT question FROM queue)"
        ),
    )


@router.post("/files")
def add_files(caller: Sighted, asked: Files) -> Response:
    with collect_notices() as notices:
        coded = caller.studies.uploads.read(asked.files, caller.study.info.labels, adding=True)
    account = of_adding(add_records(caller.study, caller.coder, coded.records))
    for each in asked.files:
        caller.studies.uploads.forget(each.upload)
    caller.scheduler.set_labelling(True)
    caller.scheduler.changed()
    return caller.reply(**account_view(caller, account, notices))


@router.post("/repertoires")
def define(caller: Sighted, asked: Definition) -> Response:
    change = codebook.add_repertoire if asked.new else codebook.define
    change(caller.study, caller.coder, asked.label, asked.definition)
    return summary(caller)


@router.post("/rename")
def rename(caller: Sighted, asked: Name) -> Response:
    if not asked.name.strip():
        raise InputError(BAD_VALUE)
    return reply({"id": caller.studies.rename(caller.study.path, asked.name).id})


@router.post("/delete")
def delete(caller: Sighted) -> Response:
    caller.studies.delete(caller.study.path)
    return reply({})


def account_view(caller: StudyCaller, account: Account, notices: Iterable[Notice]) -> View:
    """What an import or a merge takes and leaves out, in the page's words."""
    say = PageWording(caller.language)
    return {
        "taken": list(map(say, account.taken)),
        "left_out": list(map(say, account.left_out)),
        "notices": caller.worded(notices),
        "erases": account.erases,
        "backup": account.backup and account.backup.name,
    }
