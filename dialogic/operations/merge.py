"""Merges a colleague's copy of a study, or an export of it that someone corrected."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..inference.errors import InputError
from ..inference.message import gettext
from ..notices import warn
from ..study.corrections.merging import merge_corrections
from ..study.database import STUDY_SUFFIX
from ..study.merging import merge_study
from ..study.store import Study
from .accounts import Account, of_copy, of_corrections
from .options import StudyOptions


def merge(study: Study, path: Path, options: StudyOptions) -> Account:
    """Merges one file, as one step that can be undone."""
    if is_study(path):
        return of_copy(merge_study(study, options.coder, path, options.dry_run))
    from ..files.coded import read_coded  # slow to import, and a server starts without it

    coded = read_coded(path, study.info.labels)
    if any(coded.unusable_labels):
        warn(coded.report())
    done = merge_corrections(study, options.coder, coded.records, coded.numbers, options.dry_run)
    return of_corrections(done, options.coder)


def merge_files(
    study: Study, paths: Sequence[Path], options: StudyOptions
) -> Iterator[tuple[Path, Account]]:
    """Merges the files in turn. A dry run tries each on the study as it stands."""
    for path in paths:
        if not path.is_file():
            raise InputError(gettext("{file} was not found.", file=path))
    for path in paths:
        yield path, merge(study, path, options)


def is_study(path: Path) -> bool:
    """Whether a file is a copy of a study, which says whose each decision is."""
    return path.suffix.lower() == STUDY_SUFFIX
