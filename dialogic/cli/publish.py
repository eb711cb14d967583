"""`dialogic publish`."""

import logging
import tempfile
from argparse import Namespace
from pathlib import Path

from huggingface_hub.utils import validate_repo_id

from ..hub.staging import stage
from ..hub.uploading import Publisher
from ..inference.checkpoint import TASK, Checkpoint
from ..inference.errors import InputError

logger = logging.getLogger(__name__)


def run(arguments: Namespace) -> None:
    try:
        validate_repo_id(f"{arguments.owner}/{TASK}")
    except ValueError:
        raise InputError(
            f'"{arguments.owner}" is not the name of a Hub user or organisation.'
        ) from None
    target = arguments.dry_run
    if target and target.exists() and (target.is_file() or any(target.iterdir())):
        raise InputError(f"{target} is not an empty folder. Choose a new one for the dry run.")
    checkpoint = Checkpoint(arguments.model)
    publisher = None if target else Publisher()
    if target:
        target.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target) as scratch:
        parts = arguments.only or ("model", "metrics", "space")
        for repo in list(stage(Path(scratch), arguments.owner, checkpoint, parts)):
            if publisher:
                publisher.upload(repo.folder, repo.repo_id, not arguments.public, repo.space_sdk)
            else:
                folder = repo.folder.rename(target / repo.folder.name)
                logger.info("%s would go to %s.", folder, repo.repo_id)
