"""The command's arguments. This imports nothing heavy, so that --help is instant."""

from argparse import ArgumentParser

from .. import __version__
from .flags import (
    add,
    agree,
    convert,
    demo,
    label,
    merge,
    publish,
    report,
    retrain,
    suggest,
    topics,
)
from .flags import open as workbench


def build_parser() -> ArgumentParser:
    """Builds the parser of every subcommand."""
    parser = ArgumentParser(
        prog="dialogic",
        description="A first pass at MADIT coding of Italian text, for an analyst to review.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary, flags in (
        ("open", "open the workbench, on this computer only", workbench),
        ("label", "cut texts into spans, and suggest a repertoire for each", label),
        ("suggest", "learn from the checked spans, and suggest again for the rest", suggest),
        ("add", "add the new texts of files to a study, with suggestions", add),
        ("merge", "merge copies of a study, or its corrected exports, into it", merge),
        ("report", "count the repertoires of a coded file, as a page and a workbook", report),
        ("agree", "measure how far two codings agree", agree),
        ("convert", "read a coded file, and write it in another format", convert),
        ("retrain", "continue training on reviewed files", retrain),
        ("topics", "cut an English transcript or article where its topic changes", topics),
        ("demo", "open the demo, on this computer only", demo),
        ("publish", "upload the model, the metrics and the demo to the Hub", publish),
    ):
        flags.add_arguments(commands.add_parser(name, help=summary, description=summary))
    return parser
