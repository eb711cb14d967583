"""What was learnt from a study's checks, and what it suggests for any record."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from ..embeddings.pieces import Pooled, pool
from ..embeddings.store import PieceStore
from ..inference.analysis import TOP_K, analyze
from ..inference.predictors import cut_threshold
from ..inference.spans import LabelledSpan, Span, partition
from ..records import Audit, Prediction, Record, is_checked
from .answers import GivenCuts, batches, read_answers, trimmed
from .checks import is_uncoded, is_untouched, lessons
from .copies import copy_key
from .cuts.segmenter import StudySegmenter
from .cuts.stretches import cut_stretches, stretches
from .labels.labeller import Check, Estimate, ModelLabeller, StudyLabeller, span_rows
from .labels.precedents import CheckedSpan, Outlier, Precedent, most_at_odds, most_similar
from .recipe import RECIPE, Recipe
from .trained_on import seen_by

_THE_MACHINES = ("label", "family", "score", "alternatives")


class Learner:
    """Learns a study's labels and cuts from its checks, and suggests them for any record.

    It is fitted as it is made, and then never changed: threads may share it while the next is
    fitted. It needs only the records that have a check or a person's cut. Without checks it
    gives the model's own suggestions.
    """

    def __init__(
        self,
        records: Sequence[Record],
        store: PieceStore,
        earlier: Sequence[Record] = (),
        recipe: Recipe = RECIPE,
    ) -> None:
        self.store = store
        self.checks: list[CheckedSpan] = []
        self.segmenter = StudySegmenter(store.checkpoint.settings.threshold)
        checks, pooled = [], []
        found = lessons(records, earlier)
        seen = iter(seen_by(store.checkpoint, (lesson.record.text for lesson in found)))
        for batch in batches((lesson.record, lesson) for lesson in found):
            taught = [record for record, _ in batch]
            answers = read_answers(store, taught, [trimmed(one.text, one.spans) for one in taught])
            chosen = []
            for (record, lesson), answer in zip(batch, answers, strict=True):
                is_seen = next(seen)
                self.segmenter.add(lesson, answer)
                chosen.append([answer.gold[at] for at in lesson.checks])
                for at, span in zip(lesson.checks, chosen[-1], strict=True):
                    text, label = record.text[span.start : span.end], str(span.label)
                    checks.append(Check(answer.key, span, text, lesson.earlier, is_seen))
                    self.checks.append(
                        CheckedSpan(lesson.number, at, text, label, answer.question, lesson.earlier)
                    )
            if any(chosen):
                pooled.append(pool([answer.pieces for answer in answers], chosen))
        self.segmenter.fit(recipe.cut_threshold)
        self.labeller = ModelLabeller(store.checkpoint)
        if checks:
            joined = Pooled(*map(np.concatenate, zip(*pooled, strict=True)))
            pooled.clear()
            self.labeller = StudyLabeller(store.checkpoint, checks, joined, recipe)

    @property
    def labels(self) -> Sequence[str]:
        """The labels that it can suggest: the model's, then the study's own."""
        return self.labeller.labels

    @property
    def estimate(self) -> Estimate | None:
        """Its accuracy before and after learning. None while there are too few checks."""
        return self.labeller.estimate if isinstance(self.labeller, StudyLabeller) else None

    def suggest(self, records: Iterable[Record], keep_spans: bool = False) -> Iterator[Record]:
        """New records, with every unchecked label suggested again.

        Untouched texts are cut again unless `keep_spans`. Texts without spans are always cut. A
        sampled record's audit keeps the machine's last coding from before a person touched it.
        """
        for batch in batches((record, None) for record in records):
            yield from self._suggest([record for record, _ in batch], keep_spans)

    def label(
        self,
        records: Iterable[Record],
        merge: bool = True,
        granularity: str = "normal",
        keep_spans: bool = False,
        top_k: int | None = TOP_K,
    ) -> Iterator[list[LabelledSpan]]:
        """Each record's spans as if it had none yet, with the options of `Analyzer.label`."""
        for batch in batches((record, None) for record in records):
            plain = [record for record, _ in batch]
            whole = [partition(record.text) if keep_spans else None for record in plain]
            yield from self._code(plain, whole, merge, granularity, top_k)

    def precedents(
        self, record: Record, span: int, count: int = 5, number: int | None = None
    ) -> list[Precedent]:
        """The checked spans most like `record.spans[span]`, the closest first.

        If the record was learnt from, its `number` there keeps the span from being its own.
        """
        if not isinstance(self.labeller, StudyLabeller):
            return []
        spans = trimmed(record.text, record.spans)
        (answer,) = read_answers(self.store, [record], [spans])
        design = self.labeller.features.of(span_rows([answer], [[spans[span]]]))
        skip = None if number is None else (number, span)
        return most_similar(design, answer.question, self.labeller, self.checks, count, skip)

    def outliers(self, count: int = 20) -> list[Outlier]:
        """The checked spans that disagree most with the rest of the study."""
        if not isinstance(self.labeller, StudyLabeller) or self.estimate is None:
            return []
        return most_at_odds(self.labeller, self.checks, count)

    def _suggest(self, records: list[Record], keep_spans: bool) -> list[Record]:
        results = list(records)
        if not keep_spans and (wide := [at for at, x in enumerate(records) if stretches(x)]):
            coded = self._code([records[at] for at in wide], [None] * len(wide))
            for at, spans in zip(wide, coded, strict=True):
                results[at] = cut_stretches(records[at], spans)
        open_ = [at for at, record in enumerate(records) if _has_work(record)]
        cuts = [_cuts_to_keep(results[at], keep_spans) for at in open_]
        coded = self._code([records[at] for at in open_], cuts)
        for at, kept, spans in zip(open_, cuts, coded, strict=True):
            if kept is not None:
                spans = _relabelled(results[at], spans)
            results[at] = replace(records[at], spans=spans)
        sampled = [at for at, record in enumerate(records) if record.audit is not None]
        for at in sampled:
            if is_untouched(results[at]):
                results[at] = replace(results[at], audit=audit_of(results[at].spans))
        # This learner may have learnt a record that was checked before it was drawn.
        if late := [at for at in sampled if awaits_audit(results[at])]:
            cuts = [_machines_cuts(records[at]) if keep_spans else None for at in late]
            coded = Learner([], self.store)._code([records[at] for at in late], cuts)
            for at, spans in zip(late, coded, strict=True):
                results[at] = replace(results[at], audit=audit_of(spans))
        return results

    def _code(
        self,
        records: Sequence[Record],
        cuts: Sequence[list[Span] | None],
        merge: bool = True,
        granularity: str = "normal",
        top_k: int | None = TOP_K,
    ) -> list[list[LabelledSpan]]:
        """Labels the given spans of each record, or cuts it first where they are None."""
        results: list[list[LabelledSpan]] = [[] for _ in records]
        given = {
            at: spans or self.segmenter.copied_spans(copy_key(record), record.text)
            for at, (record, spans) in enumerate(zip(records, cuts, strict=True))
            if record.text.strip()
        }
        answers = read_answers(self.store, [records[at] for at in given], list(given.values()))
        cutter = self.segmenter.at(cut_threshold(self.store.checkpoint.settings, granularity))
        for fixed in (True, False):
            chosen = {
                at: one for at, one in zip(given, answers, strict=True) if bool(one.gold) == fixed
            }
            segmenter = GivenCuts() if fixed else cutter
            coded = analyze(
                [*chosen.values()], segmenter, self.labeller, merge and not fixed, top_k
            )
            for at, spans in zip(chosen, coded, strict=True):
                results[at] = spans
        return results


