"""The arguments of `dialogic retrain`."""

from argparse import ArgumentParser
from pathlib import Path

from ...operations.options import RetrainOptions
from .common import add_extra_labels, add_model, positive
from .reading import CODED


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="FILE", help=CODED)
    add("-o", "--output", type=Path, required=True, help="a folder for the new model")
    add("--overwrite", action="store_true", help="replace an earlier run in that folder")
    add_model(parser)
    add(
        "--epochs",
        type=positive,
        default=RetrainOptions.epochs,
        help="passes over the texts (default: %(default)s)",
    )
    add(
        "--learning-rate",
        type=float,
        default=RetrainOptions.learning_rate,
        help="default: %(default)s",
    )
    add("--include-unchecked", action="store_true", help="also learn from unchecked suggestions")
    add_extra_labels(parser)
