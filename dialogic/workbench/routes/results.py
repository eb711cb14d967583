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
from .dependencies import Sighted, Visit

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
def columns(visit: Sighted) -> Response:
    return visit.reply(columns=visit.reporter.call("choices"))


@router.post("/report")
def report(visit: Sighted, options: Options) -> Response:
    page, notices = visit.reporter.submit("report", _chosen(visit, options)).result()
    return visit.reply(**page, notices=visit.worded(notices))


@router.post("/excerpts")
def behind(visit: Sighted, asked: Mark) -> Response:
    places = visit.reporter.call("behind", _chosen(visit, asked.options), asked.mark)
    rows = excerpts(visit.study, places[asked.offset : asked.offset + _PAGE])
    return visit.reply(total=len(places), rows=rows)


@router.post("/audit")
def audit(visit: Sighted, sample: Sample) -> Response:
    study = visit.study
    with study.transaction():
        seed = secrets.randbits(32)
        drawn = draw_sample(candidates(study), study.having(AUDIT), sample.size, seed)
        mark_sample(study, visit.coder, drawn)
    visit.tutor.changed()
    return visit.reply(drawn=len(drawn))


@router.post("/download")
def download(visit: Sighted, asked: Download) -> Response:
    """Made whole before it is sent, so that no copy waits on the disk."""
    if asked.suffix not in _SUFFIXES.get(asked.what, ()):
        raise InputError(code="bad_request")
    if asked.what == "study":
        with scratch_folder() as folder, visit.study.transaction(write=False):
            copy_database(visit.study.database, copy := folder / f"copy{STUDY_SUFFIX}")
            suffix, content = STUDY_SUFFIX, copy.read_bytes()
    else:
        chosen = _chosen(visit, asked.options)
        suffix, content = visit.reporter.call("download", asked.what, asked.suffix, chosen)
    return Response(content, headers={"X-Suffix": suffix}, media_type="application/octet-stream")


def _chosen(visit: Visit, options: Options) -> dict[str, Any]:
    return options.model_dump() | {"language": visit.language}
