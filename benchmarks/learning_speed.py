"""Times a refit, and `dialogic suggest` as a whole process, with the features cached.

    python benchmarks/learning_speed.py data/repertoires

The texts are those of learning.py, whose features it shares. They are repeated, each time under
new questions, up to the size. A tenth of them is checked. Needs Linux or macOS.
"""

import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from learning_replay import Scores, drawn, split, table
from learning_studies import Study, new_parser, open_store, read_studies

from dialogic.atomic import write_json
from dialogic.embeddings.store import PieceStore
from dialogic.learning.learner import Learner
from dialogic.records import Record
from dialogic.rendering.console import run_for_user

CHECKS, ON_SCREEN = 1000, 50  # spans
CHECKED_SHARE = 0.1
# A process inherits its parent's peak memory, so a small one stands between.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stderr=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


def time_refit(study: Study, store: PieceStore, draw: int) -> Scores:
    checked, rest = drawn(study, CHECKS, draw)
    shown = [replace(record, spans=[]) for record in split(rest, ON_SCREEN)[0]]
    start, processor = time.perf_counter(), time.process_time()
    list(Learner(checked, store).suggest(shown))
    return {"seconds": time.perf_counter() - start, "processor": time.process_time() - processor}


def repeated(study: Study, suggested: Study, spans: int) -> Iterator[Record]:
    generator = random.Random(0)
    for wave in count():
        for pair in generator.sample(list(zip(study, suggested, strict=True)), len(study)):
            record = pair[generator.random() > CHECKED_SHARE]
            yield replace(record, fields={"question": f"{record.question} ({wave})"})
            if (spans := spans - len(record.spans)) <= 0:
                return


def time_command(source: Path, store: PieceStore) -> Scores:
    command = [sys.executable, "-m", "dialogic", "suggest", str(source), "--backend", "onnx"]
    output = source.with_name("out.jsonl")
    command += ["-o", str(output), "--model", str(store.checkpoint.folder)]
    cache = {"DIALOGIC_CACHE": str(store.folder.parent)}
    start = time.perf_counter()
    usage = subprocess.check_output(
        [sys.executable, "-c", MEASURE, *command], env=os.environ | cache
    )
    seconds = time.perf_counter() - start
    output.unlink()
    processor, peak = map(float, usage.split())
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return {"seconds": seconds, "processor": processor, "megabytes": megabytes}


def median_of(runs: list[Scores]) -> Scores:
    return {name: round(statistics.median(run[name] for run in runs), 2) for name in runs[0]}


def main() -> None:
    parser = new_parser(__doc__, "learning_speed.json")
    parser.add_argument("--spans", type=int, default=10_000, help="and ten times that, once")
    arguments = parser.parse_args()
    store = open_store(arguments)
    study = [record for each in read_studies(arguments.folder)[1].values() for record in each]
    Learner(study, store)  # so that the analysts' cuts are cached too
    suggested = list(Learner([], store).suggest(replace(record, spans=[]) for record in study))
    results = {"refit": median_of([time_refit(study, store, draw) for draw in range(5)])}
    with TemporaryDirectory() as folder:
        source = Path(folder, "study.jsonl")
        for spans, runs in ((arguments.spans, 3), (10 * arguments.spans, 1)):
            with source.open("w", encoding="utf-8") as file:
                file.writelines(f"{x.to_json()}\n" for x in repeated(study, suggested, spans))
            results[f"{spans} spans"] = median_of(
                [time_command(source, store) for _ in range(runs)]
            )
    write_json(arguments.output, {"model": store.checkpoint.identifier, **results})
    print(table("With the features cached", results))


if __name__ == "__main__":
    raise SystemExit(run_for_user(main))
