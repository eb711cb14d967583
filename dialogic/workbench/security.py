"""Lets in only the page that this process opened."""

from secrets import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..inference.message import gettext
from ..messages import LANGUAGES, PageWording
from .program.instance import HOST
from .program.lifetime import Lifetime

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_REFUSAL = gettext(
    "Access denied. Start Dialogic again, or open the whole address that it printed."
)


class Guard:
    def __init__(self, app: ASGIApp, token: str, port: int, lifetime: Lifetime) -> None:
        self.app, self.token, self.lifetime = app, token, lifetime
        self.hosts = {f"{name}:{port}" for name in (HOST, "localhost")}
        self.cookie = f"dialogic-{port}"  # a host's ports share their cookies

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        admitted = self._admits(request)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                if admitted and "token" in request.query_params:
                    cookie = f"{self.cookie}={self.token}; Path=/; HttpOnly; SameSite=Strict"
                    headers.append("Set-Cookie", cookie)
            await send(message)

        if admitted:
            with self.lifetime.answering():
                await self.app(scope, receive, send_guarded)
        else:
            await _refusal()(scope, receive, send_guarded)

    def _admits(self, request: HTTPConnection) -> bool:
        host = request.headers.get("host")
        if host not in self.hosts:
            return False
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return False
        offered = request.query_params.get("token")
        # A page on another port of this computer is "same-site", so it would send our cookie.
        if offered is None and request.headers.get("sec-fetch-site") != "same-site":
            offered = request.cookies.get(self.cookie)
        return compare_digest((offered or "").encode(), self.token.encode())


def _refusal() -> PlainTextResponse:
    return PlainTextResponse("\n".join(PageWording(each)(_REFUSAL) for each in LANGUAGES), 403)
