"""The arguments of `dialogic agree`."""

from argparse import ArgumentParser
from pathlib import Path

from .common import add_extra_labels, add_output
from .reading import CODED, add_reading


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("first", type=Path, help=CODED)
    parser.add_argument("second", type=Path, nargs="?", help="omit it to compare two columns")
    parser.add_argument(
        "--columns", nargs=2, metavar="NAME", help="the two label columns of one file"
    )
    add_output(parser, ".xlsx, .html or .json, with every disagreement")
    add_extra_labels(parser)
    add_reading(parser)
