"""The sample and themes, through the server and in a browser."""

import random
import re
from contextlib import closing

import pytest
from browsing import assert_accessible, click, enter, go, press, saved
from playwright.sync_api import expect
from studies import make_study, suggested

from dialogic.learning.audit import strata
from dialogic.study.files import read_study
from dialogic.study.queue import outdated
from dialogic.study.sample import read_sample
from dialogic.study.search import Filter
from dialogic.study.store import Study
from dialogic.workbench.model_jobs import ModelJobs

TOPICS = ["il parco giochi", "la linea del tram", "le case popolari"]
ENDINGS = ["non funziona", "va bene", "costa troppo", "piace a tutti", "è lontano", "cambierà"]


def answers(count):
    generator = random.Random(0)
    return [
        suggested(
            [(f"{TOPICS[at % 3]} {generator.choice(ENDINGS)}, dice {at}", label)],
            respondent=f"P{at}",
            zona="collina" if at % 6 == 0 else "centro",
        )
        for at, label in enumerate(generator.choices(["judgment", "proposal", "opinion"], k=count))
    ]


@pytest.fixture
def large(server):
    server.path = make_study(server.studies.folder / "Grande.dialogic", answers(90))
    return server


def test_only_what_the_random_order_served_is_marked(large):
    for order, served in (("file", True), ("random", False), ("random", True)):
        text = large("/text", {"order": order})["text"]
        made = {"record": text["record"], "seen": text["seen"], "decision": {"kind": "label"}}
        large("/decide", made | {"order": order, "served": served})
    assert large("/sample", {"width": 0.1})["sampled"] == 1


def test_every_drawn_text_keeps_the_models_coding(large, joint):
    jobs = ModelJobs(large.path, joint)
    fit = jobs.fit()[0]

    def suggest(read):
        study.store_suggestions(read, jobs.suggest(list(read.values()))[1], fit)

    with closing(Study.open(large.path)) as study:
        suggest(dict(study.records(range(1, 46))))  # these are up to date at the draw
        being_read = dict(study.records(range(46, 91)))
        large("/audit", {"size": 40})
        suggest(being_read)
        suggest(dict(study.records(outdated(study, fit))))
        assert outdated(study, fit) == []
        drawn = [each for _, each in study.records(range(1, 91)) if each.audit]
    assert [bool(each.audit["spans"]) for each in drawn] == [True] * 40


def test_themes_are_given_to_ticked_spans_or_to_none(large):
    rows = large("/search", {"filter": {"words": '"parco giochi"'}})["rows"]
    places = [[row["record"], row["start"], row["end"]] for row in rows]
    assert large("/themes/give", {"places": places[:2], "theme": " Verde "})["changed"] == 2
    again = large("/themes/give", {"places": places[:3], "theme": "verde"})
    assert (again["name"], again["changed"]) == ("Verde", 1)
    large("/themes/give", {"places": [places[4], [1, 2, 3]], "theme": "altro"}, status=409)
    assert large("/themes") == ["Verde"]
    large.decide(large.text(rows[0]["record"]), kind="no_themes", status=400)
    assert large.decide(large.text(2), kind="no_themes")["text"]["spans"][0]["no_themes"]
    shown = large.decide(large.text(2), kind="themes", themes=["tram"])["text"]["spans"][0]
    assert not shown["no_themes"]


def test_the_child_lists_phrases_and_suggests_themes_for_checked_texts_too(large, joint):
    rows = large("/search", {"filter": {"words": '"parco giochi"'}})["rows"]
    places = [[row["record"], row["start"], row["end"]] for row in rows[:8]]
    large("/themes/give", {"places": places, "theme": "verde"})
    for number in (2, 3, 5, 6, 8, 9):
        large.decide(large.text(number), kind="no_themes")
    large.decide(large.text(46))
    jobs = ModelJobs(large.path, joint)
    assert jobs.phrases(Filter(fields={"zona": "collina"}))["typical"][0].words == "parco giochi"
    with closing(Study.open(large.path)) as study:
        read = dict(study.records(outdated(study, jobs.fit()[0], [46, 47])))
        name, records = jobs.suggest(list(read.values()))
        study.store_suggestions(read, records, name)
    assert [large.text(at)["spans"][0]["suggested_themes"] for at in (46, 47)] == [["verde"], []]
    (span,) = large.decide(large.text(46), kind="take_themes")["text"]["spans"]
    assert (span["themes"], span["suggested_themes"], span["checked"]) == (["verde"], [], True)
    large("/undo", {})
    assert large.text(46)["spans"][0]["themes"] == []


