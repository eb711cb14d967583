"""The page in Chromium, through the real server."""

import io
import json
import re
import shutil
import zipfile
from contextlib import closing
from statistics import mode

import openpyxl
import pytest
from browsing import (
    assert_accessible,
    choose,
    click,
    downloaded,
    enter,
    go,
    in_file_order,
    press,
    saved,
)
from playwright.sync_api import expect
from studies import checks, code, make_study, suggested, survey
from support import assert_contract

from dialogic.records import Record, is_checked
from dialogic.study.files import read_study
from dialogic.study.store import Study
from dialogic.study.teams import blind_codings

MARKUP = '<img src=x onerror="window.hacked=1"><b id=hacked>'


def test_coding_by_keyboard_with_keys_faster_than_the_server(page, server):
    enter(page, server)
    expect(page.locator("h1")).to_have_text("Com'è il quartiere?")
    press(page, "Enter", "3", then="È un disastro")
    press(page, "/", "ArrowRight", "ArrowRight", "Enter", then="È un disastro 😷")
    press(page, *"gius", "Enter", then="davvero,")
    press(page, "+", ".")
    page.get_by_role("dialog").get_by_role("textbox").fill("da rileggere")
    press(page, "Enter", then="davvero, nessuno fa mai niente.")
    expect(page.locator(".below")).to_contain_text("da rileggere")
    press(page, ",")
    page.get_by_role("dialog").get_by_role("textbox").fill("degrado; sfiducia")
    press(page, "Enter")
    expect(page.locator(".below .theme")).to_have_text(["degrado", "sfiducia"])
    press(page, "\\", "ArrowRight", "Enter", then="😷 davvero,")
    press(page, "ArrowRight", "-", then="Non so.")
    press(page, "=", "Enter", then="Il Comune")

    records = saved(page, server)
    assert [label for record in records for label, _ in checks(record.spans)] == [
        *("description", "proposal", "justification", "non_answer", "non_answer")
    ]
    last = records[1].spans[1]
    assert (last["text"], last["aside"]) == ("nessuno fa mai niente.", True)
    assert (last["note"], last["themes"]) == ("da rileggere", ["degrado", "sfiducia"])
    expect(page.locator("#progress")).to_contain_text("50% delle ultime 4")

    press(page, *["Control+z"] * 10, then="La piazza")
    expect(page.get_by_role("button", name="Annulla")).to_be_disabled()
    assert saved(page, server) == survey()
    press(page, *["Control+y"] * 10)
    expect(page.get_by_role("button", name="Ripeti")).to_be_disabled()
    assert saved(page, server) == records


def test_coding_by_mouse(page, server):
    enter(page, server)
    page.locator(".option", has_text="commento").click()
    click(page, "Dividi")
    page.locator(".cutting").get_by_text("sbaglia").click()
    expect(page.locator(".stretch")).to_have_count(3)
    page.locator(".chip", has_text="sancire").click()
    expect(page.locator(".text .current")).to_contain_text("sbaglia tutto.")
    underline = "each => getComputedStyle(each).borderBottomStyle"
    styles = [each.evaluate(underline) for each in page.locator(".text .span").all()]
    assert styles == ["solid", "solid", "dashed"]
    page.locator(".text").get_by_text("La piazza").click()
    expect(page.locator(".history li")).to_have_text([re.compile("commento.*Anna")])
    click(page, "Togli il controllo")
    expect(page.locator(".text .tag")).to_have_text(
        [re.compile(each) for each in (r"descrizione \?", "sancire ✓", r"opinione \?")]
    )
    click(page, "Accetta tutto il testo")
    expect(page.locator(".about")).to_contain_text("Testo 2")
    assert [label for label, _ in checks(saved(page, server)[0].spans)] == [
        *("description", "certify_reality", "opinion")
    ]


