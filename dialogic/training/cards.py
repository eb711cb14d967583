"""A model card, filled from a run's results."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from huggingface_hub import EvalResult, ModelCardData

from ..atomic import as_open_as, write_text
from ..hub.uploading import MODEL_PLACEHOLDER, public_name
from ..inference.checkpoint import CLASSIFIER, JOINT, SEGMENTER, Checkpoint
from ..rendering.tables import ReportTable
from ..rendering.templating import render

_TASKS = {
    JOINT: "token-classification",
    SEGMENTER: "token-classification",
    CLASSIFIER: "text-classification",
}
_PADOVA_FILES = {"hyperion.xlsx", "interviews.xlsx", "hyperion_test.csv"}


def write_card(folder: Path, kind: str, results: Mapping[str, Any]) -> None:
    """Write a run's model card, as README.md in its folder."""
    split = "test" if "test" in results else "validation"
    by_source = results.get("test") or results["eval"]
    recipe = dict(results["recipe"])
    start = recipe.pop("model_name_or_path")
    base = public_name(start) or _encoder_of(Path(start))
    recipe.pop("write_soft_labels", None)
    if recipe.get("soft_labels"):
        recipe["soft_labels"] = Path(recipe["soft_labels"]).name
    metadata = ModelCardData(
        language="it",
        library_name="transformers",
        pipeline_tag=_TASKS[kind],
        base_model=base,
        tags=["dialogic-repertoires", "discourse-analysis", "madit"],
        model_name=f"dialogic-repertoires {kind}",
        eval_results=[
            EvalResult(
                _TASKS[kind],
                _dataset_id(source),
                source,
                name,
                round(value, 4),
                dataset_split=split,
            )
            for source, scores in by_source.items()
            for name, value in _figures(scores.get("several_spans", scores)).items()
        ],
    )
    card = render(
        "model_card.md",
        metadata=metadata.to_yaml(),
        kind=kind,
        base=base,
        continued=base != start,
        coded_twice=results.get("coded_twice"),
        model=MODEL_PLACEHOLDER,
        split=split,
        texts=results["texts"],
        padova=not _PADOVA_FILES.isdisjoint(results["texts"]["train"]),
        sample="coded_sample.csv" in results["texts"]["train"],
        recipe=recipe,
        settings=Checkpoint(folder).settings,
        tables=[table.markdown(level=3) for pair in by_source.items() for table in _tables(*pair)],
    )
    with as_open_as([folder]):
        write_text(folder / "README.md", card)


def _encoder_of(folder: Path) -> str | None:
    """The published encoder that the run in `folder` started from, if its results say."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        recipe = json.loads((folder / "all_results.json").read_bytes())["recipe"]
        start = recipe["model_name_or_path"]
        return None if Path(start).is_absolute() else public_name(start)
    return None


def _dataset_id(source: str) -> str:
    """The file's stem, and the held-out sheet if there is one."""
    return "-".join(re.sub(r"\.\w+(?=,|$)", "", source).replace(",", "").split())


def _figures(scores: Mapping[str, Any]) -> dict[str, float]:
    return {name: x for name, x in scores.items() if isinstance(x, int | float) and name != "score"}


def _tables(source: str, scores: Mapping[str, Any]) -> list[ReportTable]:
    """One column for the model, and one for each baseline or subset."""
    columns = {"this model": _figures(scores)} | {
        name.replace("_", " "): own
        for name, own in scores.items()
        if isinstance(own, dict) and name != "per_class"
    }
    columns = {name: own for name, own in columns.items() if own}
    measures = next(iter(columns.values()))
    rows = [[name, *(own.get(name) for own in columns.values())] for name in measures]
    tables = [ReportTable(source, ["measure", *columns], rows)]
    if classes := scores.get("per_class"):
        tables.append(per_class_table(f"{source}, by repertoire, on gold spans", classes))
    return tables


def per_class_table(title: str, classes: Mapping[str, Mapping[str, Any]]) -> ReportTable:
    """Lay out the scores of each repertoire as a table."""
    names = [name.replace("_", " ") for name in next(iter(classes.values()))]
    return ReportTable(
        title, ["repertoire", *names], [[label, *own.values()] for label, own in classes.items()]
    )
