"""A task's table, and its plot of repertoires by class."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..embeddings.features import FREQUENCIES
from ..rendering.tables import ReportTable
from ..training.plots import new_figure, save_figure

# Bortone (2022), tables 6.1, 6.3 and 6.5.
_THESIS_SETS = (*FREQUENCIES, "last_layer", "last_four_layers", "first_token")
_THESIS = {
    "subjectivity": (0.61, 0.60, 0.71, 0.76, 0.76),
    "polarity": (0.62, 0.61, 0.74, 0.74, 0.74),
    "irony": (0.58, 0.56, 0.66, 0.65, 0.67),
}


def task_table(task: str, results: Mapping[str, Any], is_sentipolc: bool) -> ReportTable:
    """Lay out a task's F1 for each feature set, beside the thesis's if it is SENTIPOLC's."""
    thesis = dict(zip(_THESIS_SETS, _THESIS[task] if is_sentipolc else (), strict=False))
    rows = [
        [
            name + " *" * own.get("chosen", False),
            _with_interval(own, ".3f"),
            own["cv_f1"],
            _with_interval(own["gain"], "+.3f") if "gain" in own else None,
            own.get("gain", {}).get("over"),
            *([f"{thesis[name]:.2f}" if name in thesis else None] if thesis else []),
        ]
        for name, own in results.items()
    ]
    columns = ["features", "test F1", "CV F1", "gain", "over", *["thesis"] * bool(thesis)]
    return ReportTable(task, columns, rows, "\\* The repertoire features that validated best.")


def _with_interval(figures: Mapping[str, Any], style: str) -> str:
    ends = ", ".join(format(end, style) for end in figures["interval"] or ())
    return format(figures["f1"], style) + (f" [{ends}]" if ends else "")


def plot_distribution(
    counts: np.ndarray, repertoires: Sequence[str], columns: Mapping[str, Sequence[str]], path: Path
) -> None:
    """For each column of labels, the repertoires' shares of each class's spans."""
    order = np.argsort(counts.sum(axis=0))
    figure = new_figure(3 + 5 * len(columns), 8)
    panels = figure.subplots(1, len(columns), sharey=True, squeeze=False)[0]
    for axes, (column, labels) in zip(panels, columns.items(), strict=True):
        classes = sorted(set(labels))
        height = 0.8 / len(classes)
        for index, name in enumerate(classes):
            own = counts[[label == name for label in labels]].sum(axis=0)
            places = np.arange(len(order)) + 0.4 - (index + 0.5) * height
            axes.barh(places, own[order] / max(own.sum(), 1), height, label=f"{column} = {name}")
        axes.set_yticks(range(len(order)), [repertoires[at] for at in order], parse_math=False)
        axes.set_xlabel("share of the class's spans, as the model labels them")
        for text in axes.legend(loc="lower right").get_texts():
            text.set_parse_math(False)
    save_figure(figure, path)
