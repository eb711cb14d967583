"""Trains the cue model's network on torch. `cue_model` runs the same sums in numpy."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from .cue_model import DILATIONS, INPUT_LIMIT

_HIDDEN, _DROPOUT, _INPUT_DROPOUT = 48, 0.15, 0.1
_BATCH_GAPS = 1500
_LEARNING_RATE, _WEIGHT_DECAY = 3e-3, 0.2
# Of a gap's loss. A meeting is in three kinds of stream, and joined text is easy.
_WEIGHTS = {"monologues": 0.5, "long turns": 0.5, "short articles": 0.5, "passages": 0.5}


class Example(NamedTuple):
    inputs: np.ndarray  # a row for each sentence
    boundaries: np.ndarray  # a mark for each gap
    kind: str


class CueNetwork(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.first, self.last = nn.Linear(inputs, _HIDDEN), nn.Linear(_HIDDEN, 1)
        self.around = nn.ModuleList(nn.Linear(3 * _HIDDEN, _HIDDEN) for _ in DILATIONS)
        nn.init.constant_(self.last.bias, -3)  # log odds: boundaries are rare
        for layer in self.around:
            layer.weight.data *= 0.3

    def forward(self, inputs: torch.Tensor, stream: torch.Tensor) -> torch.Tensor:
        """Streams lie end to end, and `stream` numbers them so that none reads its neighbour."""
        hidden = self.first(self._dropped(inputs, _INPUT_DROPOUT))
        for step, layer in zip(DILATIONS, self.around, strict=True):
            active = self._dropped(hidden.relu(), _DROPOUT)
            padded = functional.pad(active, (0, 0, step, step))
            numbers = functional.pad(stream, (step, step), value=-1)
            before, after = (
                padded[side] * (numbers[side] == stream)[:, None]
                for side in (slice(-2 * step), slice(2 * step, None))
            )
            hidden = hidden + layer(torch.cat([before, active, after], dim=1))
        return self.last(hidden.relu())[:, 0]

    def _dropped(self, values: torch.Tensor, share: float) -> torch.Tensor:
        """One mask for 32 rows: a mask for each would take most of the training time."""
        if not self.training:
            return values
        masks = functional.dropout(torch.ones(len(values) // 32 + 1, values.shape[1]), share)
        return values * masks.repeat_interleave(32, dim=0)[: len(values)]


def train_networks(
    examples: Sequence[Example], count: int, epochs: int, seed: int
) -> dict[str, np.ndarray]:
    """The weights of `count` networks, stacked, and what standardises their inputs."""
    sample = np.vstack([each.inputs[::5] for each in examples])
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + 1e-2
    plain = [
        each._replace(inputs=((each.inputs - mean) / spread).clip(-INPUT_LIMIT, INPUT_LIMIT))
        for each in examples
    ]
    states = [_train(plain, epochs, seed + at).state_dict() for at in range(count)]
    stacked = {name: np.stack([each[name].numpy() for each in states]) for name in states[0]}
    return {"mean": mean, "spread": spread, **stacked}


def _train(examples: Sequence[Example], epochs: int, seed: int) -> CueNetwork:
    torch.manual_seed(seed)
    generator = np.random.default_rng(seed)
    order = np.concatenate([generator.permutation(len(examples)) for _ in range(epochs)])
    numbers = np.cumsum([len(examples[at].inputs) for at in order]) // _BATCH_GAPS
    batches = np.split(order, np.flatnonzero(np.diff(numbers)) + 1)
    network = CueNetwork(examples[0].inputs.shape[1])
    optimizer = torch.optim.AdamW(
        network.parameters(), _LEARNING_RATE, weight_decay=_WEIGHT_DECAY, fused=True
    )
    for step, batch in enumerate(batches):
        share = (step + 1) / (len(batches) + 1)
        optimizer.param_groups[0]["lr"] = _LEARNING_RATE * min(20 * share, 1 - share)
        chosen = [examples[at] for at in batch]
        inputs, stream, targets, weights = (
            torch.from_numpy(np.concatenate(columns, dtype=np.float32))
            for columns in (
                [each.inputs for each in chosen],
                [np.full(len(each.inputs), at) for at, each in enumerate(chosen)],
                [np.r_[each.boundaries, 0] for each in chosen],
                [
                    np.r_[np.full(len(each.boundaries), _WEIGHTS.get(each.kind, 1)), 0]
                    for each in chosen
                ],
            )
        )
        loss = functional.binary_cross_entropy_with_logits(
            network(inputs, stream), targets, weights, reduction="sum"
        )
        optimizer.zero_grad()
        (loss / _BATCH_GAPS).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimizer.step()
    return network.eval()
