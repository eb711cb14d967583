"""`dialogic.read` and `dialogic.write`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from ..files.options import ReadOptions
from ..files.sources import read_files
from ..files.workbook.layout import LANGUAGES
from ..files.writing import check_records_output, write_records
from ..inference.checkpoint import Checkpoint
from ..inference.errors import InputError
from ..provenance import Provenance
from ..records import Record
from .results import Records


def read(
    path: str | Path | Iterable[str | Path],
    *,
    extra_labels: Sequence[str] = (),
    attributes: str | Path | None = None,
    **options: Any,
) -> Records:
    """The records of a file, a folder or several, with their spans where they are coded.

    `options` are the commands' flags for reading: `text_column`, `split`, `sheet` and so on.
    """
    paths = [Path(each) for each in ([path] if isinstance(path, str | PathLike) else path)]
    if not paths:
        raise InputError("Name at least one file.")
    table = Path(attributes) if attributes else None
    return Records(read_files(paths, ReadOptions(**options), extra_labels, table).records)


def write(
    records: Iterable[Record],
    path: str | Path,
    *,
    language: str = "it",
    overwrite: bool = False,
    delimiter: str | None = None,
) -> None:
    """Write records in the format that the path's suffix names, as `dialogic convert` does."""
    if language not in LANGUAGES:
        raise InputError(f'"{language}" is not a language. Choose from {", ".join(LANGUAGES)}.')
    kept = list(records)
    if not all(isinstance(record, Record) for record in kept):
        raise TypeError("Expected records, as `read` gives them, or `Record(text, spans=spans)`.")
    check_records_output(Path(path), [], overwrite, keeps=kept)
    info = Provenance.of_model(Checkpoint(), language)
    used = (span["label"] for record in kept for span in record.spans if span["label"])
    labels = list(dict.fromkeys([*info.labels, *used]))
    info = replace(info, labels=labels, quality=None, models=())
    write_records(Path(path), kept.copy, info, delimiter, keep_old=overwrite)
