"""Keeps a review from being undone: by labelling it again, or by writing over it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, cast
from zipfile import BadZipFile, ZipFile

from ..atomic import back_up
from ..inference.errors import InputError
from ..inference.message import Command, Option, gettext
from ..inference.spans import LabelledSpan
from ..notices import collect_notices, warn
from ..records import Record, is_checked
from .coded import CodedFile, is_coded, is_review_file, read_coded
from .hand_coded.coders import SEVERAL_CODERS
from .options import ReadOptions
from .registry import FORMATS, OUTPUT_SUFFIXES, kind_of
from .text import read_json_lines
from .workbook.layout import UNREVIEWED_MARK, persons_work

_OR_OVERWRITE = gettext("To replace it, add {option}.", option=Option("overwrite"))


def check_output(
    path: Path, suffixes: Iterable[str], inputs: Iterable[Path], overwrite: bool
) -> None:
    """Refuses, before any work, an output that we cannot write or should not replace."""
    suffix, suffixes = path.suffix.lower(), list(suffixes)
    if suffix not in suffixes:
        raise InputError(
            gettext("{file}: the output must end in {suffixes}.", file=path, suffixes=suffixes)
        )
    if path.is_dir():
        raise InputError(gettext("{file} is a folder. Name a file.", file=path))
    if overwrite or not path.exists():
        return
    if any(each.exists() and path.samefile(each) for each in inputs):
        raise InputError(
            gettext("{file} is the input. Choose another name.", file=path), _OR_OVERWRITE
        )
    if suffix in FORMATS and FORMATS[suffix].may_hold_work:
        raise InputError(
            gettext("{file} exists, and may hold corrections. Choose another name.", file=path),
            _OR_OVERWRITE,
        )


def holds_review(path: Path, options: ReadOptions | None = None) -> bool:
    """Whether at least one span is checked, as all are in a file coded by hand."""
    options = options or ReadOptions()
    if kind_of(path) == "json_lines":
        return any(is_checked(span) for _, span in _json_spans(path, options.encoding))
    with collect_notices():
        if not is_coded(path, options):
            return False
        try:
            coded = read_coded(path, options=options)
        except InputError as error:
            if error.code == SEVERAL_CODERS:
                return True
            if is_review_file(path, options):
                raise
            return False  # texts, beside a column that happens to be called "stralcio"
    return is_reviewed(coded)


def is_reviewed(coded: CodedFile) -> bool:
    """Whether a person gave any of its labels. One outside the 24 is a person's too."""
    return any(coded.unusable_labels) or any(is_checked(span) for _, span in _spans(coded.records))


def review_refusal(path: Path) -> InputError:
    """The error for a file that holds a review, given as input to label."""
    return InputError(
        gettext("{file} holds a review, which labelling it again would undo.", file=path),
        gettext(
            "{command} keeps the checked spans, learns from them, and suggests again for the rest.",
            command=Command("suggest"),
        ),
        code="holds_review",
    )


def check_replacing(path: Path, overwrite: bool, keeps: Iterable[Record] = ()) -> None:
    """Refuses to replace a .jsonl or .json that holds decisions which `keeps` lacks.

    `check_output` guards the other formats, whatever they hold.
    """
    if overwrite or not _shows_its_work(path) or not path.is_file():
        return
    old = _stored_decisions(path)
    if old is None or (old and old - _decisions(_spans(keeps))):
        raise InputError(
            gettext(
                "{file} holds a review, whose checks would be lost. Choose another name.", file=path
            ),
            _OR_OVERWRITE,
        )


@contextmanager
def keeping_old(path: Path) -> Iterator[None]:
    """Copies the file that the block replaces, if it may hold a person's work."""
    if not path.is_file() or not _may_hold_work(path):
        yield
        return
    if path.suffix.lower() == ".dialogic":
        from ..study.database import open_database

        with suppress(InputError):  # opening it undoes what a killed process left half written
            open_database(path, migrate=False).close()
    before = path.stat()
    backup = back_up(path)
    try:
        yield
    except BaseException:
        if path.exists() and path.stat().st_mtime_ns == before.st_mtime_ns:
            backup.unlink()
        raise
    warn(
        gettext("The old {name} is kept as {file}.", name=path.name, file=backup),
        code="old_file_kept",
    )


def _shows_its_work(path: Path) -> bool:
    """Whether it is in a format of ours that is guarded by what it holds, and not by its name."""
    suffix = path.suffix.lower()
    return suffix in OUTPUT_SUFFIXES and not FORMATS[suffix].may_hold_work


def _may_hold_work(path: Path) -> bool:
    if _shows_its_work(path):
        return _stored_decisions(path) != Counter()
    if kind_of(path) == "workbook":
        with suppress(BadZipFile), ZipFile(path) as archive:
            return archive.comment != UNREVIEWED_MARK
    if kind_of(path) == "delimited":
        with collect_notices(), suppress(InputError):
            coded = read_coded(path)
            return any(coded.unusable_labels) or bool(_decisions(_spans(coded.records)))
    return True


def _stored_decisions(path: Path) -> Counter[str] | None:
    """None for a file that speaks of labels, and is too damaged to tell."""
    try:
        if kind_of(path) == "json_lines":
            return _decisions(_json_spans(path, None))
        with collect_notices():
            return _decisions(_spans(read_coded(path).records))
    except InputError:
        sign = b'"spans"' if kind_of(path) == "json_lines" else b'"annotations"'
        return None if sign in path.read_bytes() else Counter()


def _decisions(spans: Iterable[tuple[object, LabelledSpan]]) -> Counter[str]:
    return Counter(
        repr([text, span.get("start"), span.get("end"), decision])
        for text, span in spans
        for decision in persons_work(span)
    )


def _spans(records: Iterable[Record]) -> Iterator[tuple[str, LabelledSpan]]:
    return ((record.text, span) for record in records for span in record.spans)


def _json_spans(path: Path, encoding: str | None) -> Iterator[tuple[object, LabelledSpan]]:
    """As stored, line by line, so that a file of any size can be asked."""
    for _, line in read_json_lines(path, encoding):
        spans: Any = line.get("spans")
        for span in spans if isinstance(spans, list) else ():
            if isinstance(span, Mapping):
                yield line.get("text"), cast(LabelledSpan, span)
