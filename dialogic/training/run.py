"""One training run: resuming it, and what it leaves in its folder."""

import hashlib
import logging
import shutil
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers import TrainerState, set_seed

from ..atomic import as_open_as, write_json, write_text
from ..corpus.splitting import Splits
from ..hub.uploading import Publisher, push_checkpoint
from ..inference.errors import InputError
from ..inference.message import Option, gettext
from .arguments import DataArguments, RunArguments
from .cards import write_card
from .data import by_source
from .examples import Example
from .plots import plot_losses

logger = logging.getLogger(__name__)

_LOSS_EXAMPLES = 200  # the validation loss is only drawn, so a sample is enough
_RECIPE_FLAGS = (
    "learning_rate",
    "head_learning_rate",
    "num_train_epochs",
    "max_steps",
    "per_device_train_batch_size",
    "gradient_accumulation_steps",
    "warmup_steps",
    "weight_decay",
    "label_smoothing_factor",
    "seed",
)
_AFTER_TRAINING = ("tune_threshold", "write_soft_labels")  # a resumed run may change these


class _BarOnly(transformers.ProgressCallback):
    def on_log(self, *args: Any, **kwargs: Any) -> None:
        pass


class Run:
    def __init__(self, arguments: RunArguments, model: Any, data: Any, options: Any) -> None:
        """Checks what could otherwise fail after hours, and seeds the run."""
        self.arguments = arguments
        self.folder = Path(str(arguments.output_dir))
        self.is_main = arguments.process_index == 0
        self.recipe = {
            **asdict(model),
            **asdict(options),
            **({"thinning": data.thinning} if isinstance(data, DataArguments) else asdict(data)),
            **{name: getattr(arguments, name) for name in _RECIPE_FLAGS},
        }
        self.results: dict[str, Any] = {}
        self.publisher = Publisher() if arguments.publish and self.is_main else None
        transformers.logging.disable_progress_bar()
        set_seed(arguments.seed)

    def trainer_options(
        self, splits: Splits, tokenizer: Any, examples: Callable[[Any], list[Example]]
    ) -> dict[str, Any]:
        held_out = examples(splits.validation)
        return {
            "args": self.arguments,
            "processing_class": tokenizer,
            "train_dataset": examples(splits.train),
            "eval_dataset": held_out[:: max(1, len(held_out) // _LOSS_EXAMPLES)],
        }

    @staticmethod
    def quieten(trainer: Any) -> None:
        """A progress bar, without Trainer's lines of figures."""
        trainer.remove_callback(transformers.ProgressCallback)
        trainer.remove_callback(transformers.PrinterCallback)
        trainer.add_callback(_BarOnly)

    def fit(self, trainer: Any, splits: Splits) -> Any:
        """Train, or go on from the last checkpoint. Returns the model that validated best."""
        self.results["texts"] = {
            name: {source: len(own) for source, own in by_source(texts).items()}
            for name, texts in vars(splits).items()
        }
        if coded_twice := sum(bool(getattr(each, "second", ())) for each in splits.train):
            self.results["coded_twice"] = coded_twice
        if not self.arguments.do_train:
            return trainer.model.eval()
        with self.arguments.main_process_first(local=False):
            last = self._last_checkpoint(splits)
        state: Any = last and TrainerState.load_from_json(str(last / "trainer_state.json"))
        if (
            last
            and not self.arguments.resume_from_checkpoint
            and state.global_step >= state.max_steps
        ):
            logger.info("Training had already finished in %s.", self.folder)
        else:
            if last:
                logger.info("Resuming from %s.", last)
            trainer.train(resume_from_checkpoint=last and str(last))
            trainer.accelerator.wait_for_everyone()
            state, last = trainer.state, None
        best = state.best_model_checkpoint and self.folder / Path(state.best_model_checkpoint).name
        if self.is_main:
            plot_losses(state.log_history, self.folder / "loss_curves.png")
            self.record(
                "train",
                {
                    "steps": state.global_step,
                    "best_step": state.best_global_step,
                    "world_size": self.arguments.world_size,
                    "precision": self.arguments.precision,
                    "history": state.log_history,
                },
            )
        if best or last:
            return (
                type(trainer.model).from_pretrained(best or last).to(self.arguments.device).eval()
            )
        return trainer.accelerator.unwrap_model(trainer.model, keep_fp32_wrapper=False).eval()

    def scoring_precision(self) -> Any:
        """A context for scoring in bf16 after a CPU trained in it. CUDA uses fp16 anyway."""
        return torch.autocast("cpu", torch.bfloat16, self.arguments.use_cpu and self.arguments.bf16)

    def held_out(self, splits: Splits) -> dict[str, dict[str, Any]]:
        """The texts of each split to score, by source, under the name of its results file."""
        tested = self.arguments.do_predict and splits.test
        return {"eval": by_source(splits.validation)} | (
            {"test": by_source(splits.test)} if tested else {}
        )

    def record(self, name: str, results: dict[str, Any]) -> None:
        self.results[name] = results
        with as_open_as([self.folder]):
            write_json(self.folder / f"{name}_results.json", results)

    def finish(self, kind: str) -> None:
        """Write the card and all results, and upload the model if asked to."""
        self.results["recipe"] = self.recipe
        with as_open_as([self.folder]):
            write_json(self.folder / "all_results.json", self.results)
        write_card(self.folder, kind, self.results)
        logger.info("The %s and its results are in %s.", kind, self.folder)
        if self.publisher:
            name = self.arguments.hub_model_id or self.folder.resolve().name
            push_checkpoint(
                self.publisher, self.folder, name, self.arguments.hub_private_repo is not False
            )

    def _last_checkpoint(self, splits: Splits) -> Path | None:
        """Refuses to go on from a run that had other data or settings."""
        asked = self.arguments.resume_from_checkpoint
        if asked and str(asked).lower() != "true":
            if not (Path(asked) / "trainer_state.json").is_file():
                raise InputError(gettext("{path} is not a checkpoint to resume from.", path=asked))
            return Path(asked)
        found = _complete_checkpoints(self.folder)
        if not self.is_main:
            return found[-1] if found else None
        recipe = sorted(each for each in self.recipe.items() if each[0] not in _AFTER_TRAINING)
        identity = hashlib.sha256(ascii((recipe, splits.train, splits.validation)).encode())
        mark = self.folder / ".run"
        changed = mark.exists() and mark.read_text() != identity.hexdigest()
        if self.arguments.overwrite_output_dir:
            for folder in self.folder.glob("checkpoint-[0-9]*"):
                shutil.rmtree(folder)
            found = []
        elif not asked and (changed if found else (self.folder / "config.json").exists()):
            raise InputError(
                gettext("{folder} holds another model or run.", folder=self.folder),
                gettext(
                    "Choose another folder, or replace it with --overwrite_output_dir (dialogic "
                    "retrain: {option}).",
                    option=Option("overwrite"),
                ),
            )
        write_text(mark, identity.hexdigest())
        return found[-1] if found else None


def _complete_checkpoints(folder: Path) -> Sequence[Path]:
    """Oldest first. Trainer writes trainer_state.json last, so a cut-off save lacks it."""
    states = folder.glob("checkpoint-[0-9]*/trainer_state.json")
    folders = (state.parent for state in states if state.stat().st_size)
    return sorted(folders, key=lambda each: int(each.name.split("-")[1]))
