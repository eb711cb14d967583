"""Arguments that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f'expected a whole number above 0, and found "{text}"')
    return int(text)


def add_output(parser: ArgumentParser, explanation: str, required: bool = False) -> None:
    parser.add_argument("-o", "--output", type=Path, required=required, help=explanation)
    parser.add_argument("--overwrite", action="store_true", help="replace the output if it exists")
    parser.add_argument(
        "--language", choices=("it", "en"), default="it", help="of headers and names (default: it)"
    )


def add_extra_labels(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--extra-labels", nargs="+", default=[], metavar="LABEL", help="admit these beside the 24"
    )


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("--model", help="a folder or Hub id (default: the model in the package)")
