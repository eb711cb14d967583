"""Joins a segmenter and a classifier in one checkpoint."""

import logging
from pathlib import Path

from ..atomic import as_open_as, write_text
from ..hub.uploading import MODEL_PLACEHOLDER
from ..inference.checkpoint import Checkpoint, digest_files
from ..inference.standalone import add_code, add_segmenter, copy_checkpoint, update_settings
from ..rendering.templating import render

logger = logging.getLogger(__name__)


def save_pair(segmenter: Path, classifier: Path, folder: Path) -> None:
    """Save a segmenter and a classifier together, as one checkpoint."""
    cutting, labelling = Checkpoint(segmenter), Checkpoint(classifier)
    copy_checkpoint(labelling, folder)
    add_segmenter(folder, cutting)
    update_settings(folder, weights=digest_files([*labelling.weights, *cutting.weights]))
    add_code(folder)
    # Each card is its metadata, its usage, and then the sections that hold for the pair too.
    cards = [(each / "README.md").read_text(encoding="utf-8") for each in (classifier, segmenter)]
    bodies = [card[card.index("## Training data") :].replace("## ", "### ") for card in cards]
    metadata = cards[0].split("---\n")[1]
    card = render("pair_card.md", metadata=metadata, model=MODEL_PLACEHOLDER, bodies=bodies)
    with as_open_as([folder]):
        write_text(folder / "README.md", card)
    logger.info("The pair is in %s.", folder)