def test_two_tabs_never_overwrite_each_other(page, browser, server):
    with browser.new_page() as other:
        enter(page, server)
        enter(other, server)
        press(other, "2", then="Secondo me")
        saved(other, server)
    press(page, "3", "3")
    expect(page.locator(".unsaved")).to_contain_text("un'altra finestra")
    expect(page.locator(".text .current")).to_contain_text("commento ✓")
    assert checks(read_study(server.path)[0][0].spans) == [("comment", "Anna")]


def test_the_text_on_screen_does_not_change_when_the_model_does(page, server):
    enter(page, server)
    study = server.studies.open(server.path).study
    study.store_suggestions({1: study.record(1)}, [suggested([(study.text(1), "comment")])], "new")
    for _ in range(2):
        with page.expect_response("**/status"):
            expect(page.locator(".stretch")).to_have_count(2)
    press(page, "Enter", then="Secondo me")
    assert checks(saved(page, server)[0].spans) == [("description", "Anna")]


def two_sheets():
    workbook = openpyxl.Workbook()
    workbook.active.title = "Marzo"
    for row in (["Codice", "Commento", "Voto"], ["a1", "Bene", 5], ["a2", "Male", 1]):
        workbook.active.append(row)
    workbook.create_sheet("Aprile").append(["Totale", 2])
    workbook["Aprile"].append(["Media", 3])
    workbook.save(content := io.BytesIO())
    return content.getvalue()


def test_a_wrong_file_gets_a_message_beside_the_box_and_the_next_one_works(page, server):
    page.goto(server.address)
    wrong = {"foto.png": b"\x89PNG\r\n", "vuoto.csv": b"", "rotto.xlsx": b"PK\x03\x04 no"}
    for name, content in wrong.items():
        choose(page, name, content)
        problem = page.locator(".importer .problem")
        expect(problem).to_have_text(re.compile(f"(Non .*)?{name}"))
        expect(problem).to_be_in_viewport()
        assert not re.search("--|/tmp|Cannot|is empty", problem.inner_text())
    choose(page, "questionario.xlsx", two_sheets())
    page.get_by_role("checkbox", name="Commento").check()
    page.get_by_label("Rispondente").select_option("Codice")
    expect(page.locator(".first-records li")).to_have_text(["a1Bene", "a2Male"])
    expect(page.locator(".staged .notice", has_text="Aprile")).to_be_visible()

    click(page, "English")
    expect(page.get_by_text("Drop files here")).to_be_visible()
    expect(page.locator(".staged .notice", has_text="Aprile")).to_contain_text("sheet")
    click(page, "Create the study")
    page.get_by_label("Your name").fill("Anna")
    press(page, "Enter")
    expect(page.locator("#progress")).to_contain_text("0 of 2 texts")
    records, _ = read_study(server.studies.folder / "questionario.dialogic")
    assert [(each.text, each.fields["Voto"]) for each in records] == [("Bene", 5), ("Male", 1)]


def test_an_interview_is_added_later_without_its_interviewer(page, server):
    enter(page, server, "study")
    turns = "Lia: Come va?\nUgo: Si tira avanti.\nLia: E il lavoro?\nUgo: Manca da un anno.\n"
    choose(page, "intervista.txt", turns.encode())
    page.get_by_label("Dividi per").select_option("turn")
    page.get_by_role("checkbox", name="Lia").check()
    expect(page.locator(".first-records li")).to_have_count(2)
    click(page, "Aggiungi allo studio")
    expect(page.locator(".success")).to_contain_text("2 testi nuovi")
    assert [(each.question, each.text) for each in saved(page, server)[6:]] == [
        ("Come va?", "Si tira avanti."),
        ("E il lavoro?", "Manca da un anno."),
    ]


