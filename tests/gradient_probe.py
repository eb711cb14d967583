"""Trains each weighted loss for one step on the same 8 examples, however they are divided."""

import sys
from pathlib import Path

import torch
from support import SAMPLE
from transformers import (
    AutoModelForSequenceClassification,
    AutoModelForTokenClassification,
    set_seed,
)

from dialogic.corpus.reading import read_corpus
from dialogic.inference.checkpoint import BOUNDARY_LABELS
from dialogic.inference.repertoires import LABELS
from dialogic.inference.torch_backend import torch_encoder
from dialogic.training.arguments import ModelArguments, RunArguments
from dialogic.training.examples import span_examples, window_examples
from dialogic.training.models import joint_model, stock_model
from dialogic.training.trainers import ClassificationTrainer, JointTrainer, SegmentationTrainer


def probe(encoder, folder, batch, accumulation, **options):
    """The world size, and each trainer's change to its model's weights."""
    arguments = ModelArguments(str(encoder), dropout=0.0)
    changes = {}
    for trainer_class, build, examples in (
        (JointTrainer, lambda: joint_model(arguments, LABELS), window_examples),
        (
            SegmentationTrainer,
            lambda: stock_model(AutoModelForTokenClassification, arguments, BOUNDARY_LABELS),
            window_examples,
        ),
        (
            ClassificationTrainer,
            lambda: stock_model(AutoModelForSequenceClassification, arguments, LABELS),
            span_examples,
        ),
    ):
        run = RunArguments(
            output_dir=str(folder),
            per_device_train_batch_size=batch,
            gradient_accumulation_steps=accumulation,
            max_steps=1,
            optim="sgd",  # Adam would hide a wrongly scaled gradient, and so would clipping
            max_grad_norm=0,
            learning_rate=1.0,
            warmup_steps=0,
            eval_strategy="no",
            save_strategy="no",
            use_cpu=True,
            full_precision=True,
            **options,
        )
        set_seed(0)
        model, tokenizer = build()
        before = torch.nn.utils.parameters_to_vector(model.parameters()).detach().clone()
        label_ids = {label: at for at, label in enumerate(LABELS)}
        dataset = examples(
            read_corpus(SAMPLE).texts, torch_encoder(model, tokenizer).reader, label_ids
        )[:8]
        weights = [float(at + 1) for at in range(len(LABELS))]
        trainer_class(
            model=model, args=run, train_dataset=dataset, class_weights=weights, boundary_weight=5.0
        ).train()
        changes[trainer_class.__name__] = (
            torch.nn.utils.parameters_to_vector(model.parameters()).detach() - before
        )
    return run.world_size, changes


if __name__ == "__main__":
    result = probe(sys.argv[1], sys.argv[2], 2, 2, ddp_backend="gloo")
    torch.save(result, Path(sys.argv[2], f"rank{torch.distributed.get_rank()}.pt"))
