"""An interview as a conversation, and a very long text in parts."""

import json
import re

import pytest
from browsing import assert_accessible, click, enter, labels, press, saved
from playwright.sync_api import expect
from studies import code, interview, make_study, suggested

from dialogic.records import Record
from dialogic.study.conversation import is_question
from dialogic.workbench import text_views


@pytest.fixture
def talk(server):
    server.path = make_study(server.studies.folder / "Focus.dialogic", interview())
    return server


@pytest.mark.parametrize(
    ("said", "asks"),
    [
        *(
            (each, False)
            for each in ("Mmm.", "Mh mh", "Sì, sì.", "Ah, ok.", "E poi?", "[ride]", "")
        ),
        *((each, False) for each in ("In che senso?", "Davvero?", "Capisco, è stata dura.")),
        *((each, True) for each in ("Come va?", "E il lavoro?", "Mi racconti di lei.")),
        ("Ora passiamo al tema dei rapporti con i vicini di casa.", True),
    ],
)
def test_a_real_question_is_told_from_a_nod(said, asks):
    assert is_question(said) == asks


def test_a_turn_comes_with_its_interview_and_no_other(talk):
    text = talk.text(3)
    assert text["question"] == "Come si vive qui?"
    assert [(each["record"], each["prompt"]) for each in text["talk"]["turns"]] == [
        *((1, "Come si vive qui?"), (2, ""), (3, "Mmm."), (4, "E il lavoro?"))
    ]
    other = talk.text(5)
    assert other["question"] == "Sì." and other["talk"]["turns"][0]["record"] == 5
    assert (other["talk"]["earlier"], other["talk"]["later"]) == (False, True)


def test_a_blind_coder_gets_the_context_with_no_label_and_no_cut(talk):
    opened = talk.studies.open(talk.path).study
    code(opened, 2, "accept_text")
    talk("/blind", {"coder": "Bice", "size": 1})
    talk.coder = "Bice"
    text = talk.text()
    wider = talk("/talk", {"record": 2, "before": 9, "after": 9})
    assert text["record"] == 2 and wider == text["talk"]
    assert wider["turns"][0]["text"] == "Male. La sera non esce nessuno."
    assert not re.search("judgment|generalization|opinion|confirmation", json.dumps(text))
    assert talk("/talk", {"record": 1, "before": 0, "after": 0}, 400)["code"] == "record_missing"


def test_an_interview_is_coded_and_read_as_a_conversation(page, talk):
    enter(page, talk)
    expect(page.locator(".count")).to_have_text("stralcio 1 di 2")
    press(page, "Shift+Enter", "2", then="Sì, anche per me")
    expect(page.locator("h1")).to_have_text("Come si vive qui?")
    expect(page.locator(".here .who")).to_have_text("Lia00:03")
    expect(page.locator(".turn", has_text="Ugo")).to_contain_text("commento ✓")
    expect(page.locator(".turn.prompt")).to_contain_text(["Come si vive", "Mmm.", "E il lavoro?"])
    assert_accessible(page)

    page.locator(".turn", has_text="La sera").click()
    expect(page.locator(".text .current")).to_contain_text("Male.")
    press(page, "ArrowRight", "ArrowRight", then="Dipende")  # though it is coded
    press(page, "Shift+ArrowLeft", then="Male.")
    press(page, "Enter", "Enter", then="Dipende")
    press(page, ">", then="Sì, anche per me")
    press(page, ">", ">", then="Frase 0.")
    expect(page.locator(".turn.open")).to_have_count(5)
    click(page, "Turni successivi")
    expect(page.locator(".turn.open")).to_have_count(11)
    assert labels(saved(page, talk)) == ["judgment", "generalization", "comment"]


def long_study(server, spans):
    parts = [(f"Questa è la frase {at}, e finisce qui.", "comment") for at in range(spans)]
    server.path = make_study(server.studies.folder / "Lungo.dialogic", [suggested(parts)])


def test_a_very_long_text_is_sent_in_parts(server, monkeypatch):
    long_study(server, 3000)
    reply = server("/text", {"record": 1, "start": 50_000})
    assert len(json.dumps(reply)) < 100_000
    text = reply["text"]
    assert text["total"] == 3000 and text["spans"][3]["end"] > 50_000 >= text["spans"][2]["end"]
    monkeypatch.setattr(text_views.snapshots, "_kept", type(text_views.snapshots._kept)())
    server.decide(text, span=text["first"])  # as after a restart
    assert server.decide(text, 409, span=0)["code"] == "changed_elsewhere"


def test_a_very_long_span_is_sent_from_its_beginning(server):
    server.path = make_study(server.studies.folder / "Lungo.dialogic", [Record("parola " * 9000)])
    (span,) = server.text(1)["spans"]
    assert (len(span["text"]), span["unshown"]) == (20_000, 42_999)


def test_she_codes_across_the_parts_of_a_long_text(page, server, monkeypatch):
    monkeypatch.setattr(text_views, "PART_SPANS", 6)
    long_study(server, 20)
    enter(page, server)
    press(page, *["Enter"] * 8, then="frase 8,")
    expect(page.locator(".count")).to_have_text("stralcio 9 di 20")
    expect(page.locator(".stretch")).to_have_count(6)
    press(page, "Shift+Enter", then="frase 10,")
    assert len(labels(saved(page, server))) == 10  # only the part that she saw
    press(page, *["ArrowLeft"] * 9, then="frase 1,")
    press(page, *["ArrowRight"] * 4, "+", then="frase 6,")
    expect(page.locator(".count")).to_have_text("stralcio 6 di 19")
