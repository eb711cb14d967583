"""When the server stops: at "Quit", or some time after its last tab has closed."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

LINGER_SECONDS = 600.0
_SILENCE_SECONDS = 8 * 3600
_ASLEEP_SECONDS = 60  # between two checks, which come every second


class Lifetime:
    """Follows the open tabs and the requests in progress. Only the server's loop calls it.

    A tab is open until it says that it has closed. Silence proves little, since a browser freezes
    its background tabs. But one that crashes says nothing, so hours of it count as a goodbye.
    """

    def __init__(self, linger_seconds: float | None = None) -> None:
        self.linger_seconds = linger_seconds  # with None it never stops unasked
        self.quitting = self.ended = False
        self._open: set[UUID] = set()
        self._closed = deque[UUID](maxlen=100)
        self._requests = 0
        self._used = self._checked = time.monotonic()

    def tab_is_open(self, tab: UUID) -> None:
        if tab not in self._closed:  # a tab's last two requests may pass each other
            self._open.add(tab)

    def tab_closed(self, tab: UUID) -> None:
        self._open.discard(tab)
        self._closed.append(tab)

    @contextmanager
    def answering(self) -> Iterator[None]:
        self._requests += 1
        try:
            yield
        finally:
            self._requests -= 1
            self._used = time.monotonic()

    def is_over(self) -> bool:
        """Decides whether to stop now. Work that was asked for is always finished first."""
        now = time.monotonic()
        if now - self._checked > _ASLEEP_SECONDS:  # the tabs slept with the computer
            self._used = now
        self._checked = now
        left = self.linger_seconds is not None and now - self._used > (
            _SILENCE_SECONDS if self._open else self.linger_seconds
        )
        self.ended |= not self._requests and (self.quitting or left)
        return self.ended
