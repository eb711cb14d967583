"""Times `dialogic convert` between JSONL and .xlsx.

    python benchmarks/convert.py

The answers are real, with their analysts' cuts. Scores and fields are drawn at random, so that
no model has to run.
"""

import json
import os
import platform
import random
import subprocess
import tempfile
from argparse import ArgumentParser
from pathlib import Path

from timing import time_python

from dialogic.atomic import write_json
from dialogic.files.coded import read_coded
from dialogic.files.writing import write_records
from dialogic.inference.repertoires import LABELS
from dialogic.provenance import Provenance
from dialogic.records import Record, complete_span

ROOT = Path(__file__).parent.parent


def labelled_answers(corpora: Path, count: int) -> list[Record]:
    generator = random.Random(0)
    files = (read_coded(corpora / name) for name in ("interviews.xlsx", "hyperion.xlsx"))
    answers = []
    for number, coded in enumerate([each for file in files for each in file.records][:count]):
        spans = []
        for span in coded.spans:
            scores = sorted((round(generator.random() / 3, 4) for _ in range(5)), reverse=True)
            first, *others = (
                {"label": label, "score": score}
                for label, score in zip(generator.sample(LABELS, 5), scores, strict=True)
            )
            place = {"start": span["start"], "end": span["end"]}
            spans.append(complete_span(coded.text, place | first | {"alternatives": others}))
        fields = {
            "id": f"R{number:05}",
            "ruolo": generator.choice(["docente", "studente", "genitore"]),
            "età": generator.randrange(18, 80),
            "domanda": coded.question,
        }
        answers.append(Record(coded.text, fields, "domanda", spans))
    return answers


def convert(given: Path, output: Path) -> dict[str, float]:
    """Time the whole command."""
    output.unlink(missing_ok=True)
    command = "-m", "dialogic", "convert", given, "-o", output
    bytecode = {"PYTHONPYCACHEPREFIX": str(output.parent / "cache"), "PYTHONDONTWRITEBYTECODE": ""}
    run = time_python(*command, env=os.environ | bytecode, stderr=subprocess.DEVNULL)
    return run.clocks()


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, default=ROOT / "data" / "repertoires")
    parser.add_argument("--answers", type=int, default=20_000)
    parser.add_argument("--repeats", type=int, default=1, help="the quickest run counts")
    parser.add_argument("--output", type=Path, default=ROOT / "results" / "convert.json")
    arguments = parser.parse_args()

    answers = labelled_answers(arguments.corpora, arguments.answers)
    results: dict[str, object] = {
        "answers": len(answers),
        "spans": sum(len(answer.spans) for answer in answers),
        "machine": f"{platform.platform()}, {os.cpu_count()} cores",
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_records(folder / "few.jsonl", answers[:5].copy, Provenance())
        convert(folder / "few.jsonl", folder / "few.xlsx")  # so that no timed run compiles a module
        convert(folder / "few.xlsx", folder / "few-again.jsonl")
        write_records(folder / "answers.jsonl", answers.copy, Provenance())
        for step, given, output in (
            ("jsonl_to_xlsx", "answers.jsonl", "answers.xlsx"),
            ("xlsx_to_jsonl", "answers.xlsx", "again.jsonl"),
        ):
            runs = [convert(folder / given, folder / output) for _ in range(arguments.repeats)]
            results[step] = min(runs, key=lambda run: run["seconds"])
        lines = (
            (folder / each).read_bytes().splitlines() for each in ("answers.jsonl", "again.jsonl")
        )
        results["reads_back_exactly"] = all(
            json.loads(was) == json.loads(now) for was, now in zip(*lines, strict=True)
        )
    write_json(arguments.output, results)
    print(arguments.output.read_text())


if __name__ == "__main__":
    main()
