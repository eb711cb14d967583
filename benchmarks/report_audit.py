"""Replays random samples of real studies, to see whether a report's intervals hold the truth.

    python benchmarks/report_audit.py data/repertoires

The model codes each study from raw text, and checking a text gives it the analysts' cuts and
labels. The truth is their coding of the whole study. Every figure comes from the report's own
estimators and tests, on tables that are made once. Each design's first draw is also given to
`dialogic.report`, which must agree. Neither study was trained on, or used to choose a setting.
"""

import argparse
import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
from learning_studies import INTERVIEWS, TWO_CODERS, Study, read_studies

import dialogic
from dialogic.atomic import write_json
from dialogic.embeddings.store import PieceStore
from dialogic.inference.repertoires import FAMILIES, LABELS
from dialogic.learning.cross_prediction import CrossPredictor
from dialogic.learning.learner import Learner
from dialogic.pause_gc import without_collector
from dialogic.records import Audit, in_stratum
from dialogic.rendering.console import run_for_user
from dialogic.rendering.tables import ReportTable
from dialogic.reports.data.grouping import Grouping
from dialogic.reports.data.measures import FAMILY, REPERTOIRE, Measures, Tally
from dialogic.reports.data.respondents import find_respondents
from dialogic.reports.data.span_table import Floats, Integers, Mask, SpanTable
from dialogic.reports.statistics.basis import SAMPLE
from dialogic.reports.statistics.comparing import (
    SIGNIFICANT,
    GroupComparison,
    compare,
    compare_groups,
)
from dialogic.reports.statistics.correction import MOST_PREDICTED
from dialogic.reports.statistics.estimates import Bounds, difference, estimate
from dialogic.reports.statistics.evidence import Evidence

DRAWN = Audit(spans=[])
STUDIES = {"two_coders": TWO_CODERS, "policy": INTERVIEWS}


class Checking(NamedTuple):
    """How a study is checked."""

    stratum: Integers  # of each text
    sizes: Sequence[int]  # of each stratum's sample
    chosen: Mask  # the texts that are checked by choice too


class Texts(NamedTuple):
    """What a design may go by, for each text."""

    half: Integers  # at random, anew for each draw
    is_late: Mask  # in the last third of the file, whose questions differ from the rest
    is_doubtful: Mask  # in the quarter that the model is least sure of
    none: Mask


DESIGNS: dict[str, Callable[[Texts], Checking]] = {
    "one sample": lambda x: Checking(0 * x.half, [200], x.none),
    "second wave": lambda x: Checking(x.is_late.astype(np.int64), [160, 40], x.none),
    "least sure checked": lambda x: Checking(0 * x.half, [200], x.is_doubtful),
    "uneven halves": lambda x: Checking(x.half, [180, 20], x.none),
    "one half checked": lambda x: Checking(0 * x.half, [200], x.half == 0),
}


