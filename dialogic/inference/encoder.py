"""Runs a model over many inputs, in batches of even length. Only `forward` knows the back end."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .windows import TextReader, Tokens

Forward = Callable[[np.ndarray, np.ndarray], np.ndarray]  # input ids, attention mask -> logits
Map = Callable[[Any, Iterable[Any]], Iterable[Any]]  # `map`, or a thread pool's


@dataclass(eq=False)
class Encoder:
    reader: TextReader
    forward: Forward
    labels: Sequence[str]
    forward_with_states: Forward | None = None  # each token's logits, then its last layer
    batch_tokens: int = 1024
    map_batches: Map = map

    def with_states(self) -> "Encoder":
        """The same model, whose scores for a token go on with its last layer."""
        if self.forward_with_states is None:
            raise TypeError("This encoder does not give its hidden states.")
        return replace(self, forward=self.forward_with_states)

    def run(self, inputs: Sequence[Sequence[int]]) -> list[np.ndarray]:
        return run_batches(self.forward, inputs, self.batch_tokens, self.map_batches)

    def score_tokens(self, texts: Sequence[str]) -> list[tuple[Tokens, np.ndarray]]:
        """Each text's tokens, and a row of logits for each from the window that owns it."""
        tokenized = self.reader.tokenize(texts)
        plans = [(tokens, self.reader.windows(tokens)) for tokens in tokenized]
        inputs = [self.reader.input_ids(tokens, each) for tokens, plan in plans for each in plan]
        logits = iter(self.run(inputs))
        scored = []
        for tokens, plan in plans:
            rows = []
            for window in plan:
                shift = len(self.reader.prefix) - window.start
                rows.append(next(logits)[window.own_start + shift : window.own_end + shift])
            scored.append((tokens, np.concatenate(rows)))
        return scored


def run_batches(
    forward: Forward, inputs: Sequence[Sequence[int]], batch_tokens: int, map_batches: Map = map
) -> list[np.ndarray]:
    """The logits of each input. Per-token logits may end in padding."""

    def run_batch(batch: list[int]) -> Iterable[tuple[int, np.ndarray]]:
        ids = np.zeros((len(batch), len(inputs[batch[0]])), dtype=np.int64)
        mask = np.zeros_like(ids)
        for row, index in enumerate(batch):
            ids[row, : len(inputs[index])] = inputs[index]
            mask[row, : len(inputs[index])] = 1
        return zip(batch, forward(ids, mask), strict=True)

    batches = map_batches(run_batch, _batches(inputs, batch_tokens))
    logits = {index: row for batch in batches for index, row in batch}
    return [logits[index] for index in range(len(inputs))]


def _batches(inputs: Sequence[Sequence[int]], batch_tokens: int) -> Iterator[list[int]]:
    """Indices of the inputs, longest first, up to `batch_tokens` a batch with its padding."""
    order = sorted(range(len(inputs)), key=lambda index: -len(inputs[index]))
    first = 0
    while first < len(order):
        size = max(1, batch_tokens // len(inputs[order[first]]))
        yield order[first : first + size]
        first += size
