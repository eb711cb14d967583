#!/usr/bin/env python
"""Train the thesis's first stage: a token classifier that marks each span's last subword.

accelerate launch run_segmentation.py configs/segmentation.json
"""

import sys
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from transformers import AutoModelForTokenClassification

from dialogic.corpus.splitting import Splits
from dialogic.evaluation.measures import documents_of
from dialogic.inference.checkpoint import BOUNDARY_LABELS, SEGMENTER
from dialogic.inference.predictors import TokenSegmenter
from dialogic.inference.standalone import save_standalone
from dialogic.inference.torch_backend import torch_encoder
from dialogic.rendering.console import run_for_user
from dialogic.rendering.tables import ReportTable
from dialogic.training.arguments import (
    DataArguments,
    ModelArguments,
    RunArguments,
    flag,
    parse_arguments,
)
from dialogic.training.data import load_splits
from dialogic.training.examples import window_examples
from dialogic.training.models import stock_model
from dialogic.training.run import Run
from dialogic.training.trainers import SegmentationTrainer
from dialogic.training.validation import (
    choose_segmenter_threshold,
    segmenter_results,
    segmenter_scores,
)


@dataclass
class SegmentationArguments:
    boundary_weight: list[float] = flag([5.0], "Weight of a boundary. Several make a sweep.")
    remove_repeated_punctuation: bool = flag(True, 'Read "no!!!" as "no!".')
    lowercase: bool = flag(False, "Read the text in lower case.")
    tune_threshold: bool = flag(True, "Choose it on validation texts. The thesis keeps 0.5.")


def train(
    run: Run, splits: Splits, model_arguments: ModelArguments, options: Any
) -> tuple[Any, Any]:
    cleaning = [
        name for name in ("remove_repeated_punctuation", "lowercase") if getattr(options, name)
    ]
    model, tokenizer = stock_model(
        AutoModelForTokenClassification, model_arguments, BOUNDARY_LABELS, cleaning=cleaning
    )
    reader = torch_encoder(model, tokenizer).reader
    examples = partial(
        window_examples, reader=reader, label_ids={}, thinning=run.recipe["thinning"]
    )
    trainer = SegmentationTrainer(
        model=model,
        boundary_weight=options.boundary_weight[0],
        validate=lambda: segmenter_scores(
            documents_of(splits.validation), TokenSegmenter(torch_encoder(model, tokenizer))
        ),
        **run.trainer_options(splits, tokenizer, examples),
    )
    return run.fit(trainer, splits), tokenizer


def main(arguments: list[str] | None = None) -> None:
    model_arguments, data, options, training = parse_arguments(
        (ModelArguments, DataArguments, SegmentationArguments, RunArguments),
        arguments,
        output_dir="runs/sample-segmenter",
        num_train_epochs=2,
    )
    run = Run(training, model_arguments, data, options)
    splits = load_splits(data)

    if len(options.boundary_weight) == 1:
        model, tokenizer = train(run, splits, model_arguments, options)
    else:
        sweep: dict[float, Any] = {}
        best = None
        for weight in options.boundary_weight:
            own, chosen = copy(training), replace(options, boundary_weight=[weight])
            own.output_dir = str(run.folder / f"weight-{weight:g}")
            trial = Run(own, model_arguments, data, chosen)
            trained = train(trial, splits, model_arguments, chosen)
            documents, segmenter = (
                documents_of(splits.validation),
                TokenSegmenter(torch_encoder(*trained)),
            )
            sweep[weight] = segmenter_results(documents, segmenter)
            score = segmenter_scores(documents, segmenter)["score"]
            if best is None or score > best:
                best, (model, tokenizer), run.results, run.recipe = (
                    score,
                    trained,
                    trial.results,
                    trial.recipe,
                )
        if run.is_main:
            run.record("sweep", {f"{weight:g}": scores for weight, scores in sweep.items()})
            for subset in ("long", "several_spans"):
                rows = [
                    [f"{weight:g}", *scores[subset].values()] for weight, scores in sweep.items()
                ]
                columns = ["weight", *sweep[weight][subset]]
                print(
                    ReportTable(f"Validation texts: {subset}", columns, rows).markdown(), end="\n\n"
                )

    if not run.is_main:
        return

    segmenter = TokenSegmenter(torch_encoder(model, tokenizer))
    with run.scoring_precision():
        if options.tune_threshold:
            threshold = choose_segmenter_threshold(documents_of(splits.validation), segmenter)
            model.config.dialogic["threshold"] = threshold
        save_standalone(model, tokenizer, run.folder)
        for split, sources in run.held_out(splits).items():
            results = {
                name: segmenter_results(documents_of(own), segmenter)
                for name, own in sources.items()
            }
            run.record(split, results)
    run.finish(SEGMENTER)


if __name__ == "__main__":
    sys.exit(run_for_user(main))
