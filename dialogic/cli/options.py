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

from ..files.options import ReadOptions
from ..inference.errors import InputError
from ..notices import collect_notices

if TYPE_CHECKING:
    from ..files.coded import CodedFile
    from ..files.folders import Source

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
            message = str(error).replace(str(path), "standard input")
            raise InputError(message, code=error.code, **error.facts) from None


def read_options(arguments: Namespace) -> ReadOptions:
    names = (each.name for each in fields(ReadOptions))
    return ReadOptions(**{name: getattr(arguments, name) for name in names if name in arguments})


def input_names(arguments: Namespace) -> list[str]:
    """The files and folders, as they were typed."""
    given = arguments.input
    return [str(each) for each in (given if isinstance(given, list) else [given])]


def input_sources(arguments: Namespace, uncoded: bool = True) -> list["Source"]:
    """In a folder, the command's other files are no input."""
    from ..files.folders import list_sources
    from ..files.registry import CODED_SUFFIXES, READABLE_SUFFIXES

    named = (value for name, value in vars(arguments).items() if name != "input")
    others = [value for value in named if isinstance(value, Path)]
    others += getattr(arguments, "learn_from", [])
    if (output := getattr(arguments, "output", None)) and output.suffix.lower() == ".html":
        others.append(output.with_suffix(".xlsx"))  # a report's tables
    suffixes = READABLE_SUFFIXES if uncoded else CODED_SUFFIXES
    return list_sources(map(Path, input_names(arguments)), suffixes, others)


def input_files(arguments: Namespace) -> list[Path]:
    with collect_notices():  # reading them gives these
        return [source.path for source in input_sources(arguments)]


def input_name(arguments: Namespace) -> str:
    """For a title."""
    names = [Path(name).resolve().name for name in input_names(arguments)]
    return ", ".join(names[:3]) + (f" (+{len(names) - 3})" if len(names) > 3 else "")


def open_input(arguments: Namespace) -> "CodedFile":
    """Reads what `flags.reading.add_coded_input` asked for, as one file."""
    return _open(arguments, uncoded=False)


def open_any(arguments: Namespace) -> "CodedFile":
    """Also reads files of mere texts, whose records have no spans."""
    return _open(arguments, uncoded=True)


def open_coded(path: Path, arguments: Namespace) -> "CodedFile":
    """Reads a coded file, and says what needed repair."""
    from ..files.coded import read_coded

    return _reported(read_coded(path, arguments.extra_labels, read_options(arguments)))


def _open(arguments: Namespace, uncoded: bool) -> "CodedFile":
    from ..files.sources import read_sources

    sources, options = input_sources(arguments, uncoded), read_options(arguments)
    attributes = getattr(arguments, "attributes", None)
    return _reported(read_sources(sources, options, arguments.extra_labels, attributes, uncoded))


def _reported(coded: "CodedFile") -> "CodedFile":
    from ..files.hand_coded.repair import EXACT

    if coded.unusable_labels or coded.outcomes.keys() - {EXACT}:
        logger.warning("%s", coded.report())
    return coded
