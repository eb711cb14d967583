"""The flags of the training scripts, and JSON configs that set them."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import torch
from transformers import HfArgumentParser, TrainingArguments

from ..files.checks.nesting import load_shallow
from ..files.limits import check_file
from ..files.overwriting import check_output
from ..files.text import read_lines
from ..inference.errors import InputError, did_you_mean, first_line
from ..inference.message import gettext
from ..inference.torch_backend import cpu_has_bf16
from .class_weights import WEIGHTINGS

SMALL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def flag(default: Any, explanation: str, **options: Any) -> Any:
    """Declare a dataclass field as a flag, with its default and its help."""
    metadata = {"help": explanation, **options}
    if isinstance(default, list):
        return field(default_factory=default.copy, metadata=metadata)
    return field(default=default, metadata=metadata)


@dataclass
class ModelArguments:
    model_name_or_path: str = flag(SMALL_ENCODER, "An encoder or checkpoint: a Hub id or a folder.")
    max_seq_length: int = flag(192, "Tokens in a window. Longer texts take several windows.")
    window_overlap: int = flag(24, "Tokens that neighbouring windows share.")
    freeze_embeddings: bool = flag(True, "Leave the word embeddings as they are.")
    freeze_layers: int = flag(0, "Leave this many of the lowest layers as they are.")
    keep_layers: int | None = flag(None, "Drop the encoder's layers above this many.")
    layers: list[int] = flag([], "Of a joint checkpoint, keep these layers alone, counted from 0.")
    feed_forward_size: int | None = flag(
        None, "Of a joint checkpoint, the neurons to keep a layer."
    )
    dropout: float | None = flag(None, "Hidden dropout. Default: the encoder's own.")
    attention_dropout: float = flag(0.0, "Attention dropout, which is slow on a CPU.")


@dataclass
class DataArguments:
    train_file: list[str] = flag([], "Coded .xlsx, .csv or .jsonl files. Default: the sample.")
    validation_file: list[str] = flag([], "Default: a share of each training file.")
    test_file: list[str] = flag([], "Its texts are removed from training and validation.")
    second_coding_file: str | None = flag(None, "Another coding of the texts, for its labels.")
    two_coders_file: str | None = flag(None, "A senior's review. Every third question is left out.")
    dataset_name: str | None = flag(None, "A Hub dataset or a folder, with text and spans.")
    dataset_config_name: str | None = flag(None, "The dataset's configuration.")
    validation_share: float = flag(0.08, "Share of each training file to validate on.")
    test_share: list[float] = flag([], "Share of each training file to add to the test split.")
    held_out_sheet: str | None = flag(None, "A sheet not to train on: half validates, half tests.")
    split_seed: int = flag(0, "Seeds the split alone, so that runs can be compared.")
    extra_labels: list[str] = flag([], "Labels to admit beside the 24 repertoires.")
    include_unchecked: bool = flag(False, "Also train on suggestions that nobody checked.")
    thinning: int = flag(6, "Each epoch reads one in so many windows inside a long span.")
    max_train_samples: int | None = flag(None, "Train on at most this many texts.")
    max_eval_samples: int | None = flag(None, "Validate on at most this many texts a source.")
    max_predict_samples: int | None = flag(None, "Test on at most this many texts a source.")


@dataclass
class JointArguments:
    vocabulary_size: int | None = flag(None, "Trim a new encoder's vocabulary to this many pieces.")
    int8_weights: bool = flag(False, "Store the weights as int8, in a quarter of the space.")
    class_weighting: str = flag("balanced", "How to weigh rare labels up.", choices=WEIGHTINGS)
    class_weight_power: float = flag(0.25, "Softens the class weights: 0 is none, 1 in full.")
    source_weights: list[float] = flag([], "Weight of each training file's labels. Default: 1.")
    boundary_weight: float = flag(2.0, "Weight of a boundary against a word that is none.")
    boundary_loss_scale: float = flag(0.5, "Weight of the boundary loss against the label loss.")
    soft_labels: str | None = flag(None, "Also learn from a teacher: the file that its run wrote.")
    teacher_weight: float = flag(0.6, "The soft labels' share of the loss, from 0 to 1.")
    teacher_temperature: float = flag(2.0, "Softens the teacher's labels, and the student's.")
    write_soft_labels: str | None = flag(None, "Be a teacher: after training, write this .npz.")

    def __post_init__(self) -> None:
        if not (0 <= self.teacher_weight <= 1 and self.teacher_temperature > 0):
            raise InputError(
                gettext("--teacher_weight must be from 0 to 1, and its temperature above 0.")
            )
        if self.write_soft_labels:
            check_output(Path(self.write_soft_labels), [".npz"], [], overwrite=True)


@dataclass
class RunArguments(TrainingArguments):
    """`TrainingArguments`, with defaults that suit a small encoder."""

    do_train: bool = flag(True, "Train, or continue the run in output_dir.")
    do_predict: bool = flag(True, "Score the test split, if there is one.")
    learning_rate: float = flag(1.5e-4, "Peak learning rate.")
    head_learning_rate: float | None = flag(None, "The same for the new heads alone.")
    num_train_epochs: float = flag(3.0, "Passes over the training data.")
    per_device_train_batch_size: int = flag(16, "Windows in a batch.")
    warmup_steps: float = flag(0.06, "Warm-up steps, or below 1 their share of all steps.")
    weight_decay: float = flag(0.01, "AdamW's weight decay.")
    eval_strategy: str = flag("epoch", "When to validate: no, steps or epoch.")
    save_strategy: str = flag("steps", "When to save a checkpoint to resume from.")
    save_steps: float = flag(200, "Steps between checkpoints. Each validation saves one too.")
    save_total_limit: int | None = flag(2, "Checkpoints to keep, the best one among them.")
    logging_steps: float = flag(0.02, "Steps between log lines, or their share of all steps.")
    train_sampling_strategy: str = flag("group_by_length", "Or random, which pads more.")
    hub_private_repo: bool | None = flag(True, "Whether a new Hub repo is private.")
    overwrite_output_dir: bool = flag(False, "Start again, instead of resuming the run there.")
    full_precision: bool = flag(False, "Turn off the default fp16 (CUDA) or bf16 (CPU).")

    def __post_init__(self: Any) -> None:
        cuda = torch.cuda.is_available() and not self.use_cpu
        self.use_cpu = self.use_cpu or not torch.accelerator.is_available()
        if not (self.fp16 or self.bf16 or self.full_precision):
            self.fp16, self.bf16 = cuda, self.use_cpu and cpu_has_bf16()
        self.dataloader_pin_memory = self.dataloader_pin_memory and cuda
        self.remove_unused_columns = False
        self.label_names = ["labels"]
        self.metric_for_best_model = self.metric_for_best_model or "score"
        # We upload the finished model alone. Trainer would push every checkpoint on the way.
        self.publish, self.push_to_hub = self.push_to_hub, False
        # A flag would reach training_args.bin. The Hub client reads this variable instead.
        if self.hub_token:
            os.environ["HF_TOKEN"], self.hub_token = self.hub_token, None
        super().__post_init__()

    @property
    def precision(self) -> str:
        return "fp16" if self.fp16 else "bf16" if self.bf16 else "fp32"


def parse_arguments(
    classes: Sequence[Any], arguments: Sequence[str] | None = None, **defaults: Any
) -> tuple[Any, ...]:
    """Parse `[CONFIG.json] [flags]`. Flags override the config, and the config the `defaults`."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    parser = HfArgumentParser(classes)
    if arguments and arguments[0].lower().endswith(".json"):
        defaults |= read_config(Path(arguments.pop(0)), classes)
    parser.set_defaults(**defaults)
    try:
        *parsed, unknown = parser.parse_args_into_dataclasses(
            arguments, return_remaining_strings=True, look_for_args_file=False
        )
    except ValueError as error:
        raise InputError(first_line(error)) from None
    if unknown:
        known = [f"--{each.name}" for group in classes for each in fields(group)]
        raise InputError(
            gettext('"{name}" is not a flag.', name=unknown[0]), did_you_mean(unknown[0], known)
        )
    return tuple(parsed)


def read_config(path: Path, classes: Sequence[Any]) -> dict[str, Any]:
    """Read a JSON file of flags, and refuse any that `classes` do not have."""
    check_file(path)
    try:
        config = dict(load_shallow("".join(read_lines(path))))
    except (ValueError, TypeError) as error:
        raise InputError(
            gettext(
                "{file} is not a JSON object of flags ({reason}).",
                file=path,
                reason=first_line(error),
            )
        ) from None
    known = {each.name: each for group in classes for each in fields(group)}
    for name, value in config.items():
        if name not in known:
            raise InputError(
                gettext('{file}: "{name}" is not a flag.', file=path, name=name),
                did_you_mean(name, known),
            )
        if getattr(known[name].type, "__origin__", None) is list and not isinstance(value, list):
            config[name] = [value]
    return config
