"""`dialogic retrain`."""

import logging
from argparse import Namespace

from ..inference.message import gettext, ngettext
from ..notices import warn
from ..operations.options import RetrainOptions
from ..operations.retrain import retrain
from ..rendering.tables import ReportTable
from .options import chosen

logger = logging.getLogger(__name__)

_MEASURES = {
    "accuracy": gettext("right label on your spans"),
    "weighted_f1": gettext("weighted F1 on your spans"),
    "f1": gettext("pipeline F1"),
    "boundary_f1": gettext("boundary F1"),
    "span_ratio": gettext("its spans over yours"),
    "score": gettext("score: the mean of right label, weighted F1 and boundary F1"),
}


def run(arguments: Namespace) -> None:
    """Retrains, and prints the scores before and after."""
    output = arguments.output
    if (done := retrain(arguments.inputs, output, chosen(RetrainOptions, arguments))) is None:
        return
    title = ngettext("On {count:,} held-out text", "On {count:,} held-out texts", done.texts)
    columns = ["", str(gettext("before")), str(gettext("after"))]
    rows = [[str(name), done.before[key], done.after[key]] for key, name in _MEASURES.items()]
    print(ReportTable(str(title), columns, rows).markdown())
    if done.kept_start:
        warn(
            gettext(
                "The new model scored worse, so {folder} keeps the model that it started from.",
                folder=output,
            ),
            gettext("{command} learns from fewer checks.", command="dialogic suggest"),
        )
    else:
        command = f"dialogic label FILE --model {output}"
        logger.info(gettext("Use the new model with: {command}", command=command))
