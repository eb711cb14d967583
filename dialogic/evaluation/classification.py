"""How well a labeller labels the coders' own spans."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.metrics import precision_recall_fscore_support

from ..corpus.reading import CodedText
from ..inference.analysis import Document, Labeller, analyze
from ..inference.repertoires import family_of
from .baselines import GoldSegmenter
from .measures import intervals

Ranked = tuple[str, list[str]]  # a span's gold label, and the suggested ones, best first


def rank_gold_spans(documents: Sequence[Document], labeller: Labeller) -> list[list[Ranked]]:
    """Pair each gold span's label with the labeller's suggestions, best first."""
    results = analyze(documents, GoldSegmenter(), labeller, merge=False)
    return [
        [
            (gold.label, [str(span["label"]), *(each["label"] for each in span["alternatives"])])
            for gold, span in zip(document.gold, spans, strict=True)
            if gold.label is not None
        ]
        for document, spans in zip(documents, results, strict=True)
    ]


def label_scores(ranked: Sequence[Sequence[Ranked]]) -> dict[str, float]:
    """Score the suggested labels. Macro F1 is over the repertoires among the gold labels."""
    return _scores(_counts(ranked))


def label_intervals(
    ranked: Sequence[Sequence[Ranked]], resamples: int, seed: int
) -> dict[str, list[float]]:
    """Give 95% intervals of `label_scores`, from resampling the texts."""
    return intervals(_counts(ranked), resamples, seed, _scores)


def _counts(ranked: Sequence[Sequence[Ranked]]) -> np.ndarray:
    """By text and label: gold, predicted and right spans, then hits in the top 3, 5 and family."""
    labels = sorted({label for pair in confusions(ranked) for label in pair})
    counts = np.zeros((len(ranked), len(labels), 6))
    for text, pairs in zip(counts, ranked, strict=True):
        for gold, order in pairs:
            related = family_of(gold) == family_of(order[0])
            text[labels.index(gold)] += 1, 0, *(gold in order[:top] for top in (1, 3, 5)), related
            text[labels.index(order[0]), 1] += 1
    return counts


def _scores(counts: np.ndarray) -> dict[str, float]:
    gold, predicted, right, top_3, top_5, related = counts.sum(axis=0).T
    f1 = 2 * right / np.maximum(gold + predicted, 1)
    spans = max(gold.sum(), 1)
    return {
        "weighted_f1": float(f1 @ gold / spans),
        "macro_f1": float(f1.sum() / max(np.count_nonzero(gold), 1)),
        "accuracy": float(right.sum() / spans),
        "top_3_accuracy": float(top_3.sum() / spans),
        "top_5_accuracy": float(top_5.sum() / spans),
        "family_accuracy": float(related.sum() / spans),
    }


def confusions(ranked: Sequence[Sequence[Ranked]]) -> Counter[tuple[str, str]]:
    """Spans by gold and predicted label."""
    return Counter((gold, order[0]) for text in ranked for gold, order in text)


def per_class(ranked: Sequence[Sequence[Ranked]]) -> dict[str, dict[str, Any]]:
    """Give each gold label's own scores, such as precision, recall and F1."""
    confused = confusions(ranked)
    if not confused:
        return {}
    gold, predicted = zip(*confused, strict=True)
    labels = sorted(set(gold))
    columns = precision_recall_fscore_support(
        gold, predicted, labels=labels, sample_weight=list(confused.values()), zero_division=0
    )
    table = {}
    for label, (precision, recall, f1, support) in zip(labels, np.transpose(columns), strict=True):
        errors = ((other, n) for (own, other), n in confused.most_common() if own == label != other)
        error, count = next(errors, (None, 0))
        table[label] = {
            "precision": float(precision),
            "recall": float(recall),
            "f1": float(f1),
            "support": int(support),
            "most_frequent_error": error,
            "error_frequency": float(count / support),
        }
    return table


def majority_scores(
    train: Sequence[CodedText], ranked: Sequence[Sequence[Ranked]]
) -> dict[str, float]:
    """The baseline that ranks labels by how often they occur in training."""
    counts = Counter(span.label for coded in train for span in coded.spans if span.label)
    order = [label for label, _ in counts.most_common()]
    return label_scores([[(gold, order) for gold, _ in text] for text in ranked])
