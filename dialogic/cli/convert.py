"""`dialogic convert`."""

import logging
from argparse import Namespace
from dataclasses import replace

from ..corpus.writing import OUTPUT_SUFFIXES, write_records
from ..formats.atomic import check_output
from .options import open_input

logger = logging.getLogger(__name__)


def run(arguments: Namespace) -> None:
    check_output(arguments.output, OUTPUT_SUFFIXES, [arguments.input], arguments.overwrite)
    coded = open_input(arguments)
    write_records(
        arguments.output, coded.records.copy, replace(coded.info, language=arguments.language)
    )
    logger.info("Wrote %s records to %s.", f"{len(coded.records):,}", arguments.output)
