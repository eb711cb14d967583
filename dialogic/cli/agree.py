"""`dialogic agree`."""

import logging
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from ..inference.message import gettext, ngettext
from ..operations.agree import agree
from ..operations.options import AgreeOptions, InputOptions, OutputOptions
from ..rendering.console import harmless
from ..reports.agreement.coders import Agreement
from .options import chosen

logger = logging.getLogger(__name__)

_SHOWN, _LENGTH = 10, 60  # disagreements in the terminal, and characters of each


def run(arguments: Namespace) -> None:
    """Prints how far the coders agree, and their first disagreements."""
    paths, columns, output = arguments.files, arguments.columns, arguments.output
    if not paths and len(columns or ()) > 2:  # --columns A B FILE
        paths, columns = [Path(columns[-1])], columns[:-1]
    options, writing = AgreeOptions(columns=columns), chosen(OutputOptions, arguments)
    agreement = agree(paths, options, chosen(InputOptions, arguments), output, writing)
    count = _print(agreement, writing.language)
    if output and (agreement.shared or count):
        logger.info(
            ngettext(
                "Wrote the tables and {count:,} disagreement to {file}.",
                "Wrote the tables and all {count:,} disagreements to {file}.",
                count,
                file=output,
            )
        )
    elif count > _SHOWN:
        logger.info(
            gettext(
                "These are {shown} of {total:,} disagreements. {command} lists all.",
                shown=_SHOWN,
                total=count,
                command="-o FILE.xlsx",
            )
        )


def _print(agreement: Agreement, language: str) -> int:
    """All but the confusion table, which is too wide. Gives the number of disagreements."""
    tables = [table for table in agreement.figure_tables(language) if not table.matrix]
    count = 0
    for table in agreement.disagreement_tables(language):
        rows = [
            [place, text[:_LENGTH] + "…" * (len(text) > _LENGTH), *labels]
            for place, text, *labels in table.rows[: max(_SHOWN - count, 0)]
        ]
        tables.append(replace(table, rows=rows))
        count += len(table.rows)
    parts = [table.markdown(2, language) for table in tables if table.rows]
    print(harmless("\n\n".join(["\n".join(agreement.findings(language)), *parts])))
    return count
