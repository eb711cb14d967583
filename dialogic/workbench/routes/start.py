"""The start page: recent studies, uploads, and new studies."""

import os
import shutil
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal
from urllib.parse import unquote

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from ... import __version__
from ...atomic import atomic_path
from ...files.registry import CODED_SUFFIXES, TABLE_SUFFIXES, suffixes_of
from ...inference.errors import InputError
from ...inference.message import gettext
from ...messages import LANGUAGES, PageWording
from ...notices import collect_notices
from ...operations.importing import preview_upload
from ...project_files import project_file
from ...provenance import Provenance
from ...records import Record
from ...reports.data.options import ReportOptions
from ...study.files import write_study
from ...study.merging import find_copy
from ...study.store import Study
from ..open_studies import study_id
from ..uploads import MAX_UPLOAD_BYTES, Chosen
from ..views import preview_view
from ..wording import worded
from .dependencies import Anyone, Caller, coder_name, reply
from .results import DOWNLOADS

router = APIRouter()
_EXAMPLE = gettext("Example, the neighbourhood")
_MOST_DETAILS, _LONGEST_DETAIL = 1_000, 2_000  # lines, and characters of each
_FORMATS = {  # for the drop boxes
    "surveys": (*TABLE_SUFFIXES, *suffixes_of("archive")),
    "interviews": suffixes_of("prose", "subtitles"),
    "coded": suffixes_of("project", "json_lines"),
    "mergeable": CODED_SUFFIXES,
}


class Preferences(BaseModel):
    language: Literal["it", "en"] | None = None
    coder: str | None = None


class NewStudy(BaseModel):
    name: str
    files: list[Chosen]


class Existing(BaseModel):
    path: str = ""
    upload: str | None = None


@dataclass(frozen=True, kw_only=True)
class Previewed(Chosen):
    labels: tuple[str, ...] = ()


@router.get("/start")
def start(caller: Anyone) -> Response:
    """What the page needs before it draws: studies, preferences, formats and defaults."""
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
            "version": __version__,
            "first": studies.first,
            "folder": str(studies.folder),
            "language": studies.preferences.language,
            "coder": studies.preferences.coder,
            "limit": MAX_UPLOAD_BYTES,
            "formats": _FORMATS,
            "downloads": DOWNLOADS,
            "report_options": asdict(ReportOptions()),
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
    """How an upload would be read with these choices."""
    found, coding = preview_upload(caller.studies.uploads.get(chosen.upload), chosen, chosen.labels)
    problem = found.problem and worded(found.problem, caller.language)
    details = {
        worded(notice, caller.language): _listed(lines)
        for notice in found.notices
        if isinstance(lines := notice.facts.get("details"), list) and lines
    }
    said = {"notices": caller.worded(found.notices), "details": details, "problem": problem}
    return reply(preview_view(found, coding) | said | {"foreign": found.is_foreign})


def _listed(lines: list[str]) -> list[str]:
    """What a notice is about, cut to what a page can hold."""
    shown = [x if len(x) <= _LONGEST_DETAIL else x[:_LONGEST_DETAIL] + "…" for x in lines]
    return shown[:_MOST_DETAILS] + ["…"] * (len(shown) > _MOST_DETAILS)


@router.post("/studies")
def create(caller: Anyone, asked: NewStudy) -> Response:
    with collect_notices() as notices:
        coded = caller.studies.uploads.read(asked.files)
    key = _create(caller, asked.name, coded.records, coded.info)
    for each in asked.files:
        caller.studies.uploads.forget(each.upload)
    return reply({"id": key, "notices": caller.worded(notices)})


@router.post("/example")
def example(caller: Anyone) -> Response:
    """Opens the example study, and makes it the first time."""
    from ...files.sources import read_files

    names = {language: PageWording(language)(_EXAMPLE) for language in LANGUAGES}
    for path in caller.studies.known_paths():
        if path.parent == caller.studies.folder and path.stem in names.values():
            return reply({"id": caller.studies.open(path).id})
    with collect_notices():
        coded = read_files([project_file("examples/neighbourhood.csv")])
    return reply({"id": _create(caller, names[caller.language], coded.records, coded.info)})


@router.post("/twin")
def twin(caller: Anyone, asked: Existing) -> Response:
    """The known study, if any, of which a dropped one is a copy."""
    with caller.studies.uploads.get(asked.upload or "").on_disk() as sent:
        found = find_copy(sent, caller.studies.known_paths())
    return reply({"twin": found and {"id": study_id(found), "name": found.stem}})


@router.post("/open")
def open_existing(caller: Anyone, asked: Existing) -> Response:
    """Opens a study by its path, or copies a dropped one: a browser does not tell its place."""
    studies = caller.studies
    if asked.upload is None:
        typed = Path(os.path.expanduser(asked.path.strip(' "')))  # noqa: PTH111 (never raises)
        if not os.path.isfile(typed):  # noqa: PTH113 (false for any name that cannot be one)
            raise InputError(gettext("The study {file} was not found.", file=typed))
        return reply({"id": studies.open(typed).id})
    try:
        with studies.uploads.get(asked.upload).on_disk() as sent, studies.lock:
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
