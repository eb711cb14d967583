"""The folders that `dialogic publish` uploads: the model, the metrics and the demo."""

import re
import shutil
from collections.abc import Collection, Iterator
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path
from sysconfig import get_python_version
from typing import NamedTuple

from huggingface_hub import RepoCard, SpaceCardData
from packaging.requirements import Requirement
from packaging.version import Version

from ..inference.checkpoint import TASK, Checkpoint
from ..inference.errors import InputError
from ..inference.message import gettext
from ..inference.onnx_backend import runs_on_onnx
from ..project_files import PACKAGE, project_file
from ..rendering.templating import render
from .uploading import copy_model, stage_checkpoint

METRICS = ("generalized_hamming_distance", "partition_iou")
_OWN_IMPORT = re.compile(r"from dialogic\.(\w+)\.(\w+) import")  # in a metric, which gets a copy
_TRAINING_ONLY = {"accelerate", "datasets", "evaluate", "matplotlib", "nltk"}
_TORCH_BACKEND = {"torch", "transformers"}  # gigabytes, for a Space that would never import them
# Folders of the package that the demo never imports, and the model, which is copied apart.
_NOT_IN_SPACE = {"cli", "downstream", "model", "project", "topics", "training", "workbench"}


class Repo(NamedTuple):
    repo_id: str
    folder: Path
    space_sdk: str | None = None


def stage(root: Path, owner: str, checkpoint: Checkpoint, parts: Collection[str]) -> Iterator[Repo]:
    """Write one folder a repo under `root`."""

    def repo(name: str, space_sdk: str | None = None) -> Repo:
        (root / name).mkdir(parents=True)
        return Repo(f"{owner}/{name}", root / name, space_sdk)

    if "model" in parts:
        model = repo(TASK)
        stage_checkpoint(checkpoint, model.folder, model.repo_id)
        yield model
    for name in METRICS if "metrics" in parts else ():
        metric = repo(name, "static")  # `evaluate.load` looks for a community metric in a Space
        _stage_metric(name, metric)
        yield metric
    if "space" in parts:
        space = repo(f"{TASK}-demo", "gradio")
        _stage_space(checkpoint, space.folder)
        yield space


def _stage_metric(name: str, repo: Repo) -> None:
    source = project_file("metrics") / name
    module, card = (
        (source / each).read_text(encoding="utf-8") for each in (f"{name}.py", "README.md")
    )
    card = card.replace(f'"metrics/{name}"', f'"{repo.repo_id}"')
    for file, text in {
        f"{name}.py": _OWN_IMPORT.sub(r"from .\2 import", module),
        "README.md": card,
        "index.html": render("metric.html", name=name, card=RepoCard(card).text),
    }.items():
        (repo.folder / file).write_text(text, encoding="utf-8")
    for package, imported in _OWN_IMPORT.findall(module):
        shutil.copyfile(PACKAGE / package / f"{imported}.py", repo.folder / f"{imported}.py")
    shutil.copyfile(project_file("LICENSE"), repo.folder / "LICENSE")


def _stage_space(checkpoint: Checkpoint, folder: Path) -> None:
    """The Space carries the package and the model, so it needs no token for a private repo."""
    shutil.copytree(PACKAGE, folder / "dialogic", ignore=_not_in_space)
    copy_model(checkpoint, folder / "dialogic" / "model")
    for name in ("app.py", "LICENSE"):
        shutil.copyfile(project_file(name), folder / name)
    metadata = SpaceCardData(
        title="Dialogic repertoires",
        emoji="💬",
        colorFrom="green",
        colorTo="blue",
        sdk="gradio",
        sdk_version=_installed("gradio"),
        python_version=get_python_version(),  # the pins below may exist for no other
        app_file="app.py",
        short_description="A first pass at MADIT coding of Italian text",
    )
    card = render("space_card.md", metadata=metadata.to_yaml())
    (folder / "README.md").write_text(card, encoding="utf-8")
    on_onnx = all(
        runs_on_onnx(each) for each in (checkpoint, checkpoint.paired_segmenter()) if each
    )
    unused = _TRAINING_ONLY | (_TORCH_BACKEND if on_onnx else set())
    requirements = map(Requirement, requires("dialogic") or ())
    needed = (each.name for each in requirements if each.marker is None)
    names = [name for name in (*needed, "gradio") if name not in unused]
    pins = "".join(f"{name}=={_installed(name)}\n" for name in names)
    (folder / "requirements.txt").write_text(pins, encoding="utf-8")


def _not_in_space(folder: str, names: list[str]) -> set[str]:
    return {"__pycache__", *(_NOT_IN_SPACE if Path(folder) == PACKAGE else ())}


def _installed(name: str) -> str:
    """The Space gets the versions that the publisher has, without a build tag such as "+cpu"."""
    try:
        return Version(version(name)).public
    except PackageNotFoundError:
        raise InputError(
            gettext('Publishing the Space needs {name}: pip install ".[demo]"', name=name)
        ) from None
