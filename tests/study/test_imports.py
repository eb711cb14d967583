"""Adding files to a study."""

import csv
import io

import pytest
from studies import code, contents, holds, make_study, merge

from dialogic.files.options import ReadOptions
from dialogic.notices import collect_notices
from dialogic.operations.importing import Upload, read_uploads
from dialogic.records import Record
from dialogic.study import history, mending
from dialogic.study.erasing import Target, erase
from dialogic.study.imports import add_records, list_imports

QUESTIONS = ["Com'è il quartiere?", "Che altro?"]
ROWS = [
    ["La piazza è chiusa da marzo, e nessuno sa perché.", "Non so."],
    ["Non so.", "Non so."],
    ["Non so.", "Niente."],
    ["Mancano gli alberi lungo tutto il viale della stazione.", "Non so."],
    ["Non so.", "Non so."],
]


def upload(rows, name="risposte.csv", header=QUESTIONS, adding=True):
    csv.writer(content := io.StringIO()).writerows([header, *rows])
    file = Upload(name, content.getvalue().encode()), ReadOptions(text_column=tuple(QUESTIONS))
    with collect_notices():
        return read_uploads([file], adding=adding).records


def people(study):
    """Each respondent's answers."""
    found = {}
    for record in contents(study):
        found.setdefault(record.fields["respondent"], []).append(record.text)
    return sorted(found.values())


@pytest.fixture
def study(open_study, tmp_path):
    return open_study(make_study(tmp_path / "studio.dialogic", upload(ROWS[:3], adding=False)))


def test_adding_a_file_again_adds_nothing_even_after_its_texts_were_edited(study):
    mending.edit_text(study, "Anna", 1, "La piazza è chiusa.")
    assert add_records(study, "Anna", upload(ROWS[:3], "copia.csv")) == ([], 6, 0)
    assert [each.texts for each in list_imports(study)] == [6]


@pytest.mark.parametrize("order", [1, -1])
def test_a_cumulative_export_adds_only_its_new_answers(study, order):
    grown, stored = upload(ROWS[::order], "risposte (1).csv"), study.path.read_bytes()
    planned = add_records(study, "Bice", grown, dry_run=True)
    assert study.path.read_bytes() == stored
    assert add_records(study, "Bice", grown) == planned == ([7, 8, 9, 10], 6, 0)
    assert people(study) == sorted(ROWS)
    assert [
        (each.file, each.coder, each.texts, each.respondents, each.known)
        for each in list_imports(study)
    ] == [
        ("risposte.csv", "", 6, 3, 0),
        ("risposte (1).csv", "Bice", 4, 2, 6),
    ]
    assert len(set(study.column("SELECT import_id FROM queue"))) == 2


def test_an_export_that_has_gained_a_column_is_still_known(study):
    rows = [[*row, "centro"] for row in ROWS]
    assert add_records(study, "Anna", upload(rows, header=[*QUESTIONS, "zona"])).known == 6
    assert people(study) == sorted(ROWS)


def test_files_of_one_name_hold_different_people_though_short_answers_recur(study):
    second = [["Gli autobus non passano più dopo le nove di sera.", "Non so."], *ROWS[1:3]]
    third = [["Si vive bene, meglio che dieci anni fa.", "Niente."], ROWS[1]]
    assert add_records(study, "Anna", upload(second)).known == 0
    assert add_records(study, "Anna", upload(third)).known == 0
    assert people(study) == sorted([*ROWS[:3], *second, *third])


def test_files_of_one_name_hold_different_people_when_added_together_or_apart(study, copy_of):
    files = [
        [[f"Risposta {at}, abbastanza lunga da non ripetersi.", "Sì."], [f"No {at}.", "No."]]
        for at in range(3)
    ]
    theirs = copy_of(study)
    add_records(study, "Anna", [*upload(files[0], "b.csv"), *upload(files[1], "b.csv")])
    add_records(theirs, "Bice", upload(files[2], "b.csv"))
    merge(study, theirs)
    merge(theirs, study)
    assert people(study) == sorted([*ROWS[:3], *(row for file in files for row in file)])
    assert sorted(map(Record.to_json, contents(study))) == sorted(
        map(Record.to_json, contents(theirs))
    )


