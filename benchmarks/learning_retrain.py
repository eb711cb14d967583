"""Runs `dialogic retrain` on the checks of the replay's first draw, beside `suggest`.

    python benchmarks/learning_retrain.py data/repertoires

It needs the full install. Stopped, it goes on from the last epoch.
"""

import json
from pathlib import Path

from learning_replay import Scores, drawn, score_labels
from learning_studies import TWO_CODERS, Study, new_parser, open_store, read_studies

from dialogic import cli
from dialogic.atomic import write_json, write_text
from dialogic.embeddings.store import PieceStore
from dialogic.inference.checkpoint import Checkpoint
from dialogic.inference.errors import InputError
from dialogic.learning.learner import Learner
from dialogic.rendering.console import run_for_user
from dialogic.rendering.tables import ReportTable

SIZES = 200, 500, 1000


def retrain(checked: Study, start: Checkpoint, folder: Path) -> bool:
    """Whether the command kept the model that it started from."""
    study, outcome = folder.with_suffix(".jsonl"), folder / "retrain_results.json"
    if not outcome.exists():
        folder.mkdir(parents=True, exist_ok=True)
        write_text(study, "".join(f"{record.to_json()}\n" for record in checked))
        if cli.main(["retrain", str(study), "-o", str(folder), "--model", str(start.folder)]):
            raise InputError(f"retrain failed on {study}.")
    return bool(json.loads(outcome.read_bytes())["kept_start"])


def compare(checked: Study, rest: Study, store: PieceStore, model: Path) -> dict[str, Scores]:
    retrained = PieceStore(Checkpoint(model), "onnx", folder=store.folder)
    learners = {
        "no checks": Learner([], store),
        "suggest": Learner(checked, store),
        "retrain": Learner([], retrained),
        "retrain, then suggest": Learner(checked, retrained),
    }
    return {name: score_labels(learner, rest) for name, learner in learners.items()}


def main() -> None:
    parser = new_parser(__doc__, "learning_retrain.json")
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES, help="in checked spans")
    arguments = parser.parse_args()
    store = open_store(arguments)
    study = read_studies(arguments.folder)[1][TWO_CODERS]
    points, kept = {}, {}
    for size in arguments.sizes:
        checked, rest = drawn(study, size, 0)
        model = arguments.work / f"{store.checkpoint.identifier}-{size}"
        kept[size] = retrain(checked, store.checkpoint, model)
        points[size] = compare(checked, rest, store, model)
    results = {"model": store.checkpoint.identifier, "study": TWO_CODERS, "kept_start": kept}
    write_json(arguments.output, results | {"checks": points})
    rows = [[size, *(x["accuracy"] for x in point.values())] for size, point in points.items()]
    print(ReportTable("Accuracy", ["checks", *points[arguments.sizes[0]]], rows).markdown())


if __name__ == "__main__":
    raise SystemExit(run_for_user(main))
