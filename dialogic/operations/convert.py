"""Writes a study in another format, or as a copy to share."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..atomic import as_open_as, backups_of, remove_unfinished
from ..editing.anonymising import Replacements, replace_names
from ..files.anonymising.dropping import drop_columns
from ..files.anonymising.name_lists import read_names
from ..files.hand_coded.suggestions import as_suggestions
from ..files.overwriting import check_output
from ..files.registry import OUTPUT_SUFFIXES
from ..files.tables.table import quoted
from ..files.writing import check_fits, check_records_output, write_records
from ..inference.errors import InputError
from ..inference.message import gettext
from ..notices import warn
from ..pause_gc import without_collector
from ..provenance import Provenance
from ..records import Record
from .inputs import Inputs
from .journal import Journal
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
    sharing = bool(table or options.drop_columns)
    if sharing:
        _refuse_own_input(output, [*read, *inputs.named])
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
    writing = replace(writing, overwrite=False) if sharing else writing  # so it keeps no backup
    write(records.copy, output, inputs.coded.info, writing, inputs.paths)
    if sharing:
        _clear_beside(output, names)
    if names and (unseen := [name for name in names.pairs if name not in names.counts]):
        warn(gettext("Found nowhere, so check the spelling: {names}.", names=quoted(unseen)))
    return Converted(len(records), names.counts.total() if names else 0)


def _refuse_own_input(output: Path, read: Iterable[Path]) -> None:
    """With no backup, the original would be gone. A folder stands for its files."""
    if output.exists() and any(
        output.resolve().is_relative_to(path.resolve()) or (path.exists() and output.samefile(path))
        for path in read
    ):
        raise InputError(
            gettext(
                "{file} is the input, and a copy to share never replaces its original. Choose "
                "another name or folder.",
                file=output,
            )
        )


def _clear_beside(output: Path, names: Replacements | None) -> None:
    """Removes what killed runs left of the original, and names what only its owner can remove."""
    remove_unfinished(output)
    Journal(output, "").remove()
    if backups := backups_of(output):
        warn(
            gettext(
                "Earlier versions lie beside the copy, with nothing removed from them. Do not "
                "share these: {names}.",
                names=quoted([each.name for each in backups]),
            )
        )
    if names and names.find(output.stem):
        warn(gettext("The name of {file} holds a listed name. Rename it.", file=output))


def write(
    records: Callable[[], Iterable[Record]],
    output: Path,
    info: Provenance,
    writing: OutputOptions,
    read: Iterable[Path] = (),
) -> None:
    """Writes records to an output that is already checked. `records` starts a pass over them.

    The output is no more open than the files that were `read`.
    """
    info = replace(info, language=writing.language)
    with as_open_as(read):
        write_records(output, records, info, writing.output_delimiter, keep_old=writing.overwrite)
