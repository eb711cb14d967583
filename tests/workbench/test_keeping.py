"""She keeps her place and her words, whatever the disk, the server or another tab does."""

import threading

from browsing import click, enter, go, labels, press, saved
from playwright.sync_api import expect
from studies import code, make_study, survey

from dialogic.inference.errors import InputError
from dialogic.inference.message import gettext
from dialogic.study.files import read_study
from dialogic.workbench.routes import coding


def test_the_page_moves_on_and_shows_nothing_as_saved_before_it_is(page, server, monkeypatch):
    disk, decide = threading.Event(), coding.decide
    monkeypatch.setattr(coding, "decide", lambda *all: disk.wait(120) and decide(*all))
    enter(page, server)
    press(page, "Enter", then="Secondo me")
    assert "✓" not in page.locator(".text").inner_text()
    press(page, "2", then="È un disastro")
    expect(page.locator("#saved")).to_have_text("Salvo…")
    expect(page.locator(".last .tag")).to_contain_text("commento …")
    disk.set()
    expect(page.locator(".last .tag")).to_contain_text("commento ✓")
    assert labels(saved(page, server)) == ["description", "comment"]


def test_a_failed_save_brings_her_back_and_is_made_later(page, server, monkeypatch):
    answer, decide = threading.Event(), coding.decide

    def full_disk(*_):
        answer.wait(120)
        raise InputError(gettext("Choose a file."), code="study_not_saved")

    monkeypatch.setattr(coding, "decide", full_disk)
    enter(page, server)
    press(page, "2", ".", *"mia", "Enter", "3", then="È un disastro")
    answer.set()
    expect(page.locator("#alarm")).not_to_be_empty()
    expect(page.locator(".text .current")).to_contain_text("La piazza")
    expect(page.locator(".unsaved b")).to_contain_text(
        ["3 decisioni", "commento", "mia", "proposta"]
    )
    expect(page.locator("#saved")).to_have_text("Non salvato")

    monkeypatch.setattr(coding, "decide", decide)
    records = saved(page, server)
    assert (labels(records), records[0].spans[1]["note"]) == (["comment", "proposal"], "mia")
    expect(page.locator("#alarm")).to_be_empty()
    expect(page.locator(".unsaved")).to_be_hidden()


def test_a_save_whose_answer_was_lost_is_no_conflict(page, server):
    enter(page, server)
    page.route("**/decide", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "2")
    expect(page.locator("#progress")).to_contain_text("1 stralcio controllato")
    assert labels(saved(page, server)) == ["comment"]


def test_after_a_conflict_her_note_stands_beside_the_other(page, server):
    enter(page, server)
    code(server.studies.open(server.path).study, 1, "note", note="dall'altra scheda")
    press(page, ".", *"parole", "Enter")
    expect(page.locator(".unsaved")).to_contain_text("parole")
    expect(page.locator(".below")).to_contain_text("dall'altra scheda")
    click(page, "Tieni la mia")
    expect(page.get_by_role("dialog")).to_contain_text("dall'altra scheda")
    expect(page.get_by_role("dialog").get_by_role("textbox")).to_have_value("parole")
    press(page, "Enter")
    expect(page.locator(".unsaved")).to_be_hidden()
    assert saved(page, server)[0].spans[0]["note"] == "parole"


def test_an_open_tab_finds_a_restarted_server_and_saves_what_waited(page, command, tmp_path):
    arguments = make_study(tmp_path / "s.dialogic"), "--no-browser", "--model", tmp_path / "none"
    enter(page, server := command(*arguments))
    server.process.kill()
    server.process.wait()
    press(page, "2")
    expect(page.locator("#alarm")).to_contain_text("riavvialo")
    assert labels(read_study(server.path)[0]) == []
    again = command(*arguments)
    assert again.port == server.port
    expect(page.locator("#alarm")).to_contain_text("Apri in un'altra scheda")
    page.request.get(again.address)  # as the tab that the command opens does
    assert labels(saved(page, server)) == ["comment"]
    expect(page.locator("#alarm")).to_be_empty()


def reload(page, sent):
    """Once the server has heard of `sent`, as it has within a moment."""
    heard = """async (sent) => {
        const reply = await fetch(`/api/tabs/${history.state.tab}`);
        return Boolean((await reply.json()).state?.includes(sent));
    }"""
    while not page.evaluate(heard, sent):
        page.wait_for_timeout(100)
    page.reload()


def test_a_reload_and_back_return_to_the_same_place(page, server):
    answers = [[(f"Inizio {at}.", "comment"), (f"Segreto {at}.", "opinion")] for at in range(90)]
    server.path = make_study(server.studies.folder / "Lungo.dialogic", survey(answers))
    enter(page, server)
    press(page, ">", ">", "ArrowRight", then="Segreto 2.")
    page.reload()
    expect(page.locator(".text .current")).to_contain_text("Segreto 2.")
    expect(page.get_by_label("Ordine")).to_have_value("file")

    go(page, "Elenco")
    page.get_by_role("searchbox").fill("segreto")
    expect(page.locator("h1")).to_have_text("90 stralci")
    click(page, "Successivi")
    (row := page.locator(".excerpt", has_text="Segreto 80.")).click()
    expect(page.locator(".text .current")).to_contain_text("Segreto 80.")
    page.go_back()
    reload(page, '"row":30')
    expect(row).to_be_focused()
    expect(row).to_be_in_viewport()
    expect(page.get_by_role("searchbox")).to_have_value("segreto")
    assert "segreto" not in page.evaluate("location.href + JSON.stringify(history.state)")
    page.go_back()
    expect(page.locator(".text .current")).to_contain_text("Segreto 2.")

    go(page, "Risultati")
    page.get_by_label("Confronta per").select_option("zona")
    reload(page, "zona")
    expect(page.get_by_label("Confronta per")).to_have_value("zona")


def test_undo_works_in_a_filter_and_a_filter_on_what_is_gone_says_so(page, server):
    server.decide(server.text(1), kind="themes", themes=["degrado"])
    enter(page, server, "list")
    page.get_by_label("Arcipelago").select_option("degrado")
    expect(page.locator("h1")).to_have_text("1 stralcio")
    page.get_by_role("searchbox").focus()
    press(page, "Control+z")
    expect(page.locator("main .notice:visible")).to_contain_text("più l'arcipelago «degrado»")
    expect(page.get_by_label("Arcipelago")).to_have_value("degrado")
    expect(page.get_by_role("searchbox")).to_be_focused()
    press(page, "Control+y")
    expect(page.locator("h1")).to_have_text("1 stralcio")
