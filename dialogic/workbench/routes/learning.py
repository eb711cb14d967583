"""The random sample, and finding themes."""

from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from ...operations import sampling
from ...reports.data.options import ReportOptions
from ...study.search import Filter
from ...study.theming import give_theme
from .coding import Number
from .dependencies import Sighted, reply

router = APIRouter()
Count = Annotated[int, Field(ge=1, lt=2**31)]


class Width(BaseModel):
    width: Annotated[float, Field(ge=0.001, le=1)]


class Draw(BaseModel):
    size: Count


class GroupDraw(BaseModel):
    options: ReportOptions
    mark: dict[Literal["by", "group"], str]
    more: Count


class Among(BaseModel):
    filter: Filter


class GivenTheme(BaseModel):
    places: list[tuple[Number, Number, Number]]
    theme: str


@router.post("/sample")
def sample(caller: Sighted, wanted: Width) -> Response:
    """How far the sample has come. A child works it out, so that no key waits."""
    early = sampling.early_progress(caller.study)
    return reply(early or caller.scheduler.ask("progress", wanted.width))


@router.post("/audit")
def draw(caller: Sighted, asked: Draw) -> Response:
    """Draws a random sample of texts to check."""
    drawn = sampling.draw(caller.study, caller.coder, asked.size)
    caller.scheduler.changed()
    return caller.reply(drawn=drawn)


@router.post("/audit/group")
def draw_group(caller: Sighted, asked: GroupDraw) -> Response:
    """Draws more texts of one of a report's groups."""
    options = replace(asked.options, language=caller.language)
    group = {number for number, _ in caller.reporter.call("behind", options, asked.mark)}
    drawn = sampling.draw_group(caller.study, caller.coder, group, asked.more)
    caller.scheduler.changed()
    return caller.reply(drawn=drawn)


@router.post("/phrases")
def phrases(caller: Sighted, among: Among) -> Response:
    return reply(caller.scheduler.ask("phrases", among.filter))


@router.post("/themes/give")
def give(caller: Sighted, given: GivenTheme) -> Response:
    outcome = give_theme(caller.study, caller.coder, given.places, given.theme)
    caller.scheduler.changed()
    return caller.reply(**outcome._asdict())
