"""The thesis's experiments: the pair method, trained once for each combination of some flags."""

import hashlib
import json
import time
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial import distance

from ...atomic import write_json
from ...inference.errors import InputError
from ...inference.message import gettext
from ...rendering.tables import ReportTable
from ...training.plots import new_figure, save_figure
from ..segmenter.cutting import TopicSegmenter
from .arguments import MRPC, TopicArguments
from .comparison import validate
from .corpora.data import load_documents, load_pairs
from .corpora.streams import validators
from .training.pair import THESIS_RULE, pair_scores, train_pair_model

_REPEATS = ("fold", "seed")  # trials that differ only in these are averaged
_IDEAL = (0, 1, 1)  # no time, and perfect accuracy and F1
_DISTANCES = {
    "euclidean": distance.euclidean,
    "cosine": distance.cosine,
    "manhattan": distance.cityblock,
    "minkowski": lambda one, other: distance.minkowski(one, other, 3),
}


def run_sweep(command: Sequence[str], arguments: TopicArguments) -> dict[str, Any]:
    """Train and score the pair method for each combination of the swept flags.

    `command` is the script's own arguments, to which each trial adds its flags.
    """
    grid = {}
    for entry in arguments.experiment.sweep:
        name, _, values = entry.partition("=")
        if not values:
            raise InputError(
                gettext(
                    '--sweep takes flags with values, like num_pairs=500,1000: "{entry}".',
                    entry=entry,
                )
            )
        grid[name] = values.split(",")
    choices = [dict(zip(grid, own, strict=True)) for own in product(*grid.values())]
    parsed = [  # all of them first, so that a wrong value shows before any training
        TopicArguments.parse([*command, *(f"--{name}={x}" for name, x in own.items())])
        for own in choices
    ]
    trials: list[dict[str, Any]] = [
        {"flags": own, **_trial(each)} for own, each in zip(choices, parsed, strict=True)
    ]
    groups: dict[str, list[dict[str, Any]]] = {}
    for trial in trials:
        varied = (f"{name}={x}" for name, x in trial["flags"].items() if name not in _REPEATS)
        groups.setdefault(" ".join(varied) or "all", []).append(trial)
    names = [name for name in trials[0] if name != "flags"]
    means = {
        group: {
            "trials": len(own),
            **{name: float(np.mean([each[name] for each in own])) for name in names},
            "pair_accuracy_deviation": float(np.std([each["pair_accuracy"] for each in own])),
        }
        for group, own in groups.items()
    }
    split = arguments.experiment.sweep_split
    if split == "validation":  # a test split only reports
        for own, ranks in zip(means.values(), rank(list(means.values())), strict=True):
            own.update(ranks)
    return {"split": split, "means": means, "trials": trials}


def _trial(arguments: TopicArguments) -> dict[str, float]:
    """A finished trial is read back, so a sweep goes on where it stopped."""
    data, training, split = arguments.data, arguments.training, arguments.experiment.sweep_split
    pairs = load_pairs(data, arguments.pair, training.seed)
    identity = ascii((arguments[:3], training.to_json_string(), split, pairs))
    folder = Path(str(training.output_dir), hashlib.sha256(identity.encode()).hexdigest()[:12])
    if (path := folder / "trial.json").exists() and not training.overwrite_output_dir:
        return dict(json.loads(path.read_bytes()))
    start = time.perf_counter()
    classifier = train_pair_model(arguments, pairs, folder)
    scores = {"seconds": time.perf_counter() - start}
    scores |= {f"pair_{k}": x for k, x in pair_scores(classifier, getattr(pairs, split)).items()}
    if data.scenario != MRPC:
        passages = getattr(load_documents(data), split)
        streams = validators(data.scenario, passages, data.streams, data.split_seed)[data.scenario]
        exact = validate(TopicSegmenter(classifier, THESIS_RULE), streams)["tolerance"]["0"]
        scores |= {f"stream_{name}": exact[name] for name in ("precision", "recall", "f1")}
    if training.process_index == 0:
        write_json(path, scores)
    return scores


def rank(rows: Sequence[Mapping[str, float]]) -> list[dict[str, int]]:
    """Equation 5.1's places from 1, by each distance. The thesis's final rank is the cosine's."""
    times = np.array([row["seconds"] for row in rows])
    vectors = [
        ((seconds - times.min()) / times.max() / 4, row["pair_accuracy"] / 2, row["pair_f1"] / 2)
        for seconds, row in zip(times, rows, strict=True)
    ]
    places = {
        f"rank_{name}": np.argsort([measure(own, _IDEAL) for own in vectors]).argsort() + 1
        for name, measure in _DISTANCES.items()
    }
    return [{name: int(own[at]) for name, own in places.items()} for at in range(len(rows))]


def sweep_table(results: Mapping[str, Any]) -> str:
    """Write a sweep's mean scores as a Markdown table."""
    means = results["means"]
    columns = [name.replace("_", " ") for name in next(iter(means.values()))]
    rows = [[name, *own.values()] for name, own in means.items()]
    return ReportTable(f"On the {results['split']} split", ["flags", *columns], rows).markdown()


def plot_sweep(results: Mapping[str, Any], path: Path) -> None:
    """Plot the scores and the time of each trial of a sweep."""
    trials = results["trials"]
    names = [" ".join(f"{k}={x}" for k, x in own["flags"].items()) or "all" for own in trials]
    figure = new_figure(12, 1.5 + 0.3 * len(trials))
    scores, times = figure.subplots(1, 2, sharey=True, width_ratios=(2, 1))
    for name, marker in (("pair_accuracy", "o"), ("pair_f1", "s"), ("stream_f1", "^")):
        if name in trials[0]:
            values = [own[name] for own in trials]
            scores.plot(values, range(len(trials)), marker, label=name.replace("_", " "))
    times.barh(range(len(trials)), [own["seconds"] for own in trials], 0.5, color="grey")
    scores.set_yticks(range(len(trials)), names, parse_math=False)
    scores.set(xlim=(0, 1), xlabel=f"on the {results['split']} split")
    scores.invert_yaxis()
    times.set_xlabel("seconds of training")
    figure.legend(loc="outside upper center", ncols=3)
    save_figure(figure, path)
