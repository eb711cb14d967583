"""How the workbench words errors and warnings: in her language, and naming its own controls."""

import errno

from ..inference.errors import InputError
from ..inference.message import gettext
from ..messages import PageWording
from ..notices import Notice
from .program.log import log_failure, log_path

CONTROLS = {
    "text_column": gettext("Columns to code"),
    "id_column": gettext("Respondent"),
    "question_column": gettext("Question column"),
    "any_language": gettext("Label it though it is not Italian"),
    "label_column": gettext("Labels to take"),
    "sheet": gettext("Sheet"),
    "split": gettext("Split by"),
    "interviewer": gettext("Interviewer (not coded)"),
    "by": gettext("Compare by"),
    "paired": gettext("Before and after"),
    "where": gettext("Filter by"),
    "bands": gettext("Bands"),
    "dates": gettext("Dates by"),
    "unit": gettext("Shares of"),
    "texts": gettext("Without excerpts"),
    "title": gettext("Title"),
    "weights": gettext("Dialogical weights"),
    "columns": gettext("Other columns to include"),
    "own_ids": gettext("Name respondents by the study's own ids"),
    "of_model": gettext("Study the model's own labels"),
}
BAD_VALUE = gettext("A value is not valid. Check the fields, and try again.")
CODER_MISSING = gettext("Type the coder's name.")


def worded(problem: InputError | Notice, language: str) -> str:
    """Puts an error or a warning in the page's words."""
    return PageWording(language, CONTROLS)(*problem.args)


def as_problem(error: Exception) -> InputError:
    """Turns any failure into an error that the page can show."""
    if isinstance(error, InputError):
        return error
    log_failure(error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EFBIG):
        full = gettext("The disk is full. Free some space, and try again.")
        return InputError(full, code="disk_full")
    if isinstance(error, OSError):
        cause = error.strerror
        return InputError(
            gettext("The system refused to read or write a file ({cause}).", cause=cause)
        )
    return InputError(
        gettext("Something went wrong, and the action was not carried out."),
        gettext("The details are in {log}, which holds no text of a study.", log=str(log_path())),
        code="unexpected",
    )
