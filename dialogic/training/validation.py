"""What each kind of run is validated by, and the settings chosen there."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from ..analysis import Document, Labeller, WholeText, analyze, as_spans
from ..evaluation.classification import label_scores, rank_gold_spans
from ..evaluation.confidence import judge
from ..evaluation.measures import measures, subsets, tally
from ..predictors import JointPredictor, TokenSegmenter

THRESHOLDS = np.round(np.arange(0.1, 0.91, 0.025), 3).tolist()
TEMPERATURES = np.round(np.arange(0.7, 2.01, 0.05), 2).tolist()
TRUSTED = 0.55  # the accuracy that rows not marked as doubtful must have on validation data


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

    def merit(threshold: float) -> Any:
        predictor.threshold = threshold
        scores = pipeline_scores(documents, predictor)
        return -abs(scores["span_ratio"] - 1), scores["boundary_f1"], -abs(threshold - 0.5)

    predictor.threshold = max(THRESHOLDS, key=merit)
    return predictor.threshold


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
    """The lowest confidence from which the suggestions are right as often as `TRUSTED`."""
    scores, right = judge(documents, analyze(documents, predictor, predictor))
    steps = (step / 20 for step in range(1, 20))
    enough = (at for at in steps if right[scores >= at].sum() > TRUSTED * (scores >= at).sum())
    return next(enough, 1.0)


def segmenter_scores(documents: Sequence[Document], segmenter: TokenSegmenter) -> dict[str, float]:
    """On texts of several spans: over all texts, the model that never cuts would win."""
    several = [document for document in documents if len(document.gold) > 1] or documents
    scores = measures(tally(several, segmenter.segment(several)))
    kept = {name: scores[name] for name in ("best_match_iou", "ghd", "boundary_f1", "span_ratio")}
    return {**kept, "score": -scores["ghd"]}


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
