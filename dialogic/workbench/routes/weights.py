"""The study's table of dialogical weights."""

from fastapi import APIRouter, Response
from pydantic import BaseModel

from ...dialogical_weights import WEIGHTS
from ...study.conventions import conventions, set_weights
from .dependencies import Sighted

router = APIRouter()


class Weights(BaseModel):
    weights: dict[str, float] | None  # None brings back the default ones


@router.get("/weights")
def weights(caller: Sighted) -> Response:
    return caller.reply(own=conventions(caller.study).weights, default=WEIGHTS)


@router.post("/weights")
def keep_weights(caller: Sighted, given: Weights) -> Response:
    set_weights(caller.study, caller.coder, given.weights)
    return caller.reply()
