"""Scores every segmenter with every labeller, and prints the tables."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..corpus.reading import CodedText
from ..inference.analysis import Document, Labeller, Segmenter, WholeText, analyze, as_spans
from ..inference.checkpoint import SEGMENTER, Checkpoint
from ..inference.encoder import Encoder
from ..inference.errors import InputError
from ..inference.loading import Analyzer, find_segmenter, load_encoder
from ..inference.message import gettext
from ..inference.predictors import TokenSegmenter
from ..rendering.tables import ReportTable
from .baselines import (
    ChanceLabeller,
    FileSegmenter,
    GoldSegmenter,
    OracleLabeller,
    PunktSegmenter,
    TfidfLabeller,
)
from .classification import label_intervals, label_scores, per_class, rank_gold_spans
from .confidence import acceptance_curve, calibration_error, judge
from .measures import intervals, measures, subsets, tally

_SEGMENTATION = ("best_match_iou", "ghd", "boundary_f1", "span_ratio")
_PIPELINE = ("precision", "recall", "f1", "partition_iou", "boundary_f1", "span_ratio")
_LABELS = (
    "weighted_f1",
    "macro_f1",
    "accuracy",
    "top_3_accuracy",
    "top_5_accuracy",
    "family_accuracy",
)


@dataclass
class Systems:
    """Builds segmenters and labellers by name. A checkpoint is loaded once for both roles."""

    train: Sequence[CodedText]
    test: Sequence[CodedText]
    model: str | None
    backend: str
    granularity: str
    seed: int
    encoders: dict[Path, Encoder] = field(default_factory=dict)

    def segmenter(self, name: str) -> Segmenter:
        plain: dict[str, Callable[[], Segmenter]] = {
            "whole": WholeText,
            "gold": GoldSegmenter,
            # Punkt reads no labels, so without training texts it may learn from those it cuts.
            "punkt": lambda: PunktSegmenter([each.text for each in self.train or self.test]),
        }
        if name in plain:
            return plain[name]()
        if name.lower().endswith(".jsonl"):
            return FileSegmenter(Path(name))
        return TokenSegmenter(self._encoder(find_segmenter(self._path(name))), self.granularity)

    def labeller(self, name: str) -> Labeller:
        labels = sorted({str(span.label) for coded in self.test for span in coded.spans})
        if name == "oracle":
            return OracleLabeller(labels)
        if name == "chance":
            return ChanceLabeller(labels, self.seed)
        if name == "tfidf":
            return TfidfLabeller(self.train, self.seed)
        checkpoint = Checkpoint(self._path(name))
        if checkpoint.kind == SEGMENTER:
            raise InputError(gettext("{model} is a segmenter, and cannot label spans.", model=name))
        return Analyzer.of(checkpoint, self._encoder(checkpoint)).stages(keep_spans=True)[1]

    def _path(self, name: str) -> Any:
        return self.model if name == "model" else name

    def _encoder(self, checkpoint: Checkpoint) -> Encoder:
        if checkpoint.folder not in self.encoders:
            self.encoders[checkpoint.folder] = load_encoder(checkpoint, self.backend)
        return self.encoders[checkpoint.folder]


def score_systems(
    documents: Sequence[Document],
    segmenters: Mapping[str, Segmenter],
    labellers: Mapping[str, Labeller],
    resamples: int,
    seed: int,
) -> dict[str, Any]:
    """Score each labeller on the gold spans, and each pairing of a segmenter with a labeller."""
    chosen = subsets(documents)
    results: dict[str, Any] = {
        "texts": {name: int(mask.sum()) for name, mask in chosen.items()},
        "gold_spans": {},
        "systems": [],
    }
    for name, labeller in labellers.items():
        if not isinstance(labeller, OracleLabeller):
            ranked = rank_gold_spans(documents, labeller)
            results["gold_spans"][name] = {
                **label_scores(ranked),
                "intervals": label_intervals(ranked, resamples, seed),
                "per_class": per_class(ranked),
            }
    for segmenter_name, segmenter in segmenters.items():
        fixed = _Fixed(segmenter.segment(documents))
        for labeller_name, labeller in labellers.items():
            for merge in (False, True)[: 1 if isinstance(segmenter, WholeText) else 2]:
                rows = tally(
                    documents, [*map(as_spans, analyze(documents, fixed, labeller, merge))]
                )
                scores = {
                    name: {
                        **measures(rows[mask]),
                        "intervals": intervals(rows[mask], resamples, seed),
                    }
                    for name, mask in chosen.items()
                }
                names = {"segmenter": segmenter_name, "labeller": labeller_name, "merge": merge}
                results["systems"].append(names | scores)
    if "model" in segmenters and "model" in labellers:
        judged = judge(documents, analyze(documents, segmenters["model"], labellers["model"]))
        results["calibration_error"] = calibration_error(*judged)
        results["accepted"] = acceptance_curve(*judged)
    return results


class _Fixed:
    """A segmenter's answer, reused for each labeller."""

    def __init__(self, spans: Any) -> None:
        self.spans = spans

    def segment(self, documents: Sequence[Document]) -> Any:
        return self.spans


def result_tables(source: str, results: Mapping[str, Any]) -> list[ReportTable]:
    """Labels on gold spans, the thesis's tables 4.3 and 4.4, and its table 5.1."""
    texts, systems = results["texts"], results["systems"]
    labels = [
        [name, *_cells(own, _LABELS, _LABELS[:1])] for name, own in results["gold_spans"].items()
    ]
    tables = [ReportTable(f"{source}: labels on gold spans", ["labeller", *_LABELS], labels)]
    for subset, title in (
        ("long", "20 words or more"),
        ("several_spans", "those, of several spans"),
    ):
        # Unmerged spans do not depend on the labeller, so they take one row.
        rows = {
            (each["segmenter"], each["labeller"] if each["merge"] else "-"): each[subset]
            for each in systems
            if each["segmenter"] != "gold" and (each["labeller"] != "chance" or not each["merge"])
        }
        tables.append(
            ReportTable(
                f"{source}: segmentation, {title} ({texts[subset]:,} texts)",
                ["segmenter", "merged by", *_SEGMENTATION],
                [
                    [*names, *_cells(own, _SEGMENTATION, _SEGMENTATION[:2])]
                    for names, own in rows.items()
                ],
            )
        )
    pipelines = [
        [
            each["segmenter"],
            each["labeller"],
            "yes" if each["merge"] else "no",
            *_cells(each["all"], _PIPELINE, _PIPELINE[2:5]),
        ]
        for each in systems
    ]
    columns = ["segmenter", "labeller", "merged", *_PIPELINE]
    tables.append(ReportTable(f"{source}: pipeline ({texts['all']:,} texts)", columns, pipelines))
    if curve := results.get("accepted"):
        note = f"Expected calibration error: {results['calibration_error']:.3f}."
        points = [list(point.values()) for point in curve]
        tables.append(ReportTable(f"{source}: the surest spans", list(curve[0]), points, note))
    return tables


def _cells(
    scores: Mapping[str, Any], names: Sequence[str], with_interval: Sequence[str]
) -> list[str]:
    cells = []
    for name in names:
        digits = {"ghd": 1, "span_ratio": 2}.get(name, 3)
        cell = f"{scores[name]:.{digits}f}"
        if name in with_interval and name in scores["intervals"]:
            cell += " [{:.{digits}f}, {:.{digits}f}]".format(
                *scores["intervals"][name], digits=digits
            )
        cells.append(cell)
    return cells
