"""Uploads the model, the metrics and the demo to the Hub."""

import tempfile
from pathlib import Path

from huggingface_hub.utils import validate_repo_id

from ..hub.staging import stage
from ..hub.uploading import Publisher
from ..inference.checkpoint import TASK, Checkpoint
from ..inference.errors import InputError
from ..inference.message import gettext
from .options import PublishOptions


def publish(owner: str, options: PublishOptions) -> dict[str, Path]:
    """Uploads each repo under `owner`. A dry run writes them, and gives each one's folder by id."""
    try:
        validate_repo_id(f"{owner}/{TASK}")
    except ValueError:
        raise InputError(
            gettext('"{name}" is not the name of a Hub user or organisation.', name=owner)
        ) from None
    target = options.dry_run
    if target and target.exists() and (target.is_file() or any(target.iterdir())):
        raise InputError(
            gettext(
                "{folder} is not an empty folder. Choose a new one for the dry run.", folder=target
            )
        )
    checkpoint, written = Checkpoint(options.model), {}
    publisher = None if target else Publisher()
    if target:
        target.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target) as scratch:
        for repo in list(stage(Path(scratch), owner, checkpoint, options.only)):
            if publisher:
                publisher.upload(repo.folder, repo.repo_id, not options.public, repo.space_sdk)
            elif target:
                written[repo.repo_id] = repo.folder.rename(target / repo.folder.name)
    return written
