"""The list of spans."""

from fastapi import APIRouter, Response
from pydantic import BaseModel

from ...study.search import Filter, decide_all, field_values, questions, search, themes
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
def filters(visit: Sighted) -> Response:
    study = visit.study
    asked = questions(study)
    wordings = {wording.strip() for _, wording in asked}
    fields = [pair for pair in field_values(study).items() if not wordings.issuperset(pair[1])]
    return reply({"questions": asked, "fields": fields, "themes": themes(study)})


@router.get("/themes")
def used_themes(visit: Sighted) -> Response:
    return reply(themes(visit.study))


@router.post("/search")
def found(visit: Sighted, asked: Search) -> Response:
    visit.tutor.hold()
    total, stamp, places = search(visit.study, asked.filter, asked.offset)
    return visit.reply(total=total, stamp=stamp, rows=excerpts(visit.study, places))


@router.post("/bulk")
def bulk(visit: Sighted, made: BulkDecision) -> Response:
    outcome = decide_all(visit.study, visit.coder, made.filter, made.stamp, made.label)
    visit.tutor.changed()
    return visit.reply(**outcome._asdict())


@router.post("/outliers")
def outliers(visit: Sighted) -> Response:
    """The checked spans that disagree most with the rest of the study."""
    rows = [
        view | {"expected": expected}
        for number, start, expected in visit.tutor.outliers()
        for view in excerpts(visit.study, [(number, start)])
    ]
    return visit.reply(rows=rows)
