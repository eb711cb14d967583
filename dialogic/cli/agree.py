"""`dialogic agree`."""

import logging
from argparse import Namespace

from ..corpus.convention import LABEL_NAMES
from ..formats.atomic import check_output, write_json, write_text
from ..formats.limits import check_file
from ..formats.tables import TABLE_SUFFIXES, read_tables
from ..inference.errors import InputError
from ..rendering.tables import write_tables
from ..reports.agreement import Comparison, agreement_tables, compare_columns, compare_files
from ..reports.page import render_part
from .options import open_coded, read_options

logger = logging.getLogger(__name__)

_SHOWN = 10  # disagreements in the terminal


def run(arguments: Namespace) -> None:
    output, paths = arguments.output, [path for path in (arguments.first, arguments.second) if path]
    if output:
        check_output(output, (".xlsx", ".html", ".json"), paths, arguments.overwrite)
    comparison = _compare(arguments)
    if not comparison.stretches:
        raise InputError("No text has a label from both coders, so there is nothing to compare.")
    results = comparison.results()
    tables = agreement_tables(results, arguments.language)
    if output and output.suffix.lower() == ".xlsx":
        write_tables(output, tables)
    elif output and output.suffix.lower() == ".json":
        write_json(output, results)
    elif output:
        write_text(
            output,
            render_part(
                "agreement.html", arguments.language, tables=tables, names=comparison.names
            ),
        )
    disagreements = tables[-1].rows
    tables[-1].rows = [
        [place, text[:60] + "…" * (len(text) > 60), *labels]
        for place, text, *labels in disagreements[:_SHOWN]
    ]
    print("\n\n".join(table.markdown() for table in tables))
    if output:
        logger.info("Wrote the tables and all %d disagreements to %s.", len(disagreements), output)
    elif len(disagreements) > _SHOWN:
        logger.info(
            "These are %d of %d disagreements. -o FILE.xlsx lists all.", _SHOWN, len(disagreements)
        )


def _compare(arguments: Namespace) -> Comparison:
    first, second = arguments.first, arguments.second
    if second and arguments.columns:
        raise InputError("--columns compares two columns of one file. Leave out the second file.")
    if second:
        names = (
            [first.name, second.name] if first.name != second.name else [str(first), str(second)]
        )
        return compare_files(
            names, *(open_coded(path, arguments).records for path in (first, second))
        )
    check_file(first)
    if first.suffix.lower() not in TABLE_SUFFIXES:
        raise InputError(f"{first} has no columns to compare. Give a second file.")
    names = arguments.columns or [f"{name}*" for name in LABEL_NAMES]
    tables = read_tables(first, names, read_options(arguments), "--columns")
    return compare_columns(tables, arguments.columns, arguments.extra_labels)
