"""The spans to quote in a paper: those that a person starred, then typical ones."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from ..data.span_table import SpanTable

_QUOTABLE = 5, 60  # words
_LONGEST = 120  # words of a typical excerpt, where the repertoire has no quotable one
_PER_REPERTOIRE = 2


def choose_excerpts(table: SpanTable, labels: Sequence[str]) -> dict[str, list[int]]:
    """Gives, by label, the rows to quote: every starred span, and typical ones of these `labels`.

    A typical span is one that a person read, whose words are like those of its own repertoire and
    unlike the others'. Each comes from another respondent.
    """
    texts, chosen = [], dict[str, list[int]]()
    for row, (_, span) in enumerate(table.spans()):
        texts.append(span["text"])
        if span.get("starred"):
            chosen.setdefault(table.labels[table.label[row]], []).append(row)
    read = np.flatnonzero(table.read & (table.words > 0) & (table.words <= _LONGEST))
    if not len(read):
        return chosen
    vectorizer = TfidfVectorizer(token_pattern=r"\w+|\S", sublinear_tf=True)
    vectors = vectorizer.fit_transform(texts[row] for row in read)
    everyone = np.asarray(vectors.mean(0)).ravel()
    for label in labels:
        places = np.flatnonzero(table.label[read] == table.labels.index(label))
        if not len(places):
            continue
        likeness = vectors[places] @ (np.asarray(vectors[places].mean(0)).ravel() - everyone)
        words, rows = table.words[read[places]], chosen.setdefault(label, [])
        awkward = (words < _QUOTABLE[0]) | (words > _QUOTABLE[1])
        for row in read[places[np.lexsort((-likeness, awkward))]].tolist():
            if len(rows) >= _PER_REPERTOIRE:
                break
            if all(
                table.respondent[row] != table.respondent[at] and texts[row] != texts[at]
                for at in rows
            ):
                rows.append(row)
    return chosen
