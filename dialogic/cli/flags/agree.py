"""The arguments of `dialogic agree`."""

from argparse import ArgumentParser
from pathlib import Path

from .common import add_extra_labels, add_output
from .reading import CODED, add_reading


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", type=Path, nargs="*", help=f"one for each coder, or one that holds all: {CODED}")
    add("--columns", nargs="+", metavar="NAME", help="the label columns of one file (default: all)")
    add_output(parser, ".xlsx, .html or .json, with every disagreement")
    add_extra_labels(parser)
    add_reading(parser)
