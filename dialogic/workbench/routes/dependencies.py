"""Who is asking, about which study, and in which language."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import unquote

from fastapi import Depends, Request, Response
from fastapi.concurrency import run_in_threadpool

from ...inference.errors import InputError
from ...inference.message import gettext
from ...notices import Notice
from ...study.history import next_action, recent_acceptance
from ...study.queue import audit_progress
from ...study.store import SPANS, Study
from ...study.teams import blind_sample, working_layer
from ..open_studies import OpenStudies
from ..suggestion_scheduler import SuggestionScheduler
from ..views import View
from ..wording import CODER_MISSING, worded
from ..worker import Worker


def reply(content: object, status: int = 200) -> Response:
    """Answers in JSON. It is ASCII, since a text may hold half an emoji."""
    return Response(json.dumps(content), status, media_type="application/json")


def language_of(request: Request) -> str:
    return "en" if request.headers.get("x-language") == "en" else "it"


def coder_name(typed: str) -> str:
    """Tidies a typed name: single spaces, and printable characters only."""
    return " ".join("".join(filter(str.isprintable, typed)).split())


@dataclass
class Caller:
    """Whoever sent a request."""

    studies: OpenStudies
    language: str
    name: str

    @property
    def coder(self) -> str:
        if not self.name:
            raise InputError(CODER_MISSING)
        return self.name

    def worded(self, notices: Iterable[Notice | InputError]) -> list[str]:
        return list(dict.fromkeys(worded(each, self.language) for each in notices))


@dataclass
class StudyCaller(Caller):
    """Whoever sent a request about a study, with that study."""

    study: Study
    scheduler: SuggestionScheduler
    reporter: Worker

    @property
    def layer(self) -> str:
        return working_layer(self.study, self.name)

    def status(self) -> View:
        """The study's progress, which goes with every reply."""
        study, blind = self.study, self.layer != SPANS
        return {
            "totals": study.totals(),
            "blind": blind_sample(study, self.name) if blind else None,
            "audit": audit_progress(study),
            "accepted": recent_acceptance(study, self.name),
            "undo": next_action(study, self.name, forward=False) is not None,
            "redo": next_action(study, self.name, forward=True) is not None,
            "labelling": self.scheduler.labelling,
            "learning": self.scheduler.learning,
            "learnt": self.scheduler.learnt,
            "outdated": self.scheduler.outdated,
            "problem": self.scheduler.problem and worded(self.scheduler.problem, self.language),
        }

    def reply(self, **content: object) -> Response:
        return reply({**content, "status": self.status()})


async def _caller(request: Request) -> Caller:
    studies: OpenStudies = request.app.state.studies
    name = coder_name(unquote(request.headers.get("x-coder", ""))) or studies.preferences.coder
    return Caller(studies, language_of(request), name)


async def _study_caller(request: Request, study_id: str) -> StudyCaller:
    caller = await _caller(request)
    studies = caller.studies
    opened = studies.opened.get(study_id) or await run_in_threadpool(studies.find, study_id)
    opened.scheduler.attend()
    return StudyCaller(
        studies, caller.language, caller.name, opened.study, opened.scheduler, opened.reporter
    )


def _sighted(caller: Annotated[StudyCaller, Depends(_study_caller)]) -> StudyCaller:
    if caller.layer != SPANS:
        blind = gettext('You are coding blind. To see the rest, press "Finish".')
        raise InputError(blind, code="coding_blind")
    return caller


Anyone = Annotated[Caller, Depends(_caller)]
AnyCoder = Annotated[StudyCaller, Depends(_study_caller)]
Sighted = Annotated[StudyCaller, Depends(_sighted)]  # for whatever could show a label
