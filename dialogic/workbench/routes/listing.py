"""The list of spans."""

from fastapi import APIRouter, Response
from pydantic import BaseModel

from ...study.search import Filter, absent, decide_all, field_values, questions, search, themes
from ..views import excerpts
from .coding import Number
from .dependencies import Sighted, reply

router = APIRouter()


class Search(BaseModel):
    filter: Filter
    offset: Number = 0


class BulkDecision(BaseModel):
    filter: Filter
    stamp: str
    label: str | None = None


@router.get("/filters")
def filters(caller: Sighted) -> Response:
    study = caller.study
    asked = questions(study)
    wordings = {wording.strip() for _, wording in asked}
    fields = [pair for pair in field_values(study).items() if not wordings.issuperset(pair[1])]
    return reply({"questions": asked, "fields": fields, "themes": themes(study)})


@router.get("/themes")
def used_themes(caller: Sighted) -> Response:
    return reply(themes(caller.study))


@router.post("/search")
def found(caller: Sighted, asked: Search) -> Response:
    caller.scheduler.hold()
    total, stamp, places = search(caller.study, asked.filter, asked.offset)
    rows, gone = excerpts(caller.study, places), [] if total else absent(caller.study, asked.filter)
    return caller.reply(total=total, stamp=stamp, rows=rows, absent=gone)


@router.post("/bulk")
def bulk(caller: Sighted, made: BulkDecision) -> Response:
    outcome = decide_all(caller.study, caller.coder, made.filter, made.stamp, made.label)
    caller.scheduler.changed()
    return caller.reply(**outcome._asdict())


@router.post("/outliers")
def outliers(caller: Sighted) -> Response:
    """The checked spans that disagree most with the rest of the study."""
    rows = [
        view | {"expected": expected}
        for number, start, expected in caller.scheduler.outliers()
        for view in excerpts(caller.study, [(number, start)])
    ]
    return caller.reply(rows=rows)
