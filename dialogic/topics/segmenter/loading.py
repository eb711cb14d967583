"""A topic segmenter by name: a trained one, or the embedding method."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.numpy import load_file

from ...inference.checkpoint import find_folder
from ...inference.errors import InputError, first_line
from ...inference.message import gettext
from .calibration import Calibration
from .cue_model import CUE_MODEL, ENCODER_BITS, cue_scorer
from .cutting import Rule, Scorer, TopicSegmenter
from .placing import StretchRule
from .similarity import ENCODER, Embeddings, dip_scorer

TOPICS_FORMAT = 2  # which adds a cue model's calibration
SHIPPED = Path(__file__).parent.parent / "model"
# What configs/topics_news.json chooses on its validation streams.
DIP_WIDTH, DIP_RULE = 12, Rule(0.12153, 6)
_UNREADABLE = (
    OSError,
    ValueError,
    TypeError,
    KeyError,
    AttributeError,
    RuntimeError,
    SafetensorError,
)


def load_topic_segmenter(model: str | Path | None = None, encoder: str = ENCODER) -> TopicSegmenter:
    """Load a topic model by folder or Hub id, or else the dip in `encoder`'s similarity."""
    if model is None:
        return TopicSegmenter(dip_scorer(Embeddings(encoder), DIP_WIDTH), DIP_RULE)
    folder = find_folder(str(model))
    try:
        config = json.loads((folder / "config.json").read_bytes())
        if not (settings := config.get("topics")):
            raise InputError(
                gettext(
                    "{model} is not a model that {script} trained.",
                    model=model,
                    script="run_topic_segmentation.py",
                )
            )
        if settings["format_version"] > TOPICS_FORMAT:
            raise InputError(
                gettext("{file} has a newer format than this release.", file=model),
                gettext("Upgrade dialogic."),
            )
        rule = settings["threshold"], settings["min_sentences"]
        if config["model_type"] != CUE_MODEL:
            return TopicSegmenter(_torch_scorer(folder, config), Rule(*rule))
        embeddings = _embeddings(config, ENCODER_BITS)
        scorer = cue_scorer(
            load_file(folder / "model.safetensors"), embeddings, _calibration(settings)
        )
        return TopicSegmenter(scorer, StretchRule(*rule))
    except InputError:
        raise
    except _UNREADABLE as error:
        raise InputError(
            gettext(
                "{model}: cannot load the topic model ({reason}).",
                model=model,
                reason=first_line(error),
            )
        ) from None


def _calibration(settings: Mapping[str, Any]) -> Calibration | None:
    if settings["format_version"] == 1:
        return None
    return Calibration(*(float(settings["calibration"][name]) for name in Calibration._fields))


def _embeddings(config: Mapping[str, Any], bits: int | None = None) -> Embeddings:
    return Embeddings(config["encoder"], bits=bits, revision=config.get("encoder_revision"))


def _torch_scorer(folder: Path, config: Mapping[str, Any]) -> Scorer:
    from transformers import AutoModelForSequenceClassification, AutoTokenizer
    from transformers.utils import logging

    from .bilstm_model import BilstmConfig, BilstmModel, bilstm_scorer
    from .context_model import ContextConfig, ContextModel, WindowReader, context_scorer
    from .pair_model import PairClassifier

    logging.disable_progress_bar()
    if config["model_type"] == ContextConfig.model_type:
        reader = WindowReader(_embeddings(config))
        return context_scorer(ContextModel.from_pretrained(folder).eval(), reader)
    if config["model_type"] == BilstmConfig.model_type:
        model = BilstmModel.from_pretrained(folder).eval()
        tokenizer = AutoTokenizer.from_pretrained(folder, config=model.config)
        return bilstm_scorer(model, tokenizer)
    classifier, tokenizer = (
        each.from_pretrained(folder, trust_remote_code=False)
        for each in (AutoModelForSequenceClassification, AutoTokenizer)
    )
    settings = config["topics"]
    return PairClassifier(
        classifier.eval(), tokenizer, settings["max_tokens"], settings["lowercase"]
    )
