"""Who is asking, about which study, and in which language."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import unquote

from fastapi import Depends, Request, Response
from fastapi.concurrency import run_in_threadpool

from ...inference.errors import InputError
from ...notices import Notice
from ...rendering.messages import page_message
from ...study.history import next_action, recent_acceptance
from ...study.queue import audit_progress
from ...study.store import SPANS, Study
from ...study.teams import blind_sample, working_layer
from ..open_studies import Desk
from ..suggestion_scheduler import Tutor
from ..views import View
from ..worker import Worker


def reply(content: object, status: int = 200) -> Response:
    """In ASCII, since a text may hold half an emoji."""
    return Response(json.dumps(content), status, media_type="application/json")


def language_of(request: Request) -> str:
    return "en" if request.headers.get("x-language") == "en" else "it"


def coder_name(typed: str) -> str:
    return " ".join("".join(filter(str.isprintable, typed)).split())


@dataclass
class Caller:
    desk: Desk
    language: str
    name: str

    @property
    def coder(self) -> str:
        if not self.name:
            raise InputError(code="coder_missing")
        return self.name

    def worded(self, notices: Iterable[Notice | InputError]) -> list[str]:
        return list(dict.fromkeys(page_message(each, self.language) for each in notices))


@dataclass
class Visit(Caller):
    study: Study
    tutor: Tutor
    reporter: Worker

    @property
    def layer(self) -> str:
        return working_layer(self.study, self.name)

    def status(self) -> View:
        study, blind = self.study, self.layer != SPANS
        return {
            "totals": study.totals(),
            "blind": blind_sample(study, self.name) if blind else None,
            "audit": audit_progress(study),
            "accepted": recent_acceptance(study, self.name),
            "undo": next_action(study, self.name, forward=False) is not None,
            "redo": next_action(study, self.name, forward=True) is not None,
            "labelling": self.tutor.labelling,
            "learning": self.tutor.learning,
            "learnt": self.tutor.learnt,
            "outdated": self.tutor.outdated,
            "problem": self.worded([self.tutor.problem])[0] if self.tutor.problem else None,
        }

    def reply(self, **content: object) -> Response:
        return reply({**content, "status": self.status()})


async def _caller(request: Request) -> Caller:
    desk: Desk = request.app.state.desk
    name = coder_name(unquote(request.headers.get("x-coder", ""))) or desk.preferences.coder
    return Caller(desk, language_of(request), name)


async def _visit(request: Request, study_id: str) -> Visit:
    caller = await _caller(request)
    desk = caller.desk
    opened = desk.opened.get(study_id) or await run_in_threadpool(desk.find, study_id)
    opened.tutor.attend()
    return Visit(desk, caller.language, caller.name, opened.study, opened.tutor, opened.reporter)


def _sighted(visit: Annotated[Visit, Depends(_visit)]) -> Visit:
    if visit.layer != SPANS:
        raise InputError(code="coding_blind")
    return visit


Anyone = Annotated[Caller, Depends(_caller)]
AnyCoder = Annotated[Visit, Depends(_visit)]
Sighted = Annotated[Visit, Depends(_sighted)]  # for whatever could show a label
