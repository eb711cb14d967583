"""What each kind of run is validated by, and the settings chosen there."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cache
from itertools import compress
from typing import Any

import numpy as np

from ..analysis import Document, Labeller, WholeText, analyze, as_spans
from ..evaluation.classification import label_scores, rank_gold_spans
from ..evaluation.confidence import judge
from ..evaluation.measures import measures, subsets, tally
from ..predictors import JointPredictor, TokenSegmenter

THRESHOLDS = np.round(np.arange(0.1, 0.91, 0.025), 3).tolist()
PRIOR_POWERS = (0, 0.25, 0.5)  # each step up overstates the frequent repertoires' shares further
TEMPERATURES = np.round(np.arange(0.7, 2.01, 0.05), 2).tolist()
# Marking every row that is more often wrong than right would mark most, and none would stand out.
DOUBTFUL_SHARE = 1 / 3


def pipeline_scores(documents: Sequence[Document], predictor: JointPredictor) -> dict[str, float]:
    results = analyze(documents, predictor, predictor)
    return measures(tally(documents, [as_spans(spans) for spans in results]))


def joint_scores(documents: Sequence[Document], predictor: JointPredictor) -> dict[str, float]:
    """Labels on gold spans, and the whole pipeline. `score` picks the best checkpoint."""
    scores = {
        **label_scores(rank_gold_spans(documents, predictor)),
        **pipeline_scores(documents, predictor),
    }
    return {**scores, "score": (scores["weighted_f1"] + scores["f1"] + scores["boundary_f1"]) / 3}


def choose_threshold(documents: Sequence[Document], predictor: JointPredictor) -> float:
    """The threshold that cuts as often as the coders do.

    The best pipeline score would be no guide: it always favours cutting less.
    """

    @cache
    def shortfall(threshold: float) -> float:
        predictor.threshold = threshold
        return 1 - pipeline_scores(documents, predictor)["span_ratio"]

    first, last = (search(THRESHOLDS, 0.0, key=shortfall) for search in (bisect_left, bisect_right))
    middle = (first + last) // 2  # several thresholds may give exactly the coders' count
    nearest = THRESHOLDS[max(0, middle - 1) : middle + 1]
    predictor.threshold = min(reversed(nearest), key=lambda own: abs(shortfall(own)))
    return predictor.threshold


def choose_label_bias(
    documents: Sequence[Document], predictor: JointPredictor, rarities: Sequence[float]
) -> dict[str, dict[str, float]]:
    """Favours frequent labels as far as `score` rises. Returns the scores at each power tried."""
    settings = predictor.encoder.reader.settings

    def apply(power: float) -> dict[str, float]:
        settings.label_bias = np.round(-power * np.log(rarities), 3).tolist() if power else []
        settings.threshold = choose_threshold(documents, predictor)
        return joint_scores(documents, predictor)

    tried = {power: apply(power) for power in PRIOR_POWERS}
    apply(max(tried, key=lambda power: tried[power]["score"]))
    return {f"{power:g}": scores for power, scores in tried.items()}


def choose_temperature(documents: Sequence[Document], predictor: JointPredictor) -> float:
    """The one under which the confidence best predicts whether a suggestion is right."""
    settings = predictor.encoder.reader.settings

    def log_loss(temperature: float) -> float:
        settings.temperature = temperature
        scores, right = judge(documents, analyze(documents, predictor, predictor))
        return float(-np.log(np.where(right, scores, 1 - scores).clip(1e-4)).mean())

    settings.temperature = min(TEMPERATURES, key=log_loss)
    return settings.temperature


def choose_doubt(documents: Sequence[Document], predictor: JointPredictor) -> float:
    """The confidence that the least sure suggestions fall below."""
    scores, _ = judge(documents, analyze(documents, predictor, predictor))
    return round(float(np.quantile(scores, DOUBTFUL_SHARE)), 2)


def segmenter_scores(documents: Sequence[Document], segmenter: TokenSegmenter) -> dict[str, float]:
    """On texts of several spans: over all texts, the model that never cuts would win."""
    several = [document for document in documents if len(document.gold) > 1] or documents
    scores = measures(tally(several, segmenter.segment(several)))
    kept = {name: scores[name] for name in ("best_match_iou", "ghd", "boundary_f1", "span_ratio")}
    return {**kept, "score": -scores["ghd"]}


def choose_segmenter_threshold(documents: Sequence[Document], segmenter: TokenSegmenter) -> float:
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
    scores = label_scores(rank_gold_spans(documents, classifier))
    return {**scores, "score": scores["weighted_f1"]}
