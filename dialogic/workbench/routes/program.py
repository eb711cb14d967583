"""The way in from a launcher, the tabs that are open, and the way out."""

from http import HTTPStatus
from pathlib import Path
from urllib.parse import quote
from uuid import UUID

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from ...inference.errors import InputError
from ..program.instance import forwarding_page
from ..program.lifetime import Lifetime
from ..wording import worded
from .dependencies import Anyone, reply

router = APIRouter()


class SecondStart(BaseModel):
    study: Path | None


def _lifetime(request: Request) -> Lifetime:
    return request.app.state.lifetime


@router.get("/enter")
async def enter(study: str = "") -> Response:
    """A stop between the private file and the page.

    A page reached straight from a file is cross-site, so a reload would go without the cookie.
    """
    return HTMLResponse(forwarding_page(f"/#/{quote(study)}/code" if study else "/#/"))


@router.post("/join")
async def join(request: Request, caller: Anyone, asked: SecondStart) -> Response:
    """Takes over a second start: opens its study, and stays for the tab that is coming."""
    if (lifetime := _lifetime(request)).ended:
        return reply({}, HTTPStatus.GONE)
    lifetime.quitting, studies = False, caller.studies
    opened = None
    try:
        if asked.study:
            opened = await run_in_threadpool(studies.open, asked.study, create=True)
    except InputError as error:
        message = worded(error, studies.preferences.language)
        return reply({"code": error.code, "message": message}, HTTPStatus.BAD_REQUEST)
    return reply({"study": opened and opened.id})


@router.put("/presence/{tab}")
async def present(request: Request, tab: UUID) -> Response:
    _lifetime(request).tab_is_open(tab)
    return reply({})


@router.delete("/presence/{tab}")
async def leave(request: Request, tab: UUID) -> Response:
    _lifetime(request).tab_closed(tab)
    return reply({})


@router.post("/quit")
async def quit_(request: Request) -> Response:
    _lifetime(request).quitting = True
    return reply({})
