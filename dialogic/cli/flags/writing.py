"""Arguments that say how records are written."""

from argparse import ArgumentParser


def add_writing(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--output-delimiter",
        choices=(",", ";", "tab"),
        metavar="CHARACTER",
        help="of a .csv: ';' writes what Italian Excel opens, with decimal commas (default: ',')",
    )
