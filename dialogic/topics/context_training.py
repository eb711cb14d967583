"""Trains the context model on windows of real neighbours, from shuffled streams."""

from collections.abc import Sequence
from copy import copy
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ..corpus.splitting import Splits
from ..training.examples import IGNORED, Example
from ..training.run import Run
from ..training.trainers import GapTrainer
from .arguments import ContextArguments, TopicArguments
from .context_model import ContextConfig, ContextModel, WindowReader, context_scorer
from .corpus import Passage, Stream, boundaries_of, sentences_of
from .cutting import Scorer, choose_rule
from .saving import save_topic_model
from .similarity import WINDOW, Embeddings
from .streams import segments_of

_BATCH = 12
_SHORTEST_WINDOW = 16  # a short text gives a short window, so a fifth of the batches are short
_LONG_SEGMENT = 60  # sentences


def train_context_model(
    arguments: TopicArguments,
    documents: Any,
    validation: Sequence[Stream],
    embeddings: Embeddings,
    folder: Path,
) -> Scorer:
    options = arguments.context
    run = Run(_training(arguments.training, options, folder), options, arguments.data, options)
    sentences = sentences_of(documents.train)
    embeddings.load(sentences)
    sample = embeddings(sentences[:: 1 + len(sentences) // 10_000])
    model = ContextModel(ContextConfig(encoder=embeddings.name, encoder_size=sample.shape[-1]))
    model.spread[:], model.centre[:] = torch.std_mean(sample.flatten(1), dim=0)
    model.spread.clamp_(min=1e-3)
    model.boundary.bias.data.fill_(-3)  # log odds: boundaries are rare
    reader = WindowReader(embeddings)
    generator = np.random.default_rng(arguments.training.seed)

    def examples(passages: Sequence[Passage]) -> list[Example]:
        count = _BATCH * (options.context_steps if passages is documents.train else 1)
        return _windows(arguments.data.scenario, passages, count, generator)

    def collate(batch: Sequence[Example]) -> dict[str, torch.Tensor]:
        size = WINDOW if torch.rand(()) < 0.8 else int(torch.randint(_SHORTEST_WINDOW, WINDOW, ()))
        targets = torch.tensor(np.array([each["boundaries"][:size] for each in batch]))
        targets[:, -1] = IGNORED
        inputs = reader([each["sentences"][:size] for each in batch])
        return {**inputs, "boundaries": targets, "stands_for": torch.ones(len(batch))}

    def tune(model: ContextModel) -> Any:
        scores = context_scorer(model, reader)([sentences_of(own) for own in validation])
        return choose_rule(scores, [boundaries_of(own) for own in validation])

    trainer = GapTrainer(
        model=model,
        data_collator=collate,
        validate=lambda: {"score": tune(model)[0]},
        **run.trainer_options(documents, None, examples),
    )
    best = run.fit(trainer, Splits(documents.train, documents.validation))
    if run.is_main:
        save_topic_model(best, folder, tune(best)[1])
    return context_scorer(best, reader)


def _training(shared: Any, options: ContextArguments, folder: Path) -> Any:
    training = copy(shared)
    vars(training).update(
        output_dir=str(folder),
        publish=False,
        max_steps=options.context_steps,
        learning_rate=options.context_learning_rate,
        head_learning_rate=None,
        per_device_train_batch_size=_BATCH,
        train_sampling_strategy="random",
        eval_strategy="steps",
        eval_steps=max(1, options.context_steps // 3),
        prediction_loss_only=True,
        label_names=["boundaries"],
    )
    return training


def _windows(
    scenario: str, passages: Sequence[Passage], count: int, generator: np.random.Generator
) -> list[Example]:
    windows: list[Example] = []
    while len(windows) < count:
        segments = segments_of(scenario, passages, int(generator.integers(2**31)))
        stream = [
            _shortened(segments[at], generator) for at in generator.permutation(len(segments))
        ]
        stream *= 1 + WINDOW // len(sentences_of(stream))  # a tiny corpus goes round again
        sentences, marks = sentences_of(stream), np.r_[boundaries_of(stream), 1]
        for start in range(0, len(sentences) - WINDOW + 1, WINDOW):
            own = slice(start, start + WINDOW)
            windows.append({"sentences": sentences[own], "boundaries": marks[own]})
    return windows[:count]


def _shortened(segment: Passage, generator: np.random.Generator) -> Passage:
    """A random part of a long segment, so that a window has boundaries to learn from.

    A third of the parts keep the segment's real opening, and a third its real close.
    """
    count = len(segment.sentences)
    if count <= _LONG_SEGMENT:
        return segment
    size = int(generator.integers(_LONG_SEGMENT // 2, min(count, 2 * _LONG_SEGMENT)))
    start = int(generator.choice([0, count - size, int(generator.integers(count - size))]))
    return segment.part(start, start + size)
