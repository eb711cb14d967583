"""A merge is the union of two logs."""

import time

import pytest
from studies import (
    ANSWERS,
    checks,
    code,
    contents,
    make_study,
    mark_sample,
    merge,
    originals,
    suggested,
    survey,
)

from dialogic.study import codebook, history, mending, teams
from dialogic.study.database import backup_folder
from dialogic.study.files import read_study
from dialogic.study.imports import add_records
from dialogic.study.merging import merge_study
from dialogic.study.store import AUDIT, SPANS, STUDY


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
    before, stored, sent = contents(study), study.path.read_bytes(), theirs.path.read_bytes()

    planned = merge(study, theirs, dry_run=True)
    assert study.path.read_bytes() == stored and not backup_folder(study.path).exists()
    merged = merge(study, theirs)
    assert merged._replace(backup=None) == planned
    assert merged[:5] == (6, 1, {"Bice": 6}, [1, 3, 4], [3])
    assert (study.spans(1), study.spans(7)) == (theirs.spans(1), theirs.spans(7))
    assert study.spans(2) == before[1].spans
    assert originals(study, 3) == {"Anna": [("comment", "Anna")], "Bice": [("opinion", "Bice")]}
    assert list(originals(study, 4)) == ["Anna", "Bice"] and study.spans(4)[0]["note"] == "sua"
    assert "confronto" in study.info.labels
    assert [each["coder"] for each in history.span_history(study, 3, SPANS, 0, 7)] == [
        "Bice",
        "Anna",
    ]
    assert (read_study(merged.backup)[0], theirs.path.read_bytes()) == (before, sent)

    stored = study.path.read_bytes()
    assert merge(study, theirs).nothing_new and merge(study, study).nothing_new
    assert study.path.read_bytes() == stored
    assert history.undo(study, "Anna")["kind"] == "merge"
    assert [checks(each.spans) for each in contents(study)] == [
        checks(each.spans) for each in before
    ]
    assert teams.conflicts(study) == [] and "confronto" not in study.info.labels


def test_her_later_work_replaces_her_earlier_work_at_the_next_merge(study, copy_of):
    theirs = copy_of(study)
    code(theirs, 1, "accept_text", coder="Bice")
    code(theirs, 2, "accept_text", coder="Bice")
    code(theirs, 4, "note", coder="Bice", note="prima")
    code(theirs, 4, "themes", coder="Bice", themes=("casa", "verde"))
    codebook.define(theirs, "Bice", "opinion", "La prima.")
    code(theirs, 3, coder="Bice")
    merge(study, theirs)
    history.undo(theirs, "Bice")
    code(theirs, 1, coder="Bice", label="comment")
    code(theirs, 2, "join", coder="Bice")
    code(theirs, 4, "note", coder="Bice", note="seconda")
    code(theirs, 4, "themes", coder="Bice", themes=("verde", "sera"))
    codebook.define(theirs, "Bice", "opinion", "La seconda.")

    assert merge(study, theirs).conflicts == []
    assert contents(study) == contents(theirs)
    assert (checks(study.spans(3)), len(study.spans(2))) == ([], 1)
    assert (study.spans(4)[0]["note"], study.spans(4)[0]["themes"]) == (
        "seconda",
        ["verde", "sera"],
    )
    assert study.get(STUDY, "codebook") == {"opinion": "La seconda."}
    assert originals(study, 1) == {"Bice": [("comment", "Bice"), ("opinion", "Bice")]}


def test_what_two_people_put_on_one_span_apart_is_all_kept(study, copy_of):
    theirs = copy_of(study)
    code(study, 4, label="comment")
    code(study, 4, "note", note="mia")
    code(study, 4, "themes", themes=("casa",))
    code(theirs, 4, "note", coder="Bice", note="sua")
    code(theirs, 4, "themes", coder="Bice", themes=("verde",))
    code(theirs, 4, "split", coder="Bice", at=10)  # a cut with no check
    merge(study, theirs)
    (span,) = study.spans(4)
    assert (span["label"], span["note"], span["themes"]) == (
        "comment",
        "mia\nsua",
        ["casa", "verde"],
    )
    code(study, 4, "note", note="nostra")
    assert study.spans(4)[0]["note"] == "nostra"


def test_a_merge_that_was_undone_can_be_made_again(study, copy_of):
    code(theirs := copy_of(study), 3, coder="Bice")
    merge(study, theirs)
    history.undo(study, "Anna")
    assert merge(copy_of(study, "terza"), theirs, dry_run=True).decisions == {"Bice": 1}
    history.redo(study, "Anna")
    assert checks(study.spans(3)) == [("non_answer", "Bice")]
    history.undo(study, "Anna")
    code(study, 4)
    assert merge(study, theirs).decisions == {"Bice": 1}
    assert checks(study.spans(3)) == [("non_answer", "Bice")]