@pytest.mark.slow
def test_coding_at_random_gives_intervals_and_a_skip_holds_them_back(page, large):
    enter(page, large)
    page.get_by_label("Ordine").select_option("random")
    expect(page.locator(".about > b")).not_to_have_text("Testo 1")
    panel = page.locator(".precision")
    expect(panel).to_contain_text("servono ancora 10 testi")
    for _ in range(12):
        press(page, "Enter")
    expect(panel).to_contain_text("da 12 testi a caso", timeout=60_000)
    panel.get_by_role("combobox").select_option("2")
    expect(panel).to_contain_text("i testi non bastano")
    page.locator("#finder").focus()
    press(page, ">", "Enter", "Enter")
    expect(panel).to_contain_text("2 testi non contano ancora", timeout=60_000)
    back = panel.get_by_role("button", name="Completa il testo")
    number = back.inner_text().split()[-1]
    back.click()
    expect(page.locator(".about > b")).to_have_text(f"Testo {number}")
    press(page, "Enter")
    expect(page.locator(".precision")).to_contain_text("da 15 testi a caso", timeout=60_000)
    saved(page, large)
    assert [len(each.sample) for each in strata(read_study(large.path)[0])] == [15]
    assert_accessible(page)


@pytest.mark.slow
def test_the_results_lead_to_a_group_that_is_short(page, large):
    large("/audit", {"size": 20})
    while text := large("/text", {"scope": "audit"})["text"]:
        large.decide(text)
    enter(page, large, "results")
    page.get_by_label("Confronta per").first.select_option("zona")
    expect(page.locator(".short-groups")).to_contain_text("zona: collina", timeout=200_000)
    click(page, "zona: collina")
    expect(page.locator(".about")).to_contain_text("collina")
    found = strata(saved(page, large))
    assert min((len(each.members), len(each.drawn)) for each in found) == (15, 10)


@pytest.mark.slow
def test_themes_found_by_their_words_are_suggested_and_taken(page, command, joint, tmp_path):
    server = command(make_study(tmp_path / "a.dialogic", answers(90)), "--model", joint)
    enter(page, server, "themes")
    for words, theme in (("parco giochi", "verde"), ("linea del tram", "trasporti")):
        page.get_by_role("button", name=re.compile(f"^{words} ")).first.click(timeout=120_000)
        expect(page.locator("h1")).to_contain_text(f"«{words}»: 30 stralci")
        for at in range(8):
            page.get_by_role("checkbox").nth(at).check()
        page.get_by_label("Arcipelago", exact=True).fill(theme)
        click(page, "Assegna a 8 stralci")
        expect(page.locator(".excerpts .theme")).to_have_count(8)
    assert_accessible(page)
    go(page, "Elenco")
    while (status := server("/status", {"suggestions": "update"})["status"])["outdated"] != 0:
        assert status["problem"] is None
        page.wait_for_timeout(200)
    page.locator(".excerpt").nth(45).click()
    expect(page.locator(".theme.offered")).to_have_text("verde")
    assert "themes" not in saved(page, server)[45].spans[0]
    press(page, ";")
    expect(page.locator(".below .theme:not(.offered)")).to_have_text("verde")
    assert saved(page, server)[45].spans[0]["themes"] == ["verde"]


def test_a_queue_has_the_checked_texts_whose_themes_are_not_decided(large):
    for number in (1, 2, 3):
        large.decide(large.text(number))
    large.decide(large.text(1), kind="no_themes")
    large.decide(large.text(2), kind="themes", themes=["verde"])
    reply = large("/text", {"scope": "themes"})
    assert (reply["text"]["record"], reply["ahead"]) == (3, [])


def test_the_totals_count_spans_accepted_in_bulk_apart(large):
    stamp = large("/search", {"filter": {}})["stamp"]
    assert large("/bulk", {"filter": {}, "stamp": stamp})["status"]["totals"]["bulk"] == 90
    assert large.decide(large.text(1))["status"]["totals"]["bulk"] == 89


def test_texts_that_a_blind_sample_brought_forward_leave_no_text_to_finish(large):
    large("/blind", {"coder": "Bice", "size": 30})
    for _ in range(15):
        text = large("/text", {"order": "random"})["text"]
        made = {"record": text["record"], "seen": text["seen"], "decision": {"kind": "label"}}
        large("/decide", made | {"order": "random", "served": True})
    with closing(Study.open(large.path)) as study:
        assert read_sample(study).gaps == []
