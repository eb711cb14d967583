"""Replays an analyst, and scores what is suggested for the texts that she has not checked.

    python benchmarks/learning.py data/repertoires

The plot also has the points of learning_retrain.py, if those were measured on the same model.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from learning_replay import (
    DRAWS,
    Scores,
    compare_cuts,
    compare_orders,
    drawn,
    label_scores,
    labelled,
    mean_of,
    score_labels,
    standard_error,
    table,
)
from learning_studies import Study, new_parser, open_store, read_studies

from dialogic.atomic import write_json
from dialogic.embeddings.store import PieceStore
from dialogic.learning.learner import Learner
from dialogic.rendering.console import run_for_user
from dialogic.training.plots import new_figure, save_figure

CHECKS = 0, 5, 20, 50, 100, 200, 500, 1000, 2000
CUT_CHECKS = 200, 1000
MEASURES = {"accuracy": "Right label", "top5": "Right label among the first five"}


def curve(study: Study, store: PieceStore) -> dict[str, Scores]:
    """Each point has the model's own scores on the same unchecked texts beside it."""
    alone = dict(zip(map(id, study), labelled(Learner([], store), study), strict=True))
    points = {}
    for checks in CHECKS:
        draws = []
        for draw in range(DRAWS):
            checked, rest = drawn(study, checks, draw)
            learner = Learner(checked, store)
            before = label_scores((alone[id(record)] for record in rest), rest)
            scores = score_labels(learner, rest) if checks else before
            scores = scores | {f"no_checks_{name}": value for name, value in before.items()}
            draws.append(
                scores | ({"estimate": learner.estimate.after} if learner.estimate else {})
            )
        error = standard_error([each["accuracy"] for each in draws])
        points[str(checks)] = mean_of(draws) | {"accuracy_error": error}
    return points


def plot(studies: Mapping[str, Any], retrained: Mapping[str, Any], path: Path) -> None:
    figure = new_figure(10, 6.5)
    grid = figure.subplots(len(MEASURES), len(studies), sharex=True, sharey="row")
    for row, (measure, title) in zip(grid, MEASURES.items(), strict=True):
        for axes, (name, study) in zip(row, studies.items(), strict=True):
            for key, label, style in (
                (measure, "suggest", "o-C0"),
                (f"no_checks_{measure}", "no checks, on the same texts", "--k"),
            ):
                values = [point[key] for point in study["curve"].values()]
                axes.plot(list(map(int, study["curve"])), values, style, label=label, markersize=4)
            if retrained.get("study") == name:
                points = retrained["checks"]
                values = [point["retrain"][measure] for point in points.values()]
                axes.plot(list(map(int, points)), values, "sC1", label="retrain, first draw")
            axes.grid(alpha=0.3)
        row[0].set_ylabel(title)
    for top, bottom, name in zip(grid[0], grid[-1], studies, strict=True):
        top.set_title(name)
        bottom.set_xlabel("Checked spans")
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    save_figure(figure, path)


def main() -> None:
    parser = new_parser(__doc__, "learning.json")
    parser.add_argument("--plot", type=Path, default=Path("docs/images/learning.png"))
    parser.add_argument("--retrained", type=Path, default=Path("results/learning_retrain.json"))
    arguments = parser.parse_args()
    store = open_store(arguments)
    studies = {}
    for name, study in read_studies(arguments.folder)[1].items():
        points, orders = curve(study, store), compare_orders([study], store)
        cuts = {checks: compare_cuts(study, store, checks) for checks in CUT_CHECKS}
        sizes = {"texts": len(study), "spans": sum(len(record.spans) for record in study)}
        studies[name] = sizes | {"curve": points, "cuts": cuts, "orders": orders}
        tables = {"checks": points, "orders": orders}
        tables |= {f"cuts after {checks:,} checks": scores for checks, scores in cuts.items()}
        for title, rows in tables.items():
            print(table(f"{name}: {title}", rows), end="\n\n", flush=True)
    write_json(
        arguments.output, {"model": store.checkpoint.identifier, "draws": DRAWS, "studies": studies}
    )
    retrained = json.loads(arguments.retrained.read_bytes()) if arguments.retrained.exists() else {}
    plot(
        studies,
        retrained if retrained.get("model") == store.checkpoint.identifier else {},
        arguments.plot,
    )


if __name__ == "__main__":
    raise SystemExit(run_for_user(main))