def test_a_merge_that_a_colleague_has_built_on_stays(study, copy_of):
    add_records(theirs := copy_of(study), "Bice", [suggested([("Forse.", "possibility")])])
    merge(study, theirs)
    code(study, 7, coder="Carla")
    assert history.undo(study, "Anna")["skipped"] == 1
    assert checks(study.spans(7)) == [("possibility", "Carla")]


@pytest.mark.parametrize("years", [-20, 20])
def test_a_decision_made_after_seeing_another_wins_whatever_the_clocks_say(
    study, copy_of, monkeypatch, years
):
    theirs, now = copy_of(study), time.time_ns
    code(study, 3, label="comment")
    merge(theirs, study, "Bice")
    with monkeypatch.context() as patch:
        patch.setattr(time, "time_ns", lambda: now() + years * 365 * 86400 * 10**9)
        code(theirs, 3, coder="Bice", label="opinion")
    merge(study, theirs)
    assert checks(study.spans(3)) == [("opinion", "Bice")]
    code(study, 3, label="judgment")
    merge(theirs, study, "Bice")
    assert checks(theirs.spans(3)) == [("judgment", "Anna")]


def test_samples_marks_and_settings_come_with_a_merge(study, copy_of):
    mark_sample(theirs := copy_of(study), "Bice", [2])
    with history.acting(theirs, "Bice", "weights") as action:
        action.put(STUDY, "weights", {"opinion": 2.5})
        action.put(3, "served:bice", True)
    merge(study, theirs)
    assert (study.having(AUDIT), study.having("served:bice")) == ([2], [3])
    assert study.get(STUDY, "weights") == {"opinion": 2.5}
    history.undo(theirs, "Bice")
    merge(study, theirs)
    assert (study.get(STUDY, "weights"), study.having("served:bice")) == (None, [])


def test_texts_that_both_added_under_one_number_stay_apart(study, copy_of):
    theirs = copy_of(study)
    add_records(study, "Anna", [suggested([("Mancano gli alberi.", "judgment")], file="a.csv")])
    add_records(theirs, "Bice", [suggested([("Forse cambierà.", "possibility")], file="b.csv")])
    code(theirs, 7, coder="Bice")
    assert merge(study, theirs).added == 1
    assert [checks(study.spans(number)) for number in (7, 8)] == [[], [("possibility", "Bice")]]
    rank = "SELECT shuffle, import_id FROM queue WHERE record = ?"
    assert (study.text_ids([8]), study.rows(rank, 8)) == (
        theirs.text_ids([7]),
        theirs.rows(rank, 7),
    )


def test_a_file_that_both_added_is_in_the_study_once(study, copy_of):
    theirs = copy_of(study)
    coded = suggested([("Mancano gli alberi.", "judgment")], file="a.csv")
    coded.spans[0] |= {"checked": True, "coder": "Dora"}
    add_records(study, "Anna", [coded])
    code(study, 7, label="comment")
    add_records(theirs, "Bice", [coded])
    assert merge(study, theirs).added == 0
    assert checks(study.spans(7)) == [("comment", "Anna")]
    assert originals(study, 7) == {"Dora": [("judgment", "Dora")], "Anna": [("comment", "Anna")]}


def test_another_wave_of_the_same_survey_is_not_taken_for_a_copy(study, refused, tmp_path):
    answers = [[(f"Risposta numero {at}, un anno dopo.", "comment")] for at in range(len(ANSWERS))]
    answers[2] = ANSWERS[2]
    with refused("merge_unrelated"):
        merge_study(study, "Anna", make_study(tmp_path / "dopo.dialogic", survey(answers)))
    assert contents(study) == survey() and not backup_folder(study.path).exists()


def test_a_merge_names_the_texts_that_both_copies_changed_differently(study, copy_of):
    theirs = copy_of(study)
    for copy, coder in ((study, "Anna"), (theirs, "Bice")):
        mending.edit_text(copy, coder, 1, f"Lo dice {coder}.")
        mending.edit_text(copy, coder, 2, "Uguale per tutte.")
        mending.set_field(copy, coder, [3], "zona", coder)
        mending.set_field(copy, coder, [4], f"nota di {coder}", "sì")
    assert merge(study, theirs).overruled == {"text": [1], "fields": [3]}
    assert merge(theirs, study).overruled == {}


def test_a_theme_renamed_in_another_case_joins_the_one_in_use(study):
    code(study, 1, "themes", themes=["lavoro"])
    code(study, 2, "themes", themes=["casa"])
    mending.rename_theme(study, "Anna", "casa", "Lavoro")
    assert [each.spans[0]["themes"] for each in contents(study)[:2]] == [["lavoro"]] * 2
