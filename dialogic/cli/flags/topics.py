"""The arguments of `dialogic topics`."""

from argparse import ArgumentParser
from pathlib import Path

from .common import positive


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", help=".txt or .docx; or - for standard input")
    add("-o", "--output", type=Path, help=".jsonl, one segment a line (default: print them)")
    add("--overwrite", action="store_true", help="replace the output if it is the input")
    choose = parser.add_mutually_exclusive_group().add_argument
    choose("--model", help="a folder or Hub id from run_topic_segmentation.py (default: none)")
    choose("--encoder", help="the sentence encoder to use without a model")
    add("--threshold", type=float, help="lower it for more segments (default: the method's own)")
    add("--min-sentences", type=positive, metavar="N", help="in a segment (default: the same)")
    add("--encoding", help="such as utf-8, cp1252 or utf-16")
