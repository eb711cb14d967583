"""Builds the ONNX graph of a BERT or XLM-R checkpoint from its safetensors file, without torch.

The graph takes `input_ids` and `attention_mask`. It gives `logits`, and the last layer as `states`.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file

from .checkpoint import JOINT, SEGMENTER, Checkpoint
from .errors import InputError, first_line
from .message import Option, gettext

try:  # optional for a published checkpoint: transformers does not ask for what `try` imports
    from onnx import TensorProto, helper, numpy_helper
except ImportError:
    raise InputError(
        gettext("The ONNX back end needs: {command}", command="pip install onnx onnxruntime")
    ) from None

_FUSED = "com.microsoft"
_ENCODERS = ("bert", "xlm-roberta", "roberta", "camembert")
_ACTIVATIONS = {"gelu": ("Gelu", _FUSED), "gelu_new": ("FastGelu", _FUSED), "relu": ("Relu", "")}
_FIRST_WEIGHT = "embeddings.word_embeddings.weight"


def can_build(config: Mapping[str, Any], weights: Sequence[Path]) -> bool:
    """Whether the graph is the same computation as this checkpoint's."""
    encoder = config.get("encoder_config") or config
    return (
        encoder.get("model_type") in _ENCODERS
        and encoder.get("hidden_act", "gelu") in _ACTIVATIONS
        and encoder.get("position_embedding_type", "absolute") == "absolute"
        and not encoder.get("is_decoder")
        and not any(map(_has_bf16, weights))
    )


def build_graph(checkpoint: Checkpoint, bits: int | None = 7) -> bytes:
    """Build a checkpoint's ONNX graph, with weights of so many `bits`. None is fp32.

    Without VNNI, a CPU adds pairs of 8-bit products in 16 bits, which can saturate. Weights of
    seven bits cannot, and give the same results on every CPU.
    """
    if not can_build(checkpoint.config, checkpoint.weights):
        raise InputError(
            gettext("{folder} cannot run on ONNX.", folder=checkpoint.folder),
            gettext("Use {option} torch.", option=Option("backend")),
        )
    head = {JOINT: _joint_head, SEGMENTER: _token_head}.get(checkpoint.kind, _sequence_head)

    def outputs(graph: _Graph, layers: list[str]) -> dict[str, str]:
        return {"logits": head(graph, layers[-1]), "states": layers[-1]}

    return _build(checkpoint.config, checkpoint.weights, bits, outputs)


def build_encoder_graph(
    config: Mapping[str, Any], weights: Sequence[Path], layers: Sequence[int], bits: int | None
) -> bytes:
    """Build the ONNX graph of a plain encoder.

    Any encoder that `can_build`, with one output for each of `layers`. 0 is the embeddings.
    """

    def outputs(graph: _Graph, states: list[str]) -> dict[str, str]:
        return {f"layer_{at}": states[max(each, -len(states))] for at, each in enumerate(layers)}

    return _build(config, weights, bits, outputs)


def _build(
    config: Mapping[str, Any],
    files: Sequence[Path],
    bits: int | None,
    outputs: Callable[["_Graph", list[str]], dict[str, str]],
) -> bytes:
    try:
        weights = {name: array for path in files for name, array in load_file(path).items()}
        graph = _Graph(config.get("encoder_config") or config, weights, bits)
        return graph.serialised(outputs(graph, _encoder(graph)))
    except SafetensorError as error:
        raise _damaged(files[0], error) from None
    except (KeyError, StopIteration):
        raise InputError(
            gettext("{folder}: the weights do not fit config.json.", folder=files[0].parent)
        ) from None


def _damaged(path: Path, error: Exception) -> InputError:
    return InputError(
        gettext(
            "{folder}: cannot load the model ({reason}).",
            folder=path.parent,
            reason=first_line(error),
        )
    )


def _has_bf16(path: Path) -> bool:
    """numpy has no such type."""
    try:
        with safe_open(path, "numpy") as file:
            return any(file.get_slice(name).get_dtype() == "BF16" for name in file.keys())  # noqa: SIM118
    except SafetensorError as error:
        raise _damaged(path, error) from None


