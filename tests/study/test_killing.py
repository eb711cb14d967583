"""A process that dies in the middle of a migration or a merge loses nothing."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from studies import code, contents, merge
from support import ROOT

from dialogic.study.database import backups
from dialogic.study.files import read_study

pytestmark = pytest.mark.slow
KILLED = 9
# It dies at a given statement. Its cache is so small that the file is half written by then.
DYING = f"""
import os, sys
from pathlib import Path
from dialogic.study import database, merging, store

def connect(path, mode="rw", connect=database.connect):
    def die(statement):
        if statement.strip().startswith(sys.argv[1]):
            os._exit({KILLED})
    connection = connect(path, mode)
    connection.execute("PRAGMA cache_size = 1")
    connection.set_trace_callback(die)
    return connection

database.connect = connect
study = store.Study.open(Path(sys.argv[2]))
for other in sys.argv[3:]:
    merging.merge_study(study, "Anna", Path(other))
"""


def kill_at(write, path, *others):
    stored = path.read_bytes()
    done = subprocess.run([sys.executable, "-c", DYING, write, path, *others], cwd=ROOT)
    assert done.returncode == KILLED
    assert path.read_bytes() != stored and path.with_name(f"{path.name}-journal").exists()


@pytest.mark.parametrize("write", ["INSERT INTO texts", "PRAGMA user_version ="])
def test_a_migration_that_is_killed_leaves_format_1_whole(write, open_study, tmp_path):
    path = shutil.copyfile(ROOT / "tests/released/b257bc2/anna.dialogic", tmp_path / "s.dialogic")
    before = read_study(path)[0]
    kill_at(write, path)
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (1,)
    assert read_study(*backups(path))[0] == contents(open_study(path)) == before


@pytest.mark.parametrize("write", ["DELETE FROM span_index", "SELECT coder FROM steps WHERE merge"])
def test_a_merge_that_is_killed_is_not_made_and_can_be_made_again(write, study, copy_of):
    theirs, before = copy_of(study), contents(study)
    for number in theirs.numbers():
        code(theirs, number, "accept_text", coder="Bice")
    kill_at(write, study.path, theirs.path)
    assert contents(study) == before
    assert merge(study, theirs).decisions == {"Bice": 6}
    assert contents(study) == contents(theirs)
