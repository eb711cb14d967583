"""Times the workbench on a large study, through the real server and Chromium.

    python benchmarks/workbench.py

The study's answers are seeded mixtures of the example's spans, with the model's suggestions, and
some are checked, so that each decision starts a real refit. It needs the dev extra, Linux, and
`chromium` on PATH. Memory is that of the server and its child processes together.
"""

import argparse
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from playwright.sync_api import Page, sync_playwright

import dialogic
from dialogic.atomic import write_json
from dialogic.inference.checkpoint import Checkpoint
from dialogic.project_files import project_file
from dialogic.provenance import Provenance
from dialogic.records import Record, complete_span
from dialogic.rendering.console import run_for_user
from dialogic.study.decisions import checked
from dialogic.study.files import write_study

SEARCHES = [
    {},
    {"words": "quartiere"},
    {"words": "introvabile"},
    {"words": 'comune "non c\'è"'},
    {"question": 2, "doubt": "doubtful"},
    {"family": "generative", "state": "suggested"},
    {"fields": {"zona": "centro"}, "words": "scuola"},
    {"fields": {"respondent": "P77"}},
]
# From the key going down to the frame after the one that draws the next span.
WATCH_KEYS = """async () => {
  const { session } = await import("./session.js");
  window.session = session;
  window.nextKey = () => window.timed = new Promise((resolve) => {
    addEventListener("keydown", (event) => {
      const before = JSON.stringify(session.place);
      const observer = new MutationObserver(() => {
        if (JSON.stringify(session.place) === before) return; // an earlier key was saved
        observer.disconnect();
        const refit = session.status.learning;
        requestAnimationFrame(() =>
          setTimeout(() => resolve([performance.now() - event.timeStamp, refit])));
      });
      observer.observe(document.querySelector(".text"), { childList: true });
    }, { once: true, capture: true });
  });
}"""
SEARCH = """async (filter) => {
  const { read } = await import("./server.js");
  const start = performance.now();
  await read("/search", { filter });
  return performance.now() - start;
}"""


def answers(count: int, coded: int) -> Iterator[Record]:
    example = dialogic.label(dialogic.read(project_file("examples/neighbourhood.csv")))
    pool = [span for record in example for span in record.spans]
    questions = list(dict.fromkeys(record.question for record in example))
    generator = random.Random(0)
    for number in range(count):
        text, spans = "", []
        for span in generator.sample(pool, generator.choice([1, 1, 2, 2, 3, 4])):
            place = {"start": len(text), "end": len(text) + len(span["text"])}
            text += span["text"] + " "
            spans.append(complete_span(text, {**span, **place}))
        if number < coded:
            spans = [checked(span, None, "A") for span in spans]
        person, question = divmod(number, len(questions))
        fields = {
            "respondent": f"P{person}",
            "zona": ("centro", "periferia")[person % 2],
            "età": 18 + person % 60,
            "question": questions[question],
        }
        yield Record(text.strip(), fields, "question", spans)


class Server:
    def __init__(self, study: Path) -> None:
        command = [sys.executable, "-m", "dialogic", "open", str(study), "--no-browser"]
        # With preferences of its own, on Linux, so that no name is asked and the user's stay.
        write_json(study.parent / "dialogic" / "workbench.json", {"coder": "A"})
        environment = os.environ | {"XDG_CONFIG_HOME": str(study.parent)}
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)
        assert self.process.stdout
        self.address = self.process.stdout.readline().strip()
        self.peak = 0
        threading.Thread(target=self._watch_memory, daemon=True).start()

    def _watch_memory(self) -> None:
        while self.process.poll() is None:
            with suppress(psutil.Error):
                parent = psutil.Process(self.process.pid)
                used = sum(each.memory_info().rss for each in (parent, *parent.children()))
                self.peak = max(self.peak, used)
            time.sleep(0.2)


@contextmanager
def opened(page: Page, study: Path) -> Iterator[tuple[Server, float]]:
    """With the seconds from starting the command to the first text on screen."""
    start = time.perf_counter()
    server = Server(study)
    try:
        page.goto(server.address)
        page.evaluate(
            "async () => { while (!document.querySelector('.stretch'))"
            " await new Promise(requestAnimationFrame) }"
        )
        yield server, time.perf_counter() - start
    finally:
        server.process.terminate()
        server.process.wait()


def time_keys(page: Page, count: int) -> list[tuple[float, bool]]:
    """Each key's milliseconds, and whether the learner was refitting."""
    page.evaluate(WATCH_KEYS)
    generator, times = random.Random(0), []
    for _ in range(count):
        page.evaluate("() => { nextKey() }")
        page.keyboard.press(generator.choice(["Enter", "Enter", "2", "3"]))
        times.append(page.evaluate("timed"))
        time.sleep(generator.uniform(0, 0.1))
    return times


def spread(milliseconds: list[float]) -> dict[str, float]:
    if len(milliseconds) < 2:
        return {"count": len(milliseconds)}
    p95 = statistics.quantiles(milliseconds, n=20, method="inclusive")[-1]
    return {"count": len(milliseconds), "median": statistics.median(milliseconds), "p95": p95}


def measure(page: Page, study: Path, keys: int, report: bool) -> dict[str, object]:
    with opened(page, study) as (server, seconds):
        page.get_by_text("esempi appresi").wait_for()
        times = time_keys(page, keys)
        page.get_by_text("✓ Salvato").wait_for()
        searches = [page.evaluate(SEARCH, each) for each in SEARCHES * 3]
        found: dict[str, object] = {
            "open_seconds": seconds,
            "key_ms": spread([taken for taken, _ in times]),
            "key_ms_during_refit": spread([taken for taken, refit in times if refit]),
            "search_ms": {"median": statistics.median(searches), "slowest": max(searches)},
            "peak_mb_coding": server.peak / 1e6,
        }
        if report:
            start = time.perf_counter()
            page.get_by_role("link", name="Risultati").click()
            page.locator(".findings").wait_for()
            found["report_seconds"] = time.perf_counter() - start
            found["peak_mb_with_report"] = server.peak / 1e6
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, default=100_000)
    parser.add_argument("--checked", type=int, default=500, help="answers coded beforehand")
    parser.add_argument("--keys", type=int, default=200)
    parser.add_argument("--no-report", action="store_true", help="leave out the results screen")
    parser.add_argument("--study", type=Path, help="keep the study here, and reuse it if it exists")
    parser.add_argument("-o", "--output", type=Path, default=Path("results/workbench.json"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        study = Path(folder, "large.dialogic")
        if not (built := arguments.study or study).exists():
            info = Provenance.of_model(Checkpoint(None), "it")
            write_study(built, answers(arguments.answers, arguments.checked), info)
        if built != study:
            shutil.copyfile(built, study)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 680})
        page.set_default_timeout(600_000)
        found = measure(page, study, arguments.keys, not arguments.no_report)
        settings = {"answers": arguments.answers, "checked": arguments.checked}
        settings |= {"study_mb": study.stat().st_size / 1e6, "cores": os.cpu_count()}
    write_json(arguments.output, settings | found)
    print(arguments.output.read_text())


if __name__ == "__main__":
    raise SystemExit(run_for_user(main))
