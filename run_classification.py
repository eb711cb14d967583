#!/usr/bin/env python
"""Train the thesis's second stage: a sequence classifier that labels one span at a time.

accelerate launch run_classification.py configs/classification.json
"""

import sys
from dataclasses import dataclass
from functools import partial

from transformers import AutoModelForSequenceClassification

from dialogic.evaluation.classification import (
    confusions,
    label_scores,
    majority_scores,
    per_class,
    rank_gold_spans,
)
from dialogic.evaluation.measures import documents_of
from dialogic.inference.checkpoint import CLASSIFIER
from dialogic.inference.predictors import SpanClassifier
from dialogic.inference.standalone import save_standalone
from dialogic.inference.torch_backend import torch_encoder
from dialogic.rendering.console import run_for_user
from dialogic.training.arguments import (
    DataArguments,
    ModelArguments,
    RunArguments,
    flag,
    parse_arguments,
)
from dialogic.training.cards import per_class_table
from dialogic.training.class_weights import WEIGHTINGS, class_weights
from dialogic.training.data import labels_of, load_splits
from dialogic.training.examples import span_examples
from dialogic.training.models import stock_model
from dialogic.training.plots import plot_confusions
from dialogic.training.run import Run
from dialogic.training.trainers import ClassificationTrainer
from dialogic.training.validation import classifier_scores


@dataclass
class ClassificationArguments:
    class_weighting: str = flag("rescaled", "How to weigh rare labels up.", choices=WEIGHTINGS)
    class_weight_power: float = flag(1.0, "Softens the class weights: 0 is none, 1 in full.")
    lowercase: bool = flag(False, "Read spans in lower case.")
    unpack_hashtags: bool = flag(False, 'Read "#RestoACasa" as "Resto A Casa".')
    normalize_tokens: bool = flag(
        False, "Read addresses, numbers, dates and times as placeholders."
    )
    context: bool = flag(False, "Also read the spans before and after.")


def main(arguments: list[str] | None = None) -> None:
    model_arguments, data, options, training = parse_arguments(
        (ModelArguments, DataArguments, ClassificationArguments, RunArguments),
        arguments,
        output_dir="runs/sample-classifier",
        per_device_train_batch_size=24,
    )
    run = Run(training, model_arguments, data, options)
    splits = load_splits(data)

    labels = labels_of(data, splits)
    steps = ("lowercase", "unpack_hashtags", "normalize_tokens")
    model, tokenizer = stock_model(
        AutoModelForSequenceClassification,
        model_arguments,
        labels,
        cleaning=[name for name in steps if getattr(options, name)],
        context=options.context,
    )
    reader = torch_encoder(model, tokenizer).reader
    examples = partial(span_examples, reader=reader, label_ids=model.config.label2id)
    trainer = ClassificationTrainer(
        model=model,
        class_weights=class_weights(
            splits.train, labels, options.class_weighting, options.class_weight_power
        ),
        validate=lambda: classifier_scores(
            documents_of(splits.validation), SpanClassifier(torch_encoder(model, tokenizer))
        ),
        **run.trainer_options(splits, tokenizer, examples),
    )
    model = run.fit(trainer, splits)
    if not run.is_main:
        return

    save_standalone(model, tokenizer, run.folder)
    classifier = SpanClassifier(torch_encoder(model, tokenizer))
    for split, sources in run.held_out(splits).items():
        with run.scoring_precision():
            ranked = {
                name: rank_gold_spans(documents_of(own), classifier)
                for name, own in sources.items()
            }
        results = {
            name: {
                **label_scores(own),
                "most_frequent_label": majority_scores(splits.train, own),
                "per_class": per_class(own),
            }
            for name, own in ranked.items()
        }
        run.record(split, results)
        pooled = [text for own in ranked.values() for text in own]
        plot_confusions(confusions(pooled), run.folder / f"{split}_confusion_matrix.png")
    print(per_class_table(f"Repertoires ({split})", per_class(pooled)).markdown())
    run.finish(CLASSIFIER)


if __name__ == "__main__":
    sys.exit(run_for_user(main))
