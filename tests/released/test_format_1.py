"""Studies of format 1, as release b257bc2 wrote them: see b257bc2/make.py."""

import json
import shutil
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from studies import checks, contents, frozen, holds, merge, originals
from support import assert_contract

from dialogic.records import STRATUM_FIELD
from dialogic.study import history, teams
from dialogic.study.database import FORMAT, backups
from dialogic.study.erasing import Target, erase
from dialogic.study.files import read_study
from dialogic.study.imports import list_imports
from dialogic.study.renaming import ever_replaced, replace_name
from dialogic.study.store import AUDIT, SPANS, STUDY, Study

FILES = Path(__file__).parent / "b257bc2"
READ = json.loads((FILES / "read.json").read_text(encoding="utf-8"))


@pytest.fixture
def old(tmp_path):
    return lambda name: shutil.copyfile(FILES / f"{name}.dialogic", tmp_path / f"{name}.dialogic")


@pytest.fixture
def migrated(old):
    with ExitStack() as stack:
        yield lambda name: stack.enter_context(closing(Study.open(old(name))))


def lines(records):
    """Without the stratum that an export now names, where a sampled study has several imports."""
    found = (json.loads(record.to_json()) for record in records)
    return [{key: line[key] for key in line if key != STRATUM_FIELD} for line in found]


def format_of(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


@pytest.mark.parametrize("name", READ)
def test_it_is_backed_up_and_opens_as_the_release_read_it(migrated, name):
    study = migrated(name)
    (backup,) = backups(study.path)
    assert lines(contents(study)) == lines(read_study(backup)[0]) == READ[name]
    assert (format_of(backup), format_of(study.path)) == (1, FORMAT)


def test_reading_it_leaves_it_alone(old):
    stored = (path := old("anna")).read_bytes()
    assert lines(read_study(path)[0]) == READ["anna"]
    assert path.read_bytes() == stored and list(path.parent.iterdir()) == [path]


def test_its_samples_originals_and_history_come_through(migrated):
    study = migrated("anna")
    hers, his = frozen(study).values()
    assert [a == b for a, b in zip(*hers, *his, strict=True)] == [True, False, True, True]
    assert teams.conflicts(study) == [(1, True), (4, False)]
    assert originals(study, 4) == {"Anna": [("comment", "Anna")], "Bice": [("opinion", "Bice")]}
    assert study.get(STUDY, "codebook") == {"confronto": "Un paragone."}
    assert study.having(AUDIT) == [3, 6]
    assert [(each.texts, each.undone) for each in list_imports(study)] == [
        (8, False),
        (2, False),
        (2, True),
    ]
    events = history.span_history(study, 2, SPANS, 0, 5)
    assert [(each["kind"], each["coder"]) for each in events] == [
        ("label", "Anna"),
        ("split", "Anna"),
        ("themes", "Anna"),
    ]

    assert history.redo(study, "Anna")["kind"] == "add" and study.totals()["texts"] == 12
    undone = []
    while history.next_action(study, "Anna", forward=False):
        undone.append(history.undo(study, "Anna")["kind"])
    assert undone[:5] == ["add", "join", "consensus", "merge", "label"] and len(undone) == 13
    assert (study.totals()["texts"], study.totals()["checked"], study.having(AUDIT)) == (8, 0, [])


def test_two_copies_that_were_migrated_apart_merge(migrated):
    anna, bice = migrated("anna"), migrated("bice")
    before = frozen(bice)
    assert merge(anna, bice).added == merge(bice, anna, "Bice").added == 0
    assert merge(anna, bice).nothing_new
    assert contents(anna) == contents(bice)
    for study in (anna, bice):
        assert frozen(study) == before and not teams.blind_samples(study)[0]["open"]
        assert teams.conflicts(study) == [(1, True), (4, False)]
        assert checks(study.spans(7)) == [("judgment", "Bice")]


@pytest.mark.parametrize("names", [("renamed", "bice"), ("bice", "renamed")])
def test_a_name_that_format_1_replaced_in_one_copy_does_not_come_back(migrated, old, names):
    study = migrated(names[0])
    assert ever_replaced(study) == (names[0] == "renamed")
    merge(study, migrated(names[1]))
    assert study.totals()["texts"] == 10 and not holds(study.path, "Comune")
    assert study.text(5).startswith("Il [ENTE LOCALE] deve")
    assert study.spans(5)[0]["note"] == "Chiedere al [ENTE LOCALE]."
    assert_contract(study.text(5), study.spans(5))


def test_what_is_erased_or_replaced_goes_from_the_backup_of_format_1_too(migrated):
    study = migrated("anna")
    erase(study, "Anna", Target("text", 4))
    replace_name(study, "Anna", "Comune", "[ENTE]")
    assert not holds(study.path, "piene di buche") and not holds(study.path, "Comune")
    assert len(read_study(*backups(study.path))[0]) == 9
