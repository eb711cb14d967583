"""The arguments of `dialogic merge`."""

from argparse import ArgumentParser
from pathlib import Path

from ...files.registry import CODED_SUFFIXES


def add_arguments(parser: ArgumentParser) -> None:
    add_study(parser, "who merges, and whose a file's corrections are")
    parser.add_argument(
        "input",
        type=Path,
        nargs="+",
        metavar="FILE",
        help=f"copies of the study, or its exports, corrected: {', '.join(CODED_SUFFIXES)}",
    )


def add_study(parser: ArgumentParser, coder: str) -> None:
    """Adds the study to change, who changes it, and the leave to only look."""
    add = parser.add_argument
    add("study", type=Path, metavar="STUDY", help="a .dialogic file")
    add("--coder", metavar="NAME", help=f"{coder} (default: the name last given in the workbench)")
    add("--dry-run", action="store_true", help="say what would be done, and change nothing")
