"""Trains and finishes a joint model, for run_joint.py and `dialogic retrain` alike."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from ..analysis import Document, WholeText, analyze, as_spans
from ..checkpoint import Checkpoint
from ..corpus.splitting import Splits
from ..evaluation.classification import per_class, rank_gold_spans
from ..evaluation.confidence import confidence_scores, share_errors
from ..evaluation.measures import documents_of, measures, tally
from ..loading import load_encoder
from ..predictors import JointPredictor
from ..standalone import update_settings
from ..torch_backend import torch_encoder
from .arguments import JointArguments
from .class_weights import class_weights
from .examples import window_examples
from .run import Run
from .trainers import JointTrainer
from .validation import (
    choose_doubt,
    choose_label_bias,
    choose_temperature,
    choose_threshold,
    joint_scores,
)

_ENOUGH_TO_TUNE = 100  # validation texts; with fewer, settings already tuned are kept


def joint_trainer(
    run: Run, model: Any, tokenizer: Any, splits: Splits, options: JointArguments
) -> JointTrainer:
    encoder = torch_encoder(model, tokenizer)
    examples = partial(
        window_examples,
        reader=encoder.reader,
        label_ids=model.config.label2id,
        thinning=run.recipe["thinning"],
    )

    def validate() -> dict[str, float]:
        documents = documents_of(splits.validation)
        predictor = JointPredictor(torch_encoder(model, tokenizer))
        threshold = choose_threshold(documents, predictor)
        return {**joint_scores(documents, predictor), "threshold": threshold}

    return JointTrainer(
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
    """Choose the saved model's settings on validation data, then score it as it was stored."""
    predictor = JointPredictor(load_encoder(Checkpoint(run.folder), "torch"))
    settings = predictor.encoder.reader.settings
    held_out = {
        split: {source: documents_of(texts) for source, texts in sources.items()}
        for split, sources in run.held_out(splits).items()
    }
    validation = [document for own in held_out["eval"].values() for document in own]
    if not keep_tuned or len(validation) >= _ENOUGH_TO_TUNE:
        rarities = class_weights(splits.train, predictor.labels, "balanced")
        run.record("prior", choose_label_bias(validation, predictor, rarities))
        choose_temperature(validation, predictor)
        settings.doubt_below = choose_doubt(validation, predictor)
    for split, sources in held_out.items():
        run.record(split, {source: _results(own, predictor) for source, own in sources.items()})
    settings.quality = {
        source: share_errors(own, analyze(own, predictor, predictor))
        for source, own in held_out.get("test", {}).items()
    }
    update_settings(run.folder, **settings.to_dict())


def _results(documents: Sequence[Document], predictor: JointPredictor) -> dict[str, Any]:
    doubt_below = predictor.encoder.reader.settings.doubt_below
    uncut = [as_spans(spans) for spans in analyze(documents, WholeText(), predictor)]
    return {
        **joint_scores(documents, predictor),
        **confidence_scores(documents, analyze(documents, predictor, predictor), doubt_below),
        "never_cutting": measures(tally(documents, uncut)),
        "per_class": per_class(rank_gold_spans(documents, predictor)),
    }
