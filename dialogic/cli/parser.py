"""The command's arguments. This imports nothing heavy, so that --help is instant."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from .. import __version__

_CODED = "a review workbook, a workbook coded by hand, or .csv, .tsv or .jsonl results"


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="dialogic",
        description="A first pass at MADIT coding of Italian text, for an analyst to review.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary, add_arguments in (
        ("label", "cut texts into spans, and suggest a repertoire for each", _label),
        ("report", "count the repertoires of a coded file, as a page and a workbook", _report),
        ("agree", "measure how far two codings agree", _agree),
        ("convert", "read a coded file, and write it in another format", _convert),
        ("retrain", "continue training on reviewed files", _retrain),
        ("topics", "cut an English transcript or article where its topic changes", _topics),
        ("demo", "open the demo, on this computer only", _demo),
        ("publish", "upload the model, the metrics and the demo to the Hub", _publish),
    ):
        add_arguments(commands.add_parser(name, help=summary, description=summary))
    return parser


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f'expected a whole number above 0, and found "{text}"')
    return int(text)


def _output(parser: ArgumentParser, explanation: str, required: bool = False) -> None:
    parser.add_argument("-o", "--output", type=Path, required=required, help=explanation)
    parser.add_argument("--overwrite", action="store_true", help="replace the output if it exists")
    parser.add_argument(
        "--language", choices=("it", "en"), default="it", help="of headers and names (default: it)"
    )


def _reading(parser: ArgumentParser) -> Any:
    group = parser.add_argument_group("reading, where the file leaves a doubt")
    group.add_argument("--sheet", help="read this sheet alone (default: all)")
    group.add_argument("--encoding", help="such as utf-8, cp1252 or utf-16")
    group.add_argument("--delimiter", help='one character, or "tab"')
    group.add_argument("--header-row", type=int, metavar="N", help="from 1; 0 if there is none")
    return group


def _extra_labels(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--extra-labels", nargs="+", default=[], metavar="LABEL", help="admit these beside the 24"
    )


def _model(parser: ArgumentParser) -> None:
    parser.add_argument("--model", help="a folder or Hub id (default: the model in the package)")


def _label(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", help=".xlsx, .csv, .tsv, .txt, .jsonl or .docx; or - for standard input")
    _output(parser, ".xlsx, .csv or .tsv to review, or .jsonl (default: print a readable view)")
    _model(parser)
    add("--segmenter", help="a folder or Hub id that cuts the text, when --model is a classifier")
    add(
        "--granularity", choices=("coarse", "normal", "fine"), default="normal", help="of the spans"
    )
    add("--keep-spans", action="store_true", help="label each record as one span")
    add("--no-merge", action="store_true", help="keep neighbours apart when their labels are equal")
    add = _reading(parser).add_argument
    add("--text-column", metavar="NAME", help="default: testo, text, risposta or answer")
    add("--question-column", metavar="NAME", help="default: domanda or question")
    add(
        "--split",
        choices=("line", "paragraph", "file"),
        default="line",
        help="what one record is in .txt and .docx (default: line)",
    )
    add(
        "--input-format",
        choices=("txt", "csv", "tsv", "jsonl", "xlsx", "docx"),
        default="txt",
        help="of standard input (default: txt)",
    )
    add = parser.add_argument_group("speed").add_argument
    add("--backend", choices=("auto", "onnx", "torch"), default="auto", help="auto: onnx on a CPU")
    add("--threads", type=_positive, metavar="N", help="default: all cores")
    add("--batch-tokens", type=_positive, metavar="N", help="tokens in a batch of windows")


def _report(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", type=Path, help=_CODED)
    _output(parser, "the .html page; the same tables go beside it as .xlsx", required=True)
    add(
        "--by", action="append", default=[], metavar="COLUMN", help="compare its groups; repeatable"
    )
    add("--dates", choices=("day", "month", "year"), default="day", help="how to group dates")
    add("--weights", type=Path, help="a table of repertoires and weights, for the weighted index")
    add("--no-texts", action="store_true", help="leave the texts out of the page")
    _extra_labels(parser)
    _reading(parser)


def _agree(parser: ArgumentParser) -> None:
    parser.add_argument("first", type=Path, help=_CODED)
    parser.add_argument("second", type=Path, nargs="?", help="omit it to compare two columns")
    parser.add_argument(
        "--columns", nargs=2, metavar="NAME", help="the two label columns of one file"
    )
    _output(parser, ".xlsx, .html or .json, with every disagreement")
    _extra_labels(parser)
    _reading(parser)


def _convert(parser: ArgumentParser) -> None:
    parser.add_argument("input", type=Path, help=_CODED)
    _output(parser, ".xlsx, .csv, .tsv or .jsonl", required=True)
    _extra_labels(parser)
    _reading(parser)


def _retrain(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="FILE", help=_CODED)
    add("-o", "--output", type=Path, required=True, help="a folder for the new model")
    add("--overwrite", action="store_true", help="replace an earlier run in that folder")
    _model(parser)
    add("--epochs", type=_positive, default=3, help="passes over the texts (default: 3)")
    add("--learning-rate", type=float, default=5e-5, help="default: 5e-5")
    add("--include-unchecked", action="store_true", help="also learn from unchecked suggestions")
    _extra_labels(parser)


def _topics(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", help=".txt or .docx; or - for standard input")
    add("-o", "--output", type=Path, help=".jsonl, one segment a line (default: print them)")
    add("--overwrite", action="store_true", help="replace the output if it is the input")
    choose = parser.add_mutually_exclusive_group().add_argument
    choose("--model", help="a folder or Hub id from run_topic_segmentation.py (default: none)")
    choose("--encoder", help="the sentence encoder to use without a model")
    add("--threshold", type=float, help="lower it for more segments (default: the method's own)")
    add("--min-sentences", type=_positive, metavar="N", help="in a segment (default: the same)")
    add("--encoding", help="such as utf-8, cp1252 or utf-16")


def _demo(parser: ArgumentParser) -> None:
    _model(parser)
    parser.add_argument("--port", type=_positive, help="default: the first free one from 7860")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def _publish(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--owner", required=True, help="your user or organisation on the Hub")
    add("--public", action="store_true", help="make new repos public (default: private)")
    add("--dry-run", type=Path, metavar="DIR", help="write the folders there, and upload nothing")
    add("--only", nargs="+", choices=("model", "metrics", "space"), help="default: all three")
    _model(parser)
