"""The arguments of `dialogic report`."""

from argparse import ArgumentParser
from pathlib import Path

from .common import add_extra_labels, add_output
from .reading import add_coded_input, add_reading


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_coded_input(parser)
    add_output(parser, "the .html page; the same tables go beside it as .xlsx", required=True)
    add(
        "--by", action="append", default=[], metavar="COLUMN", help="compare its groups; repeatable"
    )
    add("--dates", choices=("day", "month", "year"), default="day", help="how to group dates")
    add("--weights", type=Path, help="a table of repertoires and weights, for the weighted index")
    add("--no-texts", action="store_true", help="leave the texts out of the page")
    add_extra_labels(parser)
    add_reading(parser)
