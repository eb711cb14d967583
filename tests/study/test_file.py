"""The study's file: what it holds, its versions, and what is refused."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from studies import checks, code, contents, make_study, merge, suggested, survey
from support import awkward_texts, read_jsonl, write_jsonl

from dialogic.records import Record
from dialogic.study.decisions import uncoded
from dialogic.study.files import read_study
from dialogic.study.store import Study


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def test_every_text_and_field_comes_back(tmp_path):
    fields = {"n": 1.5, "vero": True, "vuoto": None, "lista": [{"a": "\ud83d"}], "'; --": "\x00"}
    records = [Record(text, fields, spans=uncoded(text)) for text in [*awkward_texts(), "a \ud83d"]]
    audited = suggested([("Forse.", "possibility")])
    audited.audit = {"spans": [{"start": 0, "end": 6, "label": "opinion"}]}
    records += [*survey(), audited]
    name = "è 100% #1" + "?" * (os.name != "nt")
    assert read_study(make_study(tmp_path / f"{name}.dialogic", records))[0] == records


def test_convert_writes_a_study_and_reads_its_decisions(dialogic, open_study, tmp_path):
    source = tmp_path / "in.jsonl"
    source.write_text("".join(record.to_json() + "\n" for record in survey()), "utf-8")
    dialogic("convert", source, "-o", path := tmp_path / "s.dialogic")
    code(open_study(path), 1, label="proposal")
    dialogic("convert", path, "-o", output := tmp_path / "out.jsonl")
    before, after = read_jsonl(source), read_jsonl(output)
    assert checks(after[0]["spans"]) == [("proposal", "Anna")]
    assert after[1:] == before[1:]


def test_a_copy_of_the_one_file_has_every_decision(study, tmp_path):
    code(study, 1)
    shutil.copyfile(study.path, copy := tmp_path / "copy.dialogic")
    assert read_study(copy)[0] == contents(study)


def overwrite_a_page(path):
    ((page,),) = sql(path, "SELECT rootpage FROM sqlite_master WHERE name = 'layers'")
    with path.open("r+b") as file:
        file.seek((page - 1) * sql(path, "PRAGMA page_size")[0][0])
        file.write(b"\xff" * 64)


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda path: sql(path, "PRAGMA user_version = 99"), "study_newer"),
        (lambda path: path.write_bytes(b""), "study_damaged"),
        (lambda path: write_jsonl(path, [{"text": "Non so."}] * 50), "study_damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "study_damaged"),
        (lambda path: sql(path, "PRAGMA application_id = 7"), "study_damaged"),
        (lambda path: sql(path, "DROP TABLE changes"), "study_damaged"),
        (lambda path: sql(path, "DELETE FROM layers WHERE record = 0"), "study_damaged"),
        (overwrite_a_page, "study_damaged"),
    ],
)
def test_a_newer_or_damaged_study_is_refused_untouched(spoil, problem, refused, dialogic, tmp_path):
    spoil(path := make_study(tmp_path / "s.dialogic"))
    stored = path.read_bytes()
    with refused(problem):
        Study.open(path)
    assert "s.dialogic" in dialogic("convert", path, "-o", tmp_path / "o.jsonl", status=2).err
    assert path.read_bytes() == stored
    assert list(tmp_path.iterdir()) == [path]


def test_a_full_disk_saves_nothing_by_halves(study, refused):
    before = contents(study)
    study.rows(f"PRAGMA max_page_count = {study.column('PRAGMA page_count')[0]}")
    with refused("study_not_saved"):
        code(study, 1, "note", note="lunga " * 10_000)
    assert contents(study) == before
    study.rows("PRAGMA max_page_count = 100000")
    assert checks(code(study, 1)) == [("description", "Anna")]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_a_study_and_its_backups_are_their_owners_alone(study, copy_of, open_study):
    code(theirs := copy_of(study), 1)
    backup = merge(study, theirs).backup
    (sent := shutil.copyfile(study.path, study.path.with_stem("ricevuta"))).chmod(0o644)
    open_study(sent)
    paths = study.path, theirs.path, backup, sent, backup.parent
    assert [path.stat().st_mode & 0o777 for path in paths] == [0o600] * 4 + [0o700]


def test_a_commit_is_flushed_to_the_drive(tmp_path):
    with closing(Study.open(make_study(tmp_path / "s.dialogic"))) as study:
        assert study.column("PRAGMA synchronous") + study.column("PRAGMA fullfsync") == [3, 1]


def test_a_merge_that_fills_the_disk_is_not_made(study, copy_of, refused):
    code(theirs := copy_of(study), 1, coder="Bice")
    code(theirs, 2, "note", coder="Bice", note="lunga " * 10_000)
    study.rows(f"PRAGMA max_page_count = {study.column('PRAGMA page_count')[0]}")
    with refused("study_not_saved"):
        merge(study, theirs)
    assert contents(study) == survey()


@pytest.mark.skipif(os.name == "nt", reason="Windows replaces no file that is open")
def test_a_study_that_was_replaced_under_us_is_not_saved_into_the_void(study, refused):
    make_study(study.path)
    with refused("study_not_saved"):
        code(study, 1)


def test_a_study_that_another_program_holds_says_so(study, open_study, refused):
    study.rows("PRAGMA busy_timeout = 1")
    with open_study(study.path).transaction(), refused("study_busy"):
        code(study, 1)
