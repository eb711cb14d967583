"""The limit: the encoder's products with its weights alone, in int8, with no padding."""

import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from dialogic.inference.onnx_backend import usable_cores

ROWS = 256


def limit_seconds(config: dict[str, Any], tokens: int) -> float:
    hidden, inner = config["hidden_size"], config["intermediate_size"]
    shapes = [(hidden, 3 * hidden), (hidden, hidden), (hidden, inner), (inner, hidden)]
    generator = np.random.default_rng(0)
    nodes, weights = [], []
    for index, shape in enumerate(shapes):
        weights.append(
            numpy_helper.from_array(generator.integers(-63, 64, shape, np.int8), f"w{index}")
        )
        nodes.append(
            helper.make_node("MatMulInteger", [f"x{shape[0]}", f"w{index}"], [f"y{index}"])
        )
    feed = {
        f"x{size}": generator.integers(0, 256, (ROWS, size), np.uint8) for size in (hidden, inner)
    }
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.UINT8, x.shape) for name, x in feed.items()
    ]
    outputs = [
        helper.make_tensor_value_info(node.output[0], TensorProto.INT32, None) for node in nodes
    ]
    graph = helper.make_graph(nodes, "layer", inputs, outputs, weights)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)

    def run_layer(_: int) -> None:
        session.run(None, feed)

    start = time.perf_counter()
    with ThreadPoolExecutor(usable_cores()) as pool:
        list(pool.map(run_layer, range(config["num_hidden_layers"] * tokens // ROWS)))
    return time.perf_counter() - start
