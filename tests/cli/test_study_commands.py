"""`dialogic add` and `dialogic merge`. Corrected files are in study/test_corrections.py."""

import shutil
from contextlib import closing

import pytest
from studies import checks, code, make_study

from dialogic.study import erasing
from dialogic.study.files import read_study
from dialogic.study.store import Study
from dialogic.workbench.preferences import Preferences

WEEKS = [
    "Informazioni cronologiche,Come si vive qui?\n",
    "01/03/2025 10.00.00,Non so.\n02/03/2025 11.00.00,La sera il quartiere è vuoto.\n",
    "09/03/2025 09.30.00,Non so.\n10/03/2025 12.00.00,Servono più autobus per il centro.\n",
]
COLUMN = "--text-column", "Come si vive qui?"


@pytest.fixture(autouse=True)
def preferences(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))


@pytest.fixture
def path(tmp_path):
    return make_study(tmp_path / "Quartiere.dialogic")


def copy_of(path, name):
    return closing(Study.open(shutil.copyfile(path, path.with_name(name))))


def test_a_growing_export_adds_only_its_new_answers_with_suggestions(dialogic, joint, tmp_path):
    export, path = tmp_path / "risposte.csv", tmp_path / "onde.dialogic"
    export.write_text("".join(WEEKS[:2]), "utf-8")
    dialogic("label", export, "-o", path, "--model", joint, *COLUMN)
    export.write_text("".join(WEEKS), "utf-8")
    command, stored = ("add", path, export, "--model", joint, *COLUMN), path.read_bytes()
    planned = dialogic(*command, "--dry-run").err.splitlines()
    assert path.read_bytes() == stored
    assert planned[-3:] == ["  2 new texts", "Left out:", "  2 texts that the study has already"]
    assert dialogic(*command).err.splitlines()[-3:] == planned[-3:]
    records = read_study(path)[0]
    assert [each.text[:7] for each in records] == ["Non so.", "La sera", "Non so.", "Servono"]
    assert len({each.fields["respondent"] for each in records}) == 4
    assert all("score" in span for each in records for span in each.spans)
    assert "nothing new" in dialogic(*command).err
    assert read_study(path)[0] == records
    dialogic("report", path, "-o", tmp_path / "report.json")


def test_new_texts_follow_the_studys_checks(dialogic, joint, path, tmp_path):
    with closing(Study.open(path)) as study:
        for number in (3, 5):
            code(study, number, label="anticipation")
    (more := tmp_path / "altre.csv").write_text(
        "question,testo\nCom'è il quartiere?,Non so.\n", "utf-8"
    )
    dialogic("add", path, more, "--model", joint, "--coder", "Bice")
    (span,) = read_study(path)[0][-1].spans
    assert (span["label"], checks([span])) == ("anticipation", [])


def test_bad_input_adds_nothing(dialogic, joint, path, tmp_path):
    (good := tmp_path / "buono.txt").write_text("La piazza è bella.", "utf-8")
    english = "The square is closed and nobody does anything about it, which is a shame.\n"
    (foreign := tmp_path / "english.txt").write_text(english * 20, "utf-8")
    stored = path.read_bytes()
    for arguments, cause in (
        ((path, good, "--model", tmp_path / "nessuno"), "nessuno"),
        ((path, good, tmp_path / "manca.csv", "--model", joint), "manca.csv"),
        ((path, foreign, "--model", joint), "--any-language"),
        ((path, path, "--model", joint), "the study itself"),
        ((tmp_path / "altro.dialogic", good), "was not found"),
    ):
        assert cause in dialogic("add", *arguments, status=2).err
    assert path.read_bytes() == stored and not (tmp_path / "altro.dialogic").exists()


def test_copies_merge_with_no_question_and_a_dry_run_changes_nothing(dialogic, path):
    with copy_of(path, "bice.dialogic") as bice, copy_of(path, "carla.dialogic") as carla:
        code(bice, 3, coder="Bice")
        code(carla, 4, coder="Carla")
        erasing.erase(carla, "Carla", erasing.Target("text", 2))
    files, stored = sorted(path.parent.rglob("*")), path.read_bytes()
    planned = dialogic("merge", path, bice.path, carla.path, "--dry-run").err
    assert (sorted(path.parent.rglob("*")), path.read_bytes()) == (files, stored)
    done = dialogic("merge", path, bice.path, carla.path).err
    for line in ("1 decision by Bice", "2 decisions by Carla", "The erasure, for good, of 1 text"):
        assert line in planned and line in done
    assert [checks(each.spans) for each in read_study(path)[0][:3]] == [
        [],
        [("non_answer", "Bice")],
        [("prescription", "Carla")],
    ]
    again = dialogic("merge", path, bice.path, carla.path).err
    assert again.count("nothing new") == 2 and "1 text that was erased from this study" in again


def test_corrections_go_to_whoever_last_used_the_workbench(dialogic, path, tmp_path):
    dialogic("convert", path, "-o", sheet := tmp_path / "Bruno.csv")
    sheet.write_text(sheet.read_text("utf-8").replace('"prescrizione"', '"proposta"', 1), "utf-8")
    Preferences(coder="Dora").save()
    assert "1 decision by Dora" in dialogic("merge", path, sheet).err


def test_a_missing_or_unrelated_file_is_refused(dialogic, path, tmp_path):
    with copy_of(path, "bice.dialogic") as bice:
        code(bice, 3, coder="Bice")
    other = tmp_path / "altro.jsonl"
    other.write_text('{"text": "Piove.", "spans": [{"start": 0, "end": 6, "label": "comment"}]}')
    stored = path.read_bytes()
    assert "manca.xlsx" in dialogic("merge", path, bice.path, tmp_path / "manca.xlsx", status=2).err
    assert "`dialogic add`" in dialogic("merge", path, other, status=2).err
    assert path.read_bytes() == stored
