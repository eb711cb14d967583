"""Sentence embeddings, and the dip in their similarity: the method that needs no training."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ...embeddings.cache import cached_arrays
from ...embeddings.plain import embed, plain_encoder
from ...inference.checkpoint import digest_model, find_folder
from ...inference.encoder import Encoder
from ...inference.errors import InputError
from ...inference.message import gettext
from ...inference.settings import Settings
from ...inference.windows import plan_windows
from .cutting import Scorer

if TYPE_CHECKING:
    from torch import Tensor

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"  # of ENCODER
_FILES = ("config.json", "tokenizer.json", "model.safetensors")
LAYERS = (1, -1)  # the first holds wording and style, and the last the meaning
WINDOW, OVERLAP = 128, 64  # in sentences, so that each gap sees 32 on either side
WIDTHS = (2, 3, 4, 6, 8, 12, 16, 32)
DIP_RANGE = (-2, 2)  # a dip is the difference between two mean cosines


class Embeddings:
    """Encodes each distinct sentence once."""

    def __init__(
        self,
        encoder: str = ENCODER,
        cache_dir: Path | None = None,
        bits: int | None = None,
        revision: str | None = None,
    ) -> None:
        self._wanted = revision or (REVISION if encoder == ENCODER else None)
        self.name, self.cache_dir, self.bits = encoder, cache_dir, bits
        self.known: dict[str, np.ndarray] = {}

    @cached_property
    def folder(self) -> Path:
        """The Hub is asked only for an encoder that its cache lacks."""
        if not Path(self.name).expanduser().exists():
            from huggingface_hub import try_to_load_from_cache

            with suppress(ValueError):  # no Hub id, as `find_folder` will say
                files = [
                    try_to_load_from_cache(self.name, x, revision=self._wanted) for x in _FILES
                ]
                if all(isinstance(each, str) for each in files):
                    return Path(str(files[0])).parent
        try:
            return find_folder(self.name, revision=self._wanted)
        except InputError as error:
            if self.name != ENCODER:
                raise
            advice = gettext("The first run downloads this encoder: connect, and try again.")
            raise InputError(*error.args, advice) from None

    @property
    def revision(self) -> str | None:
        """The commit on the Hub that gave the vectors. A folder has none."""
        return None if Path(self.name).expanduser().exists() else self.folder.name

    @cached_property
    def encoder(self) -> Encoder:
        return plain_encoder(self.folder, Settings(window=256), LAYERS, self.bits)

    @cached_property
    def _kind(self) -> str:
        kind = f"sentences {LAYERS} {self.cache_dir and digest_model(self.folder)}"
        return f"{kind} {self.bits}" if self.bits else kind

    def load(self, sentences: Sequence[str]) -> None:
        def compute(texts: list[str]) -> list[np.ndarray]:
            return [rows[:-1].astype(np.float16) for rows in embed(self.encoder, texts)]

        if new := [each for each in dict.fromkeys(sentences) if each not in self.known]:
            rows = cached_arrays(self.cache_dir, self._kind, new, compute, "sentences")
            self.known.update(zip(new, rows, strict=True))

    def arrays(self, sentences: Sequence[str]) -> np.ndarray:
        """Sentences, by layers, by the encoder's width."""
        self.load(sentences)
        return np.stack([self.known[each] for each in sentences]).astype(np.float32)

    def __call__(self, sentences: Sequence[str]) -> "Tensor":
        import torch  # which the method that needs no training does without

        return torch.from_numpy(self.arrays(sentences))


def in_windows(
    embeddings: Embeddings,
    score: Callable[[Sequence[str]], np.ndarray],
    streams: Sequence[Sequence[str]],
) -> list[np.ndarray]:
    """Score streams one window at a time. `score` gives the gap after each sentence."""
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


def dip_scorer(embeddings: Embeddings, width: int) -> Scorer:
    """How much less alike `width` sentences are across a gap than they are on its two sides."""

    def score(sentences: Sequence[str]) -> np.ndarray:
        vectors = embeddings.arrays(sentences)[:, -1]
        vectors /= np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-12)
        sums = np.pad(vectors.cumsum(axis=0, dtype=float), ((1, 0), (0, 0)))
        gap = np.arange(1, len(vectors) + 1)
        start, end = (gap - width).clip(0), (gap + width).clip(max=len(vectors))
        left, right = sums[gap] - sums[start], sums[end] - sums[gap]
        before, after = gap - start, end - gap
        across = (left * right).sum(axis=1) / (before * after).clip(1)
        inner = (left**2 + right**2).sum(axis=1) - before - after  # less each with itself
        return inner / (before * (before - 1) + after * (after - 1)).clip(1) - across

    return partial(in_windows, embeddings, score)
