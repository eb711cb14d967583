"""The forward call on ONNX Runtime, from a graph that is exported once and cached by content."""

import logging
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from .checkpoint import Checkpoint
from .encoder import Encoder
from .errors import InputError

logger = logging.getLogger(__name__)

_EXPORT_VERSION = 1  # raise it when `onnx_export` writes another graph
# Dynamic quantisation takes one scale for a whole batch, so a window in company gets slightly
# different scores. Alone, the same text always gets the same labels, and there is no padding.
_BATCH_TOKENS = 1


def onnx_encoder(checkpoint: Checkpoint, threads: int | None = None) -> Encoder:
    """One single-threaded call a core: small matrices do not divide well among threads."""
    session = _cached_session(checkpoint)

    def forward(ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
        return session.run(None, {"input_ids": ids, "attention_mask": mask})[0]

    pool = ThreadPoolExecutor(threads or usable_cores())
    return Encoder(checkpoint.reader(), forward, checkpoint.labels, _BATCH_TOKENS, pool.map)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def cache_folder() -> Path:
    if chosen := os.environ.get("DIALOGIC_CACHE"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "dialogic"


def open_session(path: Path) -> Any:
    runtime = _runtime()
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    options.enable_mem_pattern = False  # it keeps a plan for every input length
    # The fused SkipLayerNormalization is not vectorised on CPUs, and costs an eighth of the time.
    return runtime.InferenceSession(
        str(path), options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


def _runtime() -> Any:
    try:  # optional for a published checkpoint: transformers does not ask for what `try` imports
        import onnxruntime
    except ImportError:
        raise InputError("The ONNX back end needs: pip install onnx onnxruntime") from None
    onnxruntime.disable_telemetry_events()
    return onnxruntime


def _cached_session(checkpoint: Checkpoint) -> Any:
    name = f"{checkpoint.digest[:32]}-{_EXPORT_VERSION}-{_runtime().__version__}.onnx"
    path = cache_folder() / name
    if session := _try_session(path):
        return session
    from filelock import FileLock

    from .onnx_export import export

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if session := _try_session(path):  # another run made it while this one waited
                return session
            logger.info("Preparing the model for this computer. This happens once.")
            with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
                export(checkpoint, Path(scratch), open_session).replace(path)
    except OSError as error:
        raise InputError(
            f"Cannot write the model's cache in {path.parent} ({error.strerror}). "
            "Set DIALOGIC_CACHE to another folder, or use --backend torch."
        ) from None
    return open_session(path)


def _try_session(path: Path) -> Any:
    try:
        return open_session(path) if path.exists() else None
    except Exception:  # a damaged file is made again; the runtime's errors share no other base
        return None
