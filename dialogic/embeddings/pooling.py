"""An encoder's hidden states, pooled over each piece of text, on torch."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from ..inference.encoder import Encoder
from ..inference.errors import InputError, first_line
from ..inference.message import gettext
from ..inference.settings import Settings
from ..inference.torch_backend import half_precision, place
from ..inference.windows import TextReader


def load_plain(folder: Path, settings: Settings) -> tuple[Any, TextReader]:
    """Any encoder, which need not have been trained by us, and a reader with these settings."""
    logging.disable_progress_bar()
    try:
        model = AutoModel.from_pretrained(folder, dtype=torch.float32, trust_remote_code=False)
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(
            gettext(
                "{folder}: cannot load the encoder ({reason}).",
                folder=folder,
                reason=first_line(error),
            )
        ) from None
    if settings.line_break_id is not None:
        settings = replace(settings, line_break_id=tokenizer.sep_token_id)
    copy = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    return model.eval(), TextReader(copy, settings)


def pooling_encoder(model: Any, reader: TextReader, layers: Sequence[int], half: bool) -> Encoder:
    """Wrap a torch model to give embeddings.

    Gives an input one row for each layer's mean, and a last row for its first token.

    With `half`, it runs in 16 bits where that is faster.
    """
    model = place(model, None, 0)

    def forward(ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
        tokens, present = (torch.from_numpy(each).to(model.device) for each in (ids, mask))
        with torch.no_grad(), half_precision(model.device, half):
            states = model(tokens, present, output_hidden_states=True).hidden_states
        shares = (present / present.sum(dim=1, keepdim=True))[:, None]
        # An encoder with fewer layers than are asked for repeats its embedding layer.
        means = [shares @ states[max(layer, -len(states))].float() for layer in layers]
        return torch.cat([*means, states[-1][:, :1].float()], dim=1).cpu().numpy()

    return Encoder(reader, forward, ())
