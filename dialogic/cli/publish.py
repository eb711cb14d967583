"""`dialogic publish`."""

import logging
import re
import tempfile
from argparse import Namespace
from pathlib import Path

from ..checkpoint import Checkpoint
from ..errors import InputError
from ..hub import Publisher
from ..publishing import stage

logger = logging.getLogger(__name__)


def run(arguments: Namespace) -> None:
    if not re.fullmatch(r"[A-Za-z0-9][\w.-]*", arguments.owner):
        raise InputError(f'"{arguments.owner}" is not the name of a Hub user or organisation.')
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
