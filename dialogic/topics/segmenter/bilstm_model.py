"""The attention BiLSTM of Badjatiya and others (2018), which the thesis compares itself with.

A CNN over its words gives each sentence a vector. Stacked BiLSTMs with attention read the sentences
before it, the sentence itself and those after it, and a last layer says if it opens a segment.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from transformers import PreTrainedConfig, PreTrainedModel
from transformers.modeling_outputs import TokenClassifierOutput

from ...inference.windows import plan_windows
from .cutting import Scorer

_FILTER_WIDTHS = (2, 3, 4, 5)
_WINDOW = 256  # sentences scored at once


class BilstmConfig(PreTrainedConfig):
    model_type = "dialogic-topics-bilstm"

    vocab_size: int = 30522
    word_size: int = 64
    sentence_tokens: int = 32
    filters: int = 24
    hidden_size: int = 32
    context: int = 10  # sentences on each side
    dropout: float = 0.25
    topics: dict | None = None


class _AttendingLstm(nn.Module):
    def __init__(self, size: int, hidden: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(size, hidden, num_layers=2, batch_first=True, bidirectional=True)
        self.attention = nn.Linear(2 * hidden, 1)

    def forward(self, sentences: torch.Tensor) -> torch.Tensor:
        states = self.lstm(sentences)[0]
        return (self.attention(states).softmax(dim=1) * states).sum(dim=1)


class BilstmModel(PreTrainedModel):
    config_class = BilstmConfig

    def __init__(self, config: BilstmConfig) -> None:
        super().__init__(config)
        size, hidden = config.filters * len(_FILTER_WIDTHS), config.hidden_size
        self.register_buffer("words", torch.zeros(config.vocab_size, config.word_size))  # frozen
        self.filters = nn.ModuleList(
            nn.Conv1d(config.word_size, config.filters, width) for width in _FILTER_WIDTHS
        )
        self.drop = nn.Dropout(config.dropout)
        self.readers = nn.ModuleList(_AttendingLstm(size, hidden) for _ in range(3))
        self.boundary = nn.Sequential(
            nn.Linear(6 * hidden, 2 * hidden), nn.ReLU(), nn.Linear(2 * hidden, 1)
        )
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        """torch's own, since a transformer's small weights leave an LSTM slow to start."""

    def forward(self, input_ids: torch.Tensor) -> TokenClassifierOutput:
        """From windows, by sentences, by tokens, to a logit for the gap after each sentence."""
        with torch.autocast(input_ids.device.type, enabled=False):
            words = functional.embedding(input_ids.flatten(0, 1), self.words).mT
            pooled = torch.cat([each(words).max(dim=-1)[0] for each in self.filters], dim=-1)
            sentences = self.drop(pooled.relu()).unflatten(0, input_ids.shape[:2])
            reach = self.config.context
            padded = functional.pad(sentences, (0, 0, reach - 1, reach + 1))
            around = padded.unfold(1, 2 * reach + 1, 1).flatten(0, 1).mT
            parts = around.split([reach, 1, reach], dim=1)
            read = [reader(part) for reader, part in zip(self.readers, parts, strict=True)]
            logits: Any = self.boundary(torch.cat(read, dim=-1)).view(input_ids.shape[:2])
        return TokenClassifierOutput(logits=logits)


def token_ids(tokenizer: Any, windows: Sequence[Sequence[str]], length: int) -> torch.Tensor:
    """Turn windows of sentences into token ids. A sentence keeps its first `length` tokens."""
    sentences = [sentence for window in windows for sentence in window]
    ids = tokenizer(sentences, truncation=True, max_length=length, padding="max_length")
    return torch.tensor(ids["input_ids"]).view(len(windows), -1, length)


def bilstm_scorer(model: BilstmModel, tokenizer: Any) -> Scorer:
    """Make a scorer from a BiLSTM, which must be in evaluation mode."""

    def score(sentences: Sequence[str]) -> np.ndarray:
        parts = []
        for each in plan_windows(len(sentences), _WINDOW, 2 * model.config.context + 2):
            window = sentences[each.start : each.end]
            ids = token_ids(tokenizer, [window], model.config.sentence_tokens)
            with torch.no_grad():
                scores = model(ids.to(model.device)).logits[0].double().sigmoid().cpu().numpy()
            parts.append(scores[each.own_start - each.start : each.own_end - each.start])
        return np.concatenate(parts)[:-1]

    return lambda streams: [score(sentences) for sentences in streams]
