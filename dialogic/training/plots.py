"""The pictures that a run leaves."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..atomic import atomic_path


def plot_losses(history: Sequence[Mapping[str, Any]], path: Path) -> None:
    """Plot a run's losses and validation score by epoch."""
    figure = new_figure(10, 4)
    losses, scores = figure.subplots(1, 2)
    for axes, key, name, style in (
        (losses, "loss", "training", "-"),
        (losses, "eval_loss", "validation", "o--"),
        (scores, "eval_score", "validation", "o--"),
    ):
        logged = [entry for entry in history if key in entry]
        axes.plot(
            [each["epoch"] for each in logged], [each[key] for each in logged], style, label=name
        )
        axes.set_xlabel("epoch")
        axes.legend()
    losses.set_title("Loss")
    scores.set_title("Score that picks the best checkpoint")
    save_figure(figure, path)


def plot_confusions(confusions: Counter[tuple[str, str]], path: Path) -> None:
    """Plot how each gold label's spans are shared among the predicted labels."""
    labels = sorted({label for pair in confusions for label in pair})
    counts = np.array([[confusions[gold, guess] for guess in labels] for gold in labels])
    figure = new_figure(10, 9)
    axes = figure.subplots()
    image = axes.imshow(
        counts / counts.sum(axis=1, keepdims=True).clip(1), cmap="Blues", vmin=0, vmax=1
    )
    axes.set_xticks(range(len(labels)), labels, rotation=90, parse_math=False)
    axes.set_yticks(range(len(labels)), labels, parse_math=False)
    axes.set(xlabel="predicted", ylabel="gold")
    figure.colorbar(image, label="share of the gold label's spans", shrink=0.7)
    save_figure(figure, path)


def new_figure(width: float, height: float) -> Any:
    from matplotlib.figure import Figure  # slow to import, and needed only at a run's end

    return Figure((width, height), layout="constrained")


def save_figure(figure: Any, path: Path) -> None:
    with atomic_path(path) as scratch:
        figure.savefig(scratch, dpi=90)
