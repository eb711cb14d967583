"""Trains the thesis's sentence-pair classifier."""

from collections.abc import Sequence
from copy import copy
from pathlib import Path
from typing import Any

from sklearn.metrics import accuracy_score, f1_score
from transformers import AutoModelForSequenceClassification

from ....training.examples import Example
from ....training.models import stock_model
from ....training.run import Run
from ....training.trainers import ClassificationTrainer
from ...segmenter.cutting import Rule
from ...segmenter.pair_model import LABELS, PairClassifier
from ..arguments import MRPC, TopicArguments
from ..corpora.pairs import Pair, write_pairs
from ..saving import save_topic_model

THESIS_RULE = Rule(0.5)


def pair_scores(classifier: PairClassifier, pairs: Sequence[Pair]) -> dict[str, float]:
    """Score a classifier on pairs: its accuracy and F1, and the majority's accuracy."""
    truth = [pair.label for pair in pairs]
    guesses = classifier.probabilities([(x.sentence1, x.sentence2) for x in pairs]) >= 0.5
    share = sum(truth) / len(truth)
    return {
        "accuracy": float(accuracy_score(truth, guesses)),
        "f1": float(f1_score(truth, guesses, zero_division=0)),
        "majority_accuracy": max(share, 1 - share),
    }


def train_pair_model(arguments: TopicArguments, pairs: Any, folder: Path) -> PairClassifier:
    """Train the thesis's classifier of sentence pairs, and save it in `folder`."""
    training = copy(arguments.training)
    training.output_dir, training.publish = str(folder), False
    run = Run(training, arguments.model, arguments.data, arguments.pair)
    mrpc = arguments.data.scenario == MRPC
    labels = ("different", "paraphrase") if mrpc else LABELS
    model, tokenizer = stock_model(AutoModelForSequenceClassification, arguments.model, labels)
    del model.config.dialogic  # it labels no repertoires
    reading = {"max_tokens": arguments.model.max_seq_length, "lowercase": arguments.pair.lowercase}

    def classifier(model: Any) -> PairClassifier:
        return PairClassifier(model, tokenizer, reading["max_tokens"], bool(reading["lowercase"]))

    def examples(own: Sequence[Pair]) -> list[Example]:
        inputs = classifier(model).inputs([(pair.sentence1, pair.sentence2) for pair in own])
        return [
            {"input_ids": each["input_ids"], "choices": [{**each, "labels": [pair.label]}]}
            for each, pair in zip(inputs, own, strict=True)
        ]

    def validate() -> dict[str, float]:
        scores = pair_scores(classifier(model), pairs.validation)
        return {**scores, "score": scores["accuracy"]}

    options = run.trainer_options(pairs, tokenizer, examples)
    best = run.fit(ClassificationTrainer(model=model, validate=validate, **options), pairs)
    if run.is_main and not mrpc:
        tokenizer.save_pretrained(folder)
        save_topic_model(best, folder, THESIS_RULE, **reading)
        for name, own in vars(pairs).items():
            write_pairs(folder / f"{name}_pairs.tsv", own)
    return classifier(best)
