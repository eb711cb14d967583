"""The model's first layer: a vector for each token, read from the weights with no forward pass."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from safetensors import safe_open
from scipy.sparse import csr_array

from ..inference.checkpoint import Checkpoint

_TABLES = "word_embeddings.weight", "tok_embeddings.weight"  # BERT's name, and ModernBERT's


class WordVectors:
    """A checkpoint's table of token embeddings."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._reader = checkpoint.reader()
        stored: dict[str, np.ndarray] = {}
        for path in checkpoint.weights:
            with safe_open(path, "np") as file:
                names = (name for name in file.keys() if any(map(name.__contains__, _TABLES)))  # noqa: SIM118
                stored |= {name: file.get_tensor(name) for name in names}
        name = min(stored, key=len)
        self._table = stored[name]
        # An int8 table has a scale for each row, and stays int8 to spare memory.
        self._scales = stored.get(f"{name}.scale", np.ones((len(self._table), 1), np.float32))

    def means(self, texts: Sequence[str]) -> np.ndarray:
        """The mean embedding of each text's tokens."""
        tokens = [each.ids for each in self._reader.tokenize([text.lower() for text in texts])]
        used, columns = np.unique(np.concatenate(tokens), return_inverse=True)
        sizes = np.array([len(ids) for ids in tokens])
        shares = np.repeat(1 / sizes, sizes).astype(np.float32)
        averaging = csr_array((shares, columns, [0, *sizes.cumsum()]), (len(texts), len(used)))
        return averaging @ (self._table[used] * self._scales[used]).astype(np.float32)


@lru_cache(maxsize=1)
def word_vectors(checkpoint: Checkpoint) -> WordVectors:
    """Loads a checkpoint's table, once for all the fits that use it."""
    return WordVectors(checkpoint)
