"""What is erased or replaced is gone from the bytes, the backups, and every copy that merges."""

import pytest
from studies import checks, code, contents, holds, make_study, merge, originals, suggested
from support import assert_contract

from dialogic.atomic import back_up
from dialogic.records import Record
from dialogic.study import codebook, history, mending, sweeping, teams
from dialogic.study.database import backups
from dialogic.study.erasing import Target, erase, preview
from dialogic.study.files import read_study
from dialogic.study.imports import add_records, list_imports
from dialogic.study.renaming import find_passages, replace_name
from dialogic.study.search import Filter, search

LETTER = [
    suggested(
        [("Ho il diabete.", "description")], respondent="P1", file="Verdi.csv", question="Salute?"
    ),
    suggested(
        [("Ho l'asma.", "description")], respondent="P9", file="Verdi.csv", question="Salute?"
    ),
]


@pytest.mark.parametrize(
    ("kind", "numbers", "gone"),
    [
        ("text", [7], ["diabete", "insulina", "tipo due"]),
        ("respondent", [1, 7], ["diabete", "insulina", "La piazza"]),
        ("question", [7, 8], ["diabete", "asma", "Salute", "Verdi"]),
        ("import", [7, 8], ["diabete", "asma", "Salute", "Verdi", 'P9"']),
    ],
)
def test_erasing_is_for_good_in_every_copy(study, copy_of, kind, numbers, gone):
    add_records(study, "Anna", LETTER)
    mending.edit_text(study, "Anna", 7, "Ho il diabete di tipo due.")
    code(study, 7)
    theirs = copy_of(study)
    code(theirs, 3, coder="Bice")
    merge(study, theirs)
    back_up(study.path)
    code(theirs, 7, "note", coder="Bice", note="insulina")
    target = Target(kind, {"question": 3, "import": list_imports(study)[1].id}.get(kind, 7))

    shown = preview(study, target)
    assert (shown.numbers, shown.checked, shown.backups) == (numbers, 1, 2)
    assert erase(study, "Anna", target) == shown
    assert not any(holds(study.path, words) for words in gone)
    assert [len(read_study(each)[0]) for each in backups(study.path)] == [8 - len(numbers)] * 2
    assert merge(study, theirs).left_out == len(numbers)
    assert merge(theirs, study, "Bice").erased == len(numbers)
    for each, coder in ((study, "Anna"), (theirs, "Bice")):
        assert checks(each.spans(3)) == [("non_answer", "Bice")]
        while history.next_action(each, coder, forward=False):
            history.undo(each, coder)
        assert not set(numbers) & set(each.numbers())
        assert not any(holds(each.path, words) for words in gone)


@pytest.mark.parametrize("erased_here", [True, False])
def test_what_a_colleague_added_meanwhile_of_an_erased_respondent_goes_too(
    study, copy_of, erased_here
):
    theirs = copy_of(study)
    erase(study, "Anna", Target("respondent", 1))
    add_records(theirs, "Bice", LETTER)
    here, there = (study, theirs) if erased_here else (theirs, study)
    merge(here, there)
    assert not holds(here.path, "diabete") and contents(here)[-1].text == "Ho l'asma."


def test_erasing_the_texts_with_no_question_does_not_keep_later_ones_out(study):
    add_records(study, "Anna", [Record("Un appunto.")])
    assert erase(study, "Anna", Target("question", 3)).numbers == [7]
    assert add_records(study, "Anna", [Record("Un altro.")]).numbers == [8]


def test_a_speakers_tag_is_one_person_only_within_its_file(study):
    turns = [Record(f"Turno {at}.", {"speaker": "P", "file": f"{at % 2}.txt"}) for at in range(4)]
    add_records(study, "Anna", turns)
    assert preview(study, Target("respondent", 7)).numbers == [7, 9]


def test_an_erasure_that_a_full_disk_cuts_short_says_so_and_is_finished_later(
    study, open_study, refused, monkeypatch
):
    def full(_):
        raise OSError("No space left on device")

    back_up(study.path)
    with monkeypatch.context() as patch, refused("study_not_swept"):
        patch.setattr(sweeping, "_compact", full)
        erase(study, "Anna", Target("text", 1))
    assert 1 not in study.numbers() and holds(study.path, "La piazza")
    open_study(study.path)
    assert not holds(study.path, "La piazza")
    with refused("nothing_to_erase"):
        erase(study, "Anna", Target("text", 1))


