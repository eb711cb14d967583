"""The arguments of `dialogic convert`."""

from argparse import ArgumentParser
from pathlib import Path

from ...files.registry import FORMATS, OUTPUT_SUFFIXES
from .common import add_extra_labels, add_output
from .reading import add_coded_input, add_reading
from .writing import add_writing


def add_arguments(parser: ArgumentParser) -> None:
    add_coded_input(parser)
    formats = (f"{suffix} ({FORMATS[suffix].name})" for suffix in OUTPUT_SUFFIXES)
    add_output(parser, ", ".join(formats), required=True)
    add_writing(parser)
    add_extra_labels(parser)
    parser.add_argument(
        "--as-suggestions",
        action="store_true",
        help="read the labels of a file laid out as hand coding as a model's, and so unchecked",
    )
    add = parser.add_argument_group("a copy to share").add_argument
    add(
        "--drop-columns",
        nargs="+",
        action="extend",
        metavar="NAME",
        help="leave these columns out",
    )
    add(
        "--replace",
        type=Path,
        metavar="TABLE",
        help="replace names everywhere; its two columns are a name, and what stands for it",
    )
    add_reading(parser)
