"""Decisions, their history, undo and redo."""

import random
from contextlib import suppress

import pytest
from studies import (
    ANSWERS,
    checks,
    code,
    contents,
    make_study,
    mark_sample,
    seen,
    suggested,
    survey,
)
from support import assert_contract, cuts_and_labels

from dialogic.inference.errors import InputError
from dialogic.learning.deciding import decide_like
from dialogic.records import Record, is_checked
from dialogic.study import codebook, history
from dialogic.study.coding import Decision, decide
from dialogic.study.decisions import suggestions
from dialogic.study.imports import add_records
from dialogic.study.queue import Queue, default_order, upcoming
from dialogic.study.search import Filter, absent, decide_all, search
from dialogic.study.store import SPANS

KINDS = ["label", "accept_text", "uncheck", "split", "join", "move", "themes", "note", "aside"]


def decide_found(study, wanted, label=None):
    return decide_all(study, "Anna", wanted, search(study, wanted).stamp, label)


def act_at_random(study, generator):
    number = generator.choice(study.numbers())
    record, label = study.record(number), generator.choice([None, "comment", "opinion"])
    with suppress(InputError):
        if generator.random() < 0.1:
            decide_found(study, Filter(words=generator.choice(["so", "rossi", "è"])), label)
        else:
            code(
                study,
                number,
                generator.choice(KINDS),
                span=generator.randrange(len(record.spans) or 1),
                label=label,
                at=generator.randrange(len(record.text)),
                note=generator.choice(["", "una nota"]),
                themes=tuple(generator.sample(["casa", "verde"], generator.randrange(3))),
            )


@pytest.mark.parametrize("seed", range(8))
def test_undo_and_redo_go_back_through_everything(seed, open_study, tmp_path):
    records = [*survey(), Record("Non ancora letto dal modello, né tagliato.")]
    study = open_study(make_study(tmp_path / "s.dialogic", records))
    generator, states = random.Random(seed), [contents(study)]
    for _ in range(120):
        act_at_random(study, generator)
        if (now := contents(study)) != states[-1]:
            states.append(now)
        for record in now:
            assert_contract(record.text, record.spans)
        checked = sum(is_checked(span) for record in now for span in record.spans)
        assert study.totals()["checked"] == search(study, Filter(state="checked")).total == checked
    assert len(states) > 40
    for reverse, expected in ((history.undo, states[-2::-1]), (history.redo, states[1:])):
        for state in expected:
            assert reverse(study, "Anna")["skipped"] == 0
            assert contents(study) == state
        with pytest.raises(InputError):
            reverse(study, "Anna")


def test_a_correction_keeps_the_suggestions_and_names_its_coder(study):
    offered = suggestions(study.spans(1)[0])
    span = code(study, 1, label="judgment")[0]
    assert (checks([span]), suggestions(span)) == ([("judgment", "Anna")], offered)
    code(study, 1, span=1)
    assert history.recent_acceptance(study, "Anna") == (1, 2)
    code(study, 1, coder="Bice", label="comment")
    history.undo(study, "Bice")
    events = history.span_history(study, 1, SPANS, span["start"], span["end"])
    assert [(each["coder"], each["labels"], each["undone"]) for each in events] == [
        ("Bice", ["comment"], True),
        ("Anna", ["judgment"], False),
    ]


def test_cuts_count_code_points_and_keep_remarks(study):
    code(study, 2, "note", note="prima")
    code(study, 2, "note", span=1, note="seconda")
    spans = code(study, 2, "split", at=study.text(2).index("davvero"))
    assert [span["text"] for span in spans[:2]] == ["È un disastro 😷", "davvero,"]
    spans = code(study, 2, "move", span=1, at=study.text(2).index("fa mai"))
    assert [span["text"] for span in spans[1:]] == ["davvero, nessuno", "fa mai niente."]
    code(study, 2, "join")
    (whole,) = code(study, 2, "join")
    assert (whole["note"], whole["cut"], checks([whole])) == ("prima\nseconda", "person", [])


