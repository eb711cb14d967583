"""The arguments of `dialogic convert`."""

from argparse import ArgumentParser

from .common import add_extra_labels, add_output
from .reading import add_coded_input, add_reading


def add_arguments(parser: ArgumentParser) -> None:
    add_coded_input(parser)
    add_output(parser, ".xlsx, .csv, .tsv or .jsonl", required=True)
    add_extra_labels(parser)
    add_reading(parser)
