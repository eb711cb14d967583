"""Named features as sparse columns.

scikit-learn's vectorisers do the same, but importing them takes a quarter of `suggest`'s time.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain, repeat

import numpy as np
from scipy.sparse import csr_array


class Vocabulary:
    """Gives a column to each of the names that stand in most rows."""

    def __init__(self, rows: Sequence[Collection[str]], most: int | None = None) -> None:
        """Keeps the `most` common names, or all."""
        common = Counter(chain.from_iterable(map(dict.fromkeys, rows))).most_common(most)
        self.columns = {name: at for at, (name, _) in enumerate(common)}
        found_in = np.array([count for _, count in common], np.float32)
        self._rarities = 1 + np.log((1 + len(rows)) / (1 + found_in))

    def sums(self, rows: Sequence[Collection[str]], values: np.ndarray | None = None) -> csr_array:
        """Sums each known name's values in each row. Without `values`, each counts as 1."""
        columns = np.fromiter(map(self.columns.get, chain.from_iterable(rows), repeat(-1)), int)
        places = np.repeat(np.arange(len(rows)), list(map(len, rows)))
        known = columns >= 0
        data = np.ones(known.sum()) if values is None else values[known]
        shape = len(rows), len(self.columns)
        return csr_array((data, (places[known], columns[known])), shape, np.float32)

    def tf_idf(self, rows: Sequence[Collection[str]]) -> csr_array:
        """Weights the names by TF-IDF: logarithmic counts, smoothed rarities, rows of length 1."""
        matrix = self.sums(rows)
        matrix.data = (1 + np.log(matrix.data)) * self._rarities[matrix.indices]
        matrix.data /= np.repeat(np.sqrt(matrix.power(2).sum(axis=1)), np.diff(matrix.indptr))
        return matrix
