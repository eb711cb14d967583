"""The files that a list of files and folders stands for, and the names that tell them apart."""

import filecmp
import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ..atomic import is_backup
from ..inference.errors import InputError
from ..inference.message import gettext, ngettext
from ..notices import warn
from . import limits
from .registry import kind_of
from .tables.table import quoted

LEFT_BY_PROGRAMS = re.compile(r"[.~].*|__MACOSX|Thumbs\.db|desktop\.ini", re.IGNORECASE)

_EXPORTED_FROM = {
    ".odt": (".docx",),
    ".rtf": (".docx", ".odt", ".txt"),
    ".pdf": (".docx", ".odt", ".rtf", ".txt"),
}


class Source(NamedTuple):
    path: Path
    name: str  # for the field `file`. Empty for a file that is read alone


def list_sources(
    paths: Iterable[Path], suffixes: Collection[str], leave_out: Iterable[Path | None] = ()
) -> list[Source]:
    """Lists the files to read, in the order given, with a folder's files in its place.

    `leave_out` are not taken from a folder: the output may lie in it.
    """
    paths, others = list(paths), {path.resolve() for path in leave_out if path}
    found: dict[Path, Source] = {}
    for path in paths:
        if path.is_dir():
            sources = _folder_sources(path, suffixes, others)
        else:
            limits.check_file(path)
            sources = [Source(path, path.name if len(paths) > 1 else "")]
        for source in sources:
            found.setdefault(source.path.resolve(), source)
    counts = Counter(source.name for source in found.values())
    root = os.path.commonpath(found) if len(counts) < len(found) else ""
    sources = [
        source
        if counts[source.name] == 1
        else Source(source.path, real.relative_to(root).as_posix())
        for real, source in found.items()
    ]
    _warn_of_copies(sources)
    return sources


def _folder_sources(
    folder: Path, suffixes: Collection[str], others: Collection[Path]
) -> list[Source]:
    files = list(islice(_walk(folder), limits.MAX_FILES + 1))
    if len(files) > limits.MAX_FILES:
        raise InputError(
            gettext(
                "{folder} holds more than the limit of {limit:,} files. Name a smaller folder.",
                folder=folder,
                limit=limits.MAX_FILES,
            ),
            code="too_many_files",
        )
    named = [
        Source(path, path.relative_to(folder).as_posix())
        for path in files
        if path.resolve() not in others and not is_backup(path)
    ]
    known = [each for each in named if each.path.suffix.lower() in suffixes]
    if not (taken := _without_exports(known)):
        raise InputError(
            gettext(
                "{folder} is a folder with no file to read: {suffixes}.",
                folder=folder,
                suffixes=list(suffixes),
            ),
            code="empty_folder",
        )
    if exports := sorted(each.name for each in {*known} - {*taken}):
        warn(
            gettext(
                "{folder}: skipped as likely copies, zipped or in another format: {files}.",
                folder=folder,
                files=quoted(exports, 10),
            ),
            code="skipped_files",
        )
    if skipped := [each.name for each in named if each.path.suffix.lower() not in suffixes]:
        warn(
            ngettext(
                "{folder}: skipped a file of another kind: {files}.",
                "{folder}: skipped files of other kinds: {files}.",
                len(skipped),
                folder=folder,
                files=quoted(skipped, 10),
            ),
            code="skipped_files",
        )
    return taken


def _without_exports(sources: list[Source]) -> list[Source]:
    """Without a .zip among other files, and a .pdf, .rtf or .odt beside its source."""
    paths = {source.path for source in sources}

    def is_export(path: Path) -> bool:
        originals = map(path.with_suffix, _EXPORTED_FROM.get(path.suffix.lower(), ()))
        return kind_of(path) == "archive" or not paths.isdisjoint(originals)

    return [source for source in sources if not is_export(source.path)] or sources


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir(), key=_natural_order):
        if LEFT_BY_PROGRAMS.fullmatch(path.name):
            continue
        if path.is_dir() and not path.is_symlink():
            yield from _walk(path)
        elif path.is_file():
            yield path


def _natural_order(path: Path) -> list[str]:
    """Puts "intervista 2" before "intervista 10"."""
    parts = re.split(r"(\d+)", path.stem.casefold())
    return [*(part.zfill(20) if part.isdecimal() else part for part in parts), "", path.name]


def _warn_of_copies(sources: Iterable[Source]) -> None:
    by_size: dict[int, list[Source]] = {}
    for source in sources:
        alike = by_size.setdefault(size := source.path.stat().st_size, [])
        for first in alike[:20] if size else ():
            if filecmp.cmp(first.path, source.path, shallow=False):
                warn(
                    gettext(
                        "{name} is a copy of {first}, and both are read.",
                        name=source.name,
                        first=first.name,
                    ),
                    code="copied_file",
                )
                break
        alike.append(source)
