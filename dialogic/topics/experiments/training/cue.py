"""Trains the cue model, and chooses its one rule for every kind of text."""

import json
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import save

from ....atomic import as_open_as, atomic_path, write_text
from ....inference.errors import InputError
from ....inference.message import gettext
from ...segmenter.cue_model import CUE_MODEL, ENCODER_BITS, cue_scorer, embed_gists, gap_inputs
from ...segmenter.cutting import TopicSegmenter
from ...segmenter.loading import TOPICS_FORMAT
from ...segmenter.placing import StretchRule
from ...segmenter.similarity import Embeddings
from ..arguments import TopicArguments
from ..corpora.corpus import Stream, boundaries_of, sentences_of
from ..corpora.mixture import Corpora, mixed_streams
from ..distances import pk, segment_ratio
from ..tuning import FAIR_RATIOS
from .cue_network import Example, train_networks
from .cue_readers import fit_readers

logger = logging.getLogger(__name__)

_FOLDS = 3
_THRESHOLDS = np.arange(20, 61, 2) / 100


def train_cue_model(
    arguments: TopicArguments,
    corpora: Corpora,
    validation: Mapping[str, Sequence[Stream]],
    folder: Path | None,
) -> TopicSegmenter:
    """Train the kind of model that we ship, and choose its rule. With a `folder`, save it there."""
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
    size = embeddings.arrays(["any"]).size
    examples = training_examples(corpora, embeddings, size, seed)
    logger.info("Training on %d gaps.", sum(len(each.boundaries) for each in examples))
    networks = train_networks(examples, options.cue_networks, options.cue_epochs, seed)
    weights = fit_readers(corpora, embeddings, size) | networks
    scorer = cue_scorer(weights, embeddings)
    scores = {kind: scorer([*map(sentences_of, each)]) for kind, each in validation.items()}
    gold = {kind: [*map(boundaries_of, each)] for kind, each in validation.items()}
    rule = choose_one_rule(scores, gold)
    if folder:
        save_cue_model(weights, encoder, rule, folder)
    return TopicSegmenter(scorer, rule)


def training_examples(
    corpora: Corpora, embeddings: Embeddings, size: int, seed: int
) -> list[Example]:
    """Turn the corpora into the network's inputs and true boundaries.

    Scored by linear models that never saw them, or the network would trust those too far.
    """
    examples = []
    for fold in range(_FOLDS):
        held = {name: documents[fold::_FOLDS] for name, documents in corpora.items()}
        others = {
            name: [each for at, each in enumerate(documents) if at % _FOLDS != fold]
            for name, documents in corpora.items()
        }
        readers = fit_readers(others, embeddings, size)
        examples += [
            Example(gap_inputs(readers, embeddings, units), boundaries_of(stream), kind)
            for kind, stream in mixed_streams(held, seed + fold)
            if len(units := sentences_of(stream)) > 1
        ]
    return examples


def choose_one_rule(
    scores: Mapping[str, Sequence[np.ndarray]], gold: Mapping[str, Sequence[np.ndarray]]
) -> StretchRule:
    """Choose the rule with the lowest Pk over the kinds of text, and a fair count in each."""

    def cost(rule: StretchRule) -> float:
        total = 0.0
        for kind, truth in gold.items():
            marks = [rule.boundaries(each) for each in scores[kind]]
            ratio = segment_ratio(marks, truth)
            total += np.mean([pk(*pair) for pair in zip(marks, truth, strict=True)])
            total += max(FAIR_RATIOS[0] + 0.1 - ratio, ratio - FAIR_RATIOS[1] + 0.1, 0)
        return total

    return min((StretchRule(float(each), 2) for each in _THRESHOLDS), key=cost)


def save_cue_model(
    weights: Mapping[str, np.ndarray], encoder: str, rule: StretchRule, folder: Path
) -> None:
    """Write a cue model's weights and config.json."""
    with as_open_as([folder]), atomic_path(folder / "model.safetensors") as scratch:
        scratch.write_bytes(save({name: np.ascontiguousarray(x) for name, x in weights.items()}))
    topics = {"format_version": TOPICS_FORMAT, **rule._asdict()}
    config = {"model_type": CUE_MODEL, "encoder": encoder, "topics": topics}
    with as_open_as([folder]):
        write_text(folder / "config.json", json.dumps(config, indent=1) + "\n")
