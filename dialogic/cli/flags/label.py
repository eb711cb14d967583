"""The arguments of `dialogic label`."""

from argparse import ArgumentParser

from .common import add_model, add_output, positive
from .reading import add_reading


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", help=".xlsx, .csv, .tsv, .txt, .jsonl or .docx; or - for standard input")
    add_output(parser, ".xlsx, .csv or .tsv to review, or .jsonl (default: print a readable view)")
    add_model(parser)
    add("--segmenter", help="a folder or Hub id that cuts the text, when --model is a classifier")
    add(
        "--granularity", choices=("coarse", "normal", "fine"), default="normal", help="of the spans"
    )
    add("--keep-spans", action="store_true", help="label each record as one span")
    add("--no-merge", action="store_true", help="keep neighbours apart when their labels are equal")
    add = add_reading(parser).add_argument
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
    add("--threads", type=positive, metavar="N", help="default: all cores")
    add("--batch-tokens", type=positive, metavar="N", help="tokens in a batch of windows")
