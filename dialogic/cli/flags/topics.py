"""The arguments of `dialogic topics`."""

from argparse import ArgumentParser
from pathlib import Path

from ...files.registry import PROSE_SUFFIXES, SUBTITLE_SUFFIXES
from .common import positive


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", help=f"{', '.join(PROSE_SUFFIXES + SUBTITLE_SUFFIXES)}; or - for standard input")
    add(
        "-o",
        "--output",
        type=Path,
        help=".jsonl, one segment a line; or .html, beside their scores (default: print them)",
    )
    add("--overwrite", action="store_true", help="replace an output that is the input or a review")
    choose = parser.add_mutually_exclusive_group().add_argument
    choose("--model", help="a folder or Hub id from run_topic_segmentation.py (default: ours)")
    choose("--encoder", help="use no model, and cut where this encoder's similarities dip")
    amount = parser.add_mutually_exclusive_group().add_argument
    amount("--segments", type=positive, metavar="N", help="how many (default: as many as it finds)")
    amount(
        "--threshold",
        type=float,
        help="lower it for more segments: from 0 to 1 with a model or from -2 to 2 with "
        "--encoder (default: the method's own)",
    )
    add("--min-sentences", type=positive, metavar="N", help="or turns, in a segment")
    add("--encoding", help="such as utf-8, cp1252 or utf-16")
    add("--any-language", action="store_true", help="cut a text even if it is not English")
