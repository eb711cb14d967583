"""Folders for files that must exist for a moment: an upload being read, or a download."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

_PREFIX = "dialogic-workbench-"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Makes a folder that only its owner can read, and removes it after the block.

    It is locked while in use, so that a leftover can be told from it.
    """
    with tempfile.TemporaryDirectory(prefix=_PREFIX) as name, FileLock(Path(name, "lock")):
        (folder := Path(name, "files")).mkdir()
        yield folder


def remove_leftovers() -> None:
    """Removes the scratch folders of a process that was killed while it read or wrote."""
    for files in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/files"):
        with suppress(Timeout, OSError):
            with FileLock(files.with_name("lock"), timeout=0):
                shutil.rmtree(files)
            shutil.rmtree(files.parent)
