"""Scores each method on the same test streams, with its rule chosen on validation streams."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...rendering.tables import ReportTable
from ...training.plots import new_figure, save_figure
from ..segmenter.cutting import Rule, Scorer, TopicSegmenter
from ..segmenter.similarity import WIDTHS, Embeddings, dip_scorer
from .corpora.corpus import Stream, boundaries_of, sentences_of
from .texttiling import texttiling
from .tuning import choose_rule, rule_by_pk, threshold_rules
from .utiyama import utiyama
from .validator import TOLERANCES, score_streams

Tuned = tuple[TopicSegmenter, dict[str, Any]]  # and what was chosen, for the results


def tune(scorers: Mapping[Any, Scorer], streams: Sequence[Stream], by_pk: bool = False) -> Tuned:
    """Choose the scorer and rule with the best F1, or Pk. A key is a scorer's width, if any."""
    texts, gold = [*map(sentences_of, streams)], [*map(boundaries_of, streams)]

    def best_rule(scores: Sequence[np.ndarray]) -> tuple[float, Rule]:
        if by_pk:
            return rule_by_pk(threshold_rules(scores, gold), scores, gold)
        return choose_rule(scores, gold)

    rules = {width: best_rule(scorer(texts)) for width, scorer in scorers.items()}
    width = (min if by_pk else max)(rules, key=lambda each: rules[each][0])
    score, rule = rules[width]
    chosen = {**rule._asdict(), "validation_pk" if by_pk else "validation_f1": score}
    chosen |= {"width": width} if width else {}
    return TopicSegmenter(scorers[width], rule), chosen


def baseline(
    method: str, streams: Sequence[Stream], embeddings: Embeddings, seed: int, by_pk: bool = False
) -> Tuned:
    """Build a method that needs no training, tuned on `streams` where it has settings."""
    if method == "utiyama":
        return TopicSegmenter(utiyama, Rule(0.5)), {}
    if method == "texttiling":
        return tune({None: texttiling}, streams, by_pk)
    if method == "embedding":
        return tune({width: dip_scorer(embeddings, width) for width in WIDTHS}, streams, by_pk)

    def draws(texts: Sequence[Sequence[str]]) -> list[np.ndarray]:
        generator = np.random.default_rng(seed)
        return [generator.random(len(own) - 1) for own in texts]

    rate = np.concatenate([boundaries_of(own) for own in streams]).mean()
    threshold = {"never": math.inf, "always": -math.inf, "chance": 1 - rate}[method]
    return TopicSegmenter(draws, Rule(threshold)), {}


def validate(segmenter: TopicSegmenter, streams: Sequence[Stream]) -> dict[str, Any]:
    """Cut the streams, and score the cuts against their true boundaries."""
    predicted = segmenter.boundaries([sentences_of(own) for own in streams])
    return score_streams(predicted, [boundaries_of(own) for own in streams])


def result_tables(results: Mapping[str, Mapping[str, Any]]) -> str:
    """Write one Markdown table for each set of streams, with a row a method."""
    tables = []
    for name, methods in results.items():
        rows = [
            [
                method,
                *(f"{own['tolerance']['0'][count]:.1f}" for count in ("right", "total")),
                *(own["tolerance"]["0"][each] for each in ("precision", "recall", "accuracy")),
                _with_interval(own["tolerance"]["0"]["f1"], own["intervals"]["f1"]),
                *(own["tolerance"][str(reach)]["f1"] for reach in TOLERANCES[1:]),
                _with_interval(own["pk"], own["intervals"]["pk"]),
                own["windowdiff"],
                f"{own['ghd']:.0f}",
                _with_interval(own["segment_ratio"], own["intervals"]["segment_ratio"]),
                own.get("whole"),
                own.get("pairs", {}).get("accuracy"),
            ]
            for method, own in methods.items()
        ]
        columns = ["method", "right", "total", "precision", "recall", "accuracy", "F1"]
        columns += [*(f"F1 ±{reach}" for reach in TOLERANCES[1:]), "Pk", "WindowDiff", "GHD"]
        columns += ["segments / true", "left whole", "pair accuracy"]
        first = next(iter(methods.values()))
        note = (
            f"Means over {first['streams']} streams, each of about {first['gaps'] + 1:.0f} "
            f"sentences and {first['boundaries']:.1f} boundaries. "
            "In brackets are 95% bootstrap intervals over streams."
        )
        tables.append(ReportTable(name, columns, rows, note).markdown())
    return "\n\n".join(tables)


def _with_interval(value: float, interval: Sequence[float]) -> str:
    return f"{value:.3f} ({interval[0]:.3f} to {interval[1]:.3f})"


def plot_tolerances(results: Mapping[str, Mapping[str, Any]], path: Path) -> None:
    """Plot each method's F1 against how far a cut may be from the true one."""
    first = next(iter(results.values()))  # one legend serves the sets that have these methods
    results = {name: each for name, each in results.items() if each.keys() == first.keys()}
    figure = new_figure(1.5 + 4 * len(results), 4)
    panels = figure.subplots(1, len(results), sharey=True, squeeze=False)[0]
    for axes, (name, methods) in zip(panels, results.items(), strict=True):
        for (method, own), marker in zip(methods.items(), "x+.^sDov*P", strict=False):
            scores = [each["f1"] for each in own["tolerance"].values()]
            axes.plot(TOLERANCES, scores, marker=marker, label=method)
        axes.set_title(name, parse_math=False)
        axes.set(xlabel="tolerance, in sentences", ylabel="F1", xticks=TOLERANCES, ylim=(-0.02, 1))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right")
    save_figure(figure, path)
