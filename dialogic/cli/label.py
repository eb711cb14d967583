"""`dialogic label`."""

import logging
import sys
from argparse import Namespace

from ..inference.errors import InputError
from ..inference.message import Option, gettext
from ..operations.inputs import Inputs
from ..operations.journal import Process
from ..operations.label import label_files, label_to_file
from ..operations.options import InputOptions, LabelOptions, OutputOptions
from ..rendering.terminal import print_records
from .options import chosen, input_path, other_files, refuse_without_output, wrote

logger = logging.getLogger(__name__)


def run(arguments: Namespace) -> None:
    """Labels files or standard input, into a file or as a readable view."""
    process, names, output = Process.current(), arguments.input, arguments.output
    if process.count > 1 and ("-" in names or output is None):
        raise InputError(
            gettext("Several processes need an input file and {option}.", option=Option("output"))
        )
    if "-" in names and len(names) > 1:
        raise InputError(gettext("Standard input is read alone. Name either files, or -."))
    refuse_without_output(arguments, "output_delimiter")
    options, writing = chosen(LabelOptions, arguments), chosen(OutputOptions, arguments)
    reading, others = chosen(InputOptions, arguments), other_files(arguments)
    with input_path(names[0], arguments.input_format) as first:
        inputs = Inputs([first, *names[1:]], reading, uncoded=True, leave_out=others)
        if output is None:
            print_records(label_files(inputs, options), sys.stdout, writing.language)
        else:
            logger.info(wrote(label_to_file(inputs, output, options, writing, process), output))