class _Graph:
    """Nodes and constants. A value is its name, as in ONNX."""

    def __init__(
        self, config: Mapping[str, Any], weights: Mapping[str, np.ndarray], bits: int | None
    ) -> None:
        self.config, self.weights, self.bits = config, weights, bits
        first = next(name for name in weights if name.endswith(_FIRST_WEIGHT))
        self.prefix = first.removesuffix(_FIRST_WEIGHT)
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def node(self, operator: str, *inputs: str | np.ndarray, domain: str = "", **more: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], domain=domain, **more))
        return output

    def weight(self, name: str) -> np.ndarray:
        stored = self.weights[name]
        scale = self.weights[f"{name}.scale"] if stored.dtype == np.int8 else np.float32(1)
        return stored.astype(np.float32) * scale

    def linear(self, value: str, name: str, exact: bool = False) -> str:
        matrix, bias = self.weight(f"{name}.weight").T, self.weight(f"{name}.bias")
        if exact or self.bits is None:
            return self.node("Add", self.node("MatMul", value, matrix), bias)
        quantized, scales = self.quantized(matrix)
        return self.node("DynamicQuantizeMatMul", value, quantized, scales, "", bias, domain=_FUSED)

    def quantized(self, matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """With one scale for each output."""
        scales = np.abs(matrix).max(axis=0).clip(1e-12) / (64 if self.bits == 7 else 127)
        return np.round(matrix / scales).astype(np.int8), scales.astype(np.float32)

    def lookup(self, name: str, ids: str) -> str:
        """A table stored as int8 stays so, which keeps the graph small and quick to open."""
        if self.weights[name].dtype != np.int8:
            return self.node("Gather", self.weight(name), ids)
        rows = self.node("Cast", self.node("Gather", self.weights[name], ids), to=TensorProto.FLOAT)
        return self.node("Mul", rows, self.node("Gather", self.weights[f"{name}.scale"], ids))

    def normalised(self, value: str, other: str | np.ndarray, name: str) -> str:
        """Of a sum. The fused SkipLayerNormalization is not vectorised on CPUs, and is slower."""
        scale, shift = (
            self.weight(f"{name}.{new if f'{name}.{new}' in self.weights else old}")
            for new, old in (("weight", "gamma"), ("bias", "beta"))
        )
        epsilon = self.config.get("layer_norm_eps", 1e-12)
        total = self.node("Add", value, other)
        return self.node("LayerNormalization", total, scale, shift, epsilon=epsilon)

    def tokens(self, value: str, start: int, end: int = 2**31) -> str:
        return self.node("Slice", value, *np.array([[start], [end], [1]], np.int64))

    def serialised(self, outputs: Mapping[str, str]) -> bytes:
        self.nodes += [helper.make_node("Identity", [x], [name]) for name, x in outputs.items()]
        described = helper.make_tensor_value_info
        graph = helper.make_graph(
            self.nodes,
            "dialogic",
            [
                described(name, TensorProto.INT64, ["batch", "tokens"])
                for name in ("input_ids", "attention_mask")
            ],
            [described(name, TensorProto.FLOAT, None) for name in outputs],
            self.constants,
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString()

    def _constant(self, array: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(array, f"constant_{len(self.constants)}"))
        return self.constants[-1].name


def _encoder(graph: _Graph) -> list[str]:
    """The embeddings, then each layer's states."""
    operator, domain = _ACTIVATIONS[graph.config.get("hidden_act", "gelu")]
    mask = graph.node("Cast", "attention_mask", to=TensorProto.INT32)
    lengths = graph.node("ReduceSum", mask, np.array([1], np.int64), keepdims=0)
    layers = [_embeddings(graph)]
    for index in range(graph.config["num_hidden_layers"]):
        name = f"{graph.prefix}encoder.layer.{index}"
        attended = _attention(graph, layers[-1], lengths, f"{name}.attention.self")
        mixed = graph.linear(attended, f"{name}.attention.output.dense")
        states = graph.normalised(mixed, layers[-1], f"{name}.attention.output.LayerNorm")
        inner = graph.linear(states, f"{name}.intermediate.dense")
        outer = graph.linear(graph.node(operator, inner, domain=domain), f"{name}.output.dense")
        layers.append(graph.normalised(outer, states, f"{name}.output.LayerNorm"))
    return layers


def _embeddings(graph: _Graph) -> str:
    name, one = f"{graph.prefix}embeddings", np.array(1, np.int64)
    counted = graph.node("CumSum", "attention_mask", one)
    # BERT counts positions from 0, and the RoBERTa family from after its padding id.
    first = 0 if graph.config["model_type"] == "bert" else graph.config.get("pad_token_id", 1) + 1
    positions = graph.node("Add", counted, np.array(first - 1, np.int64))
    summed = graph.node(
        "Add",
        graph.lookup(graph.prefix + _FIRST_WEIGHT, "input_ids"),
        graph.weight(f"{name}.token_type_embeddings.weight")[0],
    )
    placed = graph.lookup(f"{name}.position_embeddings.weight", positions)
    return graph.normalised(summed, placed, f"{name}.LayerNorm")


def _attention(graph: _Graph, states: str, lengths: str, name: str) -> str:
    matrix, bias = (
        np.concatenate(
            [graph.weight(f"{name}.{part}.{kind}") for part in ("query", "key", "value")]
        )
        for kind in ("weight", "bias")
    )
    fused = {"domain": _FUSED, "num_heads": graph.config["num_attention_heads"]}
    if graph.bits is None:
        return graph.node("Attention", states, matrix.T, bias, lengths, **fused)
    bytes_, scale, zero = (f"{name}.{part}" for part in ("bytes", "scale", "zero"))
    graph.nodes.append(helper.make_node("DynamicQuantizeLinear", [states], [bytes_, scale, zero]))
    quantized, scales = graph.quantized(matrix.T)
    return graph.node("QAttention", bytes_, quantized, bias, scale, scales, lengths, zero, **fused)


def _joint_head(graph: _Graph, states: str) -> str:
    following = graph.node("Concat", graph.tokens(states, 1), graph.tokens(states, -1), axis=1)
    inner = graph.linear(graph.node("Concat", states, following, axis=-1), "boundary_head.0")
    boundary = graph.linear(graph.node("Gelu", inner, domain=_FUSED), "boundary_head.2", exact=True)
    return graph.node("Concat", boundary, graph.linear(states, "label_head", exact=True), axis=-1)


def _token_head(graph: _Graph, states: str) -> str:
    return graph.linear(states, "classifier", exact=True)


def _sequence_head(graph: _Graph, states: str) -> str:
    bert = graph.config["model_type"] == "bert"
    first = graph.node("Gather", states, np.array(0, np.int64), axis=1)
    dense = f"{graph.prefix}pooler.dense" if bert else "classifier.dense"
    pooled = graph.node("Tanh", graph.linear(first, dense, exact=True))
    return graph.linear(pooled, "classifier" if bert else "classifier.out_proj", exact=True)
