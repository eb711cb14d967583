"""The workbench as a program: starting twice, stopping, failing, and a clone's launchers."""

import errno
import os
import runpy
import shutil
import subprocess
import sys
import time
from uuid import uuid4

import pytest
from browsing import assert_accessible, click, enter, labels, press
from playwright.sync_api import expect
from studies import make_study
from support import ROOT

from dialogic import __version__
from dialogic.study.files import read_study
from dialogic.workbench.program import lifetime as lifetimes
from dialogic.workbench.program.lifetime import Lifetime
from dialogic.workbench.program.log import log_path
from dialogic.workbench.wording import as_problem

HOUR = 3600


def until(condition, pause=time.sleep):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        pause(0.05)
    return found


@pytest.fixture
def clock(monkeypatch):
    class Clock:
        now = 0

        def monotonic(self):
            return self.now

        def runs(self, lifetime, seconds):
            """Whether it is still going after so long awake."""
            for _ in range(seconds):
                self.now += 1
                over = lifetime.is_over()
            return not over

    monkeypatch.setattr(lifetimes, "time", clock := Clock())
    return clock


def test_a_silent_tab_keeps_the_server_and_the_last_goodbye_starts_the_wait(clock):
    lifetime, first, second = Lifetime(600), uuid4(), uuid4()
    lifetime.tab_is_open(first)
    lifetime.tab_is_open(second)
    lifetime.tab_closed(first)
    assert clock.runs(lifetime, 7 * HOUR)
    with lifetime.answering():
        lifetime.tab_closed(second)
        lifetime.tab_is_open(second)  # a heartbeat that came late
    assert clock.runs(lifetime, 599)
    assert not clock.runs(lifetime, 2)


def test_it_outlasts_a_sleep_and_not_a_browser_that_crashed(clock):
    (lifetime := Lifetime(600)).tab_is_open(uuid4())
    clock.now += 48 * HOUR
    assert clock.runs(lifetime, 8 * HOUR)
    assert not clock.runs(lifetime, 2)


@pytest.mark.parametrize("quitting", [False, True])
def test_it_finishes_what_it_was_asked_before_it_stops(clock, quitting):
    lifetime = Lifetime(600)
    with lifetime.answering():
        lifetime.quitting = quitting
        assert clock.runs(lifetime, HOUR)
    assert lifetime.is_over() == quitting


def test_a_plain_server_never_stops_unasked(clock):
    assert clock.runs(Lifetime(), 9 * HOUR)


def test_the_log_says_where_and_quotes_nothing():
    secret = "Mi chiamo Bianchi"
    try:
        try:
            raise OSError(errno.EIO, "Input/output error", f"{secret}.docx")
        except OSError:
            int(secret)
    except ValueError as error:
        assert str(log_path()) in str(as_problem(error))
    log = log_path().read_text()
    assert "Bianchi" not in log and __version__ in log
    assert "ValueError" in log and "Input/output error" in log and "test_the_log_says" in log


def test_the_server_stays_through_a_reload_and_stops_after_the_tab_has_gone(page, server):
    page.unroute_all()  # a request that waits for a route is lost with its page
    with page.expect_response("**/api/presence/*"):
        page.goto(server.address)
    expect(page.locator("#version")).to_have_text(__version__)
    with page.expect_response(lambda reply: reply.request.method == "PUT"):
        page.reload()
    server.lifetime.linger_seconds = 0
    page.wait_for_timeout(2500)
    assert not server.lifetime.ended
    page.close(run_before_unload=True)
    until(lambda: server.lifetime.ended)


def test_quit_saves_first_and_leaves_no_text_on_screen(page, server):
    enter(page, server)
    press(page, "2")
    click(page, "Esci")
    expect(page.locator("h1")).to_have_text("Dialogic è chiuso")
    until(lambda: server.lifetime.ended)
    press(page, "1")
    assert labels(read_study(server.path)[0]) == ["comment"]
    assert "piazza" not in page.locator("body").inner_text()
    assert_accessible(page)


def test_quit_asks_when_a_decision_cannot_be_saved(page, server):
    enter(page, server)
    page.route("**/decide", lambda route: route.abort())
    press(page, "2")
    expect(page.locator("#saved")).to_have_text("Non salvato")
    click(page, "Esci")
    expect(page.get_by_role("dialog")).to_contain_text("andranno perse")
    click(page, "Lascia stare")
    assert not server.lifetime.quitting