def test_an_id_says_that_two_files_hold_the_same_person(study):
    for answer in ("Prima.", "Dopo."):
        add_records(study, "Anna", upload([["P7", answer, "Sì."]], header=["id", *QUESTIONS]))
    assert ["Prima.", "Sì.", "Dopo.", "Sì."] in people(study)


def test_the_questions_that_two_interviews_share_do_not_make_them_one(study):
    def interview(answer):
        turns = [("I", "Mi racconta com'è cambiato il quartiere?"), ("P", answer), ("P", "Sì.")]
        return [Record(text, {"speaker": who, "file": "intervista.txt"}) for who, text in turns]

    add_records(study, "Anna", interview("Una volta c'erano molte più botteghe."))
    assert (
        add_records(study, "Anna", interview("Sono arrivata da poco, non saprei dire.")).known == 0
    )
    assert [record.fields["file"] for record in contents(study)[6::3]] == [
        "intervista.txt",
        "intervista.txt (2)",
    ]


def test_what_was_erased_is_left_out_of_a_later_export(study):
    erase(study, "Anna", Target("respondent", 1))
    erase(study, "Anna", Target("question", 2))
    added = add_records(study, "Anna", upload(ROWS))
    assert (len(added.numbers), added.known, added.erased) == (2, 2, 6)
    assert not holds(study.path, "La piazza") and not holds(study.path, "Che altro")


def test_an_import_that_was_undone_or_erased_can_be_added_anew(study):
    add_records(study, "Anna", upload(ROWS))
    history.undo(study, "Anna")
    assert add_records(study, "Anna", upload(ROWS)).numbers == [7, 8, 9, 10]
    erase(study, "Anna", Target("import", list_imports(study)[1].id))
    assert len(list_imports(study)) == 1
    assert add_records(study, "Anna", upload(ROWS)).numbers == [11, 12, 13, 14]
    assert people(study) == sorted(ROWS)


def test_an_undone_import_is_in_no_copy_that_is_sent(study, copy_of):
    theirs = copy_of(study, "bice")
    add_records(study, "Anna", upload([["Cartella clinica.", "Riservato."]], "pazienti.csv"))
    code(study, 7, "note", note="Da togliere.")
    history.undo(study, "Anna")
    history.undo(study, "Anna")
    merge(theirs, study, "Bice")
    for sent in (copy_of(study), theirs):
        assert not any(holds(sent.path, words) for words in ("clinica", "pazienti", "togliere"))
    history.redo(study, "Anna")
    assert merge(theirs, study, "Bice").added == 2


NAMED = [[f"Persona {at}", *row] for at, row in enumerate(ROWS * 2)]
NAMED = [[name, first.replace("a ", f"a {name} "), second] for name, first, second in NAMED]


def named(rows, header=("Nome", *QUESTIONS), **options):
    csv.writer(content := io.StringIO()).writerows([header, *rows])
    chosen = ReadOptions(text_column=tuple(x for x in header if x.endswith("?")), **options)
    with collect_notices():
        return read_uploads([(Upload("a.csv", content.getvalue().encode()), chosen)]).records


@pytest.mark.parametrize(
    "later",
    [
        lambda: named(NAMED, id_column="Nome"),
        lambda: named(NAMED, ("Nome", "Come sta il quartiere?", QUESTIONS[1])),
        lambda: named([[f"R{at}", *x] for at, x in enumerate(NAMED)], ("ID", "Nome", *QUESTIONS)),
    ],
    ids=["another respondent column", "a reworded question", "a new id column"],
)
def test_a_changed_form_adds_only_its_new_answers_and_no_erased_one(open_study, tmp_path, later):
    study = open_study(make_study(tmp_path / "a.dialogic", named(NAMED[:7])))
    erase(study, "Anna", Target("respondent", 3))
    added = add_records(study, "Anna", later())
    assert (len(added.numbers), added.known, added.erased) == (6, 12, 2)
    assert not holds(study.path, "Persona 1")


def test_the_same_words_under_other_ids_are_other_peoples(open_study, tmp_path):
    study = open_study(make_study(tmp_path / "a.dialogic", named(NAMED, id_column="Nome")))
    others = named([[f"Altra {name}", *rest] for name, *rest in NAMED], id_column="Nome")
    assert len(add_records(study, "Anna", others).numbers) == 20
