"""The arguments of `dialogic suggest`."""

from argparse import ArgumentParser
from pathlib import Path

from ...operations.options import SuggestOptions
from .common import add_extra_labels, add_model, add_output, add_speed, positive
from .reading import add_coded_input, add_reading, add_text_choices
from .writing import add_writing


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_coded_input(parser)
    add_output(parser, "any format that convert writes (default: write nothing)")
    add_writing(parser)
    add_learn_from(parser)
    add("--keep-spans", action="store_true", help="leave all cuts as they are")
    add(
        "--decide-copies",
        action="store_true",
        help="also check the untouched copies of each checked answer, as a bulk decision",
    )
    add_extra_labels(parser)
    add_model(parser)
    add_speed(parser)
    add = parser.add_argument_group("a random sample, to correct the report's shares").add_argument
    add("--audit", type=positive, metavar="N", help="draw records until the sample has N")
    add("--seed", type=int, default=SuggestOptions.seed, help="of the draw (default: %(default)s)")
    add = parser.add_argument_group("lists to print").add_argument
    add("--next", type=positive, metavar="N", help="the N records to review next")
    add(
        "--order",
        choices=("representative", "least_sure", "random", "file"),
        default="representative",
        help="of --next (default: representative)",
    )
    add("--outliers", type=positive, metavar="N", help="the N checks that disagree most")
    add("--precedents", type=positive, metavar="RECORD", help="the checks most like its spans")
    add_text_choices(add_reading(parser))


def add_learn_from(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--learn-from",
        nargs="+",
        action="extend",
        type=Path,
        metavar="FILE",
        help="earlier studies, whose checked spans are learnt from",
    )
