"""Starts the server on loopback, and opens the browser."""

import gc
import logging
import os
import secrets
import socket
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..inference.errors import InputError
from ..inference.message import Option, gettext
from ..messages import PageWording
from .open_studies import OpenStudies
from .preferences import Preferences
from .program.instance import HOST, Address, Instance
from .program.lifetime import LINGER_SECONDS, Lifetime

if TYPE_CHECKING:
    import uvicorn

logger = logging.getLogger(__name__)
_PRINT = partial(print, flush=True)
_RUNNING = gettext('Dialogic is at this address. "Quit" on its page stops it, as does Ctrl+C here.')


def serve(
    study: Path | None,
    port: int | None,
    open_browser: bool,
    folder: Path | None,
    model: str | None,
    announce: Callable[[str], None] = _PRINT,
) -> None:
    """Runs the workbench until it is quit, or opens the one that already runs with these settings.

    Without a browser it is a plain server, which joins no other and never stops unasked.
    """
    if not open_browser:
        _run(study, port, folder, model, announce)
        return
    instance = Instance(port, folder, model)
    with instance.join_or_claim(study) as joined:
        if joined:
            announce(str(joined[0]))
            instance.open_browser(*joined)
        else:
            _run(study, port, folder, model, announce, instance)


def _run(
    study: Path | None,
    port: int | None,
    folder: Path | None,
    model: str | None,
    announce: Callable[[str], None],
    instance: Instance | None = None,
) -> None:
    with (
        closing(OpenStudies(folder, model)) as studies,
        _listen_again(studies.preferences, port) as listener,
    ):
        lifetime = Lifetime(LINGER_SECONDS if instance else None)
        # Checking a large study takes as long as importing the server, so both go on at once.
        with ThreadPoolExecutor() as pool, _uncollected():
            opening = pool.submit(studies.open, study, create=True) if study else None
            server, address = guarded_server(studies, listener, lifetime)
        studies.first = opening.result().id if opening else None
        if instance:
            instance.publish(address)
        announce(str(address))
        logger.info(PageWording(studies.preferences.language)(_RUNNING))
        if instance:
            place = address, studies.first
            threading.Thread(target=instance.open_browser, args=place, daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.run([listener])


@contextmanager
def _uncollected() -> Iterator[None]:
    """What is imported stays. Searching it for garbage would slow the start, and later a key."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def guarded_server(
    studies: OpenStudies, listener: socket.socket, lifetime: Lifetime
) -> tuple["uvicorn.Server", Address]:
    """Makes the server, and the one address that lets a browser in."""
    import uvicorn

    from .app import create_app
    from .security import Guard

    async def stop_if_over() -> None:
        server.should_exit |= lifetime.is_over()

    app = create_app(studies)
    app.state.lifetime = lifetime
    port, token = listener.getsockname()[1], secrets.token_urlsafe(32)
    config = uvicorn.Config(
        Guard(app, token, port, lifetime),
        callback_notify=stop_if_over,
        timeout_notify=0,  # so once a second
        use_colors=False,
        log_level="error",
        access_log=False,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=120,
        timeout_graceful_shutdown=2,
    )
    server = uvicorn.Server(config)
    return server, Address(port, token)


def _listen_again(preferences: Preferences, port: int | None) -> socket.socket:
    """Takes the last run's port if it is free, so that a tab left open finds this run."""
    if port is not None:
        return listen(port)
    try:
        listener = listen(preferences.port)
    except InputError:
        listener = listen(None)
    preferences.port = listener.getsockname()[1]
    preferences.save()
    return listener


def listen(port: int | None) -> socket.socket:
    """Listens on loopback, at this port or at any free one."""
    try:
        listener = socket.create_server((HOST, port or 0))
    except (OSError, OverflowError) as error:
        cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
        raise InputError(
            gettext("Cannot listen on port {port}: {cause}.", port=port, cause=cause),
            gettext("Leave out {option}.", option=Option("port")),
        ) from None
    # Without it, each reply's second packet waits 40 ms for the first to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