def test_the_list_filters_and_decides_in_bulk(page, server):
    enter(page, server, "list")
    page.get_by_label("Cerca").fill("rossi")
    expect(page.locator("h1")).to_have_text("2 stralci")
    click(page, "Ricodifica tutti")
    press(page, *"valut", "Enter")
    expect(page.get_by_role("dialog")).to_contain_text("(2 stralci) diventa «valutazione»")
    press(page, "Enter")
    expect(page.locator(".verdict")).to_contain_text(["valutazione ✓Anna · in blocco"] * 2)
    click(page, "Togli i filtri")
    page.get_by_label("Dubbio").select_option("sure")
    page.get_by_label("Campo").select_option("zona")
    page.get_by_label("Valore").fill("centro")
    expect(page.locator("h1")).to_have_text("3 stralci")
    click(page, "Accetta tutti")
    press(page, "Enter")
    expect(page.locator("#progress")).to_contain_text("0 stralci controllati5 in blocco")
    click(page, "Annulla")
    expect(page.locator("h1")).to_have_text("3 stralci")
    page.locator(".excerpt").last.click()
    expect(page.locator(".about")).to_contain_text("Testo 5")


def test_a_definition_a_new_repertoire_and_a_replaced_name(page, server):
    enter(page, server, "study")
    click(page, "Aggiungi un repertorio")
    page.get_by_label("Nome del repertorio").fill("confronto")
    page.get_by_label("Definizione").fill("Mette a paragone.")
    click(page, "Salva")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.get_by_label("Nome", exact=True).fill("Rossi")
    click(page, "Cerca")
    page.get_by_label("Ho capito").check()
    click(page, "Sostituisci")
    expect(page.locator("#toast")).to_contain_text("Sostituito in 2 passi.")
    go(page, "Codifica")
    in_file_order(page)
    expect(page.locator(".text")).to_contain_text("Secondo me [NOME] sbaglia")
    press(page, *"confr")
    expect(page.locator(".option.next")).to_contain_text("Mette a paragone.")
    press(page, "Enter", then="Secondo me")
    assert checks(saved(page, server)[0].spans) == [("confronto", "Anna")]


def test_a_blind_sample_a_merge_and_a_consensus(page, server, tmp_path):
    server.decide(server.text(3))
    enter(page, server, "team")
    page.get_by_label("Per chi").fill("Bice")
    page.get_by_label("Testi", exact=True).fill("1")
    click(page, "Estrai il campione")
    click(page, "Codifica come Bice")
    expect(page.locator(".text")).to_have_text("Non so.da codificare")
    expect(page.locator(".option, #top nav a")).to_have_count(0)
    press(page, *"comm", "Enter")
    click(page, "Vai al confronto")
    expect(page.locator("h1")).to_have_text("Disaccordi da risolvere: 1 su 1")
    expect(page.locator(".due td")).to_contain_text(["non risposta", "commento", "Da decidere"])

    copy = Study.open(shutil.copyfile(server.path, tmp_path / "copia.dialogic"))
    code(copy, 4, coder="Carla")
    copy.close()
    choose(page, "copia.dialogic", copy.path.read_bytes())
    page.get_by_role("dialog").get_by_role("button", name="Unisci").click()
    expect(page.get_by_role("dialog").last).to_contain_text(
        "Ora è nello studio1 decisione di Carla"
    )
    press(page, "Escape", "2")
    expect(page.locator("h1")).to_have_text("Disaccordi da risolvere: 0 su 1")
    expect(page.locator(".findings")).to_contain_text("Bice")
    assert [checks(record.spans) for record in saved(page, server)[2:4]] == [
        [("comment", "Bice")],
        [("prescription", "Carla")],
    ]
    with closing(Study.open(server.path)) as study:
        (hers,) = blind_codings(study).by_coder["Anna"]
    assert checks(hers.spans) == [("non_answer", "Anna")]


@pytest.mark.parametrize("known_as", ["", "Beatrice"])
def test_whoever_is_sent_a_blind_sample_sees_no_label_on_the_way_in(page, server, known_as):
    server("/blind", {"coder": "Bice", "size": 1})
    server("/api/preferences", {"coder": known_as})
    replies = []
    page.on("response", lambda reply: reply.url.endswith("/text") and replies.append(reply))
    page.goto(server.address)
    choose(page, "ricevuto.dialogic", server.path.read_bytes())
    click(page, "Tienila come copia a parte")
    click(page, "Sono Bice")
    expect(page.locator(".text .tag")).to_have_text("da codificare")
    assert {span["label"] for each in replies for span in each.json()["text"]["spans"]} == {None}


