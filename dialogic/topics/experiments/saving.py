"""A trained topic model's folder: its weights and rule, its card, and its upload."""

import shutil
import tempfile
from pathlib import Path
from typing import Any

from huggingface_hub import ModelCardData

from ...atomic import as_open_as, write_text
from ...hub.uploading import MODEL_PLACEHOLDER, Publisher, public_name, stage_card
from ...inference.standalone import MODEL_FILES
from ...rendering.templating import render
from ..segmenter.cutting import Rule

_FORMAT = 1  # later formats change only the cue model, so earlier releases can open these


def save_topic_model(model: Any, folder: Path, rule: Rule, **reading: Any) -> None:
    """Save a torch topic model, with its rule and how it reads text in config.json."""
    model.config.topics = {"format_version": _FORMAT, **rule._asdict(), **reading}
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        model.save_pretrained(scratch)
        for path in Path(scratch).iterdir():
            path.replace(folder / path.name)


def write_topic_card(folder: Path, method: str, encoder: str, scenario: str, tables: str) -> None:
    """Write a topic model's card, as README.md in its folder."""
    metadata = ModelCardData(
        language="en", base_model=public_name(encoder), tags=["topic-segmentation"]
    )
    card = render(
        "topic_card.md",
        metadata=metadata.to_yaml(),
        method=method,
        scenario=scenario,
        model=MODEL_PLACEHOLDER,
        tables=tables,
    )
    with as_open_as([folder]):
        write_text(folder / "README.md", card)


def push_topic_model(publisher: Publisher, folder: Path, name: str, private: bool) -> None:
    """Upload the model and its card. The pairs in its folder are the corpus's text, and stay."""
    repo_id = publisher.repo_id(name)
    with tempfile.TemporaryDirectory() as scratch:
        for path in (folder / each for each in (*MODEL_FILES, "model.safetensors")):
            if path.exists():
                shutil.copyfile(path, Path(scratch, path.name))
        stage_card(folder / "README.md", Path(scratch), repo_id)
        publisher.upload(Path(scratch), repo_id, private)
