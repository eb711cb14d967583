"""`dialogic retrain`."""

import logging
from argparse import Namespace
from pathlib import Path

from ..evaluation.measures import documents_of
from ..inference.checkpoint import JOINT, Checkpoint
from ..inference.errors import InputError
from ..inference.loading import load_encoder
from ..inference.predictors import JointPredictor
from ..inference.repertoires import find_label
from ..inference.standalone import add_code, copy_checkpoint, save_standalone
from ..rendering.tables import ReportTable
from ..training.arguments import DataArguments, JointArguments, ModelArguments, RunArguments
from ..training.data import labels_of, load_splits
from ..training.joint import joint_trainer, tune_and_score
from ..training.models import joint_model
from ..training.run import Run
from ..training.validation import joint_scores

logger = logging.getLogger(__name__)

_MEASURES = {
    "accuracy": "right label on your spans",
    "weighted_f1": "weighted F1 on your spans",
    "f1": "pipeline F1",
    "boundary_f1": "boundary F1",
    "span_ratio": "its spans over yours",
    "score": "score: the mean of right label, weighted F1 and boundary F1",
}
_MUST_NOT_FALL = "accuracy", "score"
_OF_THE_NEW_MODEL = "README.md", *(f"{x}_results.json" for x in ("all", "prior", "eval", "test"))
_FEW_TEXTS = 100


def run(arguments: Namespace) -> None:
    start = Checkpoint(arguments.model)
    if start.kind != JOINT:
        raise InputError(f"{arguments.model} is a {start.kind}. Train it with its own script.")
    if arguments.output.resolve() == start.folder.resolve():
        raise InputError(f"{arguments.output} is the model to start from. Choose another folder.")
    data = DataArguments(
        train_file=arguments.inputs,
        validation_share=0.1,
        test_share=[0.2],
        extra_labels=[
            *(label for label in start.labels if not find_label(label)),
            *arguments.extra_labels,
        ],
        include_unchecked=arguments.include_unchecked,
    )
    splits = load_splits(data)
    layers = start.config["encoder_config"].get("num_hidden_layers", 0)
    model_arguments = ModelArguments(str(start.folder), freeze_layers=layers // 3)
    # Class weights would favour rare labels, at a cost in accuracy.
    options = JointArguments(int8_weights=True, class_weighting="none")
    training = RunArguments(
        output_dir=str(arguments.output),
        overwrite_output_dir=arguments.overwrite,
        num_train_epochs=arguments.epochs,
        learning_rate=arguments.learning_rate,
        head_learning_rate=10 * arguments.learning_rate,
        per_device_train_batch_size=8,
    )
    job = Run(training, model_arguments, data, options)
    model, tokenizer = joint_model(model_arguments, labels_of(data, splits))
    trainer = joint_trainer(job, model, tokenizer, splits, options)
    job.quieten(trainer)
    model = job.fit(trainer, splits)
    if not job.is_main:
        return
    save_standalone(model, tokenizer, job.folder, int8=True)
    tune_and_score(job, splits, keep_tuned=True)
    before, after = (
        joint_scores(documents_of(splits.test), JointPredictor(load_encoder(checkpoint, "torch")))
        for checkpoint in (start, Checkpoint(job.folder))
    )
    is_worse = any(after[name] < before[name] for name in _MUST_NOT_FALL)
    job.record("retrain", {"before": before, "after": after, "kept_start": is_worse})
    if is_worse:
        _put_back(start, job.folder)
    else:
        job.finish(JOINT)
    rows = [[name, before[key], after[key]] for key, name in _MEASURES.items()]
    print(
        ReportTable(
            f"On {len(splits.test):,} held-out texts", ["", "before", "after"], rows
        ).markdown()
    )
    if len(splits.test) < _FEW_TEXTS:
        logger.warning("With so few held-out texts, a difference may well be chance.")
    if is_worse:
        logger.warning(
            "The new model scored worse, so %s keeps the model that it started from. "
            "dialogic suggest learns from fewer checks.",
            arguments.output,
        )
    else:
        logger.info("Use the new model with: dialogic label FILE --model %s", arguments.output)


def _put_back(start: Checkpoint, folder: Path) -> None:
    """Without the card and the scores of the model that it replaces."""
    for path in (*Checkpoint(folder).weights, *(folder / name for name in _OF_THE_NEW_MODEL)):
        path.unlink(missing_ok=True)
    copy_checkpoint(start, folder)
    add_code(folder)
