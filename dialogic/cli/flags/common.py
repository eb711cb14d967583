"""Arguments that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, _ArgumentGroup
from pathlib import Path

from ...operations.options import BACKENDS, LANGUAGES, ModelOptions, OutputOptions


def positive(text: str) -> int:
    """Parses a whole number above 0."""
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f'expected a whole number above 0, and found "{text}"')
    return int(text)


def add_output(parser: ArgumentParser, explanation: str, required: bool = False) -> None:
    """Adds the output file, its language, and the leave to replace it."""
    parser.add_argument("-o", "--output", type=Path, required=required, help=explanation)
    parser.add_argument("--overwrite", action="store_true", help="replace the output if it exists")
    parser.add_argument(
        "--language",
        choices=LANGUAGES,
        default=OutputOptions.language,
        help="of headers and names (default: %(default)s)",
    )


def add_extra_labels(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--extra-labels", nargs="+", metavar="LABEL", help="admit these beside the 24"
    )


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("--model", help="a folder or Hub id (default: the model in the package)")


def add_speed(parser: ArgumentParser) -> _ArgumentGroup:
    """Adds the flags that say how the model runs, and gives their group."""
    group = parser.add_argument_group("speed")
    add = group.add_argument
    add("--backend", choices=BACKENDS, default=ModelOptions.backend, help="auto: onnx on a CPU")
    add("--threads", type=positive, metavar="N", help="default: all cores")
    return group
