"""Removes the feed-forward neurons that a trained encoder can best do without."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import nn

_ROUNDS = 4  # neurons that stand in for each other look needless until some of them are gone
_RIDGE = 1e-3


@torch.no_grad()
def narrow(encoder: Any, size: int, windows: Sequence[Sequence[int]]) -> None:
    """Leaves each layer of a BERT-like encoder `size` neurons, judged on the windows' tokens.

    A neuron goes when the others can best predict what it adds. The layer's output weights are
    then fitted by least squares, so that those kept take over its work.
    """
    layers = encoder.encoder.layer
    for layer, moments in zip(layers, _moments(encoder, windows), strict=True):
        into, out = layer.intermediate.dense, layer.output.dense
        mean = moments[-1, :-1]
        covariance = moments[:-1, :-1] - mean.outer(mean)
        covariance += _RIDGE * covariance.diag().mean() * torch.eye(len(mean))
        weights = out.weight.double()
        kept, refitted = _choose(weights, covariance, size)
        _set(out, refitted, out.bias + weights @ mean - refitted @ mean[kept])
        _set(into, into.weight[kept], into.bias[kept])
    encoder.config.intermediate_size = size


def _moments(encoder: Any, windows: Sequence[Sequence[int]]) -> list[torch.Tensor]:
    """For each layer, the mean products of its neurons' outputs and of a constant 1."""
    sums: dict[nn.Module, Any] = {layer.intermediate: 0 for layer in encoder.encoder.layer}

    def add(module: nn.Module, _: Any, outputs: torch.Tensor) -> None:
        rows = nn.functional.pad(outputs[0], (0, 1), value=1.0)
        sums[module] += rows.T @ rows

    hooks = [module.register_forward_hook(add) for module in sums]
    for ids in windows:
        encoder(input_ids=torch.tensor([ids]))
    for hook in hooks:
        hook.remove()
    return [total.double() / total[-1, -1] for total in sums.values()]


def _choose(
    weights: torch.Tensor, covariance: torch.Tensor, size: int
) -> tuple[torch.Tensor, torch.Tensor]:
    """The neurons to keep, and their output weights."""
    kept, refitted, inverse = torch.arange(len(covariance)), weights, covariance.inverse()
    for count in np.linspace(len(kept), size, _ROUNDS + 1, dtype=int)[1:]:
        loss_without = refitted.square().sum(dim=0) / inverse.diag()
        kept = kept[loss_without.topk(count).indices.sort().values]
        inverse = covariance[kept][:, kept].inverse()
        refitted = weights @ covariance[:, kept] @ inverse
    return kept, refitted


def _set(linear: nn.Linear, weight: torch.Tensor, bias: torch.Tensor) -> None:
    linear.weight, linear.bias = (
        nn.Parameter(each.float().contiguous()) for each in (weight, bias)
    )
    linear.out_features, linear.in_features = weight.shape
