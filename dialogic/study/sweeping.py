"""Takes what was erased or replaced out of the file's bytes, and out of our backups."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path

from ..atomic import remove_unfinished
from ..inference.errors import InputError
from ..inference.message import gettext
from .database import backup_folder, backups
from .log.derived import Deriver
from .log.entries import MERGE
from .log.spreading import replaced_names, spread
from .log.union import Union
from .store import STUDY, UNSWEPT, Study


def erase_texts(deriver: Deriver, erased: Mapping[int, str]) -> None:
    """Inside a transaction: leaves of each text only its id, its digests, and what it went with."""
    study = deriver.study
    for number, reason in erased.items():
        study.rows("UPDATE texts SET erased = ? WHERE number = ?", reason, number)
        study.rows("DELETE FROM changes WHERE record = ?", number)
        deriver.forget(number)
    if erased:
        empty = "NOT EXISTS (SELECT 1 FROM changes WHERE step = number AND record != ?)"
        study.rows(
            f"UPDATE steps SET stack = NULL WHERE stack NOTNULL AND kind != ? AND {empty} "
            "AND (kind = 'add' OR NOT EXISTS (SELECT 1 FROM changes WHERE step = number))",
            *(MERGE, STUDY),
        )
        study.put(STUDY, UNSWEPT, True)


def show_masks(deriver: Deriver, numbers: Iterable[int]) -> list[int]:
    """Inside a transaction: brings up to date the texts in which a name was replaced."""
    study, masked = deriver.study, set(numbers)
    if masked:
        deriver.reread()
        study.put(STUDY, UNSWEPT, True)
    changed = deriver.texts(masked)
    for number in masked - {STUDY, *study.numbers()}:  # what is kept for a redo has the name too
        deriver.forget(number)
    return changed


def sweep(study: Study) -> None:
    """Once an erasure is saved. If this is cut short, it runs again when the study is opened."""
    if study.database.in_transaction or not study.get(STUDY, UNSWEPT):
        return
    try:
        _compact(study)
        remove_unfinished(study.path)
        for backup in backups(study.path):
            _sweep_backup(study, backup)
        with study.transaction():
            study.put(STUDY, UNSWEPT, None)
    except (InputError, OSError) as error:
        raise InputError(
            gettext(
                'The change was made, but "{file}" or a backup of it may still hold the old '
                "words. Make room on the disk and close any backup, then open the study again.",
                file=study.path,
            ),
            code="study_not_swept",
        ) from error


def _compact(study: Study) -> None:
    study.rows("VACUUM")  # so that no free corner of a page keeps the old bytes


def _sweep_backup(study: Study, path: Path) -> None:
    """A backup keeps all else that it has. One of ours that is half written or damaged goes."""
    try:
        backup = Study.open(path, backed_up=False)
    except InputError as error:
        if error.code != "study_damaged":
            raise
        if path.parent == backup_folder(study.path):
            path.unlink()
        return
    with closing(backup):
        with backup.transaction(), study.transaction(write=False):
            union, deriver = Union(backup, study), Deriver(backup)
            replaced = [each for each in replaced_names(union) if each.side is union.theirs]
            masked = union.take_masks()
            masked.update(*(spread(backup, each) for each in replaced))
            erase_texts(deriver, union.to_erase)
            show_masks(deriver, masked)
            deriver.finish()
            backup.put(STUDY, UNSWEPT, None)
        _compact(backup)
