"""A lab's own weights, and the choices of a report's download."""

import io

import docx
import pytest
from browsing import assert_accessible, click, downloaded, enter
from playwright.sync_api import expect


@pytest.mark.parametrize("weights", [{}, {"nessuno": 1}, {"comment": float("nan")}])
def test_bad_weights_are_refused(server, weights):
    server("/weights", {"weights": weights}, 400)
    assert server("/weights")["own"] is None


@pytest.mark.slow
def test_a_lab_types_its_weights_and_downloads_a_paper(page, server):
    enter(page, server, "results")
    expect(page.locator(".report")).to_contain_text("letti dalla Figura 2.1")
    click(page, "Pesi dialogici")
    expect(page.get_by_label("opinione")).to_have_value("0,25")
    assert_accessible(page)
    page.get_by_label("opinione").fill("-0,5")
    page.get_by_label("giudizio").fill("")
    click(page, "Salva")
    expect(page.locator(".report")).to_contain_text("Il peso medio esclude 2 stralci")
    own = server("/weights")["own"]
    assert (own["opinion"], own["description"], "judgment" in own) == (-0.5, 1, False)

    click(page, "Scarica")
    page.get_by_label("Titolo").fill("Il quartiere")
    page.get_by_text("Altre colonne da includere").click()
    page.get_by_role("checkbox", name="zona").check()
    paper = docx.Document(io.BytesIO(downloaded(page, "Rapporto per Word")[1]))
    assert paper.paragraphs[0].text.startswith("Il quartiere")
    assert any("ha cambiato alcuni pesi" in each.text for each in paper.paragraphs)

    page.keyboard.press("Escape")
    for name in ("Pesi dialogici", "Ripristina i pesi predefiniti", "Salva"):
        click(page, name)
    expect(page.locator(".report")).not_to_contain_text("ha cambiato alcuni pesi")
    assert server("/weights")["own"] is None
