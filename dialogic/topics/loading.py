"""A topic segmenter by name: a trained one, or the embedding method."""

import json
from pathlib import Path

from safetensors import SafetensorError

from ..inference.checkpoint import find_folder
from ..inference.errors import InputError, first_line
from .cutting import Rule, Scorer, TopicSegmenter
from .similarity import ENCODER, Embeddings, dip_scorer

TOPICS_FORMAT = 1
# What configs/topics_news.json chooses on its validation streams.
DIP_WIDTH, DIP_RULE = 12, Rule(0.12153, 6)


def load_topic_segmenter(model: str | Path | None = None, encoder: str = ENCODER) -> TopicSegmenter:
    """`model` is a folder or Hub id. Without one, it is the dip in `encoder`'s similarities."""
    if model is None:
        return TopicSegmenter(dip_scorer(Embeddings(encoder), DIP_WIDTH), DIP_RULE)
    from transformers import AutoModelForSequenceClassification, AutoTokenizer
    from transformers.utils import logging

    from .context_model import ContextConfig, ContextModel, WindowReader, context_scorer
    from .pair_model import PairClassifier

    folder = find_folder(str(model))
    logging.disable_progress_bar()
    try:
        config = json.loads((folder / "config.json").read_bytes())
        if not (settings := config.get("topics")):
            raise InputError(f"{model} is not a model that run_topic_segmentation.py trained.")
        if settings["format_version"] > TOPICS_FORMAT:
            raise InputError(f"{model} has a newer format than this release. Upgrade dialogic.")
        scorer: Scorer
        if config["model_type"] == ContextConfig.model_type:
            reader = WindowReader(Embeddings(config["encoder"]))
            scorer = context_scorer(ContextModel.from_pretrained(folder).eval(), reader)
        else:
            classifier, tokenizer = (
                each.from_pretrained(folder, trust_remote_code=False)
                for each in (AutoModelForSequenceClassification, AutoTokenizer)
            )
            scorer = PairClassifier(
                classifier.eval(), tokenizer, settings["max_tokens"], settings["lowercase"]
            )
        return TopicSegmenter(scorer, Rule(settings["threshold"], settings["min_sentences"]))
    except InputError:
        raise
    except (OSError, ValueError, KeyError, AttributeError, RuntimeError, SafetensorError) as error:
        raise InputError(f"{model}: cannot load the topic model ({first_line(error)}).") from None
