"""The page in a browser: on a phone, on a laptop and on paper."""

import re

import pytest
from support import write_jsonl

from dialogic import report
from dialogic.inference.repertoires import LABELS

A4 = round((210 - 2 * 14) / 25.4 * 96)  # pixels between the margins

# The texts that reach past the page, or past the cell or figure that holds them.
CLIPPED = """selector => [...document.querySelectorAll(selector)].filter(element => {
    const range = document.createRange();
    range.selectNodeContents(element);
    const box = range.getBoundingClientRect();
    const frame = (element.closest("svg") ?? element).getBoundingClientRect();
    const right = Math.min(frame.right, document.documentElement.clientWidth);
    const isOutside = box.left < frame.left - 1 || box.right > right + 1;
    return element.textContent && (!box.width || isOutside);
}).map(element => element.textContent)"""


@pytest.fixture(scope="module")
def address(study, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "report.html"
    weights = {label: at - 9.5 for at, label in enumerate(LABELS)}
    by = ["ruolo", "data", "ruolo+tempo"]
    report(study, by=by, paired="tempo", dates="month", weights=weights).write(path)
    return path.as_uri()


@pytest.mark.parametrize("width", [390, 1100])
def test_nothing_is_clipped_on_a_screen(page, address, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(address)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator("svg text").count() > 200
    assert page.evaluate(CLIPPED, "svg text, table:not(.matrix) :is(td, th)") == []
    assert page.locator("h2").first.inner_text() == "Risultati" and not page.outside
    numbers = page.evaluate(
        "[...document.querySelectorAll('.number, svg text, li')].map(e => e.textContent)"
    )
    written = " ".join(numbers)
    written = re.sub(r"Figura\s+2\.1|2\.1\s+di\s+Bortone", "", written)
    assert not re.search(r"\d\.\d", written) and re.search(r"\d,\d%", written)


def test_bars_keep_their_proportions_on_a_phone(page, dialogic, answer, tmp_path):
    counts = {"exemption_from_responsibility": 6, "comment": 5, "targeting": 1}
    records = [answer([label]) for label, count in counts.items() for _ in range(count)]
    dialogic("report", write_jsonl(tmp_path / "a.jsonl", records), "-o", tmp_path / "r.html")
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto((tmp_path / "r.html").as_uri())
    bars = page.locator("#figure-repertoires .bar")
    widths = bars.evaluate_all("bars => bars.map(bar => bar.getBoundingClientRect().width)")
    assert [6 * width / widths[0] for width in widths] == pytest.approx([6, 5, 1], abs=0.2)


def test_printing_keeps_every_table_and_column(page, address):
    page.set_viewport_size({"width": A4, "height": 1000})
    page.emulate_media(media="print")
    page.goto(address)
    assert page.evaluate(CLIPPED, "svg text, td, th") == []
    assert page.locator(".matrix").last.locator("th").count() == 1 + 24
    hidden = "all => all.filter(each => each.scrollHeight > each.clientHeight + 1).length"
    assert page.locator(".long").count() and not page.locator(".scroll").evaluate_all(hidden)
    sheet = re.search(rb"/MediaBox \[0 0 (\S+) (\S+)\]", page.pdf(prefer_css_page_size=True))
    assert [*map(float, sheet.groups())] == pytest.approx([595, 842], abs=1)


def test_a_large_survey_lays_out_few_of_its_texts(page, dialogic, answer, tmp_path):
    source = write_jsonl(tmp_path / "a.jsonl", [answer(["comment"])] * 600)
    dialogic("report", source, "-o", tmp_path / "r.html")
    page.goto((tmp_path / "r.html").as_uri())
    visible = "all => all.filter(each => each.checkVisibility()).length"
    assert page.locator(".passage").count() == 600
    assert page.locator(".passage").evaluate_all(visible) == 0
    page.locator("summary").last.click()
    assert page.locator(".passage").evaluate_all(visible) == 100
