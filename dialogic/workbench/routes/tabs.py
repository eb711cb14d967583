"""What a tab needs after a reload. Filters hold her words, so they wait here, in memory."""

from collections import OrderedDict
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from .dependencies import reply

router = APIRouter()
_MOST_TABS = 50


class Tab(BaseModel):
    state: Annotated[str, Field(max_length=200_000)]  # JSON that only the page reads


@router.get("/tabs/{tab}")
async def kept(request: Request, tab: UUID) -> Response:
    return reply({"state": request.app.state.tabs.get(tab)})


@router.post("/tabs/{tab}")
async def keep(request: Request, tab: UUID, sent: Tab) -> Response:
    tabs: OrderedDict[UUID, str] = request.app.state.tabs
    tabs[tab] = sent.state
    tabs.move_to_end(tab)
    if len(tabs) > _MOST_TABS:
        tabs.popitem(last=False)
    return reply({})
