"""The arguments of `dialogic publish`."""

from argparse import ArgumentParser
from pathlib import Path

from ...operations.options import PUBLISHED_PARTS
from .common import add_model


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--owner", required=True, help="your user or organisation on the Hub")
    add("--public", action="store_true", help="make the repos public (default: private)")
    add("--dry-run", type=Path, metavar="DIR", help="write the folders there, and upload nothing")
    add("--only", nargs="+", choices=PUBLISHED_PARTS, help="default: all three")
    add_model(parser)
