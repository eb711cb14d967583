"""The thesis's method: a sequence classifier that reads two sentences."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import torch

from ...inference.encoder import run_batches
from ...inference.torch_backend import half_precision

LABELS = ("same_segment", "new_segment")


class PairClassifier:
    """A `Scorer`, which runs over neighbours. The model must be in evaluation mode."""

    def __init__(self, model: Any, tokenizer: Any, max_tokens: int, lowercase: bool) -> None:
        self.model, self.tokenizer = model, tokenizer
        self.max_tokens, self.lowercase = max_tokens, lowercase
        self.typed = getattr(model.config, "type_vocab_size", 1) > 1
        self.known: dict[tuple[str, str], float] = {}

    def inputs(self, pairs: Sequence[tuple[str, str]]) -> list[dict[str, list[int]]]:
        """Two very long sentences are read from their starts, as far as the tokens go."""
        sides = [
            [x.lower() if self.lowercase else x for x in own] for own in zip(*pairs, strict=True)
        ]
        encoded = self.tokenizer(*sides, truncation=True, max_length=self.max_tokens)["input_ids"]
        return [{"input_ids": ids, **self._types(np.array(ids))} for ids in encoded]

    def probabilities(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """Of the second label."""
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in self.known]:
            ids = [each["input_ids"] for each in self.inputs(new)]
            rows = run_batches(self._forward, ids, batch_tokens=2048)
            self.known.update(zip(new, map(float, rows), strict=True))
        return np.array([self.known[pair] for pair in pairs])

    def __call__(self, streams: Sequence[Sequence[str]]) -> list[np.ndarray]:
        self.probabilities([pair for own in streams for pair in pairwise(own)])  # in full batches
        return [self.probabilities(list(pairwise(own))) for own in streams]

    def _types(self, ids: np.ndarray) -> dict[str, Any]:
        separators = ids == self.tokenizer.sep_token_id
        second = separators.cumsum(axis=-1) > separators
        return {"token_type_ids": second.astype(int).tolist()} if self.typed else {}

    def _forward(self, ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
        device = self.model.device
        inputs = {"input_ids": ids, "attention_mask": mask, **self._types(ids)}
        with torch.no_grad(), half_precision(device):
            output = self.model(
                **{key: torch.tensor(x, device=device) for key, x in inputs.items()}
            )
        return output.logits.double().softmax(-1)[:, 1].cpu().numpy()
