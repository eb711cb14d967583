"""Times a report with two comparisons.

Each run is a whole process, on the same seeded survey of invented answers. Needs Linux or macOS.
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


def timed(*arguments: object) -> tuple[float, float]:
    """Wall-clock and processor seconds of the command."""
    run = time_python("-m", "dialogic", *arguments, source=ROOT, stderr=subprocess.DEVNULL)
    return run.seconds, run.cpu_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, default=20_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("-o", "--output", type=Path, default=Path("results/report_speed.json"))
    arguments = parser.parse_args()
    seconds = {}
    for name, (questions, columns) in SURVEYS.items():
        with tempfile.TemporaryDirectory() as folder:
            write_survey(survey := Path(folder, "survey.jsonl"), arguments.answers, questions)
            command = ["report", survey, *(f"--by={column}" for column in columns)]
            outputs = (Path(folder, f"{run}.html") for run in range(arguments.runs))
            runs = [timed(*command, "-o", output) for output in outputs]
        seconds[name] = {
            clock: statistics.median(each[at] for each in runs)
            for at, clock in enumerate(("wall", "processor"))
        }
    settings = {"answers": arguments.answers, "runs": arguments.runs, "cores": os.cpu_count()}
    write_json(arguments.output, {**settings, "median_seconds": seconds})
    rows = [[name, *found.values()] for name, found in seconds.items()]
    print(ReportTable("Median seconds", ["survey", *seconds[name]], rows, digits=1).markdown())


if __name__ == "__main__":
    raise SystemExit(run_for_user(main))
