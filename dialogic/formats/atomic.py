"""Output that appears whole or not at all."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..inference.errors import InputError

_MAY_HOLD_CORRECTIONS = (".xlsx", ".csv", ".tsv")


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
            f"Cannot write {path}. Close it if it is open in Excel, or choose another place."
        ) from None
    finally:
        if scratch.exists():
            scratch.unlink()


def write_text(path: Path, text: str) -> None:
    with atomic_path(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")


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
