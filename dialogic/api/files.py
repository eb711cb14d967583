"""`dialogic.read` and `dialogic.write`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ..inference.errors import InputError
from ..inference.message import gettext
from ..operations.convert import convert
from ..operations.inputs import Inputs
from ..operations.options import ConvertOptions, InputOptions, OutputOptions
from ..records import Record
from .arguments import several
from .results import Records


def read(
    path: str | Path | Iterable[str | Path],
    *,
    extra_labels: Sequence[str] = (),
    attributes: str | Path | None = None,
    **options: Any,
) -> Records:
    """Read the records of a file, a folder or several, with their spans where they are coded.

    `options` are the commands' flags for reading: `text_column`, `split`, `sheet` and so on.
    """
    reading = InputOptions(extra_labels=extra_labels, attributes=attributes, **options)
    inputs = Inputs(path, reading, uncoded=True)
    if not inputs.sources:
        raise InputError(gettext("Name at least one file."))
    return Records(inputs.coded.records)


def write(
    records: Iterable[Record],
    path: str | Path,
    *,
    language: str = OutputOptions.language,
    overwrite: bool = OutputOptions.overwrite,
    delimiter: str | None = None,
    as_suggestions: bool = ConvertOptions.as_suggestions,
    drop_columns: str | Sequence[str] = (),
    replace: str | Path | None = None,
) -> None:
    """Write records in the format that the path's suffix names, as `dialogic convert` does."""
    kept = list(records)
    if not all(isinstance(record, Record) for record in kept):
        raise TypeError("Expected records, as `read` gives them, or `Record(text, spans=spans)`.")
    convert(
        Inputs(kept),
        Path(path),
        ConvertOptions(
            as_suggestions=as_suggestions, drop_columns=several(drop_columns), replace=replace
        ),
        OutputOptions(language=language, overwrite=overwrite, output_delimiter=delimiter),
    )
