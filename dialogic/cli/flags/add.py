"""The arguments of `dialogic add`."""

from argparse import ArgumentParser

from .label import add_labelling, add_texts
from .merge import add_study


def add_arguments(parser: ArgumentParser) -> None:
    add_study(parser, "who adds the files")
    add_texts(parser)
    add_labelling(parser)
