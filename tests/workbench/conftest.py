"""The real server: in this process without a model, or as the command."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlsplit

import psutil
import pytest
from studies import make_study
from support import ROOT

from dialogic.workbench.open_studies import OpenStudies, study_id
from dialogic.workbench.program.lifetime import Lifetime
from dialogic.workbench.serving import guarded_server, listen
from dialogic.workbench.suggestion_scheduler import SuggestionScheduler


class Reply(NamedTuple):
    status: int
    headers: object
    content: bytes


class Client:
    def __init__(self, address, path=None):
        parts = urlsplit(address)
        assert parts.hostname == "127.0.0.1", address
        self.address, self.port, self.token = address, parts.port, parts.query.partition("=")[2]
        self.cookie = {"Cookie": f"dialogic-{self.port}={self.token}"}
        self.path, self.coder = path, "Anna"

    @property
    def study(self):
        return f"/api/studies/{study_id(self.path.resolve())}"

    def send(self, path, body=None, headers=None, method=None):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=300)) as connection:
            method = method or ("GET" if body is None else "POST")
            connection.request(method, path, body, self.cookie if headers is None else headers)
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())

    def __call__(self, path, body=None, status=200, **headers):
        """A path that does not start with /api is the study's."""
        headers |= self.cookie | {"Content-Type": "application/json", "X-Coder": quote(self.coder)}
        path = path if path.startswith("/api") else self.study + path
        reply = self.send(path, None if body is None else json.dumps(body), headers)
        assert reply.status == status, reply.content
        return json.loads(reply.content) if "X-Suffix" not in reply.headers else reply.content

    def upload(self, name, content):
        reply = self.send("/api/uploads", content, self.cookie | {"X-Name": quote(name)})
        return json.loads(reply.content)["upload"]

    def text(self, record=None):
        return self("/text", {"record": record})["text"]

    def decide(self, text, status=200, **decision):
        made = {"record": text["record"], "seen": text["seen"]}
        return self("/decide", made | {"decision": {"kind": "label"} | decision}, status)


@pytest.fixture
def page(page):
    """At a laptop's size. A script's error or a breach of the policy fails the test."""
    faults = []
    page.set_viewport_size({"width": 1366, "height": 680})
    page.set_default_timeout(120_000)
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda each: "Security Policy" in each.text and faults.append(each.text))
    yield page
    assert (faults, page.outside) == ([], [])


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    """The server's folder for temporary files. Its preferences are kept apart too."""
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture
def server(tmp_path, monkeypatch):
    """With one study. No model starts, so that its suggestions stay as the test wrote them."""
    monkeypatch.setattr(SuggestionScheduler, "_refit", lambda self, called: False)
    with closing(OpenStudies(tmp_path / "studi")) as studies, listen(None) as listener:
        running, address = guarded_server(studies, listener, lifetime := Lifetime())
        thread = threading.Thread(target=running.run, args=([listener],))
        thread.start()
        client = Client(str(address), make_study(studies.folder / "Quartiere.dialogic"))
        client.studies, client.lifetime = studies, lifetime
        yield client
        running.should_exit = True
        thread.join()


@pytest.fixture
def command(tmp_path):
    """Runs `dialogic open`, and at the end stops it with all that it started."""

    def stop(process):
        with suppress(psutil.NoSuchProcess):
            for each in [*process.children(recursive=True), process]:
                each.kill()

    with ExitStack() as stack:

        def start(*arguments, program=(sys.executable, "-m", "dialogic", "open"), **environment):
            process = psutil.Popen(
                [*map(str, (*program, *arguments)), "--folder", str(tmp_path / "studi")],
                cwd=ROOT,
                env=os.environ | {"BROWSER": "true", "PYTHONUNBUFFERED": ""} | environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                text=True,
            )
            stack.enter_context(process)
            stack.callback(stop, process)
            study = next((each for each in arguments if str(each).endswith(".dialogic")), None)
            client = Client(process.stdout.readline().strip(), study and Path(study))
            client.process = process
            return client

        yield start
