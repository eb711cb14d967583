"""The arguments of `dialogic agree`."""

from argparse import ArgumentParser
from pathlib import Path

from .common import add_extra_labels, add_output
from .reading import CODED, add_reading


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("first", type=Path, nargs="?", help=CODED)
    add("second", type=Path, nargs="?", help="omit it to compare the coders of one file")
    add("others", type=Path, nargs="*", default=[], help="more coders, for Krippendorff's alpha")
    add("--columns", nargs="+", metavar="NAME", help="the label columns of one file (default: all)")
    add_output(parser, ".xlsx, .html or .json, with every disagreement")
    add_extra_labels(parser)
    add_reading(parser)
