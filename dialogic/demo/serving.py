"""What a running demo needs of its process: a folder that never outlives it, and no proxy."""

import os
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX, _LOCK = "dialogic-demo-", "running.lock"
_STOP_SIGNALS = ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")  # the last is Windows'


@contextmanager
def private_folder() -> Iterator[Path]:
    """Makes the folder for all temporary files, which only we can read.

    It goes when we stop or, after `kill -9`, when we next start.
    """
    for lock in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/{_LOCK}"):
        with suppress(OSError):  # another demo holds it
            with FileLock(lock, timeout=0):
                pass
            shutil.rmtree(lock.parent)
    with ExitStack() as stack:
        for name in _STOP_SIGNALS if threading.current_thread() is threading.main_thread() else ():
            # One that is ignored, as under nohup, stays so.
            if (number := getattr(signal, name, 0)) and signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, lambda received, _: sys.exit(128 + received))
                stack.callback(signal.signal, number, signal.SIG_DFL)
        temporary = tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True)
        folder = Path(stack.enter_context(temporary))
        stack.enter_context(FileLock(folder / _LOCK))
        stack.callback(setattr, tempfile, "tempdir", tempfile.tempdir)
        tempfile.tempdir = str(folder)  # for the scratch files of libraries too
        yield folder


@contextmanager
def environment(**variables: str) -> Iterator[None]:
    """Sets environment variables for the length of the block."""
    before = {name: os.environ.get(name) for name in variables}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value
