"""The better method: a small network that reads 32 sentences on each side of a gap.

The sentence encoder stays frozen. The network learns ways in which sentences are alike, and where
a segment ends given those likenesses and the words that the sentences share.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer
from torch import nn
from torch.nn import functional
from transformers import PreTrainedConfig, PreTrainedModel
from transformers.modeling_outputs import TokenClassifierOutput

from .cutting import Scorer
from .similarity import LAYERS, Embeddings, in_windows

_REACHES = (1, 2, 3, 5, 8, 16, 32)
_VOCABULARIES = (
    HashingVectorizer(n_features=2**20, binary=True, norm=None),
    # Capitalised words inside a sentence: mostly the names of people and places.
    HashingVectorizer(
        n_features=2**20, binary=True, norm=None, lowercase=False, token_pattern=r"(?<= )[A-Z]\w+"
    ),
)


class ContextConfig(PreTrainedConfig):
    model_type = "dialogic-topics"

    encoder: str = ""
    encoder_revision: str | None = None
    encoder_size: int = 384
    likenesses: int = 4
    likeness_size: int = 48
    hidden_size: int = 96
    dropout: float = 0.3
    topics: dict | None = None


class ContextModel(PreTrainedModel):
    config_class = ContextConfig

    def __init__(self, config: ContextConfig) -> None:
        super().__init__(config)
        size, hidden = len(LAYERS) * config.encoder_size, config.hidden_size
        channels = config.likenesses + 1 + len(_VOCABULARIES)
        self.register_buffer("centre", torch.zeros(size))
        self.register_buffer("spread", torch.ones(size))
        self.drop = nn.Dropout(config.dropout)
        self.likeness = nn.Linear(size, config.likenesses * config.likeness_size)
        self.role = nn.Linear(size, 16)  # whether a sentence opens, goes on or closes
        self.mix = nn.Linear(6 * channels * len(_REACHES) + 16, hidden)
        self.norms = nn.ModuleList(nn.LayerNorm(hidden) for _ in range(3))
        self.around = nn.ModuleList(
            nn.Conv1d(hidden, hidden, 5, padding="same", dilation=step) for step in (1, 1, 3)
        )
        self.boundary = nn.Linear(hidden, 1)
        self.post_init()

    def forward(self, states: torch.Tensor, shared_words: torch.Tensor) -> TokenClassifierOutput:
        """A logit for the gap after each sentence. The windows of a batch are equally long."""
        with torch.autocast(states.device.type, enabled=False):  # the running sums need 32 bits
            plain = self.drop((states.flatten(2) - self.centre) / self.spread)
            learnt = (
                self.likeness(plain).unflatten(-1, (self.config.likenesses, -1)).transpose(1, 2)
            )
            views = (functional.normalize(x, dim=-1) for x in (learnt, states[:, None, :, -1]))
            alike = torch.cat([*(own @ own.mT for own in views), 3 * shared_words], dim=1)
            measures = torch.cat([block_means(alike, _REACHES), *_affinities(alike)], dim=-1)
            inputs = [4 * measures.transpose(1, 2).flatten(2), self.role(plain).tanh()]
            hidden = self.mix(torch.cat(inputs, dim=-1))
            for norm, layer in zip(self.norms, self.around, strict=True):
                hidden = hidden + layer(functional.gelu(norm(hidden)).mT).mT
            logits: Any = self.boundary(functional.gelu(hidden))[..., 0]
        return TokenClassifierOutput(logits=logits)


def block_means(similarities: torch.Tensor, widths: Sequence[int]) -> torch.Tensor:
    """At the gap after each sentence, the mean similarity across it and within its two sides.

    From (..., sentences, sentences) to (..., sentences, widths, 2).
    """
    count = similarities.shape[-1]
    others = similarities * (1 - torch.eye(count, device=similarities.device))
    sums = functional.pad(others.cumsum(-1).cumsum(-2), (1, 0, 1, 0)).flatten(-2)
    reach = torch.tensor(widths, device=sums.device)
    gap = torch.arange(1, count + 1, device=sums.device)[:, None].expand(-1, len(reach))
    start, end = (gap - reach).clamp(min=0), (gap + reach).clamp(max=count)

    def block(*edges: torch.Tensor) -> torch.Tensor:
        top, bottom, left, right = edges
        corners = [
            sums[..., row * (count + 1) + at] for row in (bottom, top) for at in (right, left)
        ]
        return corners[0] - corners[1] - corners[2] + corners[3]

    before, after = gap - start, end - gap
    across = block(start, gap, gap, end) / (before * after).clamp(min=1)
    inner = block(start, gap, start, gap) + block(gap, end, gap, end)
    within = inner / (before * (before - 1) + after * (after - 1)).clamp(min=1)
    return torch.stack([across, within], dim=-1)


def _affinities(alike: torch.Tensor) -> list[torch.Tensor]:
    """Each sentence's mean and greatest likeness to those before it, and to those after it."""
    count = alike.shape[-1]
    steps = torch.arange(1, _REACHES[-1] + 1, device=alike.device)
    ends = [reach - 1 for reach in _REACHES]
    sides = []
    for direction in (-1, 1):
        others = torch.arange(count, device=alike.device)[:, None] + direction * steps
        exists = (others >= 0) & (others < count)
        band = alike.gather(-1, others.clamp(0, count - 1).expand(*alike.shape[:-1], -1)) * exists
        means = band.cumsum(-1) / exists.cumsum(-1).clamp(min=1)
        sides.append(torch.stack([means[..., ends], band.cummax(-1)[0][..., ends]], dim=-1))
    return sides


class WindowReader:
    """Turns windows of sentences into the model's inputs."""

    def __init__(self, embeddings: Embeddings) -> None:
        self.embeddings = embeddings
        self.words: dict[str, list[np.ndarray]] = {}

    def __call__(self, windows: Sequence[Sequence[str]]) -> dict[str, torch.Tensor]:
        if new := list({each for own in windows for each in own} - self.words.keys()):
            tables = [vocabulary.transform(new) for vocabulary in _VOCABULARIES]
            columns = (np.split(table.indices, table.indptr[1:-1]) for table in tables)
            self.words.update(zip(new, map(list, zip(*columns, strict=True)), strict=True))
        shared = [
            [
                _shared([self.words[each][kind] for each in own])
                for kind in range(len(_VOCABULARIES))
            ]
            for own in windows
        ]
        return {
            "states": torch.stack([self.embeddings(own) for own in windows]),
            "shared_words": torch.tensor(np.array(shared), dtype=torch.float32),
        }


def _shared(sentences: Sequence[np.ndarray]) -> np.ndarray:
    """Cosines of the sentences' words, each weighted by its rarity in this window."""
    rows = np.repeat(np.arange(len(sentences)), [len(own) for own in sentences])
    _, words, counts = np.unique(np.concatenate(sentences), return_inverse=True, return_counts=True)
    weights = np.log((len(sentences) + 1) / counts)[words]
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    table = sparse.csr_matrix((weights, (rows, words)), (len(sentences), len(counts) + 1))
    return (table @ table.T).toarray()


def context_scorer(model: ContextModel, reader: WindowReader) -> Scorer:
    """Make a scorer of probabilities from a context model, which must be in evaluation mode."""

    def score(sentences: Sequence[str]) -> np.ndarray:
        inputs = {name: own.to(model.device) for name, own in reader([sentences]).items()}
        with torch.no_grad():
            return model(**inputs).logits[0].double().sigmoid().cpu().numpy()

    return partial(in_windows, reader.embeddings, score)
