"""Times a merge of two copies of a study, at sizes ten times apart.

    python benchmarks/merging.py

In her copy, a colleague checks a fifth of the answers one at a time, and adds a tenth more. In
ours, another coder checks a quarter of those same answers, with other labels. The time includes
the backup. A merge is linear if the time for each answer does not grow with the study.
"""

import argparse
import random
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import dialogic
from dialogic.atomic import write_json
from dialogic.notices import collect_notices
from dialogic.project_files import project_file
from dialogic.provenance import Provenance
from dialogic.records import Record, complete_span
from dialogic.study.decisions import checked
from dialogic.study.files import write_study
from dialogic.study.history import acting
from dialogic.study.imports import add_records
from dialogic.study.merging import merge_study, write_copy
from dialogic.study.store import SPANS, Study


def answers(count: int, file: str) -> Iterator[Record]:
    """Seeded pairs of the example's answers, each of two spans with made-up suggestions."""
    with collect_notices():
        pool = [each.text for each in dialogic.read(project_file("examples/neighbourhood.csv"))]
    generator = random.Random(file)
    suggestion = {"label": "description", "score": 0.5}
    for number in range(count):
        first, second = generator.sample(pool, 2)
        text, cut = f"{first} {second}", len(first)
        places = {"start": 0, "end": cut}, {"start": cut + 1, "end": len(text)}
        spans = [complete_span(text, place | suggestion) for place in places]
        yield Record(text, {"respondent": f"{file} P{number}", "file": file}, spans=spans)


def check(study: Study, coder: str, numbers: range, label: str) -> None:
    with study.transaction():
        for number in numbers:
            with acting(study, coder, "label") as action:
                spans = [checked(span, label, coder) for span in study.spans(number)]
                action.put(number, SPANS, spans)


def measure(count: int, folder: Path) -> dict[str, float]:
    ours, theirs = folder / "ours.dialogic", folder / "theirs.dialogic"
    write_study(ours, answers(count, "first.csv"), Provenance())
    with closing(Study.open(ours)) as study:
        write_copy(study, theirs)
        check(study, "A", range(1, count + 1, 20), "opinion")
        with closing(Study.open(theirs)) as copy:
            check(copy, "B", range(1, count + 1, 5), "judgment")
            add_records(copy, "B", answers(count // 10, "second.csv"))
        start, cpu_start = time.perf_counter(), time.process_time()
        merged = merge_study(study, "A", theirs)
        seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    return {
        "answers": count,
        "decisions": merged.decisions["B"],
        "added": merged.added,
        "conflicts": len(merged.conflicts),
        "seconds": seconds,
        "cpu_seconds": cpu_seconds,
        "cpu_microseconds_per_answer": 1e6 * cpu_seconds / count,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--answers", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--output", type=Path, default=Path("results/merging.json"))
    arguments = parser.parse_args()
    results = []
    for count in arguments.answers:
        with tempfile.TemporaryDirectory() as folder:
            results.append(measure(count, Path(folder)))
    write_json(arguments.output, results)
    print(arguments.output.read_text())


if __name__ == "__main__":
    main()
