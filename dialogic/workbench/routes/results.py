"""The report, and downloads."""

from dataclasses import replace
from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel

from ...files.registry import OUTPUT_SUFFIXES
from ...inference.errors import InputError
from ...operations.scratch import scratch_folder
from ...reports.data.options import ReportOptions
from ...study.database import STUDY_SUFFIX
from ...study.merging import write_copy
from ..views import excerpts
from ..wording import BAD_VALUE
from .coding import Number
from .dependencies import Sighted, StudyCaller

router = APIRouter()
_PAGE = 50
DOWNLOADS = {
    "records": tuple(suffix for suffix in OUTPUT_SUFFIXES if suffix != STUDY_SUFFIX),
    "italian_csv": (".csv",),
    "study": (STUDY_SUFFIX,),
    "report": (".docx", ".html", ".xlsx", ".json"),
    "figures": (".zip",),
    "agreement": (".xlsx", ".html", ".json"),
}


class Mark(BaseModel):
    options: ReportOptions
    mark: dict[Literal["by", "group", "family", "repertoire", "after", "paired", "theme"], str]
    offset: Number = 0


class Download(BaseModel):
    what: str
    suffix: str
    options: ReportOptions = ReportOptions()


@router.get("/columns")
def columns(caller: Sighted) -> Response:
    return caller.reply(columns=caller.reporter.call("choices"))


@router.post("/report")
def report(caller: Sighted, options: ReportOptions) -> Response:
    page, notices = caller.reporter.submit("report", _chosen(caller, options)).result()
    return caller.reply(**page, notices=caller.worded(notices))


@router.post("/excerpts")
def behind(caller: Sighted, asked: Mark) -> Response:
    """A page of the spans behind a bar or a row of the report."""
    places = caller.reporter.call("behind", _chosen(caller, asked.options), asked.mark)
    rows = excerpts(caller.study, places[asked.offset : asked.offset + _PAGE])
    return caller.reply(total=len(places), rows=rows)


@router.post("/download")
def download(caller: Sighted, asked: Download) -> Response:
    """Sends one of `DOWNLOADS`. It is made whole first, so that no copy waits on the disk."""
    if asked.suffix not in DOWNLOADS.get(asked.what, ()):
        raise InputError(BAD_VALUE)
    if asked.what == "study":
        with scratch_folder() as folder:
            write_copy(caller.study, copy := folder / f"copy{STUDY_SUFFIX}")
            suffix, content = STUDY_SUFFIX, copy.read_bytes()
    else:
        chosen = _chosen(caller, asked.options)
        suffix, content = caller.reporter.call("download", asked.what, asked.suffix, chosen)
    return Response(content, headers={"X-Suffix": suffix}, media_type="application/octet-stream")


def _chosen(caller: StudyCaller, options: ReportOptions) -> ReportOptions:
    return replace(options, language=caller.language)
