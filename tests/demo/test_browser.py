"""The demo in Chromium. One server serves all these tests, and the last one stops it."""

import signal

import psutil
import pytest
import xlsxwriter
from playwright.sync_api import expect
from support import ANSWERS, SAMPLE

from dialogic.files.coded import read_coded
from dialogic.files.uncoded import read_records

MARKUP = 'Dico <b id="injected">basta</b> & <img src=x onerror="document.title=1"> ${1+1} {{value}}'
SURVEY = (
    "id,Commento,Età,Nota\n"
    "1,Il quartiere è peggiorato molto negli ultimi anni.,30,sì\n"
    "2,Bisogna riaprire la biblioteca al più presto possibile.,41,forse\n"
    "3,Che vergogna! Tocca alla Regione occuparsene e non a noi.,52,mai\n"
)
ALERT = "#upload [role=alert]"

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def demo(start_demo, tmp_path_factory):
    files = tmp_path_factory.mktemp("files")
    # What a demo leaves if it is killed outright while it reads a file.
    (killed := files / "dialogic-demo-killed").mkdir()
    for name in ("running.lock", "answers.csv"):
        (killed / name).touch()
    with start_demo(files) as process:
        yield process


def open_file_tab(page, demo):
    page.goto(demo.url)
    page.get_by_role("tab", name="Un file").click()
    return page


@pytest.fixture
def visitor(page, demo):
    page.set_viewport_size({"width": 1280, "height": 720})
    yield open_file_tab(page, demo)
    assert page.outside == []
    assert page.locator(".toast-body, .error").count() == 0  # Gradio's own, in English


def upload(page, name, content):
    content = content.encode() if isinstance(content, str) else content
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("#upload input[type=file]").set_input_files(file)
    expect(page.locator("#upload .box")).to_contain_text(name)


def press(page, heading):
    page.get_by_role("button", name="Analizza il file").click()
    expect(page.locator("#distribution h3")).to_have_text(heading)


def workbook(page, tmp_path):
    with page.expect_download() as download:
        page.locator("#download a").click()
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    return read_coded(path)


def stored(demo):
    return [path.name for path in demo.files.rglob("*") if path.suffix in (".csv", ".xlsx", ".txt")]


def test_it_starts_behind_a_proxy_on_loopback_alone_and_clears_what_a_kill_left(demo):
    connections = psutil.Process(demo.pid).net_connections()
    assert {each.laddr.ip for each in connections if each.status == "LISTEN"} == {"127.0.0.1"}
    assert stored(demo) == []


def test_pasted_markup_is_text_and_follows_the_language(demo, page):
    page.set_viewport_size({"width": 1280, "height": 560})
    page.goto(demo.url)
    page.get_by_role("button", name="Analizza il testo").click()
    expect(page.locator("#spans [role=alert]")).to_have_text("Scrivi o incolla un testo.")
    page.locator("#text textarea").fill(MARKUP)
    page.get_by_role("button", name="Analizza il testo").click()
    expect(page.locator("#spans th").first).to_have_text("Stralcio")
    expect(page.locator("#spans th").first).to_be_in_viewport()
    assert " ".join(page.locator("#spans .span").all_text_contents()) == MARKUP
    assert page.locator("#injected, #spans img, #spans [role=alert]").count() == 0
    page.get_by_label("English").check()
    expect(page.locator("#spans th").last).to_have_text("Alternatives")
    expect(page.locator("html")).to_have_attribute("lang", "en")
    assert "basta" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    assert page.evaluate("indexedDB.databases()") == [] and page.outside == []


def test_a_file_comes_back_as_a_workbook_and_nothing_is_stored(demo, visitor, tmp_path):
    upload(visitor, "answers.csv", ANSWERS.read_bytes())
    press(visitor, "Testi (6/6)")
    expect(visitor.locator("#distribution p").first).to_be_in_viewport()
    assert [(each.text, each.fields) for each in workbook(visitor, tmp_path).records] == [
        (each.text, each.fields) for each in read_records(ANSWERS)
    ]
    assert stored(demo) == []
    assert "answers" not in visitor.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_columns_are_offered_and_a_second_press_keeps_the_result(visitor, tmp_path):
    upload(visitor, "indagine.csv", SURVEY)
    comment, note = (visitor.get_by_role("checkbox", name=name) for name in ("Commento", "Nota"))
    expect(comment).to_be_checked()
    comment.uncheck()
    expect(visitor.locator(ALERT)).to_contain_text("Spunta almeno una")
    comment.check()
    expect(visitor.locator(ALERT)).to_have_count(0)
    press(visitor, "Testi (3/3)")
    press(visitor, "Testi (3/3)")
    assert len(workbook(visitor, tmp_path).records) == 3
    note.check()
    press(visitor, "Testi (6/6)")
    assert {each.question for each in workbook(visitor, tmp_path).records} == {"Commento", "Nota"}
    # The next file starts from its own columns, and not from these ticks.
    upload(visitor, "seconda.csv", SURVEY)
    expect(note).not_to_be_checked()
    expect(comment).to_be_checked()


