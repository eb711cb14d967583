"""Each coder's own coding, blind samples, and consensus."""

from studies import checks, code, frozen, merge, originals, seen

from dialogic.study import history, teams
from dialogic.study.store import SPANS

BOTH = {
    "Anna": [("description", "Anna"), ("opinion", "Anna")],
    "Bice": [("description", "Bice"), ("judgment", "Bice")],
}
FROZEN = {"Anna": [["description", "opinion"]], "Bice": [["description", "judgment"]]}


def draw_text_1(study):
    code(study, 1, "accept_text")
    assert teams.draw_blind_sample(study, "Anna", "Bice", 1, keep_cuts=True) == 1


def code_blind(study):
    code(study, 1, coder="Bice", label="description")
    code(study, 1, coder="Bice", span=1, label="judgment")


def settle(study, coder, side):
    part = next(part for part in teams.compare(study, 1)[1] if part["differs"])
    teams.settle(study, coder, 1, seen(study, 1), part["start"], side, None)


def test_a_blind_coding_lies_beside_the_studys_and_a_consensus_keeps_both(study):
    draw_text_1(study)
    code_blind(study)
    sample = {"coder": "Bice", "texts": 1, "done": 1, "open": True, "owed": 0}
    assert teams.blind_samples(study) == [sample]
    assert (originals(study, 1), teams.conflicts(study)) == (BOTH, [(1, False)])
    assert checks(study.spans(1)) == BOTH["Anna"]
    assert [part["differs"] for part in teams.compare(study, 1)[1]] == [False, True]

    settle(study, "Carla", "Bice")
    assert checks(study.spans(1)) == [("description", "Anna"), ("judgment", "Carla")]
    assert (originals(study, 1), teams.conflicts(study)) == (BOTH, [(1, True)])
    assert frozen(study) == FROZEN
    history.undo(study, "Carla")
    assert (originals(study, 1), teams.conflicts(study)) == (BOTH, [(1, False)])


def test_copies_that_go_back_and_forth_after_a_consensus_keep_the_originals(study, copy_of):
    draw_text_1(study)
    code_blind(theirs := copy_of(study))
    teams.end_blind(theirs, "Bice")
    assert merge(study, theirs).conflicts == [1]
    settle(study, "Anna", "Bice")
    merge(theirs, study, "Bice")
    assert merge(study, theirs).nothing_new
    for each in (study, theirs):
        assert (originals(each, 1), frozen(each)) == (BOTH, FROZEN)
        assert teams.conflicts(each) == [(1, True)]
        assert checks(each.spans(1))[1] == ("judgment", "Anna")


def test_nothing_after_a_samples_end_moves_the_codings_that_a_kappa_counts(study):
    draw_text_1(study)
    code_blind(study)
    teams.end_blind(study, "Bice")
    code(study, 1, span=1, label="judgment")
    assert frozen(study) == FROZEN
    for _ in range(3):  # that label, the draw, and her first coding
        history.undo(study, "Anna")
    code(study, 1, coder="Bice", label="comment")
    code(study, 3)
    code(study, 3, coder="Bice", label="comment")
    assert frozen(study) == FROZEN
    assert (teams.blind_codings(study).numbers, teams.open_codings(study).numbers) == ([1], [3])
    assert history.undo(study, "Bice")["record"] == 3
    history.undo(study, "Bice")
    assert history.next_action(study, "Bice", forward=False) is None


def test_a_sample_that_arrives_by_a_merge_starts_and_undo_does_not_lift_it(study, copy_of):
    theirs = copy_of(study)
    draw_text_1(study)
    assert merge(theirs, study, "BICE").samples == ["Bice"]
    layer = teams.working_layer(theirs, "BICE")
    assert layer != SPANS and [span["label"] for span in theirs.spans(1, layer)] == [None, None]
    assert history.next_action(theirs, "Bice", forward=False) is None


def test_a_blind_sample_that_is_undone_and_drawn_again_has_the_same_texts(study):
    samples = set()
    for _ in range(5):
        teams.draw_blind_sample(study, "Anna", "Bice", 3, keep_cuts=True)
        samples.add(tuple(teams.owed(study, "Anna")))
        history.undo(study, "Anna")
    assert [len(sample) for sample in samples] == [3]


def test_a_sample_drawn_before_she_has_coded_tells_her_which_texts_to_code(study):
    teams.draw_blind_sample(study, "Anna", "Bice", 6, keep_cuts=True)
    assert (teams.owed(study, "Anna"), teams.owed(study, "Bice")) == ([1, 2, 3, 4, 5, 6], [])
    code_blind(study)
    teams.end_blind(study, "Bice")
    code(study, 1)
    assert (frozen(study), teams.conflicts(study)) == ({}, [])  # she has not finished the text
    code(study, 1, span=1)
    assert (teams.owed(study, "Anna"), teams.blind_samples(study)[0]["owed"]) == (
        [2, 3, 4, 5, 6],
        5,
    )
    code(study, 1, span=1, label="judgment")
    assert frozen(study) == FROZEN


def test_a_consensus_stands_over_a_later_decision_that_did_not_know_of_it(study, copy_of):
    code(study, 1, "accept_text")
    code(study, 1, coder="Bice", span=1, label="judgment")
    theirs = copy_of(study)
    settle(study, "Anna", "Anna")
    code(theirs, 1, coder="Bice", span=1, label="comment")
    merge(study, theirs)
    assert checks(study.spans(1))[1] == ("opinion", "Anna")
    assert originals(study, 1)["Bice"] == [("comment", "Bice")]
    code(study, 1, coder="Bice", span=1, label="proposal")  # now she has seen it
    assert checks(study.spans(1))[1] == ("proposal", "Bice")
    assert originals(study, 1)["Bice"] == [("comment", "Bice")]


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
    sample = {"coder": "Bice", "texts": 1, "done": 1, "open": True, "owed": 1}
    assert teams.blind_samples(study) == [sample]


def test_names_that_differ_only_in_case_are_one_coder(study, copy_of):
    theirs = copy_of(study)
    code(study, 3, label="comment")
    code(theirs, 3, coder="ANNA", label="opinion")
    assert merge(study, theirs).decisions == {"Anna": 1}
    assert (originals(study, 3), teams.conflicts(study)) == ({"Anna": [("opinion", "Anna")]}, [])
