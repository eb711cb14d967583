"""Times `dialogic topics` as a whole process, on one meeting and on ten times as much.

python benchmarks/topics.py data/topics/meetings_test.jsonl
"""

import argparse
import sys
import tempfile
from pathlib import Path

from timing import time_python

from dialogic.atomic import write_json
from dialogic.inference.onnx_backend import usable_cores
from dialogic.rendering.console import run_for_user
from dialogic.topics.experiments.corpora.corpus import read_segmented, sentences_of

ROOT = Path(__file__).resolve().parent.parent


def timed(path: Path) -> dict[str, float]:
    run = time_python("-m", "dialogic", "topics", path)
    return {"words": len(path.read_text(encoding="utf-8").split()), **run.clocks()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("meetings", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "results/topics_speed.json")
    arguments = parser.parse_args()
    meetings = ["\n".join(sentences_of(each)) for each in read_segmented(arguments.meetings)]
    median = sorted(meetings, key=len)[len(meetings) // 2]
    # Other meetings, since a turn that comes twice is encoded once.
    tenfold = "\n".join(meetings)[: 10 * len(median)].rpartition("\n")[0]
    with tempfile.TemporaryDirectory() as scratch:
        short, one, ten = (Path(scratch, f"{name}.txt") for name in ("short", "one", "ten"))
        for path, text in ((short, median[:500]), (one, median), (ten, tenfold)):
            path.write_text(text, encoding="utf-8")
        timed(short)  # the first run downloads the encoder, and builds its graph
        runs = {"start": timed(short), "meeting": timed(one), "ten meetings": timed(ten)}
    write_json(arguments.output, {"cores": usable_cores(), **runs})
    print(arguments.output.read_text())


if __name__ == "__main__":
    sys.exit(run_for_user(main))
