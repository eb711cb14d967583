"""`dialogic open` as a process: starting it, killing it, and the launchers."""

import os
import random
import resource
import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.client import HTTPException

import psutil
import pytest
from studies import checks, make_study, survey
from support import ROOT, free_port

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
    assert until(lambda: opened.exists() and opened.read_text().strip()) == server.address
    server.process.send_signal(2)
    assert server.process.wait(60) == 0


def test_it_explains_a_taken_port_and_a_file_that_is_no_study(dialogic, tmp_path):
    with listen(None) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in dialogic("open", "--no-browser", "--port", port, status=2).err
    assert "drop the file" in dialogic("open", tmp_path / "a.xlsx", "--no-browser", status=2).err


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
    expect(page.locator("#alarm")).to_contain_text("Non sto salvando. Non riesco a scrivere")
    expect(page.locator("#saved")).to_have_text("Non salvato")
    expect(page.locator(".current")).to_contain_text("La piazza")

    server.process.rlimit(resource.RLIMIT_FSIZE, limits)
    page.keyboard.press("Enter")
    expect(page.locator(".current")).to_contain_text("Secondo me")
    expect(page.locator("#alarm")).to_be_empty()
    expect(page.locator("#saved")).to_have_text("✓ Salvato")
    server.process.kill()
    expect(page.locator("#alarm")).to_contain_text("Non sto salvando. Dialogic non risponde")
    assert checks(read_study(path)[0][0].spans) == [("description", "Anna")]


@pytest.fixture
def download(tmp_path):
    """The project's folder as a user unpacks it."""
    folder = tmp_path / "La mia cartella è qui"
    shutil.copytree(ROOT / "launchers", folder / "launchers", ignore=lambda *_: [".venv"])
    (folder / "dialogic").symlink_to(ROOT / "dialogic")
    return folder


@pytest.mark.parametrize("name", ["Dialogic.sh", "Dialogic.command"])
def test_a_launcher_opens_the_workbench(name, command, download):
    (download / ".venv").symlink_to(sys.prefix)
    server = command(program=[download / "launchers" / name], DISPLAY="", WAYLAND_DISPLAY="")
    assert server("/api/start")["studies"] == []


def test_a_launcher_explains_a_failed_install_and_tries_again_next_time(download):
    (download / "packaging/lite").mkdir(parents=True)
    shutil.copy(ROOT / "packaging/lite/pyproject.toml", download / "packaging/lite")
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(download), "PIP_CONFIG_FILE": os.devnull}
    done = subprocess.run(
        [sys.executable, download / "launchers/start.py"],
        env=os.environ | offline,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and "L'installazione non è riuscita" in done.stderr
    assert not (download / "launchers/.venv/installed.txt").exists()
