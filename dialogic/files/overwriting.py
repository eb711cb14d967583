"""Keeps a review from being undone: by labelling it again, or by writing over it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, cast
from zipfile import BadZipFile, ZipFile

from ..atomic import back_up
from ..inference.errors import InputError
from ..inference.spans import LabelledSpan
from ..notices import collect_notices, warn
from ..records import Record, is_checked
from .coded import is_coded, is_review_file, read_coded
from .tables.table import ReadOptions
from .text import read_json_lines
from .workbook.layout import UNREVIEWED_MARK, persons_work

_JSON_SUFFIXES = (".jsonl", ".json")


def holds_review(path: Path, options: ReadOptions | None = None) -> bool:
    """Whether at least one span is checked, as all are in a file coded by hand."""
    options = options or ReadOptions()
    if path.suffix.lower() == ".jsonl":
        return any(is_checked(span) for _, span in _json_spans(path, options.encoding))
    with collect_notices():
        if not is_coded(path, options):
            return False
        try:
            coded = read_coded(path, options=options)
        except InputError:
            if is_review_file(path, options):
                raise
            return False  # texts, beside a column that happens to be called "stralcio"
    # A label outside the 24 is a person's too.
    return any(coded.unusable_labels) or any(is_checked(span) for _, span in _spans(coded.records))


def refuse_review(path: Path, options: ReadOptions | None = None) -> None:
    if holds_review(path, options):
        raise InputError(
            f"{path} holds a review, which labelling it again would undo. `dialogic suggest` keeps "
            "the checked spans, learns from them, and suggests again for the rest.",
            code="holds_review",
            file=path.name,
        )


def check_replacing(path: Path, overwrite: bool, keeps: Iterable[Record] = ()) -> None:
    """Refuses to replace a .jsonl or .json that holds decisions which `keeps` lacks.

    `atomic.check_output` guards the other formats, whatever they hold.
    """
    if overwrite or path.suffix.lower() not in _JSON_SUFFIXES or not path.is_file():
        return
    old = _stored_decisions(path)
    if old is None or (old and old - _decisions(_spans(keeps))):
        raise InputError(
            f"{path} holds a review, whose checks would be lost. Choose another name, or add "
            "--overwrite, which keeps the old file beside the new."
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
    warn(f"The old {path.name} is kept as {backup}.", code="old_file_kept", file=backup.name)


def _may_hold_work(path: Path) -> bool:
    if path.suffix.lower() in _JSON_SUFFIXES:
        return _stored_decisions(path) != Counter()
    if path.suffix.lower() == ".xlsx":
        with suppress(BadZipFile), ZipFile(path) as archive:
            return archive.comment != UNREVIEWED_MARK
    if path.suffix.lower() in (".csv", ".tsv"):
        with collect_notices(), suppress(InputError):
            coded = read_coded(path)
            return any(coded.unusable_labels) or bool(_decisions(_spans(coded.records)))
    return True


def _stored_decisions(path: Path) -> Counter[str] | None:
    """None for a file that speaks of labels, and is too damaged to tell."""
    try:
        if path.suffix.lower() == ".jsonl":
            return _decisions(_json_spans(path, None))
        with collect_notices():
            return _decisions(_spans(read_coded(path).records))
    except InputError:
        sign = b'"spans"' if path.suffix.lower() == ".jsonl" else b'"annotations"'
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
