"""The arguments of `dialogic open`."""

from argparse import ArgumentParser
from pathlib import Path

from .common import add_model


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "study",
        nargs="?",
        type=Path,
        metavar="STUDY",
        help="a .dialogic file, made if it is missing (default: the start page)",
    )
    parser.add_argument("--port", type=int, help="default: any free one")
    parser.add_argument(
        "--no-browser", action="store_true", help="only print the address, and serve until stopped"
    )
    parser.add_argument("--folder", type=Path, help="for new studies (default: ~/Dialogic)")
    add_model(parser)
