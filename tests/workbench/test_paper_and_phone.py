"""The workbench in print, and on a screen 390 px wide."""

import shutil
import subprocess

import pytest
from browsing import enter, go, press
from playwright.sync_api import expect
from studies import interview, make_study, survey

STICKING_OUT = """() => [...document.querySelectorAll("html, main, dialog, .talk")]
    .filter((each) => each.scrollWidth > each.clientWidth)
    .map((each) => each.outerHTML.slice(0, 60))"""


def squeezed(text):
    return "".join(text.split())


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_printing_the_results_gives_the_whole_report(page, server, tmp_path):
    enter(page, server, "results")
    page.get_by_label("Confronta per").select_option("zona")
    expect(page.locator(".mark[data-group=periferia]").first).to_be_visible()
    folded = page.locator("details:not([open])").count()
    page.pdf(path=(pdf := tmp_path / "report.pdf"), prefer_css_page_size=True)
    printed = squeezed(subprocess.check_output(["pdftotext", "-raw", pdf, "-"], text=True))
    parts = page.locator(".report :is(h2, summary, figcaption, svg text, tbody th)")
    assert [each for each in parts.all_text_contents() if squeezed(each) not in printed] == []
    assert "Confrontaper" not in printed
    assert page.locator("details:not([open])").count() == folded


def test_nothing_scrolls_sideways_on_a_phone(page, server):
    server.path = make_study(server.studies.folder / "Misto.dialogic", [*interview(), *survey()])
    page.set_viewport_size({"width": 390, "height": 780})
    enter(page, server)
    for screen, ready in (
        ("Elenco", ".excerpt"),
        ("Gruppo", "main h1"),
        ("Risultati", ".mark"),
        ("Studio", ".codebook"),
        ("Codifica", ".turn.open"),
    ):
        go(page, screen)
        expect(page.locator(ready).first).to_be_visible()
        assert page.evaluate(STICKING_OUT) == [], screen
    press(page, "?")
    expect(page.get_by_role("dialog")).to_be_visible()
    assert page.evaluate(STICKING_OUT) == []
    page.goto(server.address)
    expect(page.locator(".drop")).to_be_visible()
    assert page.evaluate(STICKING_OUT) == []


def test_no_style_of_the_page_resizes_a_figures_bars(page, server):
    enter(page, server, "results")
    expect(page.locator(".report rect.bar").first).to_be_visible()
    sizes = page.locator(".report svg rect[width]").evaluate_all(
        "all => all.map(each => [each.getBBox().width, each.width.baseVal.valueAsString])"
    )
    assert len({meant for _, meant in sizes}) > 2
    assert [
        each for each in sizes if "%" not in each[1] and abs(each[0] - float(each[1])) > 0.1
    ] == []
