"""The demo, started from the Space's own folder, and the report, in Chromium."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest
from playwright.sync_api import expect
from support import ANSWERS, coded, free_port, write_jsonl

from dialogic.cli import main
from dialogic.corpus.coded import read_coded
from dialogic.formats.records import read_records

MARKUP = 'Dico <b id="injected">basta</b> & <img src=x onerror="document.title=1">'

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def demo(joint, tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("space"), free_port()
    options = "--only", "space", "--model", str(joint), "--dry-run", str(folder / "dry")
    assert main(["publish", "--owner", "someone", *options]) == 0
    (folder / "tmp").mkdir()
    process = subprocess.Popen(
        [sys.executable, "app.py"],
        cwd=folder / "dry" / "dialogic-repertoires-demo",
        env={**os.environ, "GRADIO_SERVER_PORT": str(port), "TMPDIR": str(folder / "tmp")},
    )
    process.url, process.files = f"http://127.0.0.1:{port}", folder / "tmp"
    try:
        for _ in range(600):
            assert process.poll() is None
            with suppress(OSError):
                build_opener(ProxyHandler({})).open(process.url, timeout=5).close()
                break
            time.sleep(0.3)
        yield process
    finally:
        process.terminate()
        process.wait()


def test_it_listens_on_loopback_alone(demo):
    listening = (
        each for each in psutil.Process(demo.pid).net_connections() if each.status == "LISTEN"
    )
    assert {each.laddr.ip for each in listening} == {"127.0.0.1"}


def test_pasted_markup_is_shown_as_text(demo, page):
    page.goto(demo.url)
    page.locator("#text textarea").fill(MARKUP)
    page.get_by_role("button", name="Analizza il testo").click()
    expect(page.locator("#spans th").first).to_have_text("Stralcio")
    assert " ".join(page.locator("#spans .span").all_text_contents()) == MARKUP
    assert page.locator("#injected, #spans img").count() == 0
    page.get_by_label("English").check()
    page.get_by_role("button", name="Label the text").click()
    expect(page.locator("#spans th").last).to_have_text("Alternatives")
    assert page.outside == []


def upload(page, url, path):
    page.goto(url)
    page.get_by_role("tab", name="Un foglio di calcolo").click()
    page.locator("#upload input[type=file]").set_input_files(path)


def label_upload(page):
    expect(page.locator("#upload a[download]")).to_be_visible()
    page.get_by_role("button", name="Analizza il file").click()


def test_a_file_comes_back_as_a_workbook_and_is_deleted(demo, page, browser, tmp_path):
    upload(page, demo.url, ANSWERS)
    label_upload(page)
    expect(page.locator("#distribution .bar").first).to_be_visible()
    with page.expect_download() as download:
        page.locator("#download a").click()
    download.value.save_as(tmp_path / "result.xlsx")
    found = read_coded(tmp_path / "result.xlsx").records
    assert [(each.text, each.fields) for each in found] == [
        (each.text, each.fields) for each in read_records(ANSWERS)
    ]
    assert not list(demo.files.rglob("*.csv"))

    other = browser.new_page()
    other.goto(demo.url)
    other.get_by_role("tab", name="Un foglio di calcolo").click()
    expect(other.get_by_role("button", name="Analizza il file")).to_be_visible()
    assert "answers" not in other.content() and "quartiere ha due scuole" not in other.content()
    listing = other.request.get(
        f"{demo.url}/gradio_api/file={next(demo.files.glob('dialogic-demo-*'))}"
    )
    assert listing.status == 403
    other.close()


def test_a_bad_or_large_file_is_refused(demo, page, tmp_path):
    (tmp_path / "bad.csv").write_text("id,<b id='injected'>altro</b>\n1,2\n")
    upload(page, demo.url, tmp_path / "bad.csv")
    label_upload(page)
    expect(page.locator("#distribution [role=alert]")).to_contain_text(
        'bad.csv has no column "testo"'
    )
    assert page.locator("#injected").count() == 0
    (tmp_path / "large.csv").write_bytes(b"testo\n" * 2_000_000)
    upload(page, demo.url, tmp_path / "large.csv")
    expect(page.get_by_text("exceed").first).to_be_visible()
    assert not list(demo.files.rglob("large.csv"))


def test_the_report_shows_text_as_typed(dialogic, page, tmp_path):
    source = write_jsonl(tmp_path / "a.jsonl", [coded((MARKUP, "comment"), gruppo=MARKUP)])
    dialogic("report", source, "--by", "gruppo", "-o", tmp_path / "r.html")
    page.goto(Path(tmp_path / "r.html").as_uri())
    assert page.locator(".span").all_text_contents() == [MARKUP]
    assert page.locator("#injected, img").count() == 0
    assert page.locator(".bar").first.bounding_box()["width"] > 100
    assert page.outside == []
