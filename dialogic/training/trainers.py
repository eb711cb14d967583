"""`Trainer` subclasses with weighted losses."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch.nn import functional
from transformers import Trainer, TrainerCallback

from ..inference.decoding import BOUNDARY, SALIENCE, VOTES
from .examples import IGNORED, collate

Batch = dict[str, torch.Tensor]


class WeightedLossTrainer(Trainer):
    """Sums a weighted loss, and divides by the targets of the whole optimiser step.

    As in the thesis's equations 3.1 and 4.1, the divisor is a count and not a sum of weights. It
    is counted over all accumulated batches and all processes, so the gradient does not depend on
    how a batch is divided.
    """

    targets = "labels"  # the field whose entries are counted
    inputs: tuple[str, ...] = ("input_ids", "attention_mask", "token_type_ids")

    def __init__(
        self,
        *,
        validate: Callable[[], dict[str, float]] | None = None,
        class_weights: Sequence[float] | None = None,
        boundary_weight: float = 1.0,
        **options: Any,
    ) -> None:
        super().__init__(**{"data_collator": collate, **options})
        self.model_accepts_loss_kwargs = True  # or Trainer would divide by the batches again
        self.validate = validate
        self.class_weights = None if class_weights is None else torch.tensor(class_weights)
        self.boundary_weight = torch.tensor(boundary_weight)
        self.add_callback(_SaveWhenValidated)
        if self.args.use_cpu and self.args.bf16 and self.model._supports_sdpa:
            # On a CPU the fused attention's backward pass in bf16 takes a third of each step.
            self.model.base_model.set_attn_implementation("eager")

    def summed_loss(self, logits: torch.Tensor, batch: Batch) -> torch.Tensor:
        raise NotImplementedError

    def compute_loss(
        self, model: Any, inputs: Any, return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        outputs = model(**{name: inputs[name] for name in self.inputs if name in inputs})
        if num_items_in_batch is None:
            num_items_in_batch = self._get_num_items_in_batch([inputs], self.args.device)
        loss = self.summed_loss(outputs.logits.float(), inputs) / num_items_in_batch
        return (loss, outputs) if return_outputs else loss

    def _get_num_items_in_batch(self, batch_samples: list[Batch], device: Any) -> Any:
        """Targets per process, on average: gradients are averaged over the processes."""
        own = sum(int(batch[self.targets].ne(IGNORED).sum()) for batch in batch_samples)
        total = self.accelerator.gather(torch.tensor([own], device=device)).sum()
        return total.clamp(min=1) / self.accelerator.num_processes

    def evaluation_loop(self, *args: Any, **kwargs: Any) -> Any:
        """Adds `validate`'s scores, which come from whole texts, as users get them."""
        output = super().evaluation_loop(*args, **kwargs)
        if self.validate is not None and output.metrics is not None:
            output.metrics.update({f"eval_{name}": x for name, x in self.validate().items()})
        return output

    def create_optimizer(self, model: Any = None) -> Any:
        rate = getattr(self.args, "head_learning_rate", None)
        if self.optimizer is not None or rate is None:
            return super().create_optimizer(model)
        optimizer = super().create_optimizer(model)
        body = {id(parameter) for parameter in self.model.base_model.parameters()}  # type: ignore[union-attr]
        for group in list(optimizer.param_groups):
            heads = [parameter for parameter in group["params"] if id(parameter) not in body]
            group["params"] = [parameter for parameter in group["params"] if id(parameter) in body]
            optimizer.add_param_group({**group, "params": heads, "lr": rate})
        return optimizer

    def boundary_targets(self, batch: Batch) -> torch.Tensor:
        return batch["boundaries"].eq(1).float()

    def boundary_loss(self, logits: torch.Tensor, batch: Batch) -> torch.Tensor:
        losses = functional.binary_cross_entropy_with_logits(
            logits,
            self.boundary_targets(batch),
            pos_weight=self.boundary_weight.to(logits.device),
            reduction="none",
        )
        return (losses * batch["boundaries"].ne(IGNORED) * batch["stands_for"][:, None]).sum()

    def label_losses(self, logits: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
        weights = None if self.class_weights is None else self.class_weights.to(logits.device)
        return functional.cross_entropy(
            logits.flatten(0, -2),
            labels.flatten(),
            weights,
            reduction="none",
            label_smoothing=self.args.label_smoothing_factor,
        ).view_as(labels)


class SegmentationTrainer(WeightedLossTrainer):
    """Weighted binary cross-entropy, on the difference of a token classifier's two logits."""

    targets = "boundaries"

    def summed_loss(self, logits: torch.Tensor, batch: Batch) -> torch.Tensor:
        return self.boundary_loss(logits[..., 1] - logits[..., 0], batch)


class GapTrainer(SegmentationTrainer):
    """The same loss for the topic model, which gives one logit a gap between sentences."""

    inputs = ("states", "shared_words")

    def summed_loss(self, logits: torch.Tensor, batch: Batch) -> torch.Tensor:
        return self.boundary_loss(logits, batch)


class ClassificationTrainer(WeightedLossTrainer):
    """Class-weighted cross-entropy."""

    def summed_loss(self, logits: torch.Tensor, batch: Batch) -> torch.Tensor:
        return self.label_losses(logits, batch["labels"]).sum()


class JointTrainer(WeightedLossTrainer):
    """Both losses, per span. Labels are pooled as `decoding.pool_span` pools them."""

    def __init__(self, *, boundary_loss_scale: float = 1.0, **options: Any) -> None:
        super().__init__(**options)
        self.boundary_loss_scale = boundary_loss_scale

    def summed_loss(self, logits: torch.Tensor, batch: Batch) -> torch.Tensor:
        votes, openings = logits[..., VOTES:].chunk(2, dim=-1)
        places = torch.arange(logits.shape[1], device=logits.device)
        starts, ends = batch["span_starts"][..., None], batch["span_ends"][..., None]
        outside = (places < starts) | (places >= ends)
        attention = logits[:, None, :, SALIENCE].masked_fill(outside, -1e4).softmax(dim=-1)
        opening = openings.gather(1, starts.expand(-1, -1, openings.shape[-1]))
        pooled = attention @ votes + opening * batch["span_opens"][..., None]
        shares = batch["span_shares"] * batch["stands_for"][:, None]
        labels = (self.span_losses(pooled, batch) * shares).sum()
        return labels + self.boundary_loss_scale * self.boundary_loss(logits[..., BOUNDARY], batch)

    def span_losses(self, pooled: torch.Tensor, batch: Batch) -> torch.Tensor:
        return self.label_losses(pooled, batch["labels"])


class DistillingTrainer(JointTrainer):
    """Mixes the coders' targets with a teacher's."""

    uncoded_weight = 0.5  # of a span that the teacher alone has labelled

    def __init__(self, *, teacher_weight: float, temperature: float, **options: Any) -> None:
        super().__init__(**options)
        self.teacher_weight, self.temperature = teacher_weight, temperature

    def boundary_targets(self, batch: Batch) -> torch.Tensor:
        taught = batch["teacher_boundaries"].clamp(min=0)
        return super().boundary_targets(batch).lerp(taught, self.teacher_weight)

    def span_losses(self, pooled: torch.Tensor, batch: Batch) -> torch.Tensor:
        own, teachers = (
            (logits / self.temperature).log_softmax(dim=-1)
            for logits in (pooled, batch["teacher_logits"])
        )
        divergence = functional.kl_div(own, teachers, reduction="none", log_target=True).sum(dim=-1)
        soft = divergence * self.temperature**2  # keeps its gradient as large as the coded one's
        soft = torch.where(batch["labels"].eq(IGNORED), self.uncoded_weight * soft, soft)
        return super().span_losses(pooled, batch).lerp(soft, self.teacher_weight * batch["taught"])


class _SaveWhenValidated(TrainerCallback):
    """The best checkpoint is chosen among the validated ones, so each of those must be saved."""

    def on_evaluate(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        control.should_save = args.save_strategy != "no"