class Remembering(CrossPredictor):
    """Computes the spans' inner products once, since they depend on no check."""

    @cached_property
    def _all_products(self) -> np.ndarray:
        rows = np.arange(self._starts[-1])
        return super()._products(rows, rows)

    def _products(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        return self._all_products[others][:, rows].T


class Replay:
    """A study, with both its codings tabulated once for all the draws."""

    def __init__(self, analysts: Study, store: PieceStore) -> None:
        assert len(analysts) <= MOST_PREDICTED, "the report must ask for every text's prediction"
        raw = [replace(record, spans=[]) for record in analysts]
        machine = list(Learner([], store).suggest(raw))
        self.predictor, self.places = Remembering(raw, store), np.arange(len(analysts))
        both = SpanTable.of([*analysts, *machine])
        text = both.record % len(analysts)
        people = np.array(find_respondents(analysts).of_record)
        self.both = replace(both, record=text, respondent=people[text])
        self.measures = Measures(both.labels)
        # Each text by its stratum, as it is when unchecked, checked by choice, or in the sample.
        self.states = [
            [
                [in_stratum(each, name) for each in (ours, theirs, replace(theirs, audit=DRAWN))]
                for name in "ab"
            ]
            for ours, theirs in zip(machine, analysts, strict=True)
        ]
        self.question = np.unique([each.question for each in analysts], return_inverse=True)[1]
        truth = self.both.select(self.both.read)
        self.truth = estimate(Tally.of(truth, "spans"), self.measures).value
        by_question = compare_groups(
            truth, _grouping(truth, self.question), self.measures, "spans", 1
        )
        self.truths = [group.bounds.value for group in by_question.groups]
        self.families = self.measures.at(FAMILY)[: len(FAMILIES)]
        sureness = np.array([min(x["score"] for x in record.spans) for record in machine])
        self.is_doubtful = sureness <= np.quantile(sureness, 0.25)

    def run(self, design: str, draws: int) -> dict[str, float]:
        """Means over the draws. All but the ratio are in percent, or in points."""
        generator = np.random.default_rng(list(DESIGNS).index(design))
        found: dict[str, list[np.ndarray]] = {}
        for draw in range(draws):
            with without_collector():
                for key, value in self._trial(design, generator, verify=draw == 0):
                    found.setdefault(key, []).append(np.atleast_1d(value))
        means = {key: 100 * float(np.concatenate(each).mean()) for key, each in found.items()}
        return {
            "draws": draws,
            **means,
            "least covered family": 100 * float(np.mean(found["families covered"], 0).min()),
            "width over the sample's alone": means["width"] / means["width, sample alone"],
        }

    def _trial(
        self, design: str, generator: np.random.Generator, verify: bool
    ) -> list[tuple[str, Floats | Mask]]:
        half = generator.permutation(self.places % 2)
        table = self._checked(design, half, generator)
        evidence = Evidence(table, self.measures, lambda _: self.predictor, of_model=False)

        def compared(of_text: Integers) -> GroupComparison:
            grouping = _grouping(table, of_text)
            members = zip(grouping.names, grouping.members, strict=True)
            groups = [evidence.group(name, table, rows, "spans", True) for name, rows in members]
            return compare(grouping, groups, self.measures)

        total = evidence.group("", table, np.arange(len(table)), "spans", True)
        assert total.basis == SAMPLE
        questions, halves = compared(self.question), compared(half)
        truth, families, found = self.truth, self.families, total.bounds
        if verify:
            _verify(table, np.array(found)[:, families], questions)
        alone = evidence.correction.alone(table, "spans").bounds()
        repertoires = self.measures.at(REPERTOIRE)[: len(LABELS)]
        is_any = any(each.p < SIGNIFICANT for each in halves.contrasts if each.measure in families)
        return [
            ("families covered", _covers(found, truth)[families]),
            ("repertoires covered", _covers(found, truth)[repertoires]),
            *self._of_questions(questions),
            ("halves tested", np.array(halves.test is not None)),
            ("halves differ", np.array(halves.differs)),
            ("halves differ in a family", np.array(is_any)),
            ("width", (found.high - found.low)[families]),
            ("width, sample alone", (alone.high - alone.low)[families]),
            ("error", np.abs(found.value - truth)[families]),
            ("error, sample alone", np.abs(alone.value - truth)[families]),
        ]

    def _checked(self, design: str, half: Integers, generator: np.random.Generator) -> SpanTable:
        places = self.places
        texts = Texts(half, places >= len(places) * 2 / 3, self.is_doubtful, places < 0)
        stratum, sizes, chosen = DESIGNS[design](texts)
        state = chosen.astype(int)
        for at, size in enumerate(sizes):
            state[generator.choice(places[stratum == at], size, replace=False)] = 2
        records = [
            each[a][b]
            for each, a, b in zip(self.states, stratum.tolist(), state.tolist(), strict=True)
        ]
        table = self.both.select(self.both.read == (state > 0)[self.both.record])
        return replace(table, records=records)

    def _of_questions(self, comparison: GroupComparison) -> list[tuple[str, Floats | Mask]]:
        """Scores the families of each question that has a sample, and of each pair of those."""
        groups = [
            x for x in zip(comparison.groups, self.truths, strict=True) if x[0].basis == SAMPLE
        ]
        shares = [_covers(group.bounds, truth)[self.families] for group, truth in groups]
        differences = [
            _covers(difference(a.estimate, b.estimate), of_b - of_a)[self.families]
            for (a, of_a), (b, of_b) in combinations(groups, 2)
        ]
        return [
            ("questions with figures", np.array(len(groups) / len(comparison.groups))),
            ("questions' families covered", np.concatenate(shares)),
            ("differences between questions covered", np.concatenate(differences)),
        ]


def _verify(table: SpanTable, families: Floats, questions: GroupComparison) -> None:
    """Fails unless a user's report of the same records has the same figures."""
    report = dialogic.report(list(table.records), by="question")
    np.testing.assert_allclose(report.families[["share", "low", "high"]].T, families, atol=2e-4)
    assert report.comparisons.basis.item() == questions.basis
    if questions.test:
        np.testing.assert_allclose(report.comparisons.p.item(), questions.test.overall, rtol=0.05)


def _grouping(table: SpanTable, of_text: Integers) -> Grouping:
    names = [str(group) for group in range(of_text.max() + 1)]
    return Grouping("", names, np.arange(len(table)), of_text[table.record])


def _covers(bounds: Bounds, truth: Floats) -> Mask:
    return (bounds.low <= truth) & (truth <= bounds.high)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="with two_coders.xlsx and the other corpora")
    add("-o", "--output", type=Path, default=Path("results/report_audit.json"))
    add("--draws", type=int, default=200)
    add("--studies", nargs="+", choices=STUDIES, default=STUDIES)
    add("--designs", nargs="+", choices=DESIGNS, default=DESIGNS, help="the output keeps the rest")
    arguments = parser.parse_args()
    results = json.loads(arguments.output.read_text()) if arguments.output.exists() else {}
    _, studies = read_studies(arguments.folder)
    for name in map(STUDIES.__getitem__, arguments.studies):
        replay = Replay(studies[name], PieceStore())
        runs = results.setdefault(name, {"texts": len(studies[name]), "designs": {}})["designs"]
        for design in arguments.designs:
            runs[design] = replay.run(design, arguments.draws)
            write_json(arguments.output, results)
        rows = [[key, *(run[key] for run in runs.values())] for key in runs[design]]
        print(ReportTable(name, ["", *runs], rows, digits=2).markdown())


if __name__ == "__main__":
    raise SystemExit(run_for_user(main))
