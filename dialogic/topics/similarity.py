"""Sentence embeddings, and the dip in their similarity: the method that needs no training."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from ..array_cache import cached_arrays
from ..checkpoint import digest_model, find_folder
from ..embedding import embed, load_plain, pooling_encoder
from ..encoder import Encoder
from ..settings import Settings
from ..windows import plan_windows
from .cutting import Scorer

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
LAYERS = (1, -1)  # the first holds wording and style, and the last the meaning
WINDOW, OVERLAP = 128, 64  # in sentences, so that each gap sees 32 on either side
WIDTHS = (2, 3, 4, 6, 8, 12, 16, 32)


class Embeddings:
    """Encodes each distinct sentence once."""

    def __init__(self, encoder: str = ENCODER, cache_dir: Path | None = None) -> None:
        self.name, self.cache_dir = encoder, cache_dir
        self.known: dict[str, np.ndarray] = {}

    @cached_property
    def folder(self) -> Path:
        return find_folder(self.name)

    @cached_property
    def encoder(self) -> Encoder:
        return pooling_encoder(*load_plain(self.folder, Settings(window=256)), LAYERS, half=True)

    def load(self, sentences: Sequence[str]) -> None:
        def compute(texts: list[str]) -> list[np.ndarray]:
            return [rows[:-1].astype(np.float16) for rows in embed(self.encoder, texts)]

        if new := [each for each in dict.fromkeys(sentences) if each not in self.known]:
            kind = f"sentences {LAYERS} {self.cache_dir and digest_model(self.folder)}"
            rows = cached_arrays(self.cache_dir, kind, new, compute, "sentences")
            self.known.update(zip(new, rows, strict=True))

    def __call__(self, sentences: Sequence[str]) -> torch.Tensor:
        """Sentences, by layers, by the encoder's width."""
        self.load(sentences)
        return torch.from_numpy(np.stack([self.known[each] for each in sentences])).float()


def in_windows(
    embeddings: Embeddings,
    score: Callable[[Sequence[str]], np.ndarray],
    streams: Sequence[Sequence[str]],
) -> list[np.ndarray]:
    """Streams of any length. `score` gives the gap after each sentence of one window."""
    embeddings.load([sentence for own in streams for sentence in own])
    scored = []
    for sentences in streams:
        parts = [
            score(sentences[each.start : each.end])[
                each.own_start - each.start : each.own_end - each.start
            ]
            for each in plan_windows(len(sentences), WINDOW, OVERLAP)
        ]
        scored.append(np.concatenate(parts)[:-1])
    return scored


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


def dip_scorer(embeddings: Embeddings, width: int) -> Scorer:
    """How much less alike `width` sentences are across a gap than they are on its two sides."""

    def score(sentences: Sequence[str]) -> np.ndarray:
        vectors = functional.normalize(embeddings(sentences)[:, -1], dim=-1)
        across, within = block_means(vectors @ vectors.T, [width])[:, 0].T
        return (within - across).numpy()

    return partial(in_windows, embeddings, score)
