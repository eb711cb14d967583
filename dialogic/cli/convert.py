"""`dialogic convert`."""

import logging
from argparse import Namespace
from dataclasses import replace

from ..formats.atomic import check_output
from ..review.writing import OUTPUT_SUFFIXES, write_records
from .options import open_coded

logger = logging.getLogger(__name__)


def run(arguments: Namespace) -> None:
    check_output(arguments.output, OUTPUT_SUFFIXES, [arguments.input], arguments.overwrite)
    coded = open_coded(arguments.input, arguments)
    write_records(
        arguments.output, coded.records.copy, replace(coded.info, language=arguments.language)
    )
    logger.info("Wrote %s records to %s.", f"{len(coded.records):,}", arguments.output)
