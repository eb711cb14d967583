"""The arguments of `dialogic label`."""

from argparse import ArgumentParser

from ...files.registry import INPUT_SUFFIXES, OUTPUT_SUFFIXES
from ...operations.options import GRANULARITIES, LabelOptions
from .common import add_extra_labels, add_model, add_output, add_speed, positive
from .reading import add_attributes, add_reading, add_text_choices
from .suggest import add_learn_from
from .writing import add_writing


def add_arguments(parser: ArgumentParser) -> None:
    add_texts(parser)
    add_output(
        parser,
        f"{', '.join(OUTPUT_SUFFIXES)} (default: print a readable view)",
    )
    add_writing(parser)
    add_labelling(parser)
    parser.add_argument(
        "--top-k",
        type=positive,
        default=LabelOptions.top_k,
        metavar="K",
        help="repertoires to give for each span: its label, then alternatives (default: 5)",
    )


def add_texts(parser: ArgumentParser) -> None:
    """Adds the files of texts to read, and their table of attributes."""
    parser.add_argument(
        "input",
        nargs="+",
        help=f"files or folders: {', '.join(INPUT_SUFFIXES)}; or - for standard input",
    )
    add_attributes(parser)


def add_labelling(parser: ArgumentParser) -> None:
    """Adds the flags that say how texts are read, cut and labelled."""
    add = parser.add_argument
    add_learn_from(parser)
    add_extra_labels(parser)
    add_model(parser)
    add("--segmenter", help="a folder or Hub id that cuts the text, when --model is a classifier")
    add(
        "--granularity",
        choices=GRANULARITIES,
        default=LabelOptions.granularity,
        help="of the spans",
    )
    add("--keep-spans", action="store_true", help="label each record as one span")
    add(
        "--no-merge",
        dest="merge",
        action="store_false",
        help="keep neighbours apart when their labels are equal",
    )
    add_text_choices(reading := add_reading(parser))
    reading.add_argument(
        "--input-format",
        choices=[suffix.lstrip(".") for suffix in INPUT_SUFFIXES],
        default="txt",
        help="of standard input (default: txt)",
    )
    add = add_speed(parser).add_argument
    add("--batch-tokens", type=positive, metavar="N", help="tokens in a batch of windows")
