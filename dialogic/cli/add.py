"""`dialogic add`."""

from argparse import Namespace
from contextlib import closing

from ..inference.errors import InputError
from ..inference.message import gettext
from ..operations.add import add_files
from ..operations.inputs import Inputs
from ..operations.options import InputOptions, LabelOptions
from ..study.store import Study
from .merge import study_options, tell
from .options import chosen, input_path, other_files


def run(arguments: Namespace) -> None:
    """Adds the files' new texts to the study, with the model's suggestions."""
    names = arguments.input
    if "-" in names and len(names) > 1:
        raise InputError(gettext("Standard input is read alone. Name either files, or -."))
    with (
        closing(Study.open(arguments.study, migrate=not arguments.dry_run)) as study,
        input_path(names[0], arguments.input_format) as first,
    ):
        labels = [*study.info.labels, *(arguments.extra_labels or ())]
        reading, others = (
            chosen(InputOptions, arguments, extra_labels=labels),
            other_files(arguments),
        )
        inputs = Inputs([first, *names[1:]], reading, uncoded=True, leave_out=others)
        options = study_options(arguments, study)
        account = add_files(study, inputs, chosen(LabelOptions, arguments), options)
        tell(inputs.name, account, options.dry_run)