@pytest.mark.parametrize(
    ("decision", "problem"),
    [
        ({"kind": "split", "at": 0}, "cut_outside"),
        ({"kind": "split", "at": 9999}, "cut_outside"),
        ({"kind": "join", "span": 1}, "span_last"),
        ({"kind": "label", "label": "sancre"}, "label_unknown"),
        ({"kind": "label", "span": 2}, "changed_elsewhere"),
    ],
)
def test_an_impossible_decision_leaves_no_trace(study, refused, decision, problem):
    with refused(problem):
        code(study, 1, **decision)
    assert contents(study) == survey()
    with refused("no_undo"):
        history.undo(study, "Anna")


def test_two_processes_never_overwrite_each_other(study, open_study, refused):
    shown = seen(study, 1)
    code(open_study(study.path), 1, coder="Bice", label="comment")
    with refused("changed_elsewhere"):
        decide(study, "Anna", 1, shown, Decision("label", label="proposal"))
    assert checks(study.spans(1)) == [("comment", "Bice")]


def test_undo_leaves_a_colleagues_later_decision(study):
    code(study, 1, label="comment")
    code(study, 1, coder="Bice", label="proposal")
    assert history.undo(study, "Anna")["skipped"] == 1
    assert checks(study.spans(1)) == [("proposal", "Bice")]


def test_a_decision_applies_to_what_she_saw_and_the_model_never_undoes_it(study):
    shown, recut = seen(study, 1), suggested([(study.text(1), "comment")])
    study.store_suggestions(read := {1: study.record(1)}, [recut], "second fit")
    assert study.spans(1) == recut.spans
    spans = decide(study, "Anna", 1, shown, Decision("label"))
    assert cuts_and_labels(spans) == cuts_and_labels(survey()[0].spans)
    study.store_suggestions(read, [recut], "third fit")
    assert study.spans(1) == spans


def test_the_models_cuts_in_a_stretch_with_a_theme_are_no_colleagues_change(open_study, tmp_path):
    whole = suggested([("Non so. Forse sì.", None)])
    cut = suggested([("Non so.", "non_answer"), ("Forse sì.", "possibility")])
    for span in (*whole.spans, *cut.spans):
        span["themes"] = ["dubbi"]
    study = open_study(make_study(tmp_path / "s.dialogic", [whole]))
    shown = seen(study, 1)
    study.store_suggestions({1: whole}, [cut], "first fit")
    assert study.spans(1) == cut.spans
    (span,) = decide(study, "Anna", 1, shown, Decision("label", label="comment"))
    assert (span["text"], span["themes"]) == (whole.text, ["dubbi"])


def test_a_survey_is_coded_at_random_and_an_interview_in_a_row(study):
    assert default_order(study) == "random"
    add_records(study, "Anna", [Record("Si tira avanti.", {"speaker": "R"})])
    assert default_order(study) == "file"


def test_one_decision_can_cover_the_copies_of_an_answer(study):
    decision = Decision("label", label="comment", copies=True)
    decide(study, "Anna", 3, seen(study, 3), decision, decide_like=decide_like)
    assert (checks(study.spans(5)), study.spans(5)[0]["bulk"]) == ([("comment", "Anna")], True)
    history.undo(study, "Anna")
    assert contents(study) == survey()


@pytest.mark.parametrize(
    ("wanted", "records"),
    [
        (Filter(words="PERCHE citta"), [6]),
        (Filter(words='"dice rossi"'), [6]),
        (Filter(words="rivedere"), [4]),
        (Filter(words="disas"), [2]),
        (Filter(words="astro"), []),
        (Filter(words='"disas"'), []),
        (Filter(words='"così?"'), [6]),
        (Filter(words="d[i]ce"), []),
        (Filter(words="😷"), [2]),
        (Filter(fields={"respondent": "p3"}), [3]),
        (Filter(words="%"), []),
        (Filter(words="' OR 1 --"), []),
        (Filter(question=2), [6, 6]),
        (Filter(question=2**70), []),
        (Filter(fields={"respondent": "P3"}), [3]),
        (Filter('"dice rossi"', fields={"zona": "periferia"}), [6]),
        (Filter('"dice rossi"', fields={"zona": "centro"}), []),
        (Filter(label="judgment", fields={"zona": "periferia"}), [2, 6]),
        (Filter(family="generative"), [1, 6]),
        (Filter(theme="casa"), [2]),
        (Filter(theme="cas"), []),
        (Filter(doubt="doubtful"), [1, 2, 6]),
        (Filter(state="checked"), [3]),
        (Filter(state="aside"), [5]),
    ],
)
def test_search(study, wanted, records):
    code(study, 2, "themes", themes=("casa", " verde "))
    code(study, 3)
    code(study, 4, "note", note="Da rivedere")
    code(study, 5, "aside")
    assert [number for number, _ in search(study, wanted).places] == records


