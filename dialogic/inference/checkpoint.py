"""Finds a checkpoint, and reads what it is, without loading its weights."""

import hashlib
import json
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from .errors import InputError, first_line
from .message import gettext
from .settings import Settings
from .windows import TextReader

SHIPPED = Path(__file__).parent.parent / "model"
TASK = "dialogic-repertoires"
BOUNDARY_LABELS = ("inside", "boundary")
PAIRED_SEGMENTER = "segmenter"  # a pair is a classifier with its segmenter in this subfolder
JOINT, SEGMENTER, CLASSIFIER = "joint model", "segmenter", "classifier"


class Checkpoint:
    def __init__(self, name: str | Path | None = None, **hub: Any) -> None:
        """`name` is a folder or a Hub id. The default is the model in the package."""
        self.folder = find_folder(str(SHIPPED if name is None else name), **hub)
        self.weights = sorted(self.folder.glob("*.safetensors"))
        missing = [
            each for each in ("config.json", "tokenizer.json") if not (self.folder / each).is_file()
        ]
        if missing or not self.weights:
            raise InputError(
                gettext(
                    "{folder} is not a model folder: it has no {file}. Give the folder that "
                    "training wrote.",
                    folder=name,
                    file=[*missing, "model.safetensors"][0],
                )
            )
        try:
            self.config = json.loads((self.folder / "config.json").read_bytes())
            labels = self.config.get("id2label", {})
            self.labels = [labels[str(index)] for index in range(len(labels))]
            self.settings = Settings.from_config(self.config)
        except InputError:
            raise
        except (ValueError, KeyError, AttributeError, TypeError) as error:
            raise InputError(
                gettext(
                    "{folder}: {file} is damaged ({reason}).",
                    folder=name,
                    file="config.json",
                    reason=first_line(error),
                )
            ) from None
        if not self.config.get("dialogic"):
            raise InputError(
                gettext("{model} has not been trained on repertoires.", model=name),
                gettext(
                    "Train it with one of {scripts}.",
                    scripts=["run_joint.py", "run_segmentation.py", "run_classification.py"],
                ),
            )

    @property
    def kind(self) -> str:
        if self.config.get("model_type") == "dialogic":
            return JOINT
        return SEGMENTER if tuple(self.labels) == BOUNDARY_LABELS else CLASSIFIER

    @cached_property
    def digest(self) -> str:
        return digest_model(self.folder)

    @property
    def identifier(self) -> str:
        """By which files and results name the model: the start of its weights' digest."""
        return (self.settings.weights or self.digest)[:12]

    @property
    def stamp(self) -> str:
        """Changes when the files are written again, and takes no time, unlike `digest`."""
        times = [path.stat().st_mtime_ns for path in self.weights]
        return repr((self.folder.resolve(), times, self.config))

    def reader(self) -> TextReader:
        try:
            tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        except Exception as error:  # tokenizers raises nothing narrower
            reason = first_line(error)
            raise InputError(
                gettext(
                    "{folder}: {file} is damaged ({reason}).",
                    folder=self.folder,
                    file="tokenizer.json",
                    reason=reason,
                )
            ) from None
        return TextReader(tokenizer, self.settings)

    def paired_segmenter(self) -> "Checkpoint | None":
        folder = self.folder / PAIRED_SEGMENTER
        return Checkpoint(folder) if self.settings.paired else None


def digest_model(folder: Path) -> str:
    """Hash a model's files. The digest is the same wherever the folder lies."""
    paths = folder / "config.json", folder / "tokenizer.json", *sorted(folder.glob("*.safetensors"))
    return digest_files(path for path in paths if path.exists())


def digest_files(paths: Iterable[Path]) -> str:
    """Hash the contents of these files, in this order."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def find_folder(name: str, **hub: Any) -> Path:
    """A model's folder, downloaded first if `name` is a Hub id. `hub` goes to the Hub's client."""
    path = Path(name).expanduser()
    if path.is_dir():
        return path
    if path.exists():
        raise InputError(gettext("{path} is a file. Give the model's folder.", path=path))
    if name.count("/") != 1 or name.startswith((".", "/", "~")) or path.parent.is_dir():
        raise InputError(
            gettext("{name}: no such model folder. A Hub id looks like owner/model.", name=name)
        )
    from huggingface_hub import snapshot_download

    try:
        patterns = ["*.json", "*.safetensors"]
        return Path(snapshot_download(name, allow_patterns=patterns, **hub))
    except Exception as error:  # the client raises its own, its HTTP library's and the system's
        raise InputError(
            gettext(
                "{name} is not a folder here, and the Hub did not give it: {reason}",
                name=name,
                reason=first_line(error),
            )
        ) from None
