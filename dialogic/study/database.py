"""The study's file: its tables, its format version, and opening it safely."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from ..atomic import atomic_path
from ..inference.errors import InputError
from ..inference.message import gettext

STUDY_SUFFIX = ".dialogic"
APPLICATION_ID = 0x4449414C  # "DIAL"
BUSY_SECONDS = 20  # how long another process may keep the file

# Script n takes a study from format n to n + 1. A released one is never edited.
# BLOBs are UTF-8 that may hold half an emoji, which SQLite's text cannot take from Python.
MIGRATIONS = [
    """
    CREATE TABLE records (
        id INTEGER PRIMARY KEY, text BLOB NOT NULL, fields BLOB NOT NULL, question_field BLOB);
    CREATE TABLE layers (
        record INTEGER NOT NULL, name TEXT NOT NULL, value BLOB NOT NULL,
        PRIMARY KEY (record, name));
    CREATE INDEX layers_by_name ON layers (name, record);
    CREATE TABLE actions (
        id INTEGER PRIMARY KEY, coder TEXT NOT NULL, time TEXT NOT NULL, kind TEXT NOT NULL,
        state TEXT NOT NULL DEFAULT 'done', took_first INTEGER);
    CREATE INDEX actions_by_coder ON actions (coder, state, id);
    CREATE TABLE changes (
        action INTEGER NOT NULL, record INTEGER NOT NULL, layer TEXT NOT NULL,
        before BLOB, after BLOB);
    CREATE INDEX changes_by_action ON changes (action);
    CREATE INDEX changes_by_record ON changes (record, layer, action);

    -- The rest follows from the tables above, and is there to find things quickly.
    CREATE TABLE questions (id INTEGER PRIMARY KEY, wording TEXT NOT NULL UNIQUE);
    CREATE TABLE field_values (name TEXT, value TEXT, PRIMARY KEY (name, value)) WITHOUT ROWID;
    CREATE TABLE record_fields (record INTEGER PRIMARY KEY, pairs TEXT NOT NULL);
    CREATE TABLE themes (theme TEXT, record INTEGER, PRIMARY KEY (theme, record)) WITHOUT ROWID;
    CREATE INDEX themes_by_record ON themes (record);
    CREATE TABLE queue (
        record INTEGER PRIMARY KEY, question INTEGER NOT NULL, twin INTEGER NOT NULL,
        shuffle INTEGER NOT NULL, state TEXT NOT NULL, confidence REAL NOT NULL DEFAULT 1,
        spans INTEGER NOT NULL DEFAULT 0, checked INTEGER NOT NULL DEFAULT 0,
        aside INTEGER NOT NULL DEFAULT 0, touched INTEGER NOT NULL DEFAULT 0,
        teaches TEXT, fit TEXT NOT NULL DEFAULT '');
    CREATE INDEX queue_in_file_order ON queue (state, record);
    CREATE INDEX queue_at_random ON queue (state, shuffle, record);
    CREATE INDEX queue_by_confidence ON queue (state, confidence, record);
    CREATE INDEX queue_twins ON queue (twin, touched);
    CREATE INDEX queue_teaching ON queue (teaches, shuffle) WHERE teaches NOTNULL;
    CREATE INDEX queue_aside ON queue (record) WHERE aside > 0;
    CREATE TABLE span_index (
        record INTEGER, start INTEGER, stop INTEGER, question INTEGER, label TEXT, state TEXT,
        score REAL, mark INTEGER, themes TEXT, words TEXT,
        PRIMARY KEY (record, start)) WITHOUT ROWID;
    CREATE TABLE totals (texts, waiting, done, spans, checked, aside);
    INSERT INTO totals VALUES (0, 0, 0, 0, 0, 0);
    CREATE TRIGGER count_added AFTER INSERT ON queue BEGIN
        UPDATE totals SET texts = texts + 1, waiting = waiting + (new.state = 'waiting'),
            done = done + (new.state = 'done'), spans = spans + new.spans,
            checked = checked + new.checked, aside = aside + new.aside;
    END;
    CREATE TRIGGER count_removed AFTER DELETE ON queue BEGIN
        UPDATE totals SET texts = texts - 1, waiting = waiting - (old.state = 'waiting'),
            done = done - (old.state = 'done'), spans = spans - old.spans,
            checked = checked - old.checked, aside = aside - old.aside;
    END;
    CREATE TRIGGER count_changed AFTER UPDATE OF state ON queue BEGIN
        UPDATE totals SET waiting = waiting + (new.state = 'waiting') - (old.state = 'waiting'),
            done = done + (new.state = 'done') - (old.state = 'done'),
            spans = spans + new.spans - old.spans, checked = checked + new.checked - old.checked,
            aside = aside + new.aside - old.aside;
    END;
    """,
]


def connect(path: Path, mode: str = "rw") -> sqlite3.Connection:
    """With a rollback journal and not WAL, so that a copy of the one file has every decision."""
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
            "PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA trusted_schema = OFF;"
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
        _migrate(connection, 0)
    return connection


def open_database(path: Path, migrate: bool = True) -> sqlite3.Connection:
    """Refuses, untouched, what is no sound study of a format that we know.

    An older format is backed up and migrated or, without `migrate`, migrated in memory.
    """
    if not path.is_file():
        raise InputError(
            gettext('The study "{file}" was not found.', file=path), code="study_missing"
        )
    with explained(path):
        connection = connect(path)
        try:
            version = _checked_version(connection, path)
            if version < len(MIGRATIONS):
                if migrate:
                    back_up(connection, path)
                else:
                    with closing(connection) as stored:
                        connection = sqlite3.connect(":memory:", isolation_level=None)
                        stored.backup(connection)
                _migrate(connection, version)
        except BaseException:
            connection.close()
            raise
    return connection


def copy_database(connection: sqlite3.Connection, target: Path) -> None:
    with atomic_path(target) as scratch, explained(target), closing(connect(scratch, "rwc")) as to:
        connection.backup(to)


def back_up(connection: sqlite3.Connection, path: Path) -> Path:
    target = backup_folder(path) / f"{path.stem} {datetime.now():%Y-%m-%d %H.%M.%S.%f}{path.suffix}"
    target.parent.mkdir(mode=0o700, exist_ok=True)
    copy_database(connection, target)
    return target


def backup_folder(path: Path) -> Path:
    return path.with_name(f"{path.stem}.backup")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """SQLite's complaints about the file or the disk, as messages."""
    try:
        yield
    except sqlite3.DatabaseError as error:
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
            raise InputError(
                gettext(
                    '"{file}" cannot be written ({cause}). The disk is full, or the file was '
                    "moved or is read-only.",
                    file=path,
                    cause=str(error),
                ),
                code="study_not_saved",
            ) from error
        raise


def _checked_version(connection: sqlite3.Connection, path: Path) -> int:
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if application != APPLICATION_ID or version < 1:
        raise _damaged(path)
    if version > len(MIGRATIONS):
        raise InputError(
            gettext(
                '"{file}" comes from a newer Dialogic: update to open it. It was left as it is.',
                file=path,
            ),
            code="study_newer",
        )
    with closing(sqlite3.connect(":memory:")) as model:
        model.executescript("".join(MIGRATIONS[:version]))
        parts = "SELECT type, name FROM sqlite_master"
        complete = set(model.execute(parts)) <= set(connection.execute(parts))
    if not complete or connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise _damaged(path)
    if not connection.execute("SELECT 1 FROM layers WHERE record = 0 AND name = 'info'").fetchone():
        raise _damaged(path)
    return int(version)


def _migrate(connection: sqlite3.Connection, version: int) -> None:
    steps = "".join(MIGRATIONS[version:])
    connection.executescript(f"BEGIN; {steps} PRAGMA user_version = {len(MIGRATIONS)}; COMMIT;")


def _damaged(path: Path) -> InputError:
    return InputError(
        gettext('"{file}" is damaged, or is not a study. It was left as it is.', file=path),
        code="study_damaged",
    )