def test_bulk_acceptance_is_recorded_and_spares_the_audit_and_what_is_checked(study):
    code(study, 1, label="comment", coder="Bice")
    mark_sample(study, "Anna", [2])
    assert decide_found(study, Filter()) == (6, 2, 0)
    assert [span.get("bulk") for span in study.spans(1)] == [None, True]
    assert checks(study.spans(1)) == [("comment", "Bice"), ("opinion", "Anna")]
    assert history.recent_acceptance(study, "Anna") == (0, 0)
    assert upcoming(study, Queue(), count=9) == [2]


def test_accepting_all_leaves_what_was_put_aside(study):
    code(study, 3, "aside")
    assert decide_found(study, Filter(words="so")) == (1, 0, 1)
    assert (study.spans(3)[0]["aside"], checks(study.spans(3))) == (True, [])


def test_a_filter_on_what_the_study_lacks_is_named(study):
    assert absent(study, Filter(question=1, label="", fields={"zona": "CENTRO"})) == []
    wanted = Filter(question=9, label="nuovo", theme="casa", fields={"zona": "mare"})
    assert absent(study, wanted) == ["question", "label", "theme", "fields"]


def test_a_star_outlasts_a_check_a_split_and_a_join(study):
    code(study, 1, "starred", span=1)
    code(study, 1, span=1)
    code(study, 1, "split", span=1, at=31)
    assert [span.get("starred") for span in study.spans(1)] == [None, True, True]
    code(study, 1, "join")
    code(study, 1, "starred", span=1)
    assert [span.get("starred") for span in study.spans(1)] == [True, None]


def test_a_bulk_action_decides_only_the_list_that_was_shown(study, refused):
    stamp = search(study, Filter()).stamp
    study.store_suggestions({3: study.record(3)}, [suggested([("Non so.", "comment")])], "later")
    with refused("list_changed"):
        decide_all(study, "Anna", Filter(), stamp, None)
    assert study.totals()["checked"] == 0


@pytest.mark.parametrize("order", ["file", "random", "doubt"])
def test_each_order_reaches_every_text_once(study, order):
    visited = [None]
    while following := upcoming(study, Queue(order), visited[-1]):
        code(study, following[0], "accept_text")
        visited += following
    assert sorted(visited[1:]) == [1, 2, 3, 4, 5, 6]
    assert (visited[1:] == sorted(visited[1:])) == (order == "file")


def test_colleagues_start_the_random_order_at_different_texts(open_study, tmp_path):
    study = open_study(make_study(tmp_path / "s.dialogic", survey(ANSWERS * 30)))
    hers, his = (upcoming(study, Queue("random", coder=name), count=180) for name in "AB")
    assert sorted(hers) == sorted(his) == study.numbers() and not set(hers[:5]) & set(his[:5])


def test_undoing_added_files_spares_the_texts_that_were_worked_on(study):
    first, second = add_records(
        study, "Anna", survey([[("Uno.", "comment")], [("Due.", "comment")]])
    ).numbers
    code(study, second, coder="Bice")
    assert history.undo(study, "Anna")["skipped"] == 1
    assert study.numbers()[6:] == [second]
    history.redo(study, "Anna")
    assert study.numbers()[6:] == [first, second]


def test_a_study_rewrites_definitions_and_adds_repertoires(study, refused):
    codebook.define(study, "Anna", "opinion", "La nostra.")
    codebook.add_repertoire(study, "Anna", " confronto ", "Mette a paragone.")
    with refused("label_taken"):
        codebook.add_repertoire(study, "Anna", "Giudizio", "")
    code(study, 1, label="confronto")
    known = {each["label"]: each["definition"] for each in codebook.repertoires(study, "it")}
    assert (known["opinion"], known["confronto"]) == ("La nostra.", "Mette a paragone.")
    assert len(known) == 25 and all(known.values())