def test_a_replaced_name_leaves_no_byte_behind(study):
    code(study, 1, "split", span=1, at=study.text(1).index("sbaglia"))
    code(study, 1, span=2, label="judgment")
    code(study, 3, "note", note="Chiedere a ROSSI")
    code(study, 3, "note", note="")
    code(study, 4, "themes", themes=("casa Rossi",), coder="Carla")
    codebook.define(study, "Carla", "opinion", "Come dice Rossi.")
    teams.draw_blind_sample(study, "Anna", "Dora", 6, keep_cuts=True)
    add_records(study, "Bice", [Record("Tolto.", {"di Rossi": "Rossi", "q": "E Rossi?"}, "q")])
    history.undo(study, "Bice")
    back_up(study.path)
    standing = [
        (each.number, each.place) for each in find_passages(study, "rossi") if not each.past
    ]
    assert standing == [(0, "other"), (1, "text"), (4, "theme"), (6, "text")]

    assert replace_name(study, "Anna", "Rossi", "[MEDICO DI BASE]") == 8
    assert not holds(study.path, "rossi")
    pieces = ["Secondo me [MEDICO DI BASE]", "sbaglia tutto."]
    assert [span["text"] for span in study.spans(1)[1:]] == pieces
    assert [
        span["text"] for span in study.spans(1, teams.working_layer(study, "Dora"))[1:]
    ] == pieces
    assert search(study, Filter(words="medico")).total == 2
    history.undo(study, "Anna")
    history.undo(study, "Anna")
    assert study.spans(3)[0]["note"] == "Chiedere a [MEDICO DI BASE]"
    for _ in range(3):
        assert history.undo(study, "Anna")["skipped"] == 0
    assert study.spans(1)[1]["text"] == "Secondo me [MEDICO DI BASE] sbaglia tutto."
    history.redo(study, "Bice")
    assert study.record(7).question == "E [MEDICO DI BASE]?"


def test_only_the_chosen_passages_are_replaced_and_never_a_coder(study, copy_of):
    add_records(
        study, "Rosa", [suggested([("Rosa vive nella casa rosa.", "description")], tel=3331234567)]
    )
    code(study, 7, coder="Rosa")
    theirs = copy_of(study)
    name, colour = find_passages(study, "Rosa")
    assert (name.before, name.found, colour.before) == ("", "Rosa", "Rosa vive nella casa ")
    replace_name(study, "Rosa", "Rosa", "[VICINA]", [name.key])
    replace_name(study, "Rosa", "3331234567", "[TEL]")
    mending.edit_text(theirs, "Bice", 7, "Da anni Rosa vive nella casa rosa.")
    code(theirs, 7, "note", coder="Bice", note="Rosa ha un cane rosa")
    merge(study, theirs)
    assert (study.text(7), study.record(7).fields["tel"]) == (
        "Da anni [VICINA] vive nella casa rosa.",
        "[TEL]",
    )
    assert study.spans(7)[0]["note"] == "[VICINA] ha un cane rosa"
    assert originals(study, 7) == {"Rosa": [("description", "Rosa")]}
    assert not holds(study.path, "3331234567")


def test_a_name_goes_from_the_keys_that_a_file_brought_and_no_field_is_lost(study):
    record = suggested([("Sì.", "comment"), ("No.", "comment")], Neri="a", Gialli="b")
    record.spans[0] |= {"checked": True, "memo": "Lo dice Neri."}
    record.spans[1] |= {"memo": "Anche Neri."}
    add_records(study, "Anna", [record])
    assert study.record(7) == record
    for name in ("Neri", "Gialli"):
        replace_name(study, "Anna", name, "[X]")
    assert [span["memo"] for span in study.spans(7)] == ["Lo dice [X].", "Anche [X]."]
    assert study.record(7).fields == {"[X]": "a", "[X] (2)": "b"} and not holds(study.path, '"Neri')


def test_a_replacement_can_itself_be_replaced(study):
    replace_name(study, "Anna", "Rossi", "il dottor Bianchi di Bianchi")
    replace_name(study, "Anna", "Bianchi", "[X]")
    assert study.text(6).endswith("Lo dice il dottor [X] di [X].") and not holds(
        study.path, "Bianchi"
    )


@pytest.mark.parametrize("imported_apart", [False, True])
def test_a_merge_takes_a_replaced_name_out_of_the_colleagues_copy(
    study, copy_of, open_study, tmp_path, imported_apart
):
    theirs = open_study(make_study(tmp_path / "sua.dialogic")) if imported_apart else copy_of(study)
    code(theirs, 1, "split", coder="Bice", span=1, at=theirs.text(1).index("sbaglia"))
    code(theirs, 1, coder="Bice", span=2, label="judgment")
    code(theirs, 3, "note", coder="Bice", note="Come ROSSI.")
    replace_name(study, "Anna", "Rossi", "[MEDICO DI BASE]")
    sent = copy_of(study, "inviata")
    merge(study, theirs)
    assert merge(theirs, sent, "Bice").replaced == 3
    history.undo(theirs, "Bice")
    assert contents(theirs) == contents(study)
    assert_contract(study.text(1), study.spans(1))
    assert (study.spans(1)[2]["text"], study.spans(1)[2]["label"]) == ("sbaglia tutto.", "judgment")
    assert not holds(study.path, "Rossi") and not holds(theirs.path, "Rossi")
