"""Renames or deletes a study that is closed, together with its backups."""

from contextlib import suppress
from pathlib import Path

from ..inference.errors import InputError
from ..inference.message import gettext
from ..study.database import backup_folder, backups


def rename_study(path: Path, new: Path) -> None:
    """Refuses a name that is taken. The backups follow, so that an erasure still finds them."""
    folder, new_folder = backup_folder(path), backup_folder(new)
    for old, target in ((path, new), (folder, new_folder)):
        # On Windows and a Mac, a name in other capitals is the same file.
        if target.exists() and not (old.exists() and target.samefile(old)):
            raise InputError(gettext('"{file}" exists already. Choose another name.', file=target))
    kept = backups(path)
    path.rename(new)
    try:
        if folder.exists():
            folder.rename(new_folder)
    except OSError:
        new.rename(path)
        raise
    for backup in kept:
        moved = new_folder / backup.name if backup.parent == folder else backup
        if backup.name.startswith(path.stem):
            name = new.stem + backup.name.removeprefix(path.stem)
            if not moved.with_name(name).exists():
                moved.rename(moved.with_name(name))


def delete_study(path: Path) -> None:
    """The backups go first, so that none is left behind unseen. Other files are left alone."""
    for backup in backups(path):
        backup.unlink()
    with suppress(OSError):  # there is none, or someone keeps other files in it
        backup_folder(path).rmdir()
    path.unlink()
