"""`dialogic report`."""

import logging
from argparse import Namespace

from ..inference.message import Command, Option, gettext
from ..operations.inputs import Inputs
from ..operations.options import InputOptions
from ..operations.report import report_to_files, tables_beside
from ..rendering.console import harmless
from ..reports.content.next_checks import next_checks
from ..reports.data.options import ReportOptions
from .options import chosen, other_files

logger = logging.getLogger(__name__)


def run(arguments: Namespace) -> None:
    """Writes the report, and says its findings."""
    others = [*other_files(arguments), tables_beside(arguments.output)]
    results, written = report_to_files(
        Inputs(arguments.input, chosen(InputOptions, arguments), leave_out=others),
        chosen(ReportOptions, arguments, bands=dict(arguments.bands), weights=None),
        arguments.output,
        weights=arguments.weights,
        agreement=arguments.agreement,
        figures=arguments.figures,
        overwrite=arguments.overwrite,
    )
    said = [*results.findings, *results.cautions]
    if results.analysis.table.read.all() and not results.analysis.uncoded:
        said.append(results.say(gettext("A person checked every span.")))
    if any(each.more > 1 for each in next_checks(results.analysis)):
        draw = gettext(
            "To check a sample in Excel, draw it with {command} and {option}.",
            command=Command("suggest"),
            option=Option("audit"),
        )
        said.append(str(draw))
    logger.info("%s\n%s", harmless("\n".join(said)), gettext("Wrote {files}.", files=written))
