"""Labels a file of any size: in chunks, resumably, and shared among processes.

Each chunk's spans go to a file in a hidden folder beside the output. The folder's name depends on
the input, the model and the options, so a second run finds its own work and nothing else. The
first process then reads the input again, and writes the output in order.
"""

import hashlib
import json
import logging
import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from tqdm import tqdm

from ..atomic import private_folder, write_text
from ..editing.carrying import carry_work
from ..inference.analysis import in_chunks
from ..inference.errors import InputError
from ..inference.message import gettext, ngettext
from ..inference.spans import LabelledSpan
from ..records import Record

logger = logging.getLogger(__name__)

Records = Callable[[], Iterable[Record]]  # starts a pass over the input
Label = Callable[[list[Record]], Iterable[list[LabelledSpan]]]

_PROGRESS_DELAY = 2.0  # seconds: short work shows no bar


@dataclass(frozen=True)
class Process:
    """This process's place among those that `accelerate launch` started."""

    rank: int = 0
    count: int = 1

    @classmethod
    def current(cls) -> "Process":
        """Reads it from the environment that the launcher set."""
        if "LOCAL_WORLD_SIZE" not in os.environ:
            return cls()
        if os.environ["LOCAL_WORLD_SIZE"] != os.environ.get("WORLD_SIZE"):
            raise InputError(
                gettext("Labelling runs on one machine. Give each machine its own input file.")
            )
        return cls(int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"]))


class Journal:
    """The spans found so far for one output. It holds offsets and labels, and no text."""

    def __init__(self, output: Path, identity: str) -> None:
        self.prefix = f".{output.name[:100]}."
        digest = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:16]
        self.folder = output.parent / f"{self.prefix}{digest}.partial"

    def fill(self, records: Records, total: int, label: Label, process: Process) -> None:
        """Label this process's share of the chunks. The first process waits for the others."""
        resumed = 0
        quiet = process.rank > 0
        with tqdm(
            total=total, unit=" texts", delay=_PROGRESS_DELAY, disable=quiet, mininterval=1
        ) as bar:
            for index, chunk in enumerate(chunks(records())):
                if index % process.count == process.rank:
                    if self._read(index) is None:
                        self._write(index, label(chunk))
                    else:
                        resumed += len(chunk)
                bar.update(len(chunk))
        if resumed:
            logger.info(
                ngettext(
                    "Resumed: {count:,} record was already labelled.",
                    "Resumed: {count:,} records were already labelled.",
                    resumed,
                )
            )
        # The launcher's id tells this run's marks from those of an interrupted one.
        marks = [self.folder / f"done-{os.getppid()}-{rank}" for rank in range(process.count)]
        if process.rank:
            write_text(marks[process.rank], "")
        while not process.rank and not all(mark.exists() for mark in marks[1:]):
            time.sleep(0.05)  # if another process fails, the launcher ends this one

    def labelled(self, records: Records) -> Iterator[Record]:
        """Gives each record with its stored spans."""
        for index, chunk in enumerate(chunks(records())):
            results = self._read(index)
            if results is None or len(results) != len(chunk):
                raise InputError(
                    gettext("The input changed during the run. Run the command again.")
                )
            for record, spans in zip(chunk, results, strict=True):
                for span in spans:
                    span["text"] = record.text[span["start"] : span["end"]]
                yield replace(record, spans=carry_work(record, spans))

    def remove(self) -> None:
        """Removes the journal, and what runs with other options left for this output."""
        for folder in self.folder.parent.glob(".*.partial"):
            if folder.name.startswith(self.prefix) and len(folder.name) == len(self.folder.name):
                shutil.rmtree(folder, ignore_errors=True)

    def _write(self, index: int, results: Iterable[list[LabelledSpan]]) -> None:
        stored = [[{**span, "text": None} for span in spans] for spans in results]
        write_text(private_folder(self.folder) / f"{index}.json", json.dumps(stored))

    def _read(self, index: int) -> list[list[LabelledSpan]] | None:
        with suppress(FileNotFoundError, ValueError):  # a power cut can leave an empty file
            return json.loads((self.folder / f"{index}.json").read_bytes())
        return None


def chunks(records: Iterable[Record]) -> Iterator[list[Record]]:
    """Groups records into as much text as is labelled at a time."""
    for chunk in in_chunks((record.text, record) for record in records):
        yield [record for _, record in chunk]
