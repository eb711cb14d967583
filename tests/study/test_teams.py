"""Blind samples, merging and consensus."""

import shutil

import openpyxl
import pytest
from studies import ANSWERS, checks, code, contents, make_study, seen, suggested, survey
from support import assert_contract

from dialogic.files.coded import read_coded
from dialogic.study import codebook, history, teams
from dialogic.study.adding import add_records
from dialogic.study.database import backup_folder
from dialogic.study.files import read_codings, read_study
from dialogic.study.merging import merge_records, merge_study
from dialogic.study.renaming import replace_name


@pytest.fixture
def copy_of(open_study):
    return lambda study: open_study(shutil.copyfile(study.path, study.path.with_stem("copia")))


def originals(study, number):
    return {coder: checks(spans) for coder, spans in teams.originals(study, number).items()}


def test_a_blind_coding_lies_beside_the_studys_and_a_consensus_keeps_both(study):
    code(study, 1, "accept_text")
    assert teams.draw_blind_sample(study, "Anna", "Bice", 1, keep_cuts=True) == 1
    code(study, 1, coder="Bice", label="description")
    code(study, 1, coder="Bice", span=1, label="judgment")
    assert teams.blind_samples(study) == [{"coder": "Bice", "texts": 1, "done": 1, "open": True}]
    both = {
        "Anna": [("description", "Anna"), ("opinion", "Anna")],
        "Bice": [("description", "Bice"), ("judgment", "Bice")],
    }
    assert (originals(study, 1), teams.conflicts(study)) == (both, [(1, False)])
    assert checks(study.spans(1)) == both["Anna"]

    same, differing = teams.compare(study, 1)[1]
    assert (same["differs"], differing["differs"]) == (False, True)
    teams.settle(study, "Carla", 1, seen(study, 1), differing["start"], "Bice", None)
    assert checks(study.spans(1)) == [("description", "Anna"), ("judgment", "Carla")]
    assert (originals(study, 1), teams.conflicts(study)) == (both, [(1, True)])
    assert {name: checks(one.spans) for name, (one,) in read_codings(study.path).items()} == both
    history.undo(study, "Carla")
    assert (originals(study, 1), teams.conflicts(study)) == (both, [(1, False)])


def test_a_consensus_on_other_cuts_keeps_the_notes(study):
    code(study, 1, "note", span=1, note="da discutere")
    code(study, 1, "accept_text")
    teams.draw_blind_sample(study, "Anna", "Bice", 1, keep_cuts=False)
    code(study, 1, coder="Bice", label="comment")
    teams.settle(study, "Anna", 1, seen(study, 1), 0, None, "judgment")
    (whole,) = study.spans(1)
    assert (whole["text"], whole["label"]) == (study.text(1), "judgment")
    assert whole["note"] == "da discutere"


def test_undoing_a_blind_sample_that_is_under_way_does_not_unblind_its_coder(study):
    teams.draw_blind_sample(study, "Anna", "Bice", 6, keep_cuts=False)
    code(study, 3, coder="Bice", label="comment")
    history.undo(study, "Anna")
    assert teams.blind_samples(study) == [{"coder": "Bice", "texts": 1, "done": 1, "open": True}]


def test_a_merge_keeps_both_sets_of_decisions_and_lists_conflicts(study, copy_of):
    code(study, 2, "accept_text")
    theirs = copy_of(study)
    code(study, 2, label="comment")  # changed here since, which is no conflict
    code(study, 3, label="comment")
    code(study, 4)
    code(theirs, 1, "split", coder="Bice", at=3)
    code(theirs, 1, coder="Bice", label="proposal")
    code(theirs, 3, coder="Bice", label="opinion")
    code(theirs, 4, coder="Bice")
    code(theirs, 4, "note", coder="Bice", note="sua")
    codebook.add_repertoire(theirs, "Bice", "confronto", "Un paragone.")
    add_records(theirs, "Bice", survey([[("Un testo nuovo.", "comment")]]))
    before, sent = contents(study), theirs.path.read_bytes()

    merged = merge_study(study, "Anna", theirs.path, "Bice")
    assert merged[:4] == (6, 1, 1, [3])
    assert study.spans(1) == theirs.spans(1)
    assert study.spans(2) == before[1].spans
    assert originals(study, 3) == {"Anna": [("comment", "Anna")], "Bice": [("opinion", "Bice")]}
    assert list(originals(study, 4)) == ["Anna", "Bice"] and study.spans(4)[0]["note"] == "sua"
    assert "confronto" in study.info.labels
    assert (read_study(merged.backup)[0], theirs.path.read_bytes()) == (before, sent)

    after = contents(study)
    assert merge_study(study, "Anna", theirs.path, "Bice")[:4] == (7, 0, 0, [])
    assert contents(study) == after
    history.undo(study, "Anna")
    assert (contents(study), teams.conflicts(study)) == (before, [])


