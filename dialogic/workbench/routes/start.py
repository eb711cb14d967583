"""The start page: recent studies, uploads, and new studies."""

import os
import shutil
from contextlib import closing
from pathlib import Path
from typing import Literal
from urllib.parse import unquote

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from ...atomic import atomic_path
from ...inference.errors import InputError
from ...notices import collect_notices
from ...project_files import project_file
from ...provenance import Provenance
from ...records import Record
from ...study.files import write_study
from ...study.store import Study
from ..importing import Chosen, preview_upload, read_uploads
from ..open_studies import study_id
from ..uploads import MAX_UPLOAD_BYTES
from .dependencies import Anyone, Caller, coder_name, reply

router = APIRouter()
_EXAMPLE = {"it": "Esempio, il quartiere", "en": "Example, the neighbourhood"}


class Preferences(BaseModel):
    language: Literal["it", "en"] | None = None
    coder: str | None = None


class NewStudy(BaseModel):
    name: str
    files: list[Chosen]


class Existing(BaseModel):
    path: str = ""
    upload: str | None = None


class Previewed(Chosen):
    labels: tuple[str, ...] = ()


@router.get("/start")
def start(caller: Anyone) -> Response:
    studies = caller.studies
    known = [
        {
            "id": study_id(path),
            "name": path.stem,
            "folder": str(path.parent),
            "modified": path.stat().st_mtime,
        }
        for path in studies.known_paths()
    ]
    return reply(
        {
            "studies": known,
            "first": studies.first,
            "folder": str(studies.folder),
            "language": studies.preferences.language,
            "coder": studies.preferences.coder,
            "limit": MAX_UPLOAD_BYTES,
        }
    )


@router.post("/preferences")
def prefer(caller: Anyone, chosen: Preferences) -> Response:
    preferences = caller.studies.preferences
    preferences.language = chosen.language or preferences.language
    preferences.coder = coder_name(chosen.coder or "") or preferences.coder
    preferences.save()
    return reply({"coder": preferences.coder})


@router.post("/uploads")
async def upload(caller: Anyone, request: Request) -> Response:
    name = unquote(request.headers.get("x-name", ""))
    size = int(request.headers.get("content-length", 0))
    return reply({"upload": await caller.studies.uploads.receive(name, size, request.stream())})


@router.delete("/uploads/{key}")
def discard(caller: Anyone, key: str) -> Response:
    caller.studies.uploads.forget(key)
    return reply({})


@router.post("/preview")
def preview(caller: Anyone, chosen: Previewed) -> Response:
    choices = Chosen(**chosen.model_dump(exclude={"labels"}))
    view, notices, problem = preview_upload(caller.studies.uploads, choices, chosen.labels)
    worded = caller.worded([problem])[0] if problem else None
    return reply(view | {"notices": caller.worded(notices), "problem": worded})


@router.post("/studies")
def create(caller: Anyone, asked: NewStudy) -> Response:
    with collect_notices() as notices:
        coded = read_uploads(caller.studies.uploads, asked.files)
    key = _create(caller, asked.name, coded.records, coded.info)
    for each in asked.files:
        caller.studies.uploads.forget(each.upload)
    return reply({"id": key, "notices": caller.worded(notices)})


@router.post("/example")
def example(caller: Anyone) -> Response:
    from ...files.sources import read_files

    for path in caller.studies.known_paths():
        if path.parent == caller.studies.folder and path.stem in _EXAMPLE.values():
            return reply({"id": caller.studies.open(path).id})
    with collect_notices():
        coded = read_files([project_file("examples/neighbourhood.csv")])
    return reply({"id": _create(caller, _EXAMPLE[caller.language], coded.records, coded.info)})


@router.post("/open")
def open_existing(caller: Anyone, asked: Existing) -> Response:
    """A browser gives a dropped file's bytes and not its place, so that study is copied."""
    studies = caller.studies
    if asked.upload is None:
        typed = Path(os.path.expanduser(asked.path.strip(' "')))  # noqa: PTH111 (never raises)
        if not os.path.isfile(typed):  # noqa: PTH113 (false for any name that cannot be one)
            raise InputError(code="study_missing", name=typed.name)
        return reply({"id": studies.open(typed).id})
    try:
        with studies.uploads.on_disk(asked.upload) as sent, studies.lock:
            with closing(Study.open(sent, migrate=False)):
                path = studies.free_path(sent.stem)
            with atomic_path(path) as scratch:
                shutil.copyfile(sent, scratch)
    finally:
        studies.uploads.forget(asked.upload)
    return reply({"id": studies.open(path).id, "copied": str(path)})


def _create(caller: Caller, name: str, records: list[Record], info: Provenance) -> str:
    from ...inference.checkpoint import Checkpoint

    studies = caller.studies
    of_model = Provenance.of_model(Checkpoint(studies.model), caller.language)
    of_model.labels = list(dict.fromkeys([*of_model.labels, *info.labels]))
    of_model.models = info.after(of_model).models
    with studies.lock:
        write_study(path := studies.free_path(name), records, of_model)
    return studies.open(path).id
