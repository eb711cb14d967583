"""Output that appears whole or not at all."""

import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from .inference.errors import InputError

_MAY_HOLD_CORRECTIONS = (".xlsx", ".csv", ".tsv", ".dialogic", ".qdpx")
_BACKUP = re.compile(r"\.backup-\d+$")


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """A path to write to, which replaces `path` when the block ends without an error."""
    path = path.resolve()
    scratch = path.with_name(f".{path.stem[:100]}.{os.getpid()}.tmp{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        if path.exists():
            shutil.copymode(path, scratch)
        scratch.replace(path)
    except PermissionError:
        raise InputError(
            f"Cannot write {path}. Close it if it is open in Excel, or choose another place.",
            code="cannot_write",
            file=path.name,
        ) from None
    finally:
        if scratch.exists():
            scratch.unlink()


def write_text(path: Path, text: str) -> None:
    with atomic_path(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")


def back_up(path: Path) -> Path:
    """Copies a file to the first free name of NAME.backup-1.xlsx, NAME.backup-2.xlsx..."""
    names = (path.with_stem(f"{path.stem}.backup-{number}") for number in count(1))
    backup = next(name for name in names if not name.exists())
    with atomic_path(backup) as scratch:
        shutil.copy2(path, scratch)
    return backup


def is_backup(path: Path) -> bool:
    return _BACKUP.search(path.stem) is not None


def check_output(
    path: Path, suffixes: Iterable[str], inputs: Iterable[Path], overwrite: bool
) -> None:
    """Refuse, before any work, an output that we cannot write or should not replace."""
    if path.suffix.lower() not in suffixes:
        raise InputError(f"{path}: the output must end in {', '.join(suffixes)}.")
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    if overwrite or not path.exists():
        return
    if any(each.exists() and path.samefile(each) for each in inputs):
        raise InputError(f"{path} is the input. Choose another name, or add --overwrite.")
    if path.suffix.lower() in _MAY_HOLD_CORRECTIONS:
        raise InputError(
            f"{path} exists, and may hold corrections. Choose another name, or add --overwrite."
        )


def write_json(path: Path, results: Any) -> None:
    """Results, with five significant digits."""
    rounded = json.loads(json.dumps(results), parse_float=lambda text: float(f"{float(text):.5g}"))
    write_text(path, json.dumps(rounded, indent=1, ensure_ascii=False) + "\n")
