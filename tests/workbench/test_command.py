"""`dialogic open` as a process: starting it, and killing it."""

import random
import resource
import threading
import time
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import psutil
import pytest
from studies import checks, make_study, survey
from support import free_port

from dialogic.inference.checkpoint import Checkpoint
from dialogic.provenance import Provenance
from dialogic.study.files import read_study, write_study
from dialogic.workbench.serving import listen

pytestmark = pytest.mark.slow


def until(condition):
    deadline = time.monotonic() + 300
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def test_it_listens_on_loopback_alone_and_opens_the_browser(command, tmp_path):
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    browser.chmod(0o755)
    proxy = f"http://127.0.0.1:{free_port()}"
    (tmp_path / "config/dialogic").mkdir(parents=True)
    (tmp_path / "config/dialogic/workbench.json").write_text('{"recent": 5, "language": "la"}')
    path, port = tmp_path / "nuovo.dialogic", free_port()
    server = command(path, "--port", port, BROWSER=str(browser), HTTP_PROXY=proxy)
    assert server("")["status"]["totals"]["texts"] == 0 and read_study(path)[0] == []
    listening = [each for each in server.process.net_connections() if each.status == "LISTEN"]
    assert [tuple(each.laddr) for each in listening] == [("127.0.0.1", port)]
    opened = tmp_path / "opened"
    argument = until(lambda: opened.exists() and opened.read_text().strip())
    private = Path(url2pathname(urlsplit(argument).path))
    assert server.token not in argument and server.token in private.read_text()
    assert private.stat().st_mode & 0o077 == 0
    server.process.send_signal(2)
    assert server.process.wait(60) == 0 and not private.exists()


def test_it_explains_a_taken_port_and_a_file_that_is_no_study(dialogic, tmp_path):
    with listen(None) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in dialogic("open", "--no-browser", "--port", port, status=2).err
    assert "is not a study" in dialogic("open", tmp_path / "a.xlsx", "--no-browser", status=2).err


def test_a_kill_at_any_moment_loses_no_decision_that_was_answered(command, tmp_path):
    answers = [[(f"Risposta numero {at}.", "comment")] for at in range(3000)]
    path, saved = make_study(tmp_path / "s.dialogic", survey(answers)), set()
    generator, journal = random.Random(0), tmp_path / "s.dialogic-journal"

    def keep_coding(server):
        with suppress(OSError, HTTPException):
            text = server.text()
            while True:
                reply = server.decide(text, label="opinion")
                saved.add(text["record"])
                text = reply["ahead"][0]

    for kill in range(4):
        server = command(path, "--no-browser", "--model", tmp_path / "none")
        coder = threading.Thread(target=keep_coding, args=[server])
        coder.start()
        wanted = len(saved) + 10
        until(lambda: len(saved) >= wanted)  # noqa: B023
        children = server.process.children()
        if kill % 2:
            time.sleep(generator.uniform(0, 0.05))
        else:  # in the middle of a write
            while not journal.exists():
                assert coder.is_alive()
        server.process.kill()
        coder.join()
        server.process.wait()
        records = read_study(path)[0]
        stored = {at for at, record in enumerate(records, 1) if checks(record.spans)}
        assert saved <= stored and len(stored - saved) <= 1
        saved |= stored
    assert children
    until(lambda: not any(map(is_alive, children)))


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_two_servers_on_one_study_never_overwrite_each_other(command, server, tmp_path):
    other = command(server.path, "--no-browser", "--model", tmp_path / "none")
    assert other.token != server.token
    shown = other.text(1)
    server.decide(server.text(1), label="comment")
    assert other.decide(shown, 409, label="proposal")["code"] == "changed_elsewhere"
    other.decide(other.text(1), span=1, label="proposal")
    assert [span["label"] for span in server.text(1)["spans"]] == ["comment", "proposal"]


def test_a_study_opens_with_a_later_model_and_names_both(command, joint, tmp_path):
    earlier = Provenance(doubt_below=0.9, quality={"old.xlsx": {}}, models=["0123456789ab"])
    records = survey()
    records[0].spans[0] |= {"checked": True}
    write_study(path := tmp_path / "s.dialogic", records, earlier)
    server, later = command(path, "--no-browser", "--model", joint), Checkpoint(joint)
    until(lambda: server("") and len(read_study(path)[1].models) > 1)
    after, info = read_study(path)
    assert info.models == ["0123456789ab", later.identifier]
    assert (info.doubt_below, info.quality) == (later.settings.doubt_below, later.settings.quality)
    assert [each.text for each in after] == [each.text for each in records]
    assert after[0].spans[0] == records[0].spans[0]


def test_the_page_says_when_the_disk_is_full_or_the_server_is_gone(command, page, tmp_path):
    from playwright.sync_api import expect

    path = make_study(tmp_path / "s.dialogic")
    server = command(path, "--no-browser", "--model", tmp_path / "none")
    server("/api/preferences", {"coder": "Anna"})
    page.goto(server.address)
    page.get_by_label("Ordine").select_option("file")
    expect(page.locator(".current")).to_contain_text("La piazza")
    limits = server.process.rlimit(resource.RLIMIT_FSIZE)
    server.process.rlimit(resource.RLIMIT_FSIZE, (0, limits[1]))  # no file may grow
    page.keyboard.press("Enter")
    expect(page.locator("#alarm")).to_contain_text("Non sto salvando. Impossibile scrivere")
    expect(page.locator("#saved")).to_have_text("Non salvato")
    expect(page.locator(".current")).to_contain_text("La piazza")

    server.process.rlimit(resource.RLIMIT_FSIZE, limits)  # the page sends it again
    expect(page.locator("#alarm")).to_be_empty()
    expect(page.locator("#saved")).to_have_text("✓ Salvato")
    server.process.kill()
    expect(page.locator("#alarm")).to_contain_text("Non sto salvando. Dialogic non risponde")
    assert checks(read_study(path)[0][0].spans) == [("description", "Anna")]