def audit_of(spans: Iterable[LabelledSpan]) -> Audit:
    """Keeps the machine's cuts and labels, to compare with a person's later."""
    return Audit(
        spans=[
            Prediction(start=span["start"], end=span["end"], label=str(span["label"]))
            for span in spans
        ]
    )


def awaits_audit(record: Record) -> bool:
    """Whether a record was drawn, and the machine's coding of it is still to be kept."""
    return record.audit is not None and not record.audit["spans"]


def _has_work(record: Record) -> bool:
    return bool(record.text.strip()) and not (record.spans and all(map(is_checked, record.spans)))


def _cuts_to_keep(record: Record, keep_spans: bool) -> list[Span] | None:
    if not record.spans or (not keep_spans and (is_untouched(record) or is_uncoded(record))):
        return None
    return trimmed(record.text, record.spans)


def _machines_cuts(record: Record) -> list[Span] | None:
    """Those that an audited record had before anybody touched it, where they are known."""
    suggested = all(
        ("score" in span or "suggestion" in span) and "cut" not in span for span in record.spans
    )
    return trimmed(record.text, record.spans) if suggested or is_uncoded(record) else None


def _relabelled(record: Record, suggested: Sequence[LabelledSpan]) -> list[LabelledSpan]:
    spans = list(map(_with_suggestion, record.spans, suggested))
    # Only its missing labels showed that a person cut this text, and the next round must know.
    if len(spans) > 1 and not is_untouched(record) and is_untouched(replace(record, spans=spans)):
        for span in spans:
            span["cut"] = "person"
    return spans


def _with_suggestion(span: LabelledSpan, suggested: LabelledSpan) -> LabelledSpan:
    if is_checked(span):
        return span
    kept = {key: value for key, value in span.items() if key not in ("suggestion", "model")}
    if kept.get("checked"):  # a mark beside no label, which must not pass to the machine's
        del kept["checked"]
    new = {key: value for key, value in suggested.items() if key in _THE_MACHINES}
    return cast(LabelledSpan, kept | new)
