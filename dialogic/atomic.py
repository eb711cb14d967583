"""Output that appears whole or not at all."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from .inference.errors import InputError
from .inference.message import gettext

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
            gettext(
                "Cannot write {file}. Close it if it is open in Excel, or choose another place.",
                file=path,
            ),
            code="cannot_write",
        ) from None
    finally:
        if scratch.exists():
            scratch.unlink()


def write_text(path: Path, text: str) -> None:
    """Writes a whole text in UTF-8, with its own line endings."""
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
    """Whether a file has the kind of name that `back_up` gives."""
    return _BACKUP.search(path.stem) is not None


def write_json(path: Path, results: Any) -> None:
    """Writes results as JSON, with five significant digits."""
    rounded = json.loads(json.dumps(results), parse_float=lambda text: float(f"{float(text):.5g}"))
    write_text(path, json.dumps(rounded, indent=1, ensure_ascii=False) + "\n")
