"""A system's measures on coded documents, with bootstrap intervals over texts."""

from collections.abc import Callable, Sequence

import numpy as np

from ..corpus.reading import CodedText
from ..inference.analysis import Document
from ..inference.spans import Span, word_counts, word_starts
from .scoring import Segment, boundary_marks, compare, generalized_hamming_distance, summarize

LONG_TEXT_WORDS = 20  # the thesis's segmentation tables leave out shorter texts
_COUNTS = (*compare([], []), "ghd")


def documents_of(texts: Sequence[CodedText]) -> list[Document]:
    """Turn coded texts into documents, with their spans as the gold ones."""
    return [Document(coded.text, coded.spans) for coded in texts]


def segments(starts: Sequence[int], spans: Sequence[Span]) -> list[Segment]:
    """Turn spans into segments: each one's length in words, and its label."""
    return list(map(Segment, word_counts(starts, spans), (span.label for span in spans)))


def tally(documents: Sequence[Document], predictions: Sequence[Sequence[Span]]) -> np.ndarray:
    """A row of counts for each text. Any selection of rows can go to `measures`."""
    rows = []
    for document, spans in zip(documents, predictions, strict=True):
        starts = word_starts(document.text)
        predicted, gold = segments(starts, spans), segments(starts, document.gold)
        distance = generalized_hamming_distance(boundary_marks(predicted), boundary_marks(gold))
        rows.append([*compare(predicted, gold).values(), distance])
    return np.array(rows, dtype=float).reshape(-1, len(_COUNTS))


def measures(rows: np.ndarray) -> dict[str, float]:
    """Compute the scores of a set of texts, from their rows of `tally`."""
    totals = dict(zip(_COUNTS, rows.sum(axis=0).tolist(), strict=True))
    return {**summarize(totals), "ghd": totals["ghd"] / max(totals["texts"], 1)}


def intervals(
    rows: np.ndarray,
    resamples: int,
    seed: int,
    score: Callable[[np.ndarray], dict[str, float]] = measures,
) -> dict[str, list[float]]:
    """95% percentile intervals of each measure, from resampling the rows: one a text."""
    generator = np.random.default_rng(seed)
    drawn = [score(generator.choice(rows, len(rows))) for _ in range(resamples)]
    return {
        name: np.percentile([each[name] for each in drawn], (2.5, 97.5)).tolist()
        for name in (drawn[0] if drawn else ())
    }


def subsets(documents: Sequence[Document]) -> dict[str, np.ndarray]:
    """Which texts each of the thesis's tables counts."""
    long = np.array([len(word_starts(each.text)) >= LONG_TEXT_WORDS for each in documents], bool)
    several = np.array([len(each.gold) > 1 for each in documents], bool)
    return {"all": np.ones(len(documents), bool), "long": long, "several_spans": long & several}
