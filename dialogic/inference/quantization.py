"""Weights stored as int8, with one scale a row, in a quarter of the space."""

import torch

_SCALE = ".scale"
_SMALLEST = 32_768  # elements; smaller tensors, the heads' outputs among them, stay exact


def quantize(weights: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """Turn each large matrix into int8, with one scale a row."""
    stored = {}
    for name, tensor in weights.items():
        if tensor.ndim == 2 and tensor.is_floating_point() and tensor.numel() >= _SMALLEST:
            scale = tensor.float().abs().amax(dim=1, keepdim=True).clamp(min=1e-12) / 127
            stored[name] = (tensor / scale).round().to(torch.int8)
            stored[name + _SCALE] = scale
        else:
            stored[name] = tensor.contiguous()
    return stored


def dequantize(stored: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """Turn what `quantize` stored back into floats."""
    return {
        name: tensor * stored[name + _SCALE] if tensor.dtype == torch.int8 else tensor
        for name, tensor in stored.items()
        if not name.endswith(_SCALE)
    }
