"""Trains and finishes a joint model, for run_joint.py and `dialogic retrain` alike."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ..corpus.splitting import Splits
from ..evaluation.classification import label_scores, per_class, rank_gold_spans
from ..evaluation.confidence import Results, confidence_scores, share_errors
from ..evaluation.measures import documents_of
from ..inference.analysis import Document, WholeText, analyze
from ..inference.checkpoint import Checkpoint
from ..inference.errors import InputError
from ..inference.loading import load_encoder
from ..inference.message import gettext
from ..inference.predictors import JointPredictor
from ..inference.standalone import update_settings
from ..inference.torch_backend import torch_encoder
from .arguments import JointArguments
from .class_weights import class_weights
from .data import by_source
from .examples import window_examples
from .run import Run
from .soft_labels import read_soft_labels, write_soft_labels
from .trainers import DistillingTrainer, JointTrainer
from .validation import (
    choose_doubt,
    choose_label_bias,
    choose_repeat_odds,
    choose_temperature,
    result_scores,
    tuned_scores,
    with_score,
)

_ENOUGH_TO_TUNE = 100  # validation texts; with fewer, settings already tuned are kept


def joint_trainer(
    run: Run, model: Any, tokenizer: Any, splits: Splits, options: JointArguments
) -> JointTrainer:
    """Set up the joint model's trainer, with its examples, loss and validation."""
    encoder = torch_encoder(model, tokenizer)
    trainer: Any = JointTrainer
    teacher = None
    if options.soft_labels:
        teacher = read_soft_labels(Path(options.soft_labels), splits, encoder.labels)
        trainer = partial(
            DistillingTrainer,
            teacher_weight=options.teacher_weight,
            temperature=options.teacher_temperature,
        )
    files = list(by_source(splits.train))
    weights = options.source_weights or [1.0] * len(files)
    if len(weights) != len(files):
        raise InputError(
            gettext("--source_weights takes one weight for each of: {files}.", files=list(files))
        )
    examples = partial(
        window_examples,
        reader=encoder.reader,
        label_ids=model.config.label2id,
        thinning=run.recipe["thinning"],
        teacher=teacher,
        source_weights=dict(zip(files, weights, strict=True)),
    )

    def validate() -> dict[str, float]:
        sources = [documents_of(own) for own in by_source(splits.validation).values()]
        with run.scoring_precision():
            return tuned_scores(sources, JointPredictor(torch_encoder(model, tokenizer)))

    return trainer(
        model=model,
        validate=validate,
        class_weights=class_weights(
            splits.train, encoder.labels, options.class_weighting, options.class_weight_power
        ),
        boundary_weight=options.boundary_weight,
        boundary_loss_scale=options.boundary_loss_scale,
        **run.trainer_options(splits, tokenizer, examples),
    )


def tune_and_score(run: Run, splits: Splits, keep_tuned: bool = False) -> None:
    """Choose the saved model's settings on validation data, then score it as users will run it."""
    predictor = JointPredictor(load_encoder(Checkpoint(run.folder)))
    settings = predictor.encoder.reader.settings
    held_out = {
        split: {source: documents_of(texts) for source, texts in sources.items()}
        for split, sources in run.held_out(splits).items()
    }
    validation = list(held_out["eval"].values())
    with run.scoring_precision():
        if not keep_tuned or len(splits.validation) >= _ENOUGH_TO_TUNE:
            rarities = class_weights(splits.train, predictor.labels, "balanced")
            settings.repeat_odds = 1.0
            run.record("prior", choose_label_bias(validation, predictor, rarities))
            run.record("repeats", choose_repeat_odds(validation, predictor))
            choose_temperature(validation, predictor)
            settings.doubt_below = choose_doubt(validation, predictor)
        settings.quality = {}
        for split, sources in held_out.items():
            results = {}
            for source, documents in sources.items():
                suggested = analyze(documents, predictor, predictor)
                results[source] = _results(documents, suggested, predictor)
                if split == "test":
                    settings.quality[source] = share_errors(documents, suggested)
            run.record(split, results)
    update_settings(run.folder, **settings.to_dict())


def teach(run: Run, splits: Splits, options: JointArguments) -> None:
    """Write the saved model's soft labels. Stopped halfway, it goes on from there."""
    teacher = load_encoder(Checkpoint(run.folder), "torch")
    path, cache = Path(str(options.write_soft_labels)), run.folder / "cache"
    with run.scoring_precision():
        write_soft_labels(path, teacher, splits.train, options.boundary_weight, cache)


def _results(
    documents: Sequence[Document], suggested: Results, predictor: JointPredictor
) -> dict[str, Any]:
    ranked = rank_gold_spans(documents, predictor)
    return {
        **with_score(label_scores(ranked) | result_scores(documents, suggested)),
        **confidence_scores(documents, suggested, predictor.encoder.reader.settings.doubt_below),
        "never_cutting": result_scores(documents, analyze(documents, WholeText(), predictor)),
        "per_class": per_class(ranked),
    }
