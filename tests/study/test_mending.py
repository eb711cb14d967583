"""Correcting texts, fields, themes and repertoires."""

import random

from studies import checks, code, contents, frozen, merge, originals, seen
from support import assert_contract

from dialogic.study import codebook, history, mending, teams
from dialogic.study.coding import Decision, decide
from dialogic.study.decisions import uncoded
from dialogic.study.history import acting
from dialogic.study.log.wording import moved_spans
from dialogic.study.search import Filter, field_values, search, themes
from dialogic.study.store import AUDIT

EDITED = "Da ieri la piazza è chiusa del tutto. Secondo me sbaglia."


def test_an_edited_text_keeps_its_checks_and_notes_and_can_be_undone(study, refused):
    code(study, 1, label="comment")
    code(study, 1, "note", span=1, note="chi?")
    with acting(study, "Anna", "audit") as action:
        action.put(1, AUDIT, {"spans": [{"start": 20, "end": 51, "label": "opinion"}]})
    before, shown = contents(study), seen(study, 1)
    mending.edit_text(study, "Anna", 1, EDITED)
    first, second = study.spans(1)
    assert (first["text"], checks([first])) == (
        "Da ieri la piazza è chiusa del tutto.",
        [("comment", "Anna")],
    )
    assert (second["text"], second["label"], second["note"]) == (
        "Secondo me sbaglia.",
        "opinion",
        "chi?",
    )
    assert study.record(1).audit["spans"] == [{"start": 38, "end": 57, "label": "opinion"}]
    assert search(study, Filter(words="ieri")).total == 1
    with refused("changed_elsewhere"):
        decide(study, "Anna", 1, shown, Decision("label"))
    with refused("text_empty"):
        mending.edit_text(study, "Anna", 1, " ")
    assert history.undo(study, "Anna")["record"] == 1
    assert contents(study) == before


def test_a_colleagues_coding_of_the_old_wording_moves_to_the_new(study, copy_of):
    theirs = copy_of(study)
    mending.edit_text(study, "Anna", 1, EDITED)
    code(theirs, 1, "split", coder="Bice", span=1, at=theirs.text(1).index("sbaglia"))
    code(theirs, 1, coder="Bice", span=2, label="judgment")
    merge(study, theirs)
    assert (study.spans(1)[-1]["text"], checks(study.spans(1))) == (
        "sbaglia.",
        [("judgment", "Bice")],
    )


def test_spans_that_covered_one_wording_cover_any_other():
    generator = random.Random(0)
    for _ in range(500):
        old, new = (
            "".join(generator.choices(["sì", "no", " ", "\n", ",", "😷"], k=12)) + "." for _ in "ab"
        )
        spans = uncoded(old, generator.sample(range(len(old)), 3))
        assert_contract(
            new,
            [
                span | {"label": "comment", "family": "maintenance"}
                for span in moved_spans(spans, old, new)
            ],
        )


def test_fields_are_edited_added_joined_and_dropped_with_undo(study, refused):
    before = contents(study)
    mending.set_field(study, "Anna", [1], "zona", "collina")
    assert mending.join_fields(study, "Anna", {1: {"età": 34}, 2: {"zona": "periferia"}}) == 1
    assert (study.record(1).fields["zona"], study.record(1).fields["età"]) == ("collina", 34)
    assert search(study, Filter(fields={"zona": "collina"})).total == 2
    mending.drop_field(study, "Anna", "zona")
    assert mending.field_names(study) == ["respondent", "question", "età"]
    assert "zona" not in field_values(study)
    mending.set_field(study, "Anna", [2], "zona", "mare")
    assert [record.fields.get("zona") for record in contents(study)[:3]] == [None, "mare", None]
    with refused("field_needed"):
        mending.drop_field(study, "Anna", "question")
    with refused("field_unknown"):
        mending.choose_respondent(study, "Anna", "codice")
    for _ in range(4):
        history.undo(study, "Anna")
    assert contents(study) == before


def test_the_respondents_column_is_chosen_at_any_time(study):
    mending.choose_respondent(study, "Anna", "zona")
    mending.set_field(study, "Anna", [3], "zona", "collina")
    assert [record.fields["respondent"] for record in contents(study)[:3]] == [
        "centro",
        "periferia",
        "collina",
    ]
    mending.choose_respondent(study, "Anna", None)
    assert study.record(3).fields["respondent"] == "P3"


def test_a_theme_is_renamed_merged_and_deleted_everywhere(study, copy_of, refused):
    code(study, 3, "themes", themes=("casa", "verde"))
    code(study, 3, "themes", themes=("verde",))
    code(study, 4, "themes", themes=("casa",))
    theirs = copy_of(study)
    mending.rename_theme(study, "Anna", "casa", "verde")
    mending.rename_theme(study, "Anna", "verde", "ambiente")
    code(theirs, 5, "themes", coder="Bice", themes=("casa",))  # she has not heard of it
    merge(study, theirs)
    assert [study.spans(number)[0]["themes"] for number in (3, 4, 5)] == [["ambiente"]] * 3
    code(study, 1, "themes", themes=("casa",))
    mending.rename_theme(study, "Anna", "ambiente", None)
    assert themes(study) == ["casa"]
    with refused("theme_unknown"):
        mending.rename_theme(study, "Anna", "ambiente", "altro")
    history.undo(study, "Anna")
    assert themes(study) == ["ambiente", "casa"]


def test_an_added_repertoire_is_renamed_merged_and_deleted_and_no_kappa_moves(study, refused):
    codebook.add_repertoire(study, "Anna", "confronto", "Un paragone.")
    code(study, 3, label="confronto")
    teams.draw_blind_sample(study, "Anna", "Bice", 1, keep_cuts=True)
    code(study, 3, coder="Bice", label="judgment")
    teams.end_blind(study, "Bice")
    mending.rename_repertoire(study, "Anna", "confronto", "paragone")
    assert originals(study, 3)["Anna"] == checks(study.spans(3)) == [("paragone", "Anna")]
    assert codebook.repertoires(study, "it")[-1]["definition"] == "Un paragone."
    for new, expected in (("Giudizio", [("judgment", "Anna")]), (None, [])):
        mending.rename_repertoire(study, "Anna", "paragone", new)
        assert (checks(study.spans(3)), len(study.info.labels)) == (expected, 24)
        assert frozen(study) == {"Anna": [["paragone"]], "Bice": [["judgment"]]}
        history.undo(study, "Anna")
    with refused("label_fixed"):
        mending.rename_repertoire(study, "Anna", "opinion", "parere")
