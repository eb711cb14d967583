"""What each kind of run is validated by, and the settings chosen there."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import compress
from typing import Any

import numpy as np

from ..evaluation.classification import label_scores, rank_gold_spans
from ..evaluation.confidence import Results, judge
from ..evaluation.measures import measures, subsets, tally
from ..inference.analysis import Document, Labeller, WholeText, analyze, as_spans
from ..inference.predictors import JointPredictor, TokenSegmenter

THRESHOLDS = np.round(np.arange(0.1, 0.91, 0.025), 3).tolist()
PRIOR_POWERS = (0, -0.125, 0.125, -0.25, 0.25)  # any further distorts the repertoires' shares
REPEAT_ODDS = (1, 0.2, 0.05, 0.01)
TEMPERATURES = np.round(np.arange(0.7, 2.01, 0.05), 2).tolist()
# Marking every row that is more often wrong than right would mark most, and none would stand out.
DOUBTFUL_SHARE = 1 / 3
# Macro F1 is reported and not scored: it would buy rare labels at the cost of accuracy.
_SCORED = ("accuracy", "weighted_f1", "boundary_f1")
_FULL_WEIGHT = 200  # texts; a smaller source weighs less, since its scores are mostly chance

Sources = Sequence[Sequence[Document]]


def mean_over(
    sources: Sources, score: Callable[[Sequence[Document]], dict[str, float]]
) -> dict[str, float]:
    """Average each score over the sources.

    Each source weighs the same, so that a large corpus does not choose for all the others.
    """
    scores = [score(documents) for documents in sources]
    weights = [min(len(documents), _FULL_WEIGHT) for documents in sources]
    return {
        name: float(np.average([own[name] for own in scores], weights=weights))
        for name in scores[0]
    }


def result_scores(documents: Sequence[Document], results: Results) -> dict[str, float]:
    """Score labelled spans against the documents' gold ones."""
    return measures(tally(documents, [as_spans(spans) for spans in results]))


def pipeline_scores(documents: Sequence[Document], predictor: JointPredictor) -> dict[str, float]:
    """Cut and label the documents, and score the result."""
    return result_scores(documents, analyze(documents, predictor, predictor))


def joint_scores(documents: Sequence[Document], predictor: JointPredictor) -> dict[str, float]:
    """Labels on gold spans, and the whole pipeline."""
    labels = label_scores(rank_gold_spans(documents, predictor))
    return with_score(labels | pipeline_scores(documents, predictor))


def with_score(scores: dict[str, float]) -> dict[str, float]:
    """Adds `score`, by which checkpoints and settings are chosen."""
    return {**scores, "score": float(np.mean([scores[name] for name in _SCORED]))}


def tuned_scores(sources: Sources, predictor: JointPredictor) -> dict[str, float]:
    """`joint_scores` at the threshold chosen on the same sources."""
    threshold = choose_threshold(sources, predictor)
    return {
        **mean_over(sources, partial(joint_scores, predictor=predictor)),
        "threshold": threshold,
    }


def choose_threshold(sources: Sources, predictor: JointPredictor) -> float:
    """The threshold that cuts as often as the coders do.

    The best pipeline score would be no guide: it always favours cutting less.
    """

    @cache
    def shortfall(threshold: float) -> float:
        _set_threshold(predictor, threshold)
        return 1 - mean_over(sources, partial(pipeline_scores, predictor=predictor))["span_ratio"]

    first, last = (search(THRESHOLDS, 0.0, key=shortfall) for search in (bisect_left, bisect_right))
    middle = (first + last) // 2  # several thresholds may give exactly the coders' count
    nearest = THRESHOLDS[max(0, middle - 1) : middle + 1]
    _set_threshold(predictor, min(reversed(nearest), key=lambda own: abs(shortfall(own))))
    return predictor.threshold


def _set_threshold(predictor: JointPredictor, threshold: float) -> None:
    """The settings' own decides which cuts are sure."""
    predictor.encoder.reader.settings.threshold = predictor.threshold = threshold