def test_a_blind_sample_coded_in_a_copy_comes_home(study, copy_of):
    code(study, 3)
    teams.draw_blind_sample(study, "Anna", "Bice", 1, keep_cuts=False)
    code(theirs := copy_of(study), 3, coder="Bice", label="comment")
    assert merge_study(study, "Anna", theirs.path, "").conflicts == [3]
    assert originals(study, 3) == {"Anna": [("non_answer", "Anna")], "Bice": [("comment", "Bice")]}


def test_texts_that_both_added_under_one_number_stay_apart(study, copy_of):
    theirs = copy_of(study)
    add_records(study, "Anna", [suggested([("Mancano gli alberi.", "judgment")], file="a.csv")])
    add_records(theirs, "Bice", [suggested([("Forse cambierà.", "possibility")], file="b.csv")])
    code(theirs, 7, coder="Bice")
    assert merge_study(study, "Anna", theirs.path, "Bice").added == 1
    assert [checks(study.spans(number)) for number in (7, 8)] == [[], [("possibility", "Bice")]]


def test_a_merge_does_not_bring_a_replaced_name_back_into_a_text(study, copy_of):
    theirs = copy_of(study)
    code(theirs, 1, "split", coder="Bice", span=1, at=theirs.text(1).index("sbaglia"))
    code(theirs, 1, coder="Bice", span=2, label="judgment")
    replace_name(study, "Rossi", "[MEDICO DI BASE]")
    replace_name(study, "Il Comune deve agire", "[OMESSO]")
    assert merge_study(study, "Anna", theirs.path, "Bice")[:3] == (6, 0, 1)
    assert_contract(study.text(1), study.spans(1))
    assert (study.spans(1)[2]["text"], study.spans(1)[2]["label"]) == ("sbaglia tutto.", "judgment")
    assert b"Rossi" not in study.path.read_bytes()


def test_another_wave_of_the_same_survey_is_not_taken_for_a_copy(study, refused, tmp_path):
    answers = [[(f"Risposta numero {at}, un anno dopo.", "comment")] for at in range(len(ANSWERS))]
    with refused("merge_unrelated"):
        merge_study(study, "Anna", make_study(tmp_path / "dopo.dialogic", survey(answers)), "Bice")
    assert contents(study) == survey() and not backup_folder(study.path).exists()


def test_a_workbook_corrected_and_sorted_in_excel_is_merged(study, dialogic, tmp_path):
    code(study, 1, "accept_text")
    code(study, 4)
    dialogic("convert", study.path, "-o", path := tmp_path / "da rivedere.xlsx")
    workbook = openpyxl.load_workbook(path)
    header, *rows = workbook.worksheets[0].iter_rows()
    label, number = ([cell.value for cell in header].index(n) for n in ("DENOMINAZIONE", "RECORD"))
    values = [[cell.value for cell in row] for row in rows]
    for row in values:
        if row[number] in (4, 5):
            row[label] = "commento"
    for row, new in zip(rows, values[::-1], strict=True):
        for cell, value in zip(row, new, strict=True):
            cell.value = value
    workbook.save(path)

    coded = read_coded(path)
    assert merge_records(study, "Anna", coded.records, "Bice", coded.numbers)[:4] == (6, 0, 1, [4])
    assert [checks(study.spans(number)) for number in (3, 5)] == [[], [("comment", "Bice")]]
    assert originals(study, 4) == {
        "Anna": [("prescription", "Anna")],
        "Bice": [("comment", "Bice")],
    }
