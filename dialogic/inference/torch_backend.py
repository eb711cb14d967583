"""The forward call on torch."""

from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError
from tokenizers import Tokenizer
from transformers import AutoModelForSequenceClassification, AutoModelForTokenClassification
from transformers.utils import logging

from .checkpoint import CLASSIFIER, JOINT, SEGMENTER, Checkpoint
from .encoder import Encoder
from .errors import InputError, first_line
from .message import gettext
from .modeling import DialogicModel
from .settings import Settings
from .windows import TextReader

_GPU_BATCH_TOKENS = 32_768
_CLASSES: dict[str, Any] = {
    JOINT: DialogicModel,
    SEGMENTER: AutoModelForTokenClassification,
    CLASSIFIER: AutoModelForSequenceClassification,
}


def load_model(checkpoint: Checkpoint) -> Any:
    """Load a checkpoint's torch model. No code from its folder is ever run."""
    shows_progress = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        model, report = _CLASSES[checkpoint.kind].from_pretrained(
            checkpoint.folder,
            dtype=torch.float32,
            trust_remote_code=False,
            output_loading_info=True,
        )
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise InputError(
            gettext(
                "{folder}: cannot load the model ({reason}).",
                folder=checkpoint.folder,
                reason=first_line(error),
            )
        ) from None
    finally:
        if shows_progress:
            logging.enable_progress_bar()
    if report["missing_keys"]:
        raise InputError(
            gettext("{folder}: the weights do not fit config.json.", folder=checkpoint.folder)
        )
    return model.eval()


def cpu_has_bf16() -> bool:
    """Say whether the processor has instructions for bfloat16."""
    return torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()


def half_precision(device: torch.device, enabled: bool = True) -> Any:
    """A context that computes in 16 bits where that is faster."""
    cuda = device.type == "cuda"
    dtype = torch.float16 if cuda else torch.bfloat16
    return torch.autocast(device.type, dtype, enabled and (cuda or cpu_has_bf16()))


def place(model: Any, threads: int | None, gpu: int) -> Any:
    """Move a model to a GPU, if there is one, and set torch's number of threads."""
    if threads:
        torch.set_num_threads(threads)
    return (
        model.to(f"cuda:{gpu % torch.cuda.device_count()}") if torch.cuda.is_available() else model
    )


def torch_encoder(model: Any, tokenizer: Any) -> Encoder:
    """An encoder on a model in memory. It copies the tokenizer, which keeps its own truncation."""
    copy = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    return encoder_on(model, TextReader(copy, Settings.from_config(model.config.to_dict())))


def encoder_on(model: Any, reader: TextReader) -> Encoder:
    """Runs `model` where it lies, in fp16 on CUDA. The model must be in evaluation mode."""

    def forward(ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
        device = model.device
        with torch.no_grad(), torch.autocast("cuda", torch.float16, device.type == "cuda"):
            output = model(
                input_ids=torch.from_numpy(ids).to(device),
                attention_mask=torch.from_numpy(mask).to(device),
            )
        return output.logits.float().cpu().numpy()

    def with_states(ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
        states: list[torch.Tensor] = []
        with model.base_model.register_forward_hook(lambda *call: states.append(call[-1][0])):
            logits = forward(ids, mask)
        return np.concatenate([logits, states[0].float().cpu().numpy()], axis=-1)

    labels = [model.config.id2label[at] for at in range(model.config.num_labels)]
    encoder = Encoder(reader, forward, labels, forward_with_states=with_states)
    if model.device.type == "cuda":
        encoder.batch_tokens = _GPU_BATCH_TOKENS
    return encoder
