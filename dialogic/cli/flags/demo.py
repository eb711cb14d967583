"""The arguments of `dialogic demo`."""

from argparse import ArgumentParser

from .common import add_model, positive


def add_arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("--port", type=positive, help="default: the first free one from 7860")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
