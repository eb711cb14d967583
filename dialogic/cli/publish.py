"""`dialogic publish`."""

import logging
from argparse import Namespace

from ..inference.message import gettext
from ..operations.options import PublishOptions
from ..operations.publish import publish
from .options import chosen

logger = logging.getLogger(__name__)


def run(arguments: Namespace) -> None:
    """Publishes, or says where each folder of a dry run would go."""
    for repo, folder in publish(arguments.owner, chosen(PublishOptions, arguments)).items():
        logger.info(gettext("{folder} would go to {repo}.", folder=folder, repo=repo))
