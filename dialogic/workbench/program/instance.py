"""One workbench at a time: a second start finds the first, and opens the browser on it."""

import json
import os
import time
import webbrowser
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from hashlib import sha256
from html import escape
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from filelock import FileLock, Timeout

from ... import __version__
from ...atomic import atomic_path, private_folder
from ...inference.errors import InputError
from ...inference.message import gettext
from .log import program_folder

HOST = "127.0.0.1"
_PATIENCE_SECONDS = 120  # for a server that is still starting, or is checking a large study


@dataclass(frozen=True)
class Address:
    port: int
    token: str

    def __str__(self) -> str:
        return f"http://{HOST}:{self.port}/?token={self.token}"


def forwarding_page(url: str) -> str:
    """A page that goes straight on to another."""
    return (
        '<!doctype html><meta charset="utf-8"><title>Dialogic</title>'
        f'<meta http-equiv="refresh" content="0;url={escape(url)}">'
        f'<a href="{escape(url)}">Dialogic</a>'
    )


class Instance:
    """The user's one server of this version and these settings, whichever process runs it."""

    def __init__(
        self, port: int | None = None, studies: Path | None = None, model: str | None = None
    ) -> None:
        local_model = model and Path(model).exists() and Path(model).resolve()
        settings = port, studies and studies.resolve(), local_model or model
        name = "running-" + sha256(ascii((__version__, settings)).encode()).hexdigest()[:8]
        folder = private_folder(program_folder())
        self._lock, self._record = FileLock(folder / f"{name}.lock"), folder / f"{name}.json"
        # Ubuntu's browsers are snaps, which may read no hidden folder at the top of the home.
        confined = (Path.home() / "snap").is_dir()
        self._page = (Path.home() / "Dialogic" if confined else folder) / f".{name}.html"

    @contextmanager
    def join_or_claim(self, study: Path | None) -> Iterator[tuple[Address, str | None] | None]:
        """Gives the running server's address and the study's id there, or else None.

        With None, the block is the one that serves. The system frees the lock of a killed process.
        """
        for _ in self._while_another_runs():
            if joined := self._ask("join", study=study and str(study.resolve())):
                yield joined[0], joined[1]["study"]
                return
        try:
            self._record.unlink(missing_ok=True)
            yield None
        finally:
            for path in (self._record, self._page):
                with suppress(OSError):
                    path.unlink()
            self._lock.release()

    def quit(self) -> None:
        """Asks the running server to stop, if there is one, and waits until it has."""
        for _ in self._while_another_runs():
            self._ask("quit")
        self._lock.release()

    def publish(self, address: Address) -> None:
        _write_private(self._record, json.dumps(asdict(address)))

    def open_browser(self, address: Address, study: str | None) -> None:
        """Opens a private file that leads to the server: other accounts can read a command line."""
        url = f"http://{HOST}:{address.port}/api/enter?token={address.token}&study={study or ''}"
        self._page.parent.mkdir(0o700, exist_ok=True)
        _write_private(self._page, forwarding_page(url))
        webbrowser.open(str(self._page) if os.name == "nt" else self._page.as_uri())

    def _while_another_runs(self) -> Iterator[None]:
        """Yields a few times a second, and ends once this process holds the lock."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            with suppress(Timeout):
                self._lock.acquire(timeout=0.2)
                return
            yield
        raise InputError(
            gettext("Dialogic is already running, but does not answer."),
            gettext("Restart the computer, and try again."),
        )

    def _ask(self, route: str, **body: object) -> tuple[Address, dict[str, str | None]] | None:
        try:
            address = Address(**json.loads(self._record.read_bytes()))
            with closing(HTTPConnection(HOST, address.port, timeout=_PATIENCE_SECONDS)) as server:
                headers = {"Content-Type": "application/json"}
                server.request(
                    "POST", f"/api/{route}?token={address.token}", json.dumps(body), headers
                )
                response = server.getresponse()
                reply = json.loads(response.read())
        except (OSError, HTTPException, ValueError):  # it is starting, or stopping
            return None
        if response.status == HTTPStatus.GONE:
            return None
        if response.status != HTTPStatus.OK:
            raise InputError(reply["message"], code=reply["code"])
        return address, reply


def _write_private(path: Path, text: str) -> None:
    with atomic_path(path, private=True) as scratch:
        scratch.write_text(text, encoding="utf-8")
