"""`dialogic merge`."""

import logging
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from ..inference.message import gettext
from ..operations.accounts import Account
from ..operations.merge import merge_files
from ..operations.options import StudyOptions
from ..rendering.console import harmless
from ..study.history import latest_coder
from ..study.store import Study
from ..workbench.preferences import Preferences
from .options import chosen

logger = logging.getLogger(__name__)


def run(arguments: Namespace) -> None:
    """Merges each file in turn, and says what came of it."""
    with closing(Study.open(arguments.study, migrate=not arguments.dry_run)) as study:
        options = study_options(arguments, study)
        for path, account in merge_files(study, arguments.input, options):
            tell(path, account, options.dry_run)


def study_options(arguments: Namespace, study: Study) -> StudyOptions:
    """Unless a flag names her, the coder is the workbench's, or else this copy's."""
    coder = " ".join((arguments.coder or "").split()) or Preferences.load().coder
    return chosen(StudyOptions, arguments, coder=coder or latest_coder(study))


def tell(source: Path | str, account: Account, dry_run: bool) -> None:
    """Logs what the study took from a file, and what it left out."""
    if not account.taken:
        heading = gettext("{file}: there is nothing new for the study.", file=source)
    elif dry_run:
        heading = gettext("{file}: nothing was changed. The study would take:", file=source)
    else:
        heading = gettext("{file}: the study took:", file=source)
    lines = [heading, *(f"  {line}" for line in account.taken)]
    if account.left_out:
        lines += [gettext("Left out:"), *(f"  {line}" for line in account.left_out)]
    if account.backup:
        lines.append(gettext("Backup: {path}", path=account.backup))
    logger.info("%s", harmless("\n".join(map(str, lines))))