def test_the_report_leads_to_its_excerpts_and_everything_downloads(page, server, temporary):
    enter(page, server, "results")
    expect(page.locator(".findings")).to_contain_text("9 stralci")
    page.get_by_label("Confronta per").select_option("zona")
    page.locator(".mark[data-group=periferia][data-family=generative]").first.click()
    expect(page.get_by_role("dialog").locator(".span")).to_have_text(["Lo dice Rossi."])
    press(page, "Escape")
    page.get_by_label("Filtra per").select_option("zona")
    page.get_by_label("Valore").select_option("centro")
    click(page, "Aggiungi il filtro")
    expect(page.locator(".findings")).to_contain_text("4 stralci")
    click(page, "English")
    expect(page.locator(".findings")).to_contain_text("4 spans")

    click(page, "Download")
    files = {}
    for label in page.locator(".downloads button").all_text_contents():
        name, content = downloaded(page, re.compile(re.escape(label.rpartition(".")[0])))
        assert name.endswith(label[label.rindex(".") :]) and content
        files[name] = content
    assert b"4 spans" in zipfile.ZipFile(io.BytesIO(files["Quartiere - report.docx"])).read(
        "word/document.xml"
    )
    figures = zipfile.ZipFile(io.BytesIO(files["Quartiere - figures.zip"])).namelist()
    assert {name[-4:] for name in figures} >= {".svg", ".png"}
    lines = files["Quartiere.jsonl"].splitlines()
    assert [json.loads(line)["spans"] for line in lines] == [each.spans for each in survey()]
    assert list(temporary.iterdir()) == []


def test_a_before_and_after_bar_leads_to_its_excerpts(page, server):
    records = [
        suggested([(f"{when}, dice {who}.", label)], respondent=who, fase=when)
        for who in ("Ada", "Ugo", "Lia")
        for when, label in (("Prima", "judgment"), ("Dopo", "description"))
    ]
    server.path = make_study(server.studies.folder / "Corso.dialogic", records)
    enter(page, server, "results")
    page.get_by_label("Prima e dopo").select_option("fase")
    page.locator(".mark[data-paired][data-group=Dopo][data-family=generative]").first.click()
    expect(page.get_by_role("dialog").locator(".span")).to_have_text(
        ["Dopo, dice Ada.", "Dopo, dice Ugo.", "Dopo, dice Lia."]
    )


def test_text_is_never_markup_and_the_browser_stores_none(page, server):
    fields = {"question": MARKUP, MARKUP: MARKUP}
    records = [suggested([(MARKUP, MARKUP)], **fields), suggested([("Altro.", "comment")])]
    server.path = make_study(server.studies.folder / "<i id=hacked>.dialogic", records)
    server.coder = MARKUP
    server.decide(server.text(1), kind="note", note=MARKUP)
    server.decide(server.text(1), kind="themes", themes=[MARKUP])
    enter(page, server)
    for screen, place in (
        ("Codifica", ".text"),
        ("Elenco", ".excerpts"),
        ("Studio", ".codebook"),
        ("Risultati", ".report"),
    ):
        go(page, screen)
        expect(page.locator(place)).to_contain_text(MARKUP)
        assert page.locator("#hacked, main img").count() == 0
    stored = page.evaluate(
        "async () => [window.hacked, localStorage.length, sessionStorage.length,"
        " (await indexedDB.databases()).length, (await caches.keys()).length]"
    )
    assert stored == [None, 0, 0, 0, 0]
    place = page.evaluate("JSON.stringify({...history.state, tab: null})")
    assert set(re.findall(r':"([^"]*)"', place)) <= {"", "all", "file"}
    assert re.fullmatch(r"http://127.0.0.1:\d+/#/[0-9a-f]+/results", page.url)
    assert [each["value"] for each in page.context.cookies()] == [server.token]


