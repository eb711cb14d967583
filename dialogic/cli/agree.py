"""`dialogic agree`."""

import logging
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from ..files.overwriting import check_output, check_replacing
from ..inference.errors import InputError
from ..rendering.console import harmless
from ..reports.agreement.coders import Agreement, agreement_in_file, agreement_of, coder_names
from ..reports.output.writing import AGREEMENT_SUFFIXES, guarded, write_agreement
from .options import open_coded, read_options

logger = logging.getLogger(__name__)

_SHOWN, _LENGTH = 10, 60  # disagreements in the terminal, and characters of each


def run(arguments: Namespace) -> None:
    output, language = arguments.output, arguments.language
    paths = [*filter(None, (arguments.first, arguments.second, *getattr(arguments, "others", ())))]
    columns = arguments.columns
    if not paths and len(columns or ()) > 2:  # --columns A B FILE
        *columns, last = columns
        paths = [Path(last)]
    if not paths:
        raise InputError("Name each coder's file, or one file that has a column for each.")
    if output:
        check_output(output, AGREEMENT_SUFFIXES, paths, arguments.overwrite)
        check_replacing(output, arguments.overwrite)
    options = read_options(arguments)
    if len(paths) == 1:
        agreement = agreement_in_file(paths[0], columns, arguments.extra_labels, options)
    elif columns:
        raise InputError("--columns compares the columns of one file. Leave out the second file.")
    else:
        names = coder_names(paths)
        codings = (open_coded(path, arguments).records for path in paths)
        agreement = agreement_of(dict(zip(names, codings, strict=True)), options.id_column)
    agreement.check_not_empty()
    if output:
        with guarded(output):
            write_agreement(output, agreement, language)
    disagreements = _print(agreement, language)
    if not agreement.shared:
        logger.warning("No kappa: no span was labelled by two people.")
    elif output:
        logger.info("Wrote the tables and all %d disagreements to %s.", disagreements, output)
    elif disagreements > _SHOWN:
        logger.info(
            "These are %d of %d disagreements. -o FILE.xlsx lists all.", _SHOWN, disagreements
        )


def _print(agreement: Agreement, language: str) -> int:
    """All but the confusion table, which is too wide. Gives the number of disagreements."""
    tables = [table for table in agreement.tables(language) if not table.matrix]
    disagreements = tables[-1].rows if agreement.shared else []
    if disagreements:
        rows = [
            [place, text[:_LENGTH] + "…" * (len(text) > _LENGTH), *labels]
            for place, text, *labels in disagreements[:_SHOWN]
        ]
        tables[-1] = replace(tables[-1], rows=rows)
    parts = [table.markdown(2, language) for table in tables if table.rows]
    print(harmless("\n\n".join(["\n".join(agreement.findings(language)), *parts])))
    return len(disagreements)
