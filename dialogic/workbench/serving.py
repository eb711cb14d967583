"""Starts the server on loopback, and opens the browser."""

import logging
import os
import secrets
import socket
import threading
import webbrowser
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ..inference.errors import InputError
from .open_studies import OpenStudies
from .security import HOST, Guard

if TYPE_CHECKING:
    import uvicorn

logger = logging.getLogger(__name__)
_RUNNING = {
    "it": "Dialogic è a questo indirizzo. Tieni aperta la finestra: chiudendola, si ferma.",
    "en": "Dialogic is at this address. Keep this window open: closing it stops Dialogic.",
}


def serve(
    study: Path | None, port: int | None, open_browser: bool, folder: Path | None, model: str | None
) -> None:
    with closing(OpenStudies(folder, model)) as studies, listen(port) as listener:
        # Checking a large study takes as long as importing the server, so both go on at once.
        with ThreadPoolExecutor() as pool:
            opening = pool.submit(studies.open, study, create=True) if study else None
            server, address = guarded_server(studies, listener)
        studies.first = opening.result().id if opening else None
        print(address, flush=True)
        logger.info(_RUNNING[studies.preferences.language])
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.run([listener])


def guarded_server(studies: OpenStudies, listener: socket.socket) -> tuple["uvicorn.Server", str]:
    """With the one address that lets a browser in."""
    import uvicorn

    from .app import create_app

    port, token = listener.getsockname()[1], secrets.token_urlsafe(32)
    config = uvicorn.Config(
        Guard(create_app(studies), token, port),
        log_level="error",
        access_log=False,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=120,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config), f"http://{HOST}:{port}/?token={token}"


def listen(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port or 0))
    except (OSError, OverflowError) as error:
        cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
        raise InputError(f"Cannot listen on port {port}: {cause}. Leave out --port.") from None
    # Without it, each reply's second packet waits 40 ms for the first to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
