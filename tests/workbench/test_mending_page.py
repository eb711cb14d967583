"""Merging, mending and erasing in Chromium, through the real server."""

import shutil
from contextlib import closing

from browsing import assert_accessible, choose, click, enter, go, saved
from playwright.sync_api import expect
from studies import checks, code

from dialogic.study.mending import edit_text
from dialogic.study.store import Study


def test_a_copy_is_merged_a_text_edited_a_name_replaced_and_a_respondent_erased(
    page, server, tmp_path
):
    with closing(Study.open(shutil.copyfile(server.path, tmp_path / "bice.dialogic"))) as copy:
        code(copy, 4, coder="Bice")
    enter(page, server, "team")
    dialog = page.get_by_role("dialog")
    choose(page, "bice.dialogic", copy.path.read_bytes())
    expect(dialog).to_contain_text("Entrerà nello studio1 decisione di Bice")
    assert checks(saved(page, server)[3].spans) == []
    click(page, "Unisci")
    expect(dialog).to_contain_text("Ora è nello studio1 decisione di Bice")
    page.keyboard.press("Escape")

    go(page, "Codifica")
    page.get_by_label("Ordine").select_option("file")
    expect(page.locator(".text")).to_contain_text("La piazza")
    page.keyboard.press(":")
    dialog.locator("textarea").fill("La via è chiusa. Secondo me Rossi sbaglia tutto.")
    assert_accessible(page)
    click(page, "Salva")
    expect(page.locator(".text")).to_contain_text("La via è chiusa.")

    go(page, "Studio")
    click(page, "Proponi dei nomi")
    assert_accessible(page)
    click(page, "Rossi 2")
    dialog.get_by_label("Lo dice Rossi").uncheck()
    expect(dialog.get_by_role("button", name="Sostituisci")).to_be_disabled()
    dialog.get_by_label("Ho capito").check()
    assert_accessible(page)
    click(page, "Sostituisci")
    expect(page.get_by_role("button", name="Rossi 1")).to_be_visible()

    page.get_by_label("Che cosa").select_option("respondent")
    page.get_by_label("Quale").select_option(label="P2")
    click(page, "Vedi che cosa sparirà")
    expect(dialog).to_contain_text("È un disastro")
    dialog.get_by_label("Ho capito").check()
    click(page, "Cancella per sempre")
    expect(page.locator(".imports")).to_contain_text("5 testi")
    first, _, third, _, last = saved(page, server)
    assert first.text == "La via è chiusa. Secondo me [NOME] sbaglia tutto."
    assert (checks(third.spans), last.text[-6:]) == ([("prescription", "Bice")], "Rossi.")


def test_a_copy_dropped_on_the_start_page_is_merged_and_a_double_click_settles_once(
    page, server, tmp_path
):
    with closing(Study.open(shutil.copyfile(server.path, tmp_path / "bice.dialogic"))) as copy:
        for number in (3, 4):
            code(copy, number, coder="Bice", label="proposal")
            code(server.studies.open(server.path).study, number, label="judgment")
    server("/api/preferences", {"coder": "Anna"})
    page.goto(server.address)
    choose(page, "bice.dialogic", copy.path.read_bytes())
    click(page, "Unisci")
    expect(page.get_by_role("dialog")).to_contain_text("2 decisioni di Bice")
    click(page, "Unisci")
    expect(page.get_by_role("dialog")).to_contain_text("Ora è nello studio")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Tieni quella di Anna").dblclick(delay=300)
    expect(page.locator("#screen")).to_contain_text("da risolvere: 1 su 2")
    saved(page, server)
    assert [each["settled"] for each in server("/team")["conflicts"]] == [True, False]
    assert server.studies.known_paths() == [server.path]


def test_after_a_conflict_her_wording_stands_beside_the_other(page, server):
    enter(page, server)
    page.keyboard.press(":")
    (dialog := page.get_by_role("dialog")).locator("textarea").fill("La mia versione.")
    edit_text(server.studies.open(server.path).study, "Anna", 1, "Quella di un'altra scheda.")
    click(page, "Salva")
    expect(dialog).to_contain_text("Quella di un'altra scheda.")
    click(page, "Salva")
    expect(page.locator(".text")).to_contain_text("La mia versione")
