"""Trains the context model, over frozen sentence embeddings."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from ...segmenter.context_model import ContextConfig, ContextModel, WindowReader, context_scorer
from ...segmenter.cutting import Scorer
from ...segmenter.similarity import Embeddings
from ..arguments import TopicArguments
from ..corpora.corpus import Stream, sentences_of
from .gaps import GapMethod, start_run, train_gap_model

_BATCH = 12


def train_context_model(
    arguments: TopicArguments,
    documents: Any,
    validation: Sequence[Stream],
    embeddings: Embeddings,
    folder: Path,
) -> Scorer:
    """Train the context model, save it in `folder`, and return its scorer."""
    run = start_run(arguments, arguments.context, _BATCH, folder)
    sentences = sentences_of(documents.train)
    embeddings.load(sentences)
    sample = embeddings(sentences[:: 1 + len(sentences) // 10_000])
    config = ContextConfig(
        encoder=embeddings.name, encoder_revision=embeddings.revision, encoder_size=sample.shape[-1]
    )
    model = ContextModel(config)
    model.spread[:], model.centre[:] = torch.std_mean(sample.flatten(1), dim=0)
    model.spread.clamp_(min=1e-3)
    model.boundary.bias.data.fill_(-3)  # log odds: boundaries are rare
    reader = WindowReader(embeddings)
    inputs = "states", "shared_words"
    method = GapMethod(model, inputs, reader, lambda each: context_scorer(each, reader))
    return train_gap_model(method, run, arguments, documents, validation)
