"""Trains the cue model, on all the corpora to ship it and without each one to calibrate it."""

import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors.numpy import save

from ....atomic import as_open_as, atomic_path, write_text
from ....inference.errors import InputError
from ....inference.message import gettext
from ...segmenter.cue_model import (
    CUE_MODEL,
    ENCODER_BITS,
    Weights,
    cue_scorer,
    embed_gists,
    gap_inputs,
    gather_evidence,
)
from ...segmenter.cutting import TopicSegmenter
from ...segmenter.loading import TOPICS_FORMAT
from ...segmenter.similarity import Embeddings
from ..arguments import TopicArguments
from ..corpora.corpus import Stream, boundaries_of, sentences_of
from ..corpora.mixed import KINDS
from ..corpora.mixture import Corpora, mixed_streams
from .cue_calibration import Setting, Trial, Trials, choose_setting, left_out_results
from .cue_network import Example, train_networks
from .cue_readers import fit_readers

logger = logging.getLogger(__name__)

_FOLDS = 3


class CueModel(NamedTuple):
    segmenter: TopicSegmenter
    left_out: dict[str, dict[str, Any]]  # results, by kind of stream and then by method


def train_cue_model(
    arguments: TopicArguments,
    corpora: Corpora,
    validation: Mapping[str, Sequence[Stream]],
    folder: Path | None,
) -> CueModel:
    """Train the kind of model that we ship, and calibrate it. With a `folder`, save it there."""
    encoder, options, seed = (
        arguments.context.sentence_encoder,
        arguments.cues,
        arguments.training.seed,
    )
    embeddings = Embeddings(encoder, Path(arguments.experiment.cache_dir), ENCODER_BITS)
    if min(map(len, corpora.values())) < _FOLDS:
        raise InputError(
            gettext(
                "The cue method needs {fewest} training documents or more of each kind.",
                fewest=_FOLDS,
            )
        )
    embed_gists(embeddings, [sentences_of(x) for each in corpora.values() for x in each])
    weights = _fit(corpora, embeddings, options.cue_networks, options.cue_epochs, seed)

    def trials(model: Weights, kinds: Iterable[str]) -> Trials:
        return {
            kind: Trial(
                gather_evidence(model, embeddings, [*map(sentences_of, validation[kind])]),
                [*map(boundaries_of, validation[kind])],
            )
            for kind in kinds
            if kind in validation
        }

    unseen: Trials = {}
    for name in corpora if len(corpora) > 1 else ():
        logger.info("Training without %s, to calibrate on them.", name)
        others = {other: each for other, each in corpora.items() if other != name}
        unseen |= trials(_fit_quickly(others, embeddings, options.cue_epochs, seed), KINDS[name])
    setting = choose_setting(trials(weights, validation), unseen)
    if folder:
        save_cue_model(weights, embeddings, setting, folder)
    scorer = cue_scorer(weights, embeddings, setting.calibration)
    return CueModel(TopicSegmenter(scorer, setting.rule), left_out_results(setting, unseen))


def _fit(
    corpora: Corpora, embeddings: Embeddings, networks: int, epochs: int, seed: int
) -> Weights:
    """Fit the linear models and the networks, each on all the documents."""
    examples = [x for fold in range(_FOLDS) for x in _fold(corpora, embeddings, fold, seed)[1]]
    logger.info("Training on %d gaps.", sum(len(each.boundaries) for each in examples))
    return fit_readers(corpora, embeddings) | train_networks(examples, networks, epochs, seed)


def _fit_quickly(corpora: Corpora, embeddings: Embeddings, epochs: int, seed: int) -> Weights:
    """Fit one network on one fold, and the linear models on the others."""
    readers, examples = _fold(corpora, embeddings, 0, seed)
    return readers | train_networks(examples, 1, epochs, seed)


def _fold(
    corpora: Corpora, embeddings: Embeddings, fold: int, seed: int
) -> tuple[dict[str, np.ndarray], list[Example]]:
    """Linear models of the other folds, and this fold as the network's inputs and true boundaries.

    On documents that the linear models had seen, the network would learn to trust them too far.
    """
    held = {name: documents[fold::_FOLDS] for name, documents in corpora.items()}
    others = {
        name: [each for at, each in enumerate(documents) if at % _FOLDS != fold]
        for name, documents in corpora.items()
    }
    readers = fit_readers(others, embeddings)
    return readers, [
        Example(gap_inputs(readers, embeddings, units), boundaries_of(stream), kind)
        for kind, stream in mixed_streams(held, seed + fold)
        if len(units := sentences_of(stream)) > 1
    ]


def save_cue_model(
    weights: Weights, embeddings: Embeddings, setting: Setting, folder: Path
) -> None:
    """Write a cue model's weights and config.json."""
    with as_open_as([folder]), atomic_path(folder / "model.safetensors") as scratch:
        scratch.write_bytes(save({name: np.ascontiguousarray(x) for name, x in weights.items()}))
    config = {
        "model_type": CUE_MODEL,
        "encoder": embeddings.name,
        "encoder_revision": embeddings.revision,
        "topics": {
            "format_version": TOPICS_FORMAT,
            **setting.rule._asdict(),
            "calibration": setting.calibration._asdict(),
        },
    }
    with as_open_as([folder]):
        write_text(folder / "config.json", json.dumps(config, indent=1) + "\n")
