"""`dialogic report`."""

import logging
from argparse import Namespace
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from ..formats.atomic import check_output, write_text
from ..inference.checkpoint import Checkpoint
from ..inference.errors import InputError
from ..rendering.tables import TABLES_MARK, write_tables
from ..reports.distribution import Report
from ..reports.weights import read_weights
from .options import open_input

logger = logging.getLogger(__name__)


def run(arguments: Namespace) -> None:
    page = arguments.output
    inputs = [path for path in (arguments.input, arguments.weights) if path]
    check_output(page, (".html",), inputs, arguments.overwrite)
    workbook = page.with_suffix(".xlsx")
    if workbook.resolve() in [path.resolve() for path in inputs]:  # coded.xlsx -o coded.html
        workbook = page.with_name(f"{page.stem}-tables.xlsx")
    check_output(
        workbook, (".xlsx",), inputs, arguments.overwrite or _is_untouched_report(workbook)
    )

    coded = open_input(arguments)
    used = sorted(
        {span["label"] for record in coded.records for span in record.spans if span["label"]}
    )
    if not used:
        raise InputError(f"{arguments.input} has no labelled spans.")
    quality = coded.info.quality
    report = Report(
        coded.records,
        arguments.language,
        arguments.by,
        arguments.dates,
        arguments.weights and read_weights(arguments.weights, coded.info.labels, used),
        Checkpoint().settings.quality if quality is None else quality,
        quality_assumed=quality is None,
    )
    write_tables(workbook, report.tables())
    write_text(page, report.page(arguments.input.name, not arguments.no_texts))
    logger.info("Wrote %s and %s. %s", page, workbook, report.caution())


def _is_untouched_report(path: Path) -> bool:
    """Whether we wrote these tables, and no spreadsheet has saved them since."""
    try:
        with ZipFile(path) as archive:
            return archive.comment == TABLES_MARK
    except (OSError, BadZipFile):
        return False
