"""Exports a checkpoint as an ONNX graph with fused attention and int8 weights."""

import logging
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch

from .checkpoint import Checkpoint
from .errors import InputError, first_line
from .torch_backend import load_model

_FUSED_DOMAIN = "com.microsoft"
_INPUTS = ("input_ids", "attention_mask")


class _Logits(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        return self.model(input_ids=input_ids, attention_mask=attention_mask).logits


def export(
    checkpoint: Checkpoint,
    scratch: Path,
    open_session: Callable[[Path], Any],
    seven_bits: bool = True,
) -> Path:
    """Write the graph in `scratch`, and return its path.

    Without VNNI, a CPU adds pairs of 8-bit products in 16 bits, which can saturate. Weights of
    seven bits cannot, and give the same results on every CPU.
    """
    try:  # optional for a published checkpoint: transformers does not ask for what `try` imports
        import onnx
        from onnxruntime.quantization import QuantType, quantize_dynamic
        from onnxruntime.transformers.optimizer import optimize_model
    except ImportError:
        raise InputError("The ONNX back end needs: pip install onnx onnxruntime") from None

    model = load_model(checkpoint)
    encoder = model.base_model
    encoder.set_attn_implementation("eager")  # the form of attention that the optimiser knows
    module = _Logits(model).eval()
    plain, fused, quantized = (scratch / f"{name}.onnx" for name in ("plain", "fused", "int8"))
    with _quiet():
        try:
            torch.onnx.export(
                module,
                _sample(2, 9),
                plain,
                input_names=list(_INPUTS),
                output_names=["logits"],
                dynamic_axes={name: {0: "batch", 1: "tokens"} for name in _INPUTS},
                opset_version=17,
                dynamo=False,
            )
        except (RuntimeError, TypeError, ValueError) as error:
            raise _cannot_export(checkpoint, first_line(error)) from None
        sizes = encoder.config.num_attention_heads, encoder.config.hidden_size
        graph = optimize_model(str(plain), "bert", *sizes, opt_level=0).model
        _split_skip_layer_norms(graph.graph, onnx.helper)
        if all(each.domain != _FUSED_DOMAIN for each in graph.opset_import):
            graph.opset_import.append(onnx.helper.make_opsetid(_FUSED_DOMAIN, 1))
        onnx.save(graph, fused)
        # The optimiser matches patterns, so an unusual encoder may come out wrong: check it.
        faithful = (path for path in (fused, plain) if _matches(module, path, open_session))
        if (source := next(faithful, None)) is None:
            raise _cannot_export(checkpoint, "the graph gives other results")
        quantize_dynamic(
            source,
            quantized,
            op_types_to_quantize=["MatMul", "Attention"],
            per_channel=True,
            reduce_range=seven_bits,
            weight_type=QuantType.QInt8,
            nodes_to_exclude=[node.name for node in graph.graph.node if _in_head(node.name)],
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
    return quantized


def _cannot_export(checkpoint: Checkpoint, reason: str) -> InputError:
    return InputError(f"{checkpoint.folder} cannot run on ONNX ({reason}). Use --backend torch.")


def _in_head(name: str) -> bool:
    return any(part in name for part in ("label_head", "boundary_head.2", "classifier"))


def _sample(batch: int, tokens: int) -> tuple[torch.Tensor, torch.Tensor]:
    ids = torch.arange(batch * tokens).reshape(batch, tokens) % 11 + 5
    mask = torch.ones_like(ids)
    mask[-1, -3:] = 0
    return ids, mask


def _matches(module: _Logits, path: Path, open_session: Callable[[Path], Any]) -> bool:
    inputs = _sample(3, 14)
    with torch.no_grad():
        expected = module(*inputs).numpy()
    try:
        feed = {name: tensor.numpy() for name, tensor in zip(_INPUTS, inputs, strict=True)}
        (found,) = open_session(path).run(None, feed)
    except Exception:  # the runtime's errors share no other base
        return False
    unpadded = np.s_[:, :-4] if expected.ndim == 3 else np.s_[:]
    return bool(np.allclose(found[unpadded], expected[unpadded], atol=1e-3))


def _split_skip_layer_norms(graph: Any, helper: Any) -> None:
    """Attention fuses only after SkipLayerNormalization has, but that node is slow: undo it."""
    nodes = []
    for node in graph.node:
        if node.op_type != "SkipLayerNormalization" or any(node.output[1:]):
            nodes.append(node)
            continue
        total, skip, scale, shift, *bias = node.input
        for step, term in enumerate([*bias, skip]):
            name = f"{node.name}_add{step}"
            nodes.append(helper.make_node("Add", [total, term], [name], name))
            total = name
        normalise = helper.make_node(
            "LayerNormalization", [total, scale, shift], node.output[:1], node.name
        )
        normalise.attribute.extend(each for each in node.attribute if each.name == "epsilon")
        nodes.append(normalise)
    del graph.node[:]
    graph.node.extend(nodes)


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporter and the optimiser give advice that is meant for us, and not for users."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        logging.disable(logging.NOTSET)
