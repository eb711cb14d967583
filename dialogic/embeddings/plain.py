"""Embeddings from any encoder, without torch wherever we can build its graph."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from ..inference.checkpoint import digest_model
from ..inference.encoder import Encoder
from ..inference.errors import InputError, first_line
from ..inference.loading import has_cuda
from ..inference.message import gettext
from ..inference.onnx_backend import cached_session, has_graph, usable_cores
from ..inference.settings import Settings
from ..inference.windows import TextReader

_BATCH_TOKENS = 256


def plain_encoder(
    folder: Path, settings: Settings, layers: Sequence[int], bits: int | None = None
) -> Encoder:
    """Load any encoder to give embeddings.

    Gives an input one row for each layer's mean, and a last row for its first token.

    On ONNX its weights have so many `bits`. None is fp32.
    """
    weights, vocabulary = sorted(folder.glob("*.safetensors")), folder / "tokenizer.json"
    try:
        config = json.loads((folder / "config.json").read_bytes())
        tokenizer = Tokenizer.from_file(str(vocabulary)) if vocabulary.exists() else None
    except Exception as error:  # tokenizers raises nothing narrower
        raise InputError(
            gettext(
                "{folder}: cannot load the encoder ({reason}).",
                folder=folder,
                reason=first_line(error),
            )
        ) from None
    identity = f"{digest_model(folder)} {layers}" + (f" {bits}" if bits else "")

    def is_buildable() -> bool:
        from ..inference.onnx_export import can_build

        return bool(weights) and can_build(config, weights)

    def build() -> bytes:
        from ..inference.onnx_export import build_encoder_graph

        return build_encoder_graph(config, weights, [*layers, -1], bits)

    if tokenizer is None or not (has_graph(identity) or is_buildable()) or has_cuda():
        from .pooling import load_plain, pooling_encoder

        return pooling_encoder(*load_plain(folder, settings), layers, half=True)
    session = cached_session(identity, build)

    def forward(ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
        *states, last = session.run(None, {"input_ids": ids, "attention_mask": mask})
        shares = (mask / mask.sum(axis=1, keepdims=True)).astype(np.float32)[:, None]
        return np.concatenate([*(shares @ each for each in states), last[:, :1]], axis=1)

    pool = ThreadPoolExecutor(usable_cores())
    return Encoder(
        TextReader(tokenizer, settings),
        forward,
        (),
        batch_tokens=_BATCH_TOKENS,
        map_batches=pool.map,
    )


def embed(encoder: Encoder, texts: Sequence[str]) -> list[np.ndarray]:
    """Embed each text alone. A long one gets the mean over its windows."""
    reader = encoder.reader
    plans = [
        [reader.input_ids(tokens, window) for window in reader.windows(tokens)]
        for tokens in reader.tokenize(texts)
    ]
    rows = iter(encoder.run([ids for plan in plans for ids in plan]))
    return [np.mean([next(rows) for _ in plan], axis=0) for plan in plans]
