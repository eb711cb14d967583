"""Starts the server on loopback, and opens the browser."""

import os
import secrets
import socket
import threading
import webbrowser
from contextlib import closing, suppress
from pathlib import Path

import uvicorn

from ..inference.errors import InputError
from .app import create_app
from .desk import Desk
from .security import HOST, Guard


def serve(
    study: Path | None, port: int | None, open_browser: bool, folder: Path | None, model: str | None
) -> None:
    with closing(Desk(folder, model)) as desk, _listen(port) as listener:
        desk.first = desk.open(study, create=True).id if study else None
        port, token = listener.getsockname()[1], secrets.token_urlsafe(32)
        config = uvicorn.Config(
            Guard(create_app(desk), token, port),
            log_level="error",
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=120,
            timeout_graceful_shutdown=2,
        )
        address = f"http://{HOST}:{port}/?token={token}"
        print(address, flush=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port or 0))
    except (OSError, OverflowError) as error:
        cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
        raise InputError(f"Cannot listen on port {port}: {cause}. Leave out --port.") from None
    # Without it, each reply's second packet waits 40 ms for the first to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
