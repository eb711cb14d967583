"""Using the workbench's page in Chromium, as an analyst does."""

import pytest
from playwright.sync_api import expect
from studies import checks
from support import ROOT

from dialogic.study.files import read_study

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"


def enter(page, server, screen="code"):
    server("/api/preferences", {"coder": "Anna"})
    page.goto(f"{server.address}#/{server.study.rpartition('/')[2]}/{screen}")
    expect(page.locator("#screen > *")).to_be_visible()
    if screen == "code":
        in_file_order(page)


def in_file_order(page):
    with page.expect_response(
        lambda x: x.url.endswith("/text") and '"file"' in x.request.post_data
    ):
        page.get_by_label("Ordine").select_option("file")
    expect(page.locator(".about > b")).to_have_text("Testo 1")


def click(page, name):
    page.get_by_role("button", name=name).last.click()


def go(page, screen):
    page.locator("#top").get_by_role("link", name=screen).click()
    expect(page.locator("#top [aria-current]")).to_have_text(screen)


def press(page, *keys, then=None):
    for key in keys:
        page.keyboard.press(key)
    if then:
        expect(page.locator(".text .current")).to_contain_text(then)


def choose(page, name, content):
    files = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("input[type=file]").set_input_files(files)


def saved(page, server):
    expect(page.locator("#saved")).to_have_text("✓ Salvato")
    return read_study(server.path)[0]


def downloaded(page, name):
    with page.expect_download() as event:
        click(page, name)
    return event.value.suggested_filename, event.value.path().read_bytes()


def assert_accessible(page):
    """axe-core comes with `npm ci`."""
    if not AXE.exists():
        pytest.skip("needs `npm ci`")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []
    assert page.locator("main").evaluate("main => main.scrollWidth <= main.clientWidth")


def burst(page, *keys):
    """Keys with no pause between them, however busy the computer is."""
    page.evaluate(
        """(keys) => keys
            .map((key) => new KeyboardEvent("keydown", {key, bubbles: true, cancelable: true}))
            .forEach((event) => document.activeElement.dispatchEvent(event))""",
        keys,
    )


def labels(records):
    return [label for record in records for label, _ in checks(record.spans)]