@pytest.fixture
def opened(tmp_path):
    """A browser that only notes what it was given."""
    (script := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" >> {tmp_path}/opened\n')
    script.chmod(0o755)
    (notes := tmp_path / "opened").touch()
    return str(script), lambda: notes.read_text().split()


def test_a_second_start_opens_its_study_in_the_first(command, page, opened, tmp_path):
    browser, given = opened
    model = "--model", tmp_path / "none"
    first = command(*model, BROWSER=browser)
    first("/api/preferences", {"coder": "Anna"})
    until(given)
    second = command(make_study(tmp_path / "Perché sì.dialogic"), *model, BROWSER=browser)
    assert (second.process.wait(60), second.address) == (0, first.address)
    page.goto(until(lambda: given()[1:])[0])
    expect(page.locator(".study-name")).to_have_text("Perché sì")
    page.reload()
    expect(page.locator(".study-name")).to_have_text("Perché sì")
    click(page, "Esci")
    assert first.process.wait(60) == 0


@pytest.mark.slow
def test_a_start_after_a_kill_serves_and_a_bad_file_is_explained_in_italian(command, tmp_path):
    killed = command()
    killed.process.kill()
    killed.process.wait()
    (bad := tmp_path / "rotto.dialogic").write_text("Mi chiamo Bianchi e abito qui. " * 50)
    start = [sys.executable, "-m", "dialogic.desktop", "--detach", bad]

    def refused():
        arguments = [*start, "--folder", tmp_path / "studi"]
        done = subprocess.run(arguments, capture_output=True, text=True, cwd=ROOT, env=importable())
        assert done.returncode == 2 and "Traceback" not in done.stderr
        assert "Dialogic non è riuscito ad avviarsi. «rotto.dialogic»" in done.stderr

    refused()
    assert (server := command()).token != killed.token
    refused()  # by the one that runs
    assert server("/api/start")["version"] == __version__
    assert "InputError" in log_path().read_text() and "Bianchi" not in log_path().read_text()


def importable(*first):
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [*first, ROOT])), "BROWSER": "true"}


@pytest.mark.slow
def test_a_library_that_does_not_load_is_explained_and_logged(python, tmp_path):
    (tmp_path / "pydantic.py").write_text("raise ImportError('DLL load failed')")
    said = python("-m", "dialogic.desktop", "--detach", env=importable(tmp_path), status=3).err
    assert "Installalo di nuovo" in said and str(log_path()) in said
    assert "DLL load failed" in log_path().read_text()


@pytest.mark.slow
def test_an_upgrade_can_stop_the_one_that_runs(python, tmp_path):
    settings = importable() | {"HOME": str(tmp_path)}
    start = [sys.executable, "-m", "dialogic.desktop"]
    with subprocess.Popen(start, env=settings, stdout=subprocess.PIPE) as running:
        try:
            assert running.stdout.readline().startswith(b"http://")
            python("-m", "dialogic.desktop", "--quit", env=settings)
            assert running.wait(60) == 0
        finally:
            running.kill()
    python("-m", "dialogic.desktop", "--quit", env=settings)  # and with none, nothing happens


@pytest.fixture
def clone(tmp_path):
    """The project's folder as a user unpacks it."""
    folder = tmp_path / "La mia cartella è qui"
    shutil.copytree(ROOT / "launchers", folder / "launchers", ignore=lambda *_: [".venv"])
    shutil.copytree(ROOT / "packaging/lite", folder / "packaging/lite")
    (folder / "dialogic").symlink_to(ROOT / "dialogic")
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Dialogic.sh", "Dialogic.command"])
def test_a_launcher_ends_and_leaves_the_workbench_running(name, command, clone):
    (clone / ".venv").symlink_to(sys.prefix)
    server = command(program=[clone / "launchers" / name], DISPLAY="", WAYLAND_DISPLAY="")
    try:
        assert server.process.wait(60) == 0
        assert server("/api/start")["studies"] == []
    finally:
        server("/api/quit", {})


@pytest.mark.slow
def test_a_launcher_explains_a_failed_install_and_tries_again_next_time(python, clone):
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(clone), "PIP_CONFIG_FILE": os.devnull}
    said = python(clone / "launchers/start.py", env=offline, status=1).err
    assert "L'installazione non è riuscita" in said
    assert not (clone / "launchers/.venv/installed.txt").exists()


@pytest.mark.parametrize(
    "found,macos,machine,newest",
    [(15, "", "x86_64", 14), (14, "15.1", "x86_64", 13), (14, "13.6", "arm64", 13)],
)
def test_a_launcher_says_that_its_python_is_too_new(
    clone, monkeypatch, found, macos, machine, newest
):
    start = runpy.run_path(clone / "launchers/start.py")
    with monkeypatch.context() as patch, pytest.raises(SystemExit) as refusal:
        patch.setattr("platform.mac_ver", lambda: (macos, "", machine))
        patch.setattr("platform.machine", lambda: machine)
        patch.setattr(sys, "version_info", (3, found, 0))
        start["main"]()
    assert f"Python 3.{found} è troppo recente" in str(refusal.value)
    assert f"Installa Python 3.{newest}" in str(refusal.value)
