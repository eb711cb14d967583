"""Saves checkpoints that work without this package, by copying its source beside the weights."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

from safetensors.torch import load_file, save_file
from transformers.dynamic_module_utils import get_relative_import_files

from .checkpoint import CLASSIFIER, JOINT, PAIRED_SEGMENTER, TASK, Checkpoint, digest_files
from .quantization import quantize

MODEL_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json")


def save_standalone(
    model: Any,
    tokenizer: Any,
    folder: Path,
    int8: bool = False,
    segmenter: Checkpoint | None = None,
) -> None:
    """Save a model with its tokenizer and code. Each file appears whole, and config.json last."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".saving") as name:
        scratch = Path(name)
        model.save_pretrained(scratch)
        tokenizer.save_pretrained(scratch)
        if int8:
            weights = scratch / "model.safetensors"
            save_file(quantize(load_file(weights)), scratch / "int8", {"format": "pt"})
            (scratch / "int8").replace(weights)
            update_config(scratch, int8_weights=True)
        if segmenter is not None:
            add_segmenter(scratch, segmenter)
        update_settings(scratch, weights=digest_files(sorted(scratch.rglob("*.safetensors"))))
        add_code(scratch)
        config = scratch / "config.json"
        for path in sorted(scratch.rglob("*.*"), key=lambda path: path == config):
            target = folder / path.relative_to(scratch)
            target.parent.mkdir(exist_ok=True)
            shutil.copymode(config, path)  # safetensors writes for its owner only
            path.replace(target)


def copy_checkpoint(checkpoint: Checkpoint, folder: Path) -> None:
    """Copy the model alone: no code, results or training state."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in (*checkpoint.weights, *(checkpoint.folder / name for name in MODEL_FILES)):
        shutil.copyfile(path, folder / path.name)
    update_config(folder, auto_map=None, custom_pipelines=None)


def add_segmenter(folder: Path, segmenter: Checkpoint) -> None:
    """Pair the classifier in `folder` with a copy of `segmenter`."""
    copy_checkpoint(segmenter, folder / PAIRED_SEGMENTER)
    update_settings(folder, paired=True)


def add_code(folder: Path) -> None:
    """Copy the pipeline's source, if the checkpoint can both cut and label. Others stay stock."""
    checkpoint = Checkpoint(folder)
    if checkpoint.kind == JOINT:
        auto_class = "AutoModel"
        classes = {"AutoConfig": "modeling.DialogicConfig", auto_class: "modeling.DialogicModel"}
        update_config(folder, auto_map=classes)
    elif checkpoint.kind == CLASSIFIER and checkpoint.paired_segmenter():
        auto_class = "AutoModelForSequenceClassification"
    else:
        return
    entry = Path(__file__).with_name("pipeline.py")
    for source in (entry, *map(Path, get_relative_import_files(entry))):
        shutil.copyfile(source, folder / source.name)
    task = {"impl": "pipeline.DialogicPipeline", "pt": [auto_class], "type": "text"}
    update_config(folder, custom_pipelines={TASK: task})


def update_config(folder: Path, **entries: Any) -> None:
    """Set entries of config.json. None removes one."""
    path = folder / "config.json"
    config = json.loads(path.read_bytes()) | entries
    config = {key: value for key, value in config.items() if entries.get(key, key) is not None}
    scratch = path.with_suffix(".new")
    scratch.write_text(json.dumps(config, indent=2) + "\n", encoding="utf-8")
    scratch.replace(path)


def update_settings(folder: Path, **settings: Any) -> None:
    """Change some of the `Settings` in a checkpoint's config.json."""
    update_config(folder, dialogic=Checkpoint(folder).config["dialogic"] | settings)
