"""`dialogic convert`."""

import logging
from argparse import Namespace

from ..inference.message import gettext, ngettext
from ..operations.convert import convert
from ..operations.inputs import Inputs
from ..operations.options import ConvertOptions, InputOptions, OutputOptions
from .options import chosen, other_files, wrote

logger = logging.getLogger(__name__)


def run(arguments: Namespace) -> None:
    """Converts the files, and says what was written."""
    output, reading = arguments.output, chosen(InputOptions, arguments)
    inputs = Inputs(arguments.input, reading, leave_out=other_files(arguments))
    options, writing = chosen(ConvertOptions, arguments), chosen(OutputOptions, arguments)
    records, replacements = convert(inputs, output, options, writing)
    if options.replace:
        logger.info(
            ngettext("Made {count:,} replacement.", "Made {count:,} replacements.", replacements)
        )
    logger.info(wrote(records, output))
    if output.suffix.lower() == ".json":
        from ..files.qda.label_studio import config_path

        config = config_path(output)
        logger.info(gettext("Label Studio's labelling config is in {file}.", file=config))
