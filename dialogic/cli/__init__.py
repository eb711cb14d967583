"""The `dialogic` command. A subcommand's module is imported only when it runs."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

from ..rendering.console import run_for_user
from .parser import build_parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs the command, and gives its exit status."""
    parsed = build_parser().parse_args(arguments)
    try:
        return run_for_user(lambda: import_module(f".{parsed.command}", __package__).run(parsed))
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
