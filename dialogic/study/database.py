"""The study's file: opening it safely, its format, and its backups."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from ..atomic import PRIVATE_FILE, atomic_path, backups_of, private_folder
from ..inference.errors import InputError
from ..inference.message import gettext
from .schema import FORMAT_1_HISTORY, MIGRATIONS

STUDY_SUFFIX = ".dialogic"
APPLICATION_ID = 0x4449414C  # "DIAL"
BUSY_SECONDS = 20  # how long another process may keep the file

FORMAT = len(MIGRATIONS)
# The other tables follow from these, and damage to one is reported when it is read.
_CHECKED_ON_OPENING = {
    1: ("records", "layers", "actions", "changes"),
    2: ("texts", "steps", "changes"),
}


def connect(path: Path, mode: str = "rw") -> sqlite3.Connection:
    """With a rollback journal and not WAL, so that a copy of the one file has every decision."""
    if mode == "rwc":  # SQLite gives the journal the same permissions
        path.touch(PRIVATE_FILE)
    # SQLite takes a Windows share only as file:////server/share.
    address = re.sub("^file://(?!/)", "file:////", path.resolve().as_uri())
    connection = sqlite3.connect(
        f"{address}?mode={mode}",
        uri=True,
        timeout=BUSY_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )
    try:
        connection.executescript(
            # A commit is the deletion of the journal, which only EXTRA syncs. And without
            # fullfsync, a Mac leaves what was synced in the drive's cache.
            "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON;"
            "PRAGMA secure_delete = ON; PRAGMA trusted_schema = OFF;"
            "PRAGMA temp_store = MEMORY; PRAGMA cache_size = -16384;"  # kB
        )
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def create_database(path: Path) -> sqlite3.Connection:
    with explained(path):
        connection = connect(path, "rwc")
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.executescript(
            f"BEGIN; {_schema(FORMAT)} PRAGMA user_version = {FORMAT}; COMMIT;"
        )
    return connection


def open_database(path: Path, migrate: bool = True, backed_up: bool = True) -> sqlite3.Connection:
    """Refuses, untouched, what is no sound study of a format that we know.

    An older format is backed up, ready to be migrated, or without `migrate` is read into memory.
    """
    if not path.is_file():
        raise InputError(
            gettext('The study "{file}" was not found.', file=path), code="study_missing"
        )
    with explained(path):
        connection = connect(path)
        try:
            older = _checked_version(connection, path) < FORMAT
            if migrate:
                _keep_private(path)
                if older and backed_up:
                    back_up(connection, path)
            elif older:
                with closing(connection) as stored:
                    connection = sqlite3.connect(
                        ":memory:", isolation_level=None, check_same_thread=False
                    )
                    stored.backup(connection)
        except BaseException:
            connection.close()
            raise
    return connection


def _keep_private(path: Path) -> None:
    """Lets only its owner read a file, where the disk has permissions and the file is hers."""
    with suppress(OSError):
        path.chmod(path.stat().st_mode & PRIVATE_FILE)


def copy_database(connection: sqlite3.Connection, target: Path) -> None:
    with (
        atomic_path(target, private=True) as scratch,
        explained(target),
        closing(connect(scratch, "rwc")) as to,
    ):
        connection.backup(to)


def back_up(connection: sqlite3.Connection, path: Path) -> Path:
    target = backup_folder(path) / f"{path.stem} {datetime.now():%Y-%m-%d %H.%M.%S.%f}{path.suffix}"
    with explained(target):
        private_folder(target.parent)
    copy_database(connection, target)
    return target


def backup_folder(path: Path) -> Path:
    return path.with_name(f"{path.stem}.backup")


def backups(path: Path) -> list[Path]:
    """The copies that we made of a study: before a migration, a merge, or writing over it."""
    return [*sorted(backup_folder(path).glob(f"*{path.suffix}")), *backups_of(path)]


def format_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def run_script(connection: sqlite3.Connection, script: str) -> None:
    """Runs statements that each end a line. Unlike `executescript`, it does not commit first."""
    statement = ""
    for line in script.splitlines(keepends=True):
        if sqlite3.complete_statement(statement := statement + line):
            connection.execute(statement)
            statement = ""


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """SQLite's complaints about the file or the disk, as messages."""
    try:
        yield
    except OSError as error:
        raise _not_written(path, error.strerror or "") from error
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_IOERR_DIR_FSYNC:
            raise InputError(
                gettext(
                    'The change was made in "{file}", but the disk did not confirm it. Copy the '
                    "study to another disk.",
                    file=path,
                ),
                code="study_not_synced",
            ) from error
        cause = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if cause in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise _damaged(path) from error
        if cause in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise InputError(
                gettext(
                    'Another program is keeping "{file}" busy. Let it finish, and try again.',
                    file=path,
                ),
                code="study_busy",
            ) from error
        disk = sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY
        if cause in (*disk, sqlite3.SQLITE_CANTOPEN):
            raise _not_written(path, str(error)) from error
        raise


def _checked_version(connection: sqlite3.Connection, path: Path) -> int:
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    version = format_of(connection)
    if application != APPLICATION_ID or version < 1:
        raise _damaged(path)
    if version > FORMAT:
        raise InputError(
            gettext(
                '"{file}" comes from a newer Dialogic: update to open it. It was left as it is.',
                file=path,
            ),
            code="study_newer",
        )
    with closing(sqlite3.connect(":memory:")) as model:
        model.executescript(_schema(version))
        parts = "SELECT type, name FROM sqlite_master"
        complete = set(model.execute(parts)) <= set(connection.execute(parts))
    info = "SELECT value FROM layers WHERE record = 0 AND name = 'info'"
    checks = (f"PRAGMA quick_check({table})" for table in _CHECKED_ON_OPENING[version])
    if not complete or any(connection.execute(check).fetchone() != ("ok",) for check in checks):
        raise _damaged(path)
    if not connection.execute(info).fetchone():
        raise _damaged(path)
    return version


def _schema(version: int) -> str:
    return "".join(MIGRATIONS[:version]) + FORMAT_1_HISTORY * (version > 1)


def _not_written(path: Path, cause: str) -> InputError:
    return InputError(
        gettext(
            '"{file}" cannot be written ({cause}), so the change was not made. The disk is full, '
            "or the file was moved or is read-only.",
            file=path,
            cause=cause,
        ),
        code="study_not_saved",
    )


def _damaged(path: Path) -> InputError:
    return InputError(
        gettext('"{file}" is damaged, or is not a study. It was left as it is.', file=path),
        code="study_damaged",
    )
