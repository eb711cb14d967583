"""The report, the audit sample, and downloads."""

import secrets
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from ...inference.errors import InputError
from ...learning.audit import draw_sample
from ...study.auditing import candidates, mark_sample
from ...study.database import STUDY_SUFFIX, copy_database
from ...study.store import AUDIT
from ..scratch import scratch_folder
from ..views import excerpts
from .coding import Number
from .dependencies import Sighted, StudyCaller

router = APIRouter()
_PAGE = 50
_SUFFIXES = {
    "records": (".xlsx", ".csv", ".tsv", ".jsonl", ".qdpx", ".json"),
    "italian_csv": (".csv",),
    "study": (STUDY_SUFFIX,),
    "report": (".docx", ".html", ".xlsx", ".json"),
    "figures": (".zip",),
    "agreement": (".xlsx", ".html", ".json"),
}


class Options(BaseModel):
    by: list[str] = []
    paired: str | None = None
    where: list[str] = []
    bands: dict[str, list[float]] = {}
    unit: Literal["spans", "words"] = "spans"
    dates: Literal["day", "month", "year"] = "month"
    id_column: str | None = None
    texts: bool = True


class Mark(BaseModel):
    options: Options
    mark: dict[Literal["by", "group", "family", "repertoire", "after"], str]
    offset: Number = 0


class Sample(BaseModel):
    size: Annotated[int, Field(ge=1)]


class Download(BaseModel):
    what: str
    suffix: str
    options: Options = Options()


@router.get("/columns")
def columns(caller: Sighted) -> Response:
    return caller.reply(columns=caller.reporter.call("choices"))


@router.post("/report")
def report(caller: Sighted, options: Options) -> Response:
    page, notices = caller.reporter.submit("report", _chosen(caller, options)).result()
    return caller.reply(**page, notices=caller.worded(notices))


@router.post("/excerpts")
def behind(caller: Sighted, asked: Mark) -> Response:
    places = caller.reporter.call("behind", _chosen(caller, asked.options), asked.mark)
    rows = excerpts(caller.study, places[asked.offset : asked.offset + _PAGE])
    return caller.reply(total=len(places), rows=rows)


@router.post("/audit")
def audit(caller: Sighted, sample: Sample) -> Response:
    study = caller.study
    with study.transaction():
        seed = secrets.randbits(32)
        drawn = draw_sample(candidates(study), study.having(AUDIT), sample.size, seed)
        mark_sample(study, caller.coder, drawn)
    caller.scheduler.changed()
    return caller.reply(drawn=len(drawn))


@router.post("/download")
def download(caller: Sighted, asked: Download) -> Response:
    """Made whole before it is sent, so that no copy waits on the disk."""
    if asked.suffix not in _SUFFIXES.get(asked.what, ()):
        raise InputError(code="bad_request")
    if asked.what == "study":
        with scratch_folder() as folder, caller.study.transaction(write=False):
            copy_database(caller.study.database, copy := folder / f"copy{STUDY_SUFFIX}")
            suffix, content = STUDY_SUFFIX, copy.read_bytes()
    else:
        chosen = _chosen(caller, asked.options)
        suffix, content = caller.reporter.call("download", asked.what, asked.suffix, chosen)
    return Response(content, headers={"X-Suffix": suffix}, media_type="application/octet-stream")


def _chosen(caller: StudyCaller, options: Options) -> dict[str, Any]:
    return options.model_dump() | {"language": caller.language}
