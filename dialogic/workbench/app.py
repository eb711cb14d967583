"""The page's files, its routes, and errors as it words them."""

import json
import mimetypes
from collections import OrderedDict
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles

from ..inference.errors import InputError
from ..inference.repertoires import FAMILIES, OTHER_FAMILY
from ..messages import catalogue
from ..rendering.palette import COLOURS, TINTS
from .open_studies import OpenStudies
from .routes import (
    coding,
    erasing,
    learning,
    listing,
    mending,
    program,
    results,
    start,
    study,
    tabs,
    team,
    weights,
)
from .routes.dependencies import language_of, reply
from .wording import BAD_VALUE, as_problem, worded

PAGE = Path(__file__).with_name("page")
_STATUSES = {
    "changed_elsewhere": 409,
    "list_changed": 409,
    "coding_blind": 403,
    "study_unknown": 404,
    "upload_too_large": 413,
    "study_busy": 503,
    "study_not_saved": 507,
    "disk_full": 507,
    "unexpected": 500,
}


def create_app(studies: OpenStudies) -> FastAPI:
    """Builds the application that serves the page and answers it."""
    # Windows takes these from its registry, where some programs leave text/plain.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    # Newer versions would hand requests and errors to any OpenTelemetry set up on the computer.
    app = FastAPI(openapi_url=None, telemetry={"tracing": False, "metrics": False, "logs": False})
    app.state.studies = studies
    app.state.tabs = OrderedDict()
    for module in (program, start, tabs):
        app.include_router(module.router, prefix="/api")
    for module in (coding, erasing, learning, listing, mending, results, study, team, weights):
        app.include_router(module.router, prefix="/api/studies/{study_id}")
    app.add_api_route("/palette.css", _palette)
    app.add_api_route("/messages/it.js", _italian)
    app.mount("/", StaticFiles(directory=PAGE, html=True))
    for kind in (InputError, RequestValidationError, OSError, Exception):
        app.add_exception_handler(kind, _refuse)
    return app


async def _palette() -> Response:
    rules = (
        f".{family} {{ --colour: {COLOURS[family]}; --tint: {TINTS[family]}; }}"
        for family in (*FAMILIES, OTHER_FAMILY)
    )
    return Response("\n".join(rules), media_type="text/css")


def _italian() -> Response:
    """The catalogue as a module. As in gettext, U+0004 parts a context from its English."""
    forms = {
        entry.msgid_with_context: entry.msgstr or [entry.msgstr_plural[0], entry.msgstr_plural[1]]
        for entry in catalogue("it").translated_entries()
    }
    return Response(f"export default {json.dumps(forms)};", media_type="text/javascript")


async def _refuse(request: Request, error: Exception) -> Response:
    invalid = isinstance(error, RequestValidationError)
    problem = InputError(BAD_VALUE) if invalid else as_problem(error)
    message = worded(problem, language_of(request))
    return reply({"code": problem.code, "message": message}, _STATUSES.get(problem.code, 400))