def test_on_a_phone_a_result_of_other_choices_is_marked_and_its_chart_prints(demo, page):
    page.set_viewport_size({"width": 390, "height": 780})
    upload(open_file_tab(page, demo), "risposte.csv", SURVEY)
    press(page, "Testi (3/3)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    outdated = page.locator("#upload .outdated")
    for name in ("Nota", "Commento"):
        (tick := page.get_by_role("checkbox", name=name)).click()
        expect(outdated).to_be_visible()
        tick.click()
        expect(outdated).to_have_count(0)
    page.get_by_role("radio").nth(2).check()
    expect(outdated).to_be_visible()

    page.emulate_media(media="print")
    bar = page.locator("#distribution svg .mark").first
    expect(bar).to_be_visible()
    assert bar.evaluate("each => getComputedStyle(each).printColorAdjust") == "exact"


def test_a_skipped_sheet_is_told_and_can_be_chosen(visitor, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "fogli.xlsx") as book:
        book.add_worksheet("Risposte").write_column(0, 0, ["Testo", "Va bene.", "Va male."])
        other = book.add_worksheet("Elenco")
        other.write_row(0, 0, ["Sigla", "Numero"])
        other.write_row(1, 0, ["AB", 1])
    upload(visitor, path.name, path.read_bytes())
    press(visitor, "Testi (2/2)")
    expect(visitor.locator("#upload .notice")).to_contain_text("Elenco")
    visitor.get_by_role("combobox", name="Foglio").select_option(label="Elenco")
    visitor.get_by_role("checkbox", name="Sigla").check()
    press(visitor, "Testi (1/1)")


def test_an_interview_is_cut_into_turns(visitor):
    turns = "I: Come va?\nR: Va male, purtroppo.\nI: E poi?\nR: Vedremo.\nI: Altro?\nR: No.\n"
    upload(visitor, "intervista.txt", turns)
    expect(visitor.get_by_role("checkbox", name="I", exact=True)).to_be_checked()
    press(visitor, "Testi (3/3)")
    visitor.get_by_role("combobox", name="Dividi per").select_option(label="file intero")
    expect(visitor.locator("#upload .found")).to_contain_text("Trovato 1 testo:")
    press(visitor, "Testi (1/1)")


def test_a_wrong_file_gets_italian_beside_the_box_and_the_next_one_works(demo, visitor):
    visitor.get_by_role("button", name="Analizza il file").click()
    expect(visitor.locator(ALERT)).to_have_text("Scegli un file.")
    for name, content, cause in [
        ("foto.png", b"\x89PNG\r\n", "non legge questo tipo"),
        ("vuoto.csv", b"", "non contiene testo"),
        ("solo_titoli.csv", "testo\n", "non contiene testo"),
        ("foto.xlsx", b"\x89PNG\r\n", "foto.xlsx"),
        ("rotto.jsonl", "{", "rotto.jsonl"),
        ("numeri.csv", "id,<b id='injected'>altro</b>\n1,2\n", "Colonne da codificare"),
        ("codificato.csv", SAMPLE.read_bytes(), "già stralci controllati"),
        ("lungo.csv", "testo\n" + "no\n" * 20_001, "20.000 testi"),
        ("grande.csv", b"testo\n" * 2_000_000, "supera i 10 MB"),
    ]:
        upload(visitor, name, content)
        alert = visitor.locator(ALERT)
        expect(alert).to_contain_text(cause)
        expect(alert).to_be_in_viewport(ratio=1)
        assert not any(each in alert.inner_text() for each in ("--", " the ", str(demo.files)))
        assert visitor.locator("#injected").count() == 0
    upload(visitor, "indagine.csv", SURVEY)
    press(visitor, "Testi (3/3)")
    assert visitor.locator(ALERT).count() == 0 and stored(demo) == []


def test_switching_language_changes_all_that_is_on_screen(visitor, tmp_path):
    expect(visitor.locator("#upload .box")).to_contain_text("Scegli un file o trascinalo qui")
    upload(visitor, "indagine.csv", SURVEY)
    press(visitor, "Testi (3/3)")
    assert workbook(visitor, tmp_path).info.language == "it"
    visitor.get_by_label("English").check()
    expect(visitor.locator("#distribution h3")).to_have_text("Texts (3/3)")
    expect(visitor.locator("#upload legend")).to_have_text("Columns to code")
    expect(visitor.locator("#download")).to_contain_text("Download")
    assert workbook(visitor, tmp_path).info.language == "en"
    upload(visitor, "vuoto.csv", b"")
    expect(visitor.locator(ALERT)).to_have_text("vuoto.csv holds no text.")
    visitor.get_by_label("Italiano", exact=True).check()
    expect(visitor.locator(ALERT)).to_have_text("vuoto.csv non contiene testo.")


def test_two_visitors_with_the_same_file_keep_their_own(demo, visitor, browser):
    with browser.new_context() as context:
        other = open_file_tab(context.new_page(), demo)
        upload(visitor, "indagine.csv", SURVEY)
        upload(other, "indagine.csv", SURVEY)
        press(visitor, "Testi (3/3)")
        assert other.locator("#download a, #distribution h3").count() == 0
        press(other, "Testi (3/3)")
        open_file_tab(other, demo)
        expect(other.locator("#upload .box")).to_contain_text("Scegli un file")
        assert "indagine" not in other.content()


def test_a_closed_terminal_leaves_nothing(demo):
    assert list(demo.files.glob("dialogic-demo-*"))
    demo.send_signal(signal.SIGHUP)
    assert demo.wait(60) == 128 + signal.SIGHUP
    assert not list(demo.files.glob("dialogic-demo-*"))