def choose_label_bias(
    sources: Sources, predictor: JointPredictor, rarities: Sequence[float]
) -> dict[str, dict[str, float]]:
    """Favours frequent labels, or rare ones, as far as `score` rises.

    Sets the threshold to suit, and returns the scores at each power tried.
    """
    settings = predictor.encoder.reader.settings

    def apply(power: float) -> None:
        settings.label_bias = np.round(-power * np.log(rarities), 3).tolist() if power else []

    return _choose(sources, predictor, PRIOR_POWERS, apply)


def choose_repeat_odds(sources: Sources, predictor: JointPredictor) -> dict[str, dict[str, float]]:
    """Keeps neighbours from merging over a sure cut, as far as `score` rises. Returns the same."""
    apply = partial(setattr, predictor.encoder.reader.settings, "repeat_odds")
    return _choose(sources, predictor, REPEAT_ODDS, apply)


def _choose(
    sources: Sources,
    predictor: JointPredictor,
    values: Sequence[float],
    apply: Callable[[float], None],
) -> dict[str, dict[str, float]]:
    tried = {}
    for value in values:
        apply(value)
        tried[value] = tuned_scores(sources, predictor)
    best = max(tried, key=lambda value: tried[value]["score"])
    apply(best)
    _set_threshold(predictor, tried[best]["threshold"])
    return {f"{value:g}": tried[value] for value in sorted(tried)}


def choose_temperature(sources: Sources, predictor: JointPredictor) -> float:
    """Choose the temperature at which the confidence best predicts that a suggestion is right."""
    settings = predictor.encoder.reader.settings

    def losses(documents: Sequence[Document]) -> dict[str, float]:
        scores, right = judge(documents, analyze(documents, predictor, predictor))
        return {"log": float(-np.log(np.where(right, scores, 1 - scores).clip(1e-4)).mean())}

    def log_loss(temperature: float) -> float:
        settings.temperature = temperature
        return mean_over(sources, losses)["log"]

    settings.temperature = min(TEMPERATURES, key=log_loss)
    return settings.temperature


def choose_doubt(sources: Sources, predictor: JointPredictor) -> float:
    """The confidence that the least sure suggestions fall below."""
    documents = [document for own in sources for document in own]
    scores, _ = judge(documents, analyze(documents, predictor, predictor))
    return round(float(np.quantile(scores, DOUBTFUL_SHARE)), 2)


def segmenter_scores(documents: Sequence[Document], segmenter: TokenSegmenter) -> dict[str, float]:
    """Score a segmenter's cuts.

    On texts of several spans: over all texts, the model that never cuts would win.
    """
    several = [document for document in documents if len(document.gold) > 1] or documents
    scores = measures(tally(several, segmenter.segment(several)))
    kept = {name: scores[name] for name in ("best_match_iou", "ghd", "boundary_f1", "span_ratio")}
    return {**kept, "score": -scores["ghd"]}


def choose_segmenter_threshold(documents: Sequence[Document], segmenter: TokenSegmenter) -> float:
    """Give the segmenter the threshold with the best score, and return that threshold."""

    def score(threshold: float) -> float:
        segmenter.threshold = threshold
        return segmenter_scores(documents, segmenter)["score"]

    segmenter.threshold = max(THRESHOLDS, key=score)
    return segmenter.threshold


def segmenter_results(documents: Sequence[Document], segmenter: TokenSegmenter) -> dict[str, Any]:
    """The subsets of the thesis's segmentation tables, each beside never cutting."""
    chosen = subsets(documents)
    results: dict[str, Any] = {}
    for prefix, system in (("", segmenter), ("whole_text_", WholeText())):
        spans = system.segment(documents)
        rows = tally(documents, spans)
        for subset in ("long", "several_spans"):
            scores = measures(rows[chosen[subset]])
            scores["segments"] = sum(len(own) for own in compress(spans, chosen[subset]))
            names = ("segments", "best_match_iou", "ghd", "boundary_f1", "span_ratio")
            results[prefix + subset] = {name: scores[name] for name in names}
    return results


def classifier_scores(documents: Sequence[Document], classifier: Labeller) -> dict[str, float]:
    """Score a classifier on the gold spans. `score` is its weighted F1."""
    scores = label_scores(rank_gold_spans(documents, classifier))
    return {**scores, "score": scores["weighted_f1"]}
