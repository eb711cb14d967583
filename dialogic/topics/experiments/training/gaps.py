"""Trains a network that scores each gap, on windows of real neighbours."""

from collections.abc import Callable, Sequence
from copy import copy
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from ....corpus.splitting import Splits
from ....training.examples import IGNORED, Example
from ....training.run import Run
from ....training.trainers import GapTrainer
from ...segmenter.cutting import Scorer
from ...segmenter.similarity import WINDOW
from ..arguments import ContextArguments, TopicArguments
from ..comparison import tune
from ..corpora.corpus import Passage, Stream, boundaries_of, documents_of, sentences_of
from ..corpora.streams import IN_ORDER, segments_of
from ..saving import save_topic_model

_SHORTEST_WINDOW = 16  # a short text gives a short window, so a fifth of the batches are short
_LONG_SEGMENT = 60  # sentences


class GapMethod(NamedTuple):
    model: Any
    inputs: tuple[str, ...]  # the names of what `read` gives
    read: Callable[[Sequence[Sequence[str]]], dict[str, torch.Tensor]]
    scorer: Callable[[Any], Scorer]
    boundary_weight: float = 1.0


def start_run(
    arguments: TopicArguments, options: ContextArguments, batch: int, folder: Path
) -> Run:
    """Start a training run for a model that scores gaps."""
    training: Any = copy(arguments.training)
    vars(training).update(
        output_dir=str(folder),
        publish=False,
        max_steps=options.context_steps,
        learning_rate=options.context_learning_rate,
        head_learning_rate=None,
        per_device_train_batch_size=batch,
        train_sampling_strategy="random",
        eval_strategy="steps",
        eval_steps=max(1, options.context_steps // 3),
        prediction_loss_only=True,
        label_names=["boundaries"],
    )
    return Run(training, options, arguments.data, options)


def train_gap_model(
    method: GapMethod,
    run: Run,
    arguments: TopicArguments,
    documents: Any,
    validation: Sequence[Stream],
) -> Scorer:
    """Train a model that scores gaps, save it with its tuned rule, and return its scorer."""
    scenario, by_pk = arguments.data.scenario, arguments.data.scenario in IN_ORDER
    generator = np.random.default_rng(arguments.training.seed)

    def examples(passages: Sequence[Passage]) -> list[Example]:
        steps = run.arguments.max_steps if passages is documents.train else 1
        count = run.arguments.per_device_train_batch_size * steps
        return _windows(scenario, passages, count, generator)

    def collate(batch: Sequence[Example]) -> dict[str, torch.Tensor]:
        size = WINDOW if torch.rand(()) < 0.8 else int(torch.randint(_SHORTEST_WINDOW, WINDOW, ()))
        targets = torch.tensor(np.array([each["boundaries"][:size] for each in batch]))
        targets[:, -1] = IGNORED
        inputs = method.read([each["sentences"][:size] for each in batch])
        return {**inputs, "boundaries": targets, "stands_for": torch.ones(len(batch))}

    def validate() -> dict[str, float]:
        chosen = tune({None: method.scorer(method.model)}, validation, by_pk)[1]
        return {"score": 1 - chosen["validation_pk"] if by_pk else chosen["validation_f1"]}

    trainer: Any = GapTrainer(
        model=method.model,
        data_collator=collate,
        validate=validate,
        boundary_weight=method.boundary_weight,
        **run.trainer_options(documents, None, examples),
    )
    trainer.inputs = method.inputs
    best = run.fit(trainer, Splits(documents.train, documents.validation))
    scorer = method.scorer(best)
    if run.is_main:
        save_topic_model(best, run.folder, tune({None: scorer}, validation, by_pk)[0].rule)
    return scorer


def _windows(
    scenario: str, passages: Sequence[Passage], count: int, generator: np.random.Generator
) -> list[Example]:
    windows: list[Example] = []
    while len(windows) < count:
        segments = segments_of(scenario, passages, int(generator.integers(2**31)))
        if scenario in IN_ORDER:
            whole = documents_of(segments)
            stream = [each for at in generator.permutation(len(whole)) for each in whole[at]]
        else:
            order = generator.permutation(len(segments))
            stream = [_shortened(segments[at], generator) for at in order]
        stream *= 1 + WINDOW // len(sentences_of(stream))  # a tiny corpus goes round again
        sentences, marks = sentences_of(stream), np.r_[boundaries_of(stream), 1]
        for start in range(0, len(sentences) - WINDOW + 1, WINDOW):
            part = slice(start, start + WINDOW)
            windows.append({"sentences": sentences[part], "boundaries": marks[part]})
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
