"""What several subcommands take from their arguments."""

import logging
from argparse import Namespace
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING

from ..formats.tables import ReadOptions

if TYPE_CHECKING:
    from ..corpus.coded import CodedFile

logger = logging.getLogger(__name__)


def read_options(arguments: Namespace) -> ReadOptions:
    names = (each.name for each in fields(ReadOptions))
    return ReadOptions(**{name: getattr(arguments, name) for name in names if name in arguments})


def open_coded(path: Path, arguments: Namespace) -> "CodedFile":
    """Reads a coded file, and says what needed repair."""
    from ..corpus.coded import read_coded
    from ..corpus.repair import EXACT

    coded = read_coded(path, arguments.extra_labels, read_options(arguments))
    if coded.unusable_labels or coded.outcomes.keys() - {EXACT}:
        logger.warning("%s", coded.report())
    return coded
