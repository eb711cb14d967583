"""Trains the cue model's network on torch. `cue_model` runs the same sums in numpy."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch import nn
from torch.nn import functional

from ...segmenter.cue_model import DILATIONS, INPUT_SCALE, expert_opinions, standardised

_HIDDEN, _DROPOUT, _INPUT_DROPOUT = 64, 0.15, 0.1
_BATCH_GAPS = 800
_LEARNING_RATE, _WEIGHT_DECAY = 3e-3, 0.9
# Of a gap's loss. A meeting is in three kinds of stream, and joined text is easy.
_WEIGHTS = dict.fromkeys(
    ("monologues", "long turns", "short articles", "excerpts", "whole sections", "passages"), 0.5
)
_WEIGHTS["whole"] = 2  # a text of one topic should stay whole
_EXPERTS = (  # the kinds of stream that each linear model learns from
    ("articles", "whole sections", "short articles", "excerpts"),
    ("meetings", "monologues", "long turns"),
    ("news", "passages", "whole"),
    ("batches", "chapters in order", "scenes"),
)
_EXPERT_C = 0.006


class Example(NamedTuple):
    inputs: np.ndarray  # a row for each sentence
    boundaries: np.ndarray  # a mark for each gap
    kind: str


class CueNetwork(nn.Module):
    """The last `experts` inputs are the experts' log odds. It weighs them, and corrects the sum."""

    def __init__(self, inputs: int, experts: int) -> None:
        super().__init__()
        self.experts = experts
        self.first, self.last = nn.Linear(inputs, _HIDDEN), nn.Linear(_HIDDEN, 1 + experts)
        self.around = nn.ModuleList(nn.Linear(3 * _HIDDEN, _HIDDEN) for _ in DILATIONS)
        for layer in self.around:
            layer.weight.data *= 0.3

    def forward(self, inputs: torch.Tensor, stream: torch.Tensor) -> torch.Tensor:
        """Streams lie end to end, and `stream` numbers them so that none reads its neighbour."""
        plain, opinions = inputs[:, : -self.experts], inputs[:, -self.experts :]
        plain = self._dropped(plain, _INPUT_DROPOUT) * INPUT_SCALE
        hidden = self.first(torch.cat([plain, (opinions + 4) / 2], dim=1))
        for step, layer in zip(DILATIONS, self.around, strict=True):
            active = self._dropped(hidden.relu(), _DROPOUT)
            padded = functional.pad(active, (0, 0, step, step))
            numbers = functional.pad(stream, (step, step), value=-1)
            before, after = (
                padded[side] * (numbers[side] == stream)[:, None]
                for side in (slice(-2 * step), slice(2 * step, None))
            )
            hidden = hidden + layer(torch.cat([before, active, after], dim=1))
        last = self.last(hidden.relu())
        return last[:, 0] + (last[:, 1:].softmax(dim=1) * opinions).sum(dim=1)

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
    weights = {"mean": sample.mean(axis=0), "spread": sample.std(axis=0) + 1e-2}
    plain = [each._replace(inputs=standardised(weights, each.inputs)) for each in examples]
    groups = ([each for each in plain if each.kind in kinds] for kinds in _EXPERTS)
    weights["experts"] = np.stack([_expert(each) for each in groups if each], axis=1)
    plain = [x._replace(inputs=np.c_[x.inputs, expert_opinions(weights, x.inputs)]) for x in plain]
    experts = weights["experts"].shape[1]
    states = [_train(plain, experts, epochs, seed + at).state_dict() for at in range(count)]
    return weights | {name: np.stack([x[name].numpy() for x in states]) for name in states[0]}


def _expert(examples: Sequence[Example]) -> np.ndarray:
    """A weight for each input, and then the bias."""
    inputs = np.vstack([each.inputs[:-1] for each in examples])
    marks = np.concatenate([each.boundaries for each in examples])
    shares = np.concatenate([np.full(len(x.boundaries), _WEIGHTS.get(x.kind, 1)) for x in examples])
    model = LogisticRegression(C=_EXPERT_C, tol=3e-4, max_iter=300).fit(inputs, marks, shares)
    return np.r_[model.coef_[0], model.intercept_].astype(np.float32)


def _train(examples: Sequence[Example], experts: int, epochs: int, seed: int) -> CueNetwork:
    torch.manual_seed(seed)
    generator = np.random.default_rng(seed)
    order = np.concatenate([generator.permutation(len(examples)) for _ in range(epochs)])
    numbers = np.cumsum([len(examples[at].inputs) for at in order]) // _BATCH_GAPS
    batches = np.split(order, np.flatnonzero(np.diff(numbers)) + 1)
    network = CueNetwork(examples[0].inputs.shape[1], experts)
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
