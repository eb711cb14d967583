"""Continues a model's training on reviewed files."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..evaluation.measures import documents_of
from ..inference.checkpoint import JOINT, Checkpoint
from ..inference.errors import InputError
from ..inference.loading import load_encoder
from ..inference.message import gettext
from ..inference.predictors import JointPredictor
from ..inference.repertoires import find_label
from ..inference.standalone import add_code, copy_checkpoint, save_standalone
from ..learning.trained_on import record_training
from ..notices import warn
from ..training.arguments import DataArguments, JointArguments, ModelArguments, RunArguments
from ..training.data import labels_of, load_splits
from ..training.joint import joint_trainer, tune_and_score
from ..training.models import joint_model
from ..training.run import Run
from ..training.validation import joint_scores
from .options import RetrainOptions

_MUST_NOT_FALL = "accuracy", "score"
_OF_THE_NEW_MODEL = "README.md", *(f"{x}_results.json" for x in ("all", "prior", "eval", "test"))
_FEW_TEXTS = 100


class Retrained(NamedTuple):
    """Both models' scores on the held-out texts, and whether the old one was kept."""

    before: dict[str, float]
    after: dict[str, float]
    texts: int
    kept_start: bool


def retrain(paths: Sequence[str], output: Path, options: RetrainOptions) -> Retrained | None:
    """Trains on the files, and leaves the better of the old and the new model in `output`.

    Of several processes, only the first has a result.
    """
    start = Checkpoint(options.model)
    if start.kind != JOINT:
        raise InputError(
            gettext(
                "{model} is a {kind}. Train it with its own script.",
                model=options.model,
                kind=start.kind,
            )
        )
    if output.resolve() == start.folder.resolve():
        raise InputError(
            gettext("{folder} is the model to start from. Choose another folder.", folder=output)
        )
    data = DataArguments(
        train_file=list(paths),
        validation_share=0.1,
        test_share=[0.2],
        extra_labels=[
            *(label for label in start.labels if not find_label(label)),
            *options.extra_labels,
        ],
        include_unchecked=options.include_unchecked,
    )
    splits = load_splits(data)
    layers = start.config["encoder_config"].get("num_hidden_layers", 0)
    model_arguments = ModelArguments(str(start.folder), freeze_layers=layers // 3)
    # Class weights would favour rare labels, at a cost in accuracy.
    joint = JointArguments(int8_weights=True, class_weighting="none")
    training = RunArguments(
        output_dir=str(output),
        overwrite_output_dir=options.overwrite,
        num_train_epochs=options.epochs,
        learning_rate=options.learning_rate,
        head_learning_rate=10 * options.learning_rate,
        per_device_train_batch_size=8,
    )
    job = Run(training, model_arguments, data, joint)
    model, tokenizer = joint_model(model_arguments, labels_of(data, splits))
    trainer = joint_trainer(job, model, tokenizer, splits, joint)
    job.quieten(trainer)
    model = job.fit(trainer, splits)
    if not job.is_main:
        return None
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
        record_training(job.folder, start.folder, [])
    else:
        record_training(job.folder, start.folder, (coded.text for coded in splits.train))
        job.finish(JOINT)
    if len(splits.test) < _FEW_TEXTS:
        warn(gettext("With so few held-out texts, a difference may well be chance."))
    return Retrained(before, after, len(splits.test), is_worse)


def _put_back(start: Checkpoint, folder: Path) -> None:
    """Without the card and the scores of the model that it replaces."""
    for path in (*Checkpoint(folder).weights, *(folder / name for name in _OF_THE_NEW_MODEL)):
        path.unlink(missing_ok=True)
    copy_checkpoint(start, folder)
    add_code(folder)
