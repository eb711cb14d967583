"""What an analyst does in a running workbench, as the requests that her page sends."""

import json
import time
import zipfile
from collections.abc import Callable
from contextlib import closing
from http.client import HTTPConnection
from io import BytesIO
from typing import Any, TypeVar
from urllib.parse import parse_qs, urlsplit

from lock import HERE

STUDY = "Perché la città"
_SURVEY = HERE.parent / "examples" / "answers.csv"
_PATIENCE_SECONDS = 600
T = TypeVar("T")


def check(what: str, holds: object) -> None:
    if not holds:
        raise SystemExit(f"FAILED: {what}")
    print(f"ok: {what}", flush=True)


def until(what: str, condition: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (found := condition()) and time.monotonic() < deadline:
        time.sleep(0.3)
    check(what, found)
    assert found
    return found


class Workbench:
    def __init__(self, address: str) -> None:
        parts = urlsplit(address)
        query = parse_qs(parts.query)
        self.port, self.token = parts.port, query["token"][0]
        self.study = query.get("study", [""])[0]

    def send(self, path: str, body: object = None) -> bytes:
        headers = {"Content-Type": "application/json", "X-Coder": "Anna", "X-Name": _SURVEY.name}
        content = body if body is None or isinstance(body, bytes) else json.dumps(body)
        method = "GET" if body is None else "POST"
        with closing(HTTPConnection("127.0.0.1", self.port, _PATIENCE_SECONDS)) as server:
            server.request(method, f"/api{path}?token={self.token}", content, headers)
            response = server.getresponse()
            if response.status != 200:
                raise SystemExit(f"FAILED: {path}: {response.read()!r}")
            return response.read()

    def ask(self, path: str, body: object = None) -> Any:
        return json.loads(self.send(path, body))

    def first_text(self) -> Any:
        return self.ask(f"/studies/{self.study}/text", {"record": 1})["text"]

    def is_running(self) -> bool:
        try:
            return bool(self.send("/start"))
        except OSError:
            return False

    def import_and_code(self) -> None:
        files = [{"upload": self.ask("/uploads", _SURVEY.read_bytes())["upload"]}]
        self.study = self.ask("/studies", {"name": STUDY, "files": files})["id"]

        def is_labelled() -> bool:
            status = self.ask(f"/studies/{self.study}")["status"]
            if status["problem"]:
                raise SystemExit(f"FAILED: {status['problem']}")
            return status["totals"]["texts"] == 6 and not status["totals"]["waiting"]

        until("a survey is imported, and the model labels it", is_labelled)
        decision = {"kind": "label", "label": "proposal"}
        made = {"record": 1, "seen": self.first_text()["seen"], "decision": decision}
        self.ask(f"/studies/{self.study}/decide", made)
        self.find_the_decision("a span is coded")

    def find_the_decision(self, what: str) -> None:
        (self.study,) = [each["id"] for each in self.ask("/start")["studies"]]
        span = self.first_text()["spans"][0]
        check(what, span["label"] == "proposal" and span["checked"])

    def download_a_report(self) -> None:
        content = self.send(
            f"/studies/{self.study}/download", {"what": "report", "suffix": ".docx"}
        )
        with zipfile.ZipFile(BytesIO(content)) as report:
            pictures = [name for name in report.namelist() if name.endswith(".png")]
            words = report.read("word/document.xml")
        check("a Word report has its text and figures", pictures and b"repertori" in words)

    def quit(self) -> None:
        self.ask("/quit", {})
        until("Esci stops it", lambda: not self.is_running())
