"""The one file in a .zip, as survey tools hand out their exports. It is read in memory."""

import io
import os
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING, Any

from ...inference.errors import InputError
from ...inference.message import gettext
from ..folders import LEFT_BY_PROGRAMS
from ..limits import check_file
from ..registry import INPUT_SUFFIXES, kind_of
from .archives import open_archive

if TYPE_CHECKING:
    _SystemPath = Path
else:
    _SystemPath = type(Path())  # before Python 3.12, `Path` itself takes no subclass


class _Member(_SystemPath):
    """A path such as "export.zip/answers.csv", with as much of a file as our readers use."""

    content: bytes

    def open(self, mode: str = "r", *_: Any, **text_options: Any) -> IO[Any]:  # type: ignore[override]
        stream = io.BytesIO(self.content)
        return stream if "b" in mode else io.TextIOWrapper(stream, **text_options)

    def stat(self, **_: Any) -> os.stat_result:
        return os.stat_result((0, 0, 0, 0, 0, 0, len(self.content), 0, 0, 0))

    def exists(self, **_: Any) -> bool:
        return True

    def is_dir(self, **_: Any) -> bool:
        return False


def unzipped(path: Path) -> Path:
    """The file to read in a .zip. Any other path is given back."""
    if kind_of(path) != "archive":
        return path
    check_file(path)
    with open_archive(path) as archive:
        names = {PurePosixPath(name.replace("\\", "/")): name for name in archive.namelist()}
        found = [
            name
            for name in names
            if name.suffix.lower() in INPUT_SUFFIXES
            and kind_of(name) != "archive"
            and not any(map(LEFT_BY_PROGRAMS.fullmatch, name.parts))
        ]
        if len(found) != 1:
            raise InputError(
                gettext(
                    "{file} holds several files: {names}. Unpack it, and choose among them.",
                    file=path,
                    names=[name.name for name in found[:5]] + ["…"] * (len(found) > 5),
                )
                if found
                else gettext("{file} holds no table and no document.", file=path),
                code="unpack_it",
            )
        member = _Member(path, found[0].name)
        member.content = archive.read(names[found[0]])
    return member
