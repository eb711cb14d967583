"""A child process for slow work, so that a key never waits for the interpreter's lock."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from importlib import import_module
from itertools import count
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from traceback import print_exc
from typing import Any

from ..inference.errors import InputError
from ..inference.message import gettext
from ..notices import Notice, collect_notices
from .wording import as_problem

Outcome = tuple[Any, list[Notice]]
_NICENESS = 5  # a quarter of a contested core. At 19 it would be a seventieth
_STOPPED = gettext("The computation stopped, perhaps for lack of memory. Your decisions are safe.")


class Worker:
    """Calls the methods of one object, each in a thread of the child. It starts when needed.

    The class is given by name, since this process should not import what it needs. A child that
    works in the `background` gives way to other programs. One that she waits for must not.
    """

    def __init__(
        self, module: str, name: str, *arguments: object, background: bool = False
    ) -> None:
        self._recipe = module, name, arguments, background
        self._lock = threading.Lock()
        self._child: tuple[BaseProcess, Connection, dict[int, Future[Outcome]]] | None = None
        self._tickets = count()
        self._used = time.monotonic()

    @property
    def running(self) -> bool:
        return self._child is not None

    def submit(self, method: str, *arguments: object) -> Future[Outcome]:
        """Starts a call in the child. Its outcome is the result, with the warnings it gave."""
        future = Future[Outcome]()
        with self._lock:
            self._used = time.monotonic()
            _, pipe, pending = self._child or self._start()
            pending[ticket := next(self._tickets)] = future
            with suppress(OSError):  # it has died, and `_listen` says so
                pipe.send((ticket, method, arguments))
        return future

    def call(self, method: str, *arguments: object) -> Any:
        return self.submit(method, *arguments).result()[0]

    def stop(self, idle_seconds: float | None = None) -> None:
        """Ends the child: at once or, with `idle_seconds`, only if it has been idle that long."""
        with self._lock:
            idle = idle_seconds is None or time.monotonic() - self._used > idle_seconds
            if self._child and idle and not (idle_seconds and self._child[2]):
                self._child[0].kill()
                self._child[0].join()  # so that it no longer holds the study's file
                self._child = None

    def _start(self) -> tuple[BaseProcess, Connection, dict[int, Future[Outcome]]]:
        context = multiprocessing.get_context("spawn")
        pipe, other_end = context.Pipe()
        process = context.Process(target=_serve, args=(other_end, *self._recipe), daemon=True)
        process.start()
        other_end.close()
        self._child = process, pipe, {}
        threading.Thread(target=self._listen, args=self._child, daemon=True).start()
        return self._child

    def _listen(
        self, process: BaseProcess, pipe: Connection, pending: dict[int, Future[Outcome]]
    ) -> None:
        with suppress(EOFError, OSError):
            while True:
                ticket, outcome = pipe.recv()
                future = pending.pop(ticket)
                if isinstance(outcome, InputError):
                    future.set_exception(outcome)
                else:
                    future.set_result(outcome)
        with self._lock:
            if self._child and self._child[0] is process:
                self._child = None
            pipe.close()
        for future in pending.values():
            future.set_exception(InputError(_STOPPED))


def _serve(
    pipe: Connection, module: str, name: str, arguments: tuple[object, ...], background: bool
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the server's to handle
    if background and hasattr(os, "nice"):
        os.nice(_NICENESS)
    # numpy's own threads would spin on every core, and the page would wait for one.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    jobs = getattr(import_module(module, __package__), name)(*arguments)
    sending = threading.Lock()

    def answer(ticket: int, job: Callable[..., object], arguments: tuple[object, ...]) -> None:
        outcome: Outcome | InputError
        try:
            with collect_notices() as notices:
                outcome = job(*arguments), notices
        except Exception as error:
            if (outcome := as_problem(error)).code == "unexpected":
                print_exc()
        with sending, suppress(OSError):
            pipe.send((ticket, outcome))

    with suppress(EOFError, OSError):
        while True:
            ticket, method, values = pipe.recv()
            call = ticket, getattr(jobs, method), values
            threading.Thread(target=answer, args=call, daemon=True).start()
    os._exit(0)  # the server has gone, however that happened
