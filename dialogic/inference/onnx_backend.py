"""The forward call on ONNX Runtime, from a graph that is built once and cached by content."""

import hashlib
import logging
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from .checkpoint import Checkpoint
from .encoder import Encoder
from .errors import InputError, first_line
from .message import gettext

logger = logging.getLogger(__name__)

_GRAPH_VERSION = 2  # raise it when `onnx_export` builds another graph
# Dynamic quantisation takes one scale for a whole batch, so a window in company gets slightly
# different scores. Alone, the same text always gets the same labels, and there is no padding.
_BATCH_TOKENS = 1


def onnx_encoder(checkpoint: Checkpoint, threads: int | None = None) -> Encoder:
    """Load a checkpoint on ONNX Runtime.

    One single-threaded call a core: small matrices do not divide well among threads.
    """

    def build() -> bytes:
        from .onnx_export import build_graph

        return build_graph(checkpoint)

    session = cached_session(checkpoint.digest, build)

    def forward(ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
        return session.run(["logits"], {"input_ids": ids, "attention_mask": mask})[0]

    def with_states(ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
        outputs = session.run(["logits", "states"], {"input_ids": ids, "attention_mask": mask})
        return np.concatenate(outputs, axis=-1)

    pool = ThreadPoolExecutor(threads or usable_cores())
    reader = checkpoint.reader()
    return Encoder(reader, forward, checkpoint.labels, with_states, _BATCH_TOKENS, pool.map)


def runs_on_onnx(checkpoint: Checkpoint) -> bool:
    """Say whether this checkpoint's graph is cached, or can be built."""
    if has_graph(checkpoint.digest):
        return True
    from .onnx_export import can_build

    return can_build(checkpoint.config, checkpoint.weights)


def has_graph(identity: str) -> bool:
    """Say whether a graph is cached. Ask first, since importing onnx would slow every start."""
    return _graph_path(identity).exists()


def usable_cores() -> int:
    """Count the cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def cache_folder() -> Path:
    """Give the folder for cached graphs and features: DIALOGIC_CACHE, or the system's own."""
    if chosen := os.environ.get("DIALOGIC_CACHE"):
        return Path(chosen)
    try:  # optional for a published checkpoint: transformers does not ask for what `try` imports
        from platformdirs import user_cache_path
    except ImportError:
        raise InputError(
            gettext("The ONNX back end needs: {command}", command="pip install platformdirs")
        ) from None
    return user_cache_path("dialogic", appauthor=False)


def open_session(path: Path | bytes) -> Any:
    """Open an ONNX Runtime session on a graph's file, or on its content."""
    runtime = _runtime()
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    options.enable_mem_pattern = False  # it keeps a plan for every input length
    # The fused SkipLayerNormalization is not vectorised on CPUs, and costs an eighth of the time.
    return runtime.InferenceSession(
        path if isinstance(path, bytes) else str(path),
        options,
        ["CPUExecutionProvider"],
        disabled_optimizers=["SkipLayerNormFusion"],
    )


def cached_session(identity: str, build: Callable[[], bytes]) -> Any:
    """A session on the graph that `build` gives. `identity` must change whenever that does."""
    _runtime()
    path = _graph_path(identity)
    if _is_whole(path):
        return open_session(path)
    from filelock import FileLock

    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not _is_whole(path):  # another run may have made it while this one waited
                logger.info("Preparing the model for this computer. This happens once.")
                graph, scratch = build(), path.with_suffix(".new")
                scratch.touch(0o600)
                scratch.write_bytes(graph)
                scratch.replace(path)
                path.with_suffix(".sha256").touch(0o600)
                path.with_suffix(".sha256").write_bytes(hashlib.sha256(graph).digest())
    except OSError as error:
        raise InputError(
            gettext(
                "Cannot write the model's cache in {folder} ({reason}).",
                folder=str(path.parent),
                reason=error.strerror,
            ),
            gettext("Free some disk space."),
            gettext("Or set {variable} to another folder.", variable="DIALOGIC_CACHE"),
        ) from None
    return open_session(path)


def _graph_path(identity: str) -> Path:
    name = hashlib.sha256(identity.encode()).hexdigest()[:32]
    return cache_folder() / f"{name}-{_GRAPH_VERSION}.onnx"


def _is_whole(path: Path) -> bool:
    """A graph with damaged weights would still load, and give other labels."""
    with suppress(OSError), path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").digest()
        return digest == path.with_suffix(".sha256").read_bytes()
    return False


def _runtime() -> Any:
    # Read once, as it loads. The call below is for Windows, which does not read the variable.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:  # optional for a published checkpoint: transformers does not ask for what `try` imports
        import onnxruntime
    except ImportError as error:
        if isinstance(error, ModuleNotFoundError) and error.name == "onnxruntime":
            raise InputError(
                gettext(
                    "The ONNX back end needs: {command}", command="pip install onnx onnxruntime"
                )
            ) from None
        raise InputError(
            gettext(
                "ONNX Runtime is installed, but does not load: {reason}", reason=first_line(error)
            ),
            gettext(
                "On Windows, the usual cause is a missing Microsoft Visual C++ Redistributable."
            ),
        ) from None
    onnxruntime.disable_telemetry_events()
    return onnxruntime
