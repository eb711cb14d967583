"""The arguments of `dialogic report`."""

import re
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

from ...reports.data.options import DATE_STEPS, UNITS, ReportOptions
from .common import add_extra_labels, add_output
from .reading import add_coded_input, add_reading


def add_arguments(parser: ArgumentParser) -> None:
    add_coded_input(parser)
    add_output(parser, ".html (with the tables beside it as .xlsx), .docx, .xlsx or .json", True)
    add = parser.add_argument
    add("--title", help="the report's title (default: one made of the file's name)")
    add("--figures", type=Path, metavar="FOLDER", help="also write each figure as SVG and PNG")
    add("--no-texts", dest="texts", action="store_false", help="leave out every text and excerpt")
    add(
        "--column",
        dest="columns",
        action="append",
        default=[],
        metavar="COLUMN",
        help="put this column in the outputs, besides the compared ones; repeatable",
    )
    add("--own-ids", action="store_true", help="name respondents by the study's ids, not R1, R2")
    add(
        "--agreement",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="another coder's file, for the methods paragraph; repeatable",
    )
    add_extra_labels(parser)

    add = parser.add_argument_group("what to count and compare").add_argument
    add(
        "--by",
        action="append",
        default=[],
        metavar="COLUMN",
        help="test whether its groups differ; A+B crosses two columns; repeatable",
    )
    add("--paired", metavar="COLUMN", help="compare the same people before and after")
    add(
        "--where",
        action="append",
        default=[],
        metavar="CONDITION",
        help='keep only such spans: "ruolo=docente", "eta>=30"; repeatable',
    )
    add(
        "--bands",
        action="append",
        default=[],
        type=_bands,
        metavar="COLUMN=N,N",
        help="put a number in bands that start at these values: eta=30,50",
    )
    add(
        "--dates",
        choices=DATE_STEPS,
        default=ReportOptions.dates,
        help="how to group dates (default: %(default)s)",
    )
    add(
        "--unit",
        choices=UNITS,
        default=ReportOptions.unit,
        help="what the compared shares are shares of (default: %(default)s)",
    )
    add("--weights", type=Path, help="a table of your own dialogical weights, by repertoire")
    add("--of-model", action="store_true", help="study the model's own labels, not a person's")
    add_reading(parser)


def _bands(text: str) -> tuple[str, list[float]]:
    """Between semicolons, a comma is a decimal one."""
    column, _, edges = text.rpartition("=")
    numbers = re.split("[;,]", edges.replace(",", ".") if ";" in edges else edges)
    try:
        if column.strip() and edges.strip(" ;,"):
            return column.strip(), [float(number) for number in numbers if number.strip()]
    except ValueError:
        pass
    raise ArgumentTypeError(f'expected a column and numbers, as in eta=30,50, and found "{text}"')
