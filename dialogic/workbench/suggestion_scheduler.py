"""Keeps a study's suggestions up to date behind the coder, with the model in a child process."""

import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from traceback import print_exc
from typing import Literal

from ..inference.errors import InputError
from ..records import Record
from ..study import queue as queues
from ..study.database import connect, explained
from ..study.decisions import Spans, uncoded
from ..study.queue import Queue
from ..study.store import SPANS, Study
from .wording import as_problem
from .worker import Worker

_AHEAD = 6  # texts that get the newest suggestions before she reaches them
_BATCH_TEXTS = 100
# By whether she has paused. A stop is soon heeded, and a key never waits long for a batch's write.
_BATCH_CHARACTERS = {True: 6000, False: 1500}
_QUIET_SECONDS = 10  # without a decision, after which all other texts are brought up to date
_HOLD_SECONDS = 8  # a few of the page's polls
_RETRY_SECONDS = 15
_CUT_SECONDS = 0.3  # how long a split waits for the suggestions of its parts


class SuggestionScheduler:
    def __init__(self, study: Study, model: str | None) -> None:
        self.study = study
        self.labelling = True  # whether texts with no spans are being read
        self.learning = False
        self.learnt: dict[str, object] | None = None
        self.problem: InputError | None = None
        self._worker = Worker(".model_jobs", "ModelJobs", study.path, model, background=True)
        self._fit: str | None = None
        self._queue = Queue(queues.default_order(study))
        self._current: int | None = None
        self._swept: list[int] = []
        self._counted: str | None = None  # the fit that `_swept` was listed for
        self._attended = self._decided = self._held = self._hurried = float("-inf")
        self._version: int | None = None
        self._stale = False  # something was decided since the last fit began
        self._named = False  # whether the study has been told which model this is
        self._changed, self._wake, self._closed = (threading.Event() for _ in range(3))
        for step, signal in ((self._refit, self._changed), (self._update, self._wake)):
            threading.Thread(target=self._repeat, args=(step, signal), daemon=True).start()

    @property
    def outdated(self) -> int | None:
        """How many texts have suggestions from an earlier fit. None until that is known."""
        known = self._fit and self._fit == self._counted and not (self._stale or self.learning)
        return len(self._swept) if known else None

    def attend(self) -> None:
        """Notes that a page is showing the study, and starts the model if need be."""
        self._attended = time.monotonic()
        if self._fit is None and not self.learning:
            self._changed.set()

    def follow(self, queue: Queue, current: int | None, decided: bool = False) -> None:
        """Notes where the coder is, so that the texts ahead of her come first."""
        if queue.layer == SPANS:
            self._queue, self._current = queue, current
            if decided:
                self._decided = time.monotonic()
                self.changed()
            self._wake.set()

    def changed(self) -> None:
        """Asks for a new fit, since the study has changed."""
        self._counted, self._stale = None, True
        self._changed.set()

    def set_labelling(self, running: bool) -> None:
        self.labelling = running
        self._wake.set()

    def hold(self) -> None:
        """Keeps the suggestions as they are for a while, since a list of them is on screen."""
        self._held = time.monotonic()
        self._wake.set()

    def hurry(self) -> None:
        """Brings every suggestion up to date now, since someone is waiting."""
        self._hurried, self._held = time.monotonic(), float("-inf")
        self._wake.set()

    def suggest(self, record: Record) -> Spans:
        """Labels spans just cut by hand. Gives none if the model cannot answer at once."""
        if self._fit is not None:
            with suppress(TimeoutError, InputError):
                (_, (suggested,)), _ = self._worker.submit("suggest", [record]).result(_CUT_SECONDS)
                return list(suggested.spans)
        return []

    def precedents(
        self, record: Record, number: int, start: int, end: int
    ) -> list[tuple[int, int]]:
        if self._fit is None or not record.text[start:end].strip():
            return []
        if (start, end) not in [(span["start"], span["end"]) for span in record.spans]:
            record.spans = uncoded(record.text, [start, end])  # the page shows earlier cuts
        index = next(at for at, span in enumerate(record.spans) if start < span["end"])
        return list(self._worker.call("precedents", record, number, index))

    def outliers(self) -> list[tuple[int, int, str]]:
        self._worker.call("fit")
        return list(self._worker.call("outliers"))

    def ask(self, job: Literal["progress", "phrases"], argument: object) -> object:
        """Has the child work out something that would keep a key waiting here."""
        return self._worker.call(job, argument)

    def rest(self, idle_seconds: float) -> None:
        """Ends the child process if no page has shown the study for that long."""
        if time.monotonic() - self._attended > idle_seconds:
            self._worker.stop(idle_seconds)
            self._fit = self._fit if self._worker.running else None

    def close(self) -> None:
        self._closed.set()
        self._worker.stop()

    def _repeat(self, step: Callable[[bool], bool], signal: threading.Event) -> None:
        """`step` hears whether it was called for, and says whether it has more to do."""
        busy = False
        while True:
            called = signal.wait(0 if busy else 1)
            signal.clear()
            if self._closed.is_set():
                return
            try:
                busy = step(called)
            except Exception as error:
                if self._closed.is_set():
                    return
                if not isinstance(error, InputError):
                    print_exc()
                self.problem = as_problem(error)
                self._fit, self.learning, busy = None, False, False
                self._closed.wait(_RETRY_SECONDS)

    def _refit(self, called: bool) -> bool:
        if self._fit is not None:  # another process may have written
            version, self._version = self._version, self.study.column("PRAGMA data_version")[0]
            called |= version not in (None, self._version)
        if called and self.study.totals()["texts"]:
            self.learning, started = True, time.monotonic()
            first, self._stale = self._fit is None, False
            self._fit, self.learnt = self._worker.call("fit")
            self.learning, self.problem, self._counted = False, None, None
            self._wake.set()
            if not first:  # at most half of the child's time goes on fitting
                self._closed.wait(max(0.5, time.monotonic() - started))
        return False

    def _update(self, called: bool) -> bool:
        """First what she sees next, then texts with no spans, then all the others."""
        if (fit := self._fit) is None:
            return False
        study, now = self.study, time.monotonic()
        free = now - self._held > _HOLD_SECONDS
        quiet = now - self._decided > _QUIET_SECONDS or now - self._hurried < _HOLD_SECONDS
        if self._counted != fit and (quiet or not free):  # too slow to do between two keys
            # On a connection of its own, so that a search need not wait for it.
            with explained(study.path), closing(Study(study.path, connect(study.path))) as apart:
                self._swept, self._counted = queues.outdated(apart, fit)[::-1], fit
        ahead = queues.upcoming(study, self._queue, self._current, _AHEAD) if free else []
        numbers = queues.outdated(study, fit, ahead)
        if not numbers and self.labelling:
            numbers = queues.waiting(study, self._queue, _BATCH_TEXTS)
        if not numbers and free and quiet and (swept := self._swept):
            while swept and not (numbers := queues.outdated(study, fit, swept[-_BATCH_TEXTS:])):
                del swept[-_BATCH_TEXTS:]
        if not numbers:
            return False
        batch, characters = {}, 0
        for number, record in study.records(numbers):
            batch[number] = record
            if (characters := characters + len(record.text)) > _BATCH_CHARACTERS[quiet]:
                break
        name, suggested = self._worker.call("suggest", list(batch.values()))
        if not self._named:
            study.name_model(self._worker.call("about"))
            self._named = True
        study.store_suggestions(batch, suggested, name)
        return True
