"""Arguments that say which files to read, and how."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

CODED = "a review workbook, a workbook coded by hand, or .csv, .tsv or .jsonl results"


def add_coded_input(parser: ArgumentParser) -> None:
    """What `options.open_input` reads."""
    parser.add_argument("input", type=Path, help=CODED)


def add_reading(parser: ArgumentParser) -> Any:
    group = parser.add_argument_group("reading, where the file leaves a doubt")
    group.add_argument("--sheet", help="read this sheet alone (default: all)")
    group.add_argument("--encoding", help="such as utf-8, cp1252 or utf-16")
    group.add_argument("--delimiter", help='one character, or "tab"')
    group.add_argument("--header-row", type=int, metavar="N", help="from 1; 0 if there is none")
    return group
