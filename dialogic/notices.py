"""Warnings that every front can show: a terminal logs them, and a page collects them."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from .inference.message import Wording

logger = logging.getLogger(__name__)


class Notice(NamedTuple):
    args: tuple[object, ...]  # its sentences, as an `InputError` has them
    code: str
    facts: Mapping[str, object]

    def __str__(self) -> str:
        return Wording()(*self.args)


_collected: ContextVar[list[Notice] | None] = ContextVar("notices", default=None)


def warn(message: object, /, *args: object, code: str = "", **facts: object) -> None:
    """Gives a warning, in one sentence or several. It takes what an `InputError` takes."""
    notice = Notice((message, *args), code, {**getattr(message, "facts", {}), **facts})
    if (collected := _collected.get()) is None:
        logger.warning("%s", notice)
    else:
        collected.append(notice)


@contextmanager
def collect_notices() -> Iterator[list[Notice]]:
    """The warnings of this thread, which are then not logged."""
    token = _collected.set(collected := list[Notice]())
    try:
        yield collected
    finally:
        _collected.reset(token)
