"""`dialogic convert`."""

import logging
from argparse import Namespace
from dataclasses import replace

from ..editing.anonymising import Replacements, replace_names
from ..files.dropping import drop_columns
from ..files.hand_coded.suggestions import as_suggestions
from ..files.name_lists import read_names
from ..files.overwriting import check_output
from ..files.registry import OUTPUT_SUFFIXES
from ..files.tables.table import quoted
from ..files.writing import check_fits, check_records_output, write_records
from ..pause_gc import without_collector
from .options import input_files, open_input

logger = logging.getLogger(__name__)


@without_collector()
def run(arguments: Namespace) -> None:
    output, overwrite, delimiter = arguments.output, arguments.overwrite, arguments.output_delimiter
    inputs = [*input_files(arguments), *filter(None, [arguments.replace])]
    check_output(output, OUTPUT_SUFFIXES, inputs, overwrite)
    check_fits(output, [], delimiter=delimiter)
    names = arguments.replace and Replacements(read_names(arguments.replace))
    coded = open_input(arguments)
    records = coded.records
    if arguments.as_suggestions:
        records = [as_suggestions(record) for record in records]
    if arguments.drop_columns:
        records = drop_columns(records, arguments.drop_columns)
    if names:
        records = [replace_names(record, names) for record in records]
    check_records_output(output, inputs, overwrite, keeps=records)
    info = replace(coded.info, language=arguments.language)
    write_records(output, records.copy, info, delimiter, keep_old=overwrite)
    if names:
        _report_replacements(names)
    logger.info("Wrote %s records to %s.", f"{len(records):,}", output)
    if output.suffix.lower() == ".json":
        from ..files.qda.label_studio import config_path

        logger.info("Label Studio's labelling config is in %s.", config_path(output))


def _report_replacements(names: Replacements) -> None:
    logger.info("Made %s replacements.", f"{names.counts.total():,}")
    if unseen := [name for name in names.pairs if name not in names.counts]:
        logger.warning("Found nowhere, so check their spelling: %s.", quoted(unseen))
