"""Output that appears whole or not at all, and is no more open than what it was made from."""

import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import count
from pathlib import Path
from typing import Any

from .inference.errors import InputError
from .inference.message import gettext

PRIVATE_FILE, PRIVATE_FOLDER = 0o600, 0o700
_GROUP, _OTHERS = 0o060, 0o006
_BACKUP = re.compile(r"\.backup-\d+$")
_inputs: ContextVar[tuple[os.stat_result, ...]] = ContextVar("inputs", default=())


@contextmanager
def as_open_as(inputs: Iterable[Path]) -> Iterator[None]:
    """Lets those who may read all of the inputs read the files that the block writes.

    Outside such a block, and with no input, a file is its owner's alone.
    """
    token = _inputs.set(tuple(path.stat() for path in inputs if path.exists()))
    try:
        yield
    finally:
        _inputs.reset(token)


@contextmanager
def atomic_path(path: Path, private: bool = False) -> Iterator[Path]:
    """A path to write to, which replaces `path` when the block ends without an error.

    It starts as an empty file that only its owner can read. A `private` one stays so, even inside
    `as_open_as`.
    """
    path = path.resolve()
    scratch = path.with_name(f".{path.stem[:100]}.{os.getpid()}.tmp{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch.unlink(missing_ok=True)
        mode = PRIVATE_FILE if private else _export_mode(path, scratch)
        scratch.touch(PRIVATE_FILE)
        yield scratch
        with suppress(OSError):  # a USB stick or a network share may have no modes
            scratch.chmod(mode)
        scratch.replace(path)
    except PermissionError:
        raise InputError(
            gettext(
                "Cannot write {file}. Close it if it is open in Excel, or choose another place.",
                file=path,
            ),
            code="cannot_write",
        ) from None
    finally:
        if scratch.exists():
            scratch.unlink()


def _export_mode(path: Path, scratch: Path) -> int:
    """What the file has, or a new one would get, less what any input withholds."""
    if not (inputs := _inputs.get()):
        return PRIVATE_FILE
    scratch.touch()
    new = scratch.stat()
    scratch.unlink()
    mode = (path.stat() if path.exists() else new).st_mode & (_GROUP | _OTHERS)
    for each in inputs:
        others = each.st_mode & _OTHERS
        mode &= others | (each.st_mode & _GROUP if each.st_gid == new.st_gid else others << 3)
    return PRIVATE_FILE | mode


def private_folder(folder: Path) -> Path:
    """Makes a folder of ours, such as a cache, or closes an existing one to all but its owner."""
    folder.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
    with suppress(OSError):
        folder.chmod(PRIVATE_FOLDER)
    return folder


def remove_unfinished(path: Path) -> None:
    """Removes the hidden files that killed runs left while they wrote `path`, in any format."""
    path = path.resolve()
    hidden = re.compile(rf"\.{re.escape(path.stem[:100])}\.\d+\.tmp(\.[\w-]+)?")
    for each in path.parent.glob(".*.tmp*"):
        if hidden.fullmatch(each.name):
            each.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Writes a whole text in UTF-8, with its own line endings."""
    with atomic_path(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")


def back_up(path: Path) -> Path:
    """Copies a file to the first free name of NAME.backup-1.xlsx, NAME.backup-2.xlsx..."""
    names = (path.with_stem(f"{path.stem}.backup-{number}") for number in count(1))
    backup = next(name for name in names if not name.exists())
    with atomic_path(backup, private=True) as scratch:
        shutil.copyfile(path, scratch)
        os.utime(scratch, (path.stat().st_atime, path.stat().st_mtime))
    return backup


def backups_of(path: Path) -> list[Path]:
    """Lists the copies that `back_up` made of a file."""
    found = path.parent.glob(f"*.backup-*{path.suffix}")
    return sorted(each for each in found if _BACKUP.sub("", each.stem) == path.stem)


def is_backup(path: Path) -> bool:
    """Whether a file has the kind of name that `back_up` gives."""
    return _BACKUP.search(path.stem) is not None


def write_json(path: Path, results: Any) -> None:
    """Writes results as JSON, with five significant digits."""
    rounded = json.loads(json.dumps(results), parse_float=lambda text: float(f"{float(text):.5g}"))
    write_text(path, json.dumps(rounded, indent=1, ensure_ascii=False) + "\n")
