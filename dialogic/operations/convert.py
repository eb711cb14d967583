"""Writes a study in another format, or as a copy to share."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..editing.anonymising import Replacements, replace_names
from ..files.dropping import drop_columns
from ..files.hand_coded.suggestions import as_suggestions
from ..files.name_lists import read_names
from ..files.overwriting import check_output
from ..files.registry import OUTPUT_SUFFIXES
from ..files.tables.table import quoted
from ..files.writing import check_fits, check_records_output, write_records
from ..inference.message import gettext
from ..notices import warn
from ..pause_gc import without_collector
from ..provenance import Provenance
from ..records import Record
from .inputs import Inputs
from .options import ConvertOptions, OutputOptions


class Converted(NamedTuple):
    """How many records were written, and how many names replaced in them."""

    records: int
    replacements: int


@without_collector()
def convert(
    inputs: Inputs, output: Path, options: ConvertOptions, writing: OutputOptions
) -> Converted:
    """Writes the inputs as one file, in the format that the output's suffix names."""
    table = Path(options.replace) if options.replace else None
    read = [*inputs.paths, *filter(None, [table])]
    check_output(output, OUTPUT_SUFFIXES, read, writing.overwrite)
    check_fits(output, [], delimiter=writing.output_delimiter)
    names = Replacements(read_names(table)) if table else None
    records = inputs.coded.records
    if options.as_suggestions:
        records = [as_suggestions(record) for record in records]
    if options.drop_columns:
        records = drop_columns(records, options.drop_columns)
    if names:
        records = [replace_names(record, names) for record in records]
    check_records_output(output, read, writing.overwrite, keeps=records)
    write(records.copy, output, inputs.coded.info, writing)
    if names and (unseen := [name for name in names.pairs if name not in names.counts]):
        warn(gettext("Found nowhere, so check the spelling: {names}.", names=quoted(unseen)))
    return Converted(len(records), names.counts.total() if names else 0)


def write(
    records: Callable[[], Iterable[Record]], output: Path, info: Provenance, writing: OutputOptions
) -> None:
    """Writes records to an output that is already checked. `records` starts a pass over them."""
    info = replace(info, language=writing.language)
    write_records(output, records, info, writing.output_delimiter, keep_old=writing.overwrite)