def test_axe_finds_no_serious_fault_on_any_screen(page, server):
    server.decide(server.text(1))
    server.decide(server.text(3))
    server("/blind", {"coder": "Bice", "size": 1})
    code(server.studies.open(server.path).study, 3, coder="Bice", label="comment")
    page.goto(server.address)
    choose(page, "questionario.xlsx", two_sheets())
    expect(page.locator(".ticks")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Quartiere").click()
    page.get_by_label("Il tuo nome").fill("Anna")
    press(page, "Enter")
    for screen, ready in (
        ("Codifica", ".history li"),
        ("Elenco", ".excerpt"),
        ("Gruppo", ".findings"),
        ("Studio", ".codebook"),
        ("Risultati", ".mark"),
    ):
        go(page, screen)
        expect(page.locator(ready).first).to_be_visible()
        assert_accessible(page)
    click(page, "Scarica")
    assert_accessible(page)
    press(page, "Escape", "?")
    expect(page.get_by_role("dialog")).to_contain_text("accetta e vai avanti")
    assert_accessible(page)


def test_reading_stops_and_resumes_and_keeps_the_cuts_of_a_file(page, command, joint, tmp_path):
    precut = suggested([("La casa è vecchia,", None), ("ma non per questo brutta.", None)])
    unread = [Record(f"Risposta numero {at}.") for at in range(5)]
    server = command(
        make_study(tmp_path / "s.dialogic", [precut, *unread]), "--no-browser", "--model", joint
    )
    server("/labelling", {"running": False})
    enter(page, server)
    expect(page.locator(".option")).to_have_count(5, timeout=300_000)
    expect(page.locator(".text .span")).to_have_text([span["text"] for span in precut.spans])
    press(page, "Shift+Enter")
    expect(page.locator("h1")).to_have_text("La lettura è ferma")
    assert server("")["status"]["totals"]["waiting"] == 5
    click(page, "Riprendi la lettura")
    expect(page.locator(".text")).to_contain_text("numero")
    assert all(span["label"] for record in saved(page, server) for span in record.spans)


def test_a_study_from_the_example_to_the_audit_beside_the_model(page, command, joint, tmp_path):
    server = command("--no-browser", "--model", joint)
    page.goto(server.address)
    click(page, "Prova con l'esempio")
    page.get_by_label("Il tuo nome").fill("Anna")
    press(page, "Enter")
    expect(page.locator(".option")).to_have_count(5, timeout=300_000)
    (server.path,) = (tmp_path / "studi").glob("*.dialogic")
    expect(page.locator("#progress")).not_to_contain_text("Il modello legge")
    assert most_suggested(saved(page, server)) != "targeting"
    for checked in range(1, 31):
        press(page, *"targ", "Enter")
        expect(page.locator("#progress")).to_contain_text(re.compile(rf"(?<!\d){checked} stralc"))
        expect(page.locator(".stage")).to_be_visible()
    expect(page.locator("#progress")).to_contain_text("30 esempi appresi")
    expect(page.locator(".precedents .tag").first).to_contain_text("riferimento all'obiettivo")

    go(page, "Risultati")
    expect(page.locator(".sample")).to_contain_text("testi controllati")
    page.get_by_label("Testi in tutto").fill("40")  # more than she checked, so some are left
    click(page, "Estrai")
    expect(page.locator(".about")).to_contain_text("campione di verifica")
    while (status := server("/status", {"suggestions": "update"})["status"])["outdated"] != 0:
        assert status["problem"] is None
        page.wait_for_timeout(200)
    records = saved(page, server)
    assert len(records) == 60 and sum(one.audit is not None for one in records) == 40
    assert sum(bool(one.audit and one.audit["spans"]) for one in records) == 40
    unread = [x for x in records if x.audit is not None and not any(map(is_checked, x.spans))]
    assert len(unread) >= 10 and all(x.audit["spans"] for x in unread)  # the model's own coding
    for record in records:
        assert_contract(record.text, record.spans)
    assert most_suggested(records) == "targeting"


def most_suggested(records):
    return mode(span["label"] for one in records for span in one.spans if not checks([span]))
