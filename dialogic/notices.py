"""Warnings that every front can show: a terminal logs them, and a page collects them."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

logger = logging.getLogger(__name__)


class Notice(NamedTuple):
    message: str  # as a terminal words it
    code: str
    facts: Mapping[str, object]

    def __str__(self) -> str:
        return self.message


_collected: ContextVar[list[Notice] | None] = ContextVar("notices", default=None)


def warn(message: str, /, *, code: str, **facts: object) -> None:
    """A page words it from `code` and `facts`, as it does an `InputError`."""
    if (collected := _collected.get()) is None:
        logger.warning("%s", message)
    else:
        collected.append(Notice(message, code, facts))


@contextmanager
def collect_notices() -> Iterator[list[Notice]]:
    """The warnings of this thread, which are then not logged."""
    token = _collected.set(collected := list[Notice]())
    try:
        yield collected
    finally:
        _collected.reset(token)
