"""What several subcommands take from their arguments."""

import logging
import shutil
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING

from ..formats.tables import ReadOptions
from ..inference.errors import InputError

if TYPE_CHECKING:
    from ..corpus.coded import CodedFile

logger = logging.getLogger(__name__)


@contextmanager
def input_path(name: str, suffix: str) -> Iterator[Path]:
    """The named file. For "-", a copy of standard input, which can be read more than once."""
    if name != "-":
        yield Path(name)
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"stdin.{suffix}")
        with path.open("wb") as file:
            shutil.copyfileobj(sys.stdin.buffer, file)
        try:
            yield path
        except InputError as error:
            raise InputError(str(error).replace(str(path), "standard input")) from None


def read_options(arguments: Namespace) -> ReadOptions:
    names = (each.name for each in fields(ReadOptions))
    return ReadOptions(**{name: getattr(arguments, name) for name in names if name in arguments})


def open_input(arguments: Namespace) -> "CodedFile":
    """Reads what `flags.reading.add_coded_input` asked for."""
    return open_coded(arguments.input, arguments)


def open_coded(path: Path, arguments: Namespace) -> "CodedFile":
    """Reads a coded file, and says what needed repair."""
    from ..corpus.coded import read_coded
    from ..corpus.repair import EXACT

    coded = read_coded(path, arguments.extra_labels, read_options(arguments))
    if coded.unusable_labels or coded.outcomes.keys() - {EXACT}:
        logger.warning("%s", coded.report())
    return coded
