"""Times a report with two comparisons, beside an earlier release's report without tests.

    mkdir old && git archive 479e1d7 | tar -x -C old
    python benchmarks/report_speed.py old

Each is a whole process, on the same seeded survey of invented answers. Needs Linux or macOS.
"""

import argparse
import os
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

from timing import time_python

from dialogic.atomic import write_json
from dialogic.inference.repertoires import LABELS
from dialogic.records import Record, complete_span
from dialogic.rendering.console import run_for_user
from dialogic.rendering.tables import ReportTable

ROOT = Path(__file__).resolve().parent.parent
WORDS = ["la", "di", "che", "non", "più", "casa", "scuola", "quartiere", "servizio", "bisogna"]
# The questions that each respondent answers, and the columns to compare.
SURVEYS = {
    "one answer each": (1, ("ruolo", "sesso")),
    "four answers each": (4, ("ruolo", "domanda")),
}


def write_survey(path: Path, answers: int, questions: int) -> None:
    generator = random.Random(0)
    alternatives = [{"label": label, "score": 0.1} for label in LABELS[:4]]
    with path.open("w", encoding="utf-8") as file:
        for number in range(answers):
            person, question = divmod(number, questions)
            text, spans = "", []
            for _ in range(generator.choice([1, 1, 2, 2, 3, 4])):
                piece = " ".join(generator.choices(WORDS, k=generator.randint(4, 22))) + "."
                span = {"start": len(text), "end": len(text + piece), "score": 0.4}
                text += piece + " "
                chosen = {"label": generator.choice(LABELS), "alternatives": alternatives}
                spans.append(complete_span(text, span | chosen))
            fields = {
                "respondent": f"P{person}",
                "ruolo": ("docente", "genitore", "studente")[person % 3],
                "sesso": "FM"[person % 2],
                "domanda": f"Domanda {question + 1}",
            }
            print(Record(text.strip(), fields, spans=spans).to_json(), file=file)


def timed(source: Path, *arguments: object) -> tuple[float, float]:
    """Wall-clock and processor seconds of the command, run from this source tree."""
    run = time_python("-m", "dialogic", *arguments, source=source, stderr=subprocess.DEVNULL)
    return run.seconds, run.cpu_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path, help="a folder with the earlier release's source")
    parser.add_argument("--answers", type=int, default=20_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("-o", "--output", type=Path, default=Path("results/report_speed.json"))
    arguments = parser.parse_args()
    seconds = {}
    for name, (questions, columns) in SURVEYS.items():
        with tempfile.TemporaryDirectory() as folder:
            write_survey(survey := Path(folder, "survey.jsonl"), arguments.answers, questions)
            command = ["report", survey, *(f"--by={column}" for column in columns)]
            runs: dict[str, list[tuple[float, float]]] = {"release": [], "now": []}
            for run in range(arguments.runs):
                for system, source in (("release", arguments.release), ("now", ROOT)):
                    output = Path(folder, f"{system}-{run}.html")
                    runs[system].append(timed(source, *command, "-o", output))
        seconds[name] = {
            f"{system}, {clock}": statistics.median(each[at] for each in times)
            for at, clock in enumerate(("wall", "processor"))
            for system, times in runs.items()
        }
    settings = {"answers": arguments.answers, "runs": arguments.runs, "cores": os.cpu_count()}
    write_json(arguments.output, {**settings, "median_seconds": seconds})
    rows = [[name, *found.values()] for name, found in seconds.items()]
    print(ReportTable("Median seconds", ["survey", *seconds[name]], rows, digits=1).markdown())


if __name__ == "__main__":
    raise SystemExit(run_for_user(main))
