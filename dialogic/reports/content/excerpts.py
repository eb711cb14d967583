"""Checked spans that are typical of their repertoire, to quote in a paper."""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from ..data.span_table import SpanTable

_QUOTABLE = 5, 60  # words
_PER_REPERTOIRE = 3


def typical_excerpts(table: SpanTable) -> dict[str, list[str]]:
    """Chooses, for each label, a few typical checked spans of different respondents.

    Typical means that its words are like those of its own repertoire, and unlike the others'.
    """
    read = [not span.get("bulk") for _, span in table.spans()]
    table = table.select(table.checked & read & (table.words > 0))
    if not len(table):
        return {}
    texts = [span["text"] for _, span in table.spans()]
    vectors = TfidfVectorizer(token_pattern=r"\w+|\S", sublinear_tf=True).fit_transform(texts)
    everyone = np.asarray(vectors.mean(0)).ravel()
    quotable = (table.words >= _QUOTABLE[0]) & (table.words <= _QUOTABLE[1])
    excerpts = {}
    for label in np.unique(table.label).tolist():
        rows = np.flatnonzero(table.label == label)
        likeness = vectors[rows] @ (np.asarray(vectors[rows].mean(0)).ravel() - everyone)
        chosen: dict[int, str] = {}
        for row in rows[np.lexsort((-likeness, ~quotable[rows]))].tolist():
            if len(chosen) < _PER_REPERTOIRE and texts[row] not in chosen.values():
                chosen.setdefault(int(table.respondent[row]), texts[row])
        excerpts[table.labels[label]] = list(chosen.values())
    return excerpts
