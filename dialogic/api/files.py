"""`dialogic.read` and `dialogic.write`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..corpus.coded import is_coded, read_coded
from ..corpus.writing import OUTPUT_SUFFIXES, write_records
from ..formats.atomic import check_output
from ..formats.records import read_records
from ..formats.tables import ReadOptions
from ..inference.checkpoint import Checkpoint
from ..inference.errors import InputError
from ..records import Record
from ..review.layout import LANGUAGES, ReviewInfo
from .results import Records


def read(path: str | Path, *, extra_labels: Sequence[str] = (), **options: Any) -> Records:
    """The records of any file that the commands read, with their spans if it is coded.

    `options` are the commands' flags for reading: `text_column`, `sheet`, `encoding` and so on.
    """
    path, reading = Path(path), ReadOptions(**options)
    if is_coded(path, reading):
        return Records(read_coded(path, extra_labels, reading).records)
    return Records(read_records(path, reading))


def write(
    records: Iterable[Record], path: str | Path, *, language: str = "it", overwrite: bool = False
) -> None:
    """Write records in the format that the path's suffix names, as `dialogic convert` does."""
    if language not in LANGUAGES:
        raise InputError(f'"{language}" is not a language. Choose from {", ".join(LANGUAGES)}.')
    kept = list(records)
    if not all(isinstance(record, Record) for record in kept):
        raise TypeError("Expected records, as `read` gives them, or `Record(text, spans=spans)`.")
    check_output(Path(path), OUTPUT_SUFFIXES, [], overwrite)
    info = ReviewInfo.of_model(Checkpoint(), language)
    used = (span["label"] for record in kept for span in record.spans if span["label"])
    labels = list(dict.fromkeys([*info.labels, *used]))
    write_records(Path(path), kept.copy, replace(info, labels=labels, quality=None))
