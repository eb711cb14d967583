"""What several subcommands take from their arguments."""

import shutil
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from ..inference.errors import InputError
from ..inference.message import Message, Option, gettext, ngettext

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Options = TypeVar("Options", bound="DataclassInstance")

STANDARD_INPUT = gettext("standard input")


def chosen(kind: type[Options], arguments: Namespace, **instead: object) -> Options:
    """Builds an operation's options from the flags. One that was not given keeps its default."""
    given = {each.name: getattr(arguments, each.name, None) for each in fields(kind)} | instead
    return kind(**{name: value for name, value in given.items() if value is not None})


def other_files(arguments: Namespace) -> list[Path]:
    """The files that the command's flags name. In a folder of inputs, they are no input."""
    values = [value for name, value in vars(arguments).items() if name != "input"]
    named = (each for value in values for each in (value if isinstance(value, list) else [value]))
    return [each for each in named if isinstance(each, Path)]


def refuse_without_output(arguments: Namespace, *names: str) -> None:
    """Refuses these flags when there is no file to write."""
    for name in names:
        if getattr(arguments, name) and arguments.output is None:
            raise InputError(
                gettext(
                    "{option} needs {other}, a file to write.",
                    option=Option(name),
                    other=Option("output"),
                )
            )


def wrote(count: int, output: Path) -> Message:
    """The line that ends a command which writes records."""
    return ngettext(
        "Wrote {count:,} record to {file}.",
        "Wrote {count:,} records to {file}.",
        count,
        file=output,
    )


@contextmanager
def input_path(name: str, suffix: str) -> Iterator[Path]:
    """Gives the named file or, for "-", a copy of standard input that can be read twice."""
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
            message = str(error).replace(str(path), str(STANDARD_INPUT))
            raise InputError(message, code=error.code, **error.facts) from None
