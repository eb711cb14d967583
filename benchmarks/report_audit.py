"""Replays random samples of real studies, to see whether a report's intervals hold the truth.

    python benchmarks/report_audit.py data/repertoires

The model codes each study from raw text, and checking a text gives it the analysts' cuts and
labels. The truth is their coding of the whole study. Every figure comes from the report's own
analysis. Neither study was trained on, or used to choose a setting.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
from learning_studies import INTERVIEWS, TWO_CODERS, Study, new_parser, open_store, read_studies

from dialogic.atomic import write_json
from dialogic.embeddings.store import PieceStore
from dialogic.learning.cross_prediction import CrossPredictor
from dialogic.learning.learner import Learner
from dialogic.pause_gc import without_collector
from dialogic.records import STRATUM_FIELD, Audit, Record
from dialogic.rendering.console import run_for_user
from dialogic.rendering.tables import ReportTable
from dialogic.reports.data.measures import FAMILY, REPERTOIRE
from dialogic.reports.data.options import ReportOptions
from dialogic.reports.data.span_table import Floats, Integers, Mask
from dialogic.reports.statistics.analysis import Analysis
from dialogic.reports.statistics.basis import SAMPLE
from dialogic.reports.statistics.comparing import SIGNIFICANT, GroupComparison
from dialogic.reports.statistics.estimates import Bounds, difference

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


class Replay:
    """A study, with the model's reading of it made once for all the draws."""

    def __init__(self, analysts: Study, store: PieceStore) -> None:
        raw = [replace(record, spans=[]) for record in analysts]
        self.analysts, self.machine = analysts, list(Learner([], store).suggest(raw))
        self.predictor = CrossPredictor(raw, store)
        self.truth = Analysis(analysts, ReportOptions(by=["question"]))
        self.families = self.truth.measures.at(FAMILY)[:3]
        sureness = np.array([min(x["score"] for x in record.spans) for record in self.machine])
        self.is_doubtful = sureness <= np.quantile(sureness, 0.25)

    def run(self, design: str, draws: int) -> dict[str, float]:
        """Means over the draws. All but the ratio are in percent, or in points."""
        generator = np.random.default_rng(list(DESIGNS).index(design))
        found: dict[str, list[Floats | Mask]] = {}
        for _ in range(draws):
            with without_collector():
                for key, value in self._trial(design, generator):
                    found.setdefault(key, []).append(np.atleast_1d(value))
        means = {key: 100 * float(np.concatenate(each).mean()) for key, each in found.items()}
        return {
            "draws": draws,
            **means,
            "least covered family": 100 * float(np.mean(found["families covered"], 0).min()),
            "width over the sample's alone": means["width"] / means["width, sample alone"],
        }

    def _trial(
        self, design: str, generator: np.random.Generator
    ) -> list[tuple[str, Floats | Mask]]:
        records = self._checked(design, generator)

        def predictor_of(texts: Sequence[Record]) -> CrossPredictor:
            assert [each.text for each in texts] == [each.text for each in records]
            return self.predictor

        analysis = Analysis(records, ReportOptions(by=["question", "half"]), predictor_of)
        assert analysis.basis == SAMPLE
        questions, halves = analysis.comparisons
        truth, families = self._by_name(self.truth.total.bounds.value, analysis), self.families
        found = analysis.total.bounds
        alone = analysis.evidence.correction.alone(analysis.table, "spans").bounds()
        repertoires = analysis.measures.at(REPERTOIRE)[:24]
        is_any = any(each.p < SIGNIFICANT for each in halves.contrasts if each.measure in families)
        return [
            ("families covered", _covers(found, truth)[families]),
            ("repertoires covered", _covers(found, truth)[repertoires]),
            *self._of_questions(questions, analysis),
            ("halves tested", np.array(halves.test is not None)),
            ("halves differ", np.array(halves.differs)),
            ("halves differ in a family", np.array(is_any)),
            ("width", (found.high - found.low)[families]),
            ("width, sample alone", (alone.high - alone.low)[families]),
            ("error", np.abs(found.value - truth)[families]),
            ("error, sample alone", np.abs(alone.value - truth)[families]),
        ]

    def _checked(self, design: str, generator: np.random.Generator) -> list[Record]:
        places = np.arange(len(self.analysts))
        half = generator.permutation(places % 2)
        texts = Texts(half, places >= len(places) * 2 / 3, self.is_doubtful, places < 0)
        stratum, sizes, chosen = DESIGNS[design](texts)
        drawn = places < 0
        for at, size in enumerate(sizes):
            drawn[generator.choice(places[stratum == at], size, replace=False)] = True
        records = []
        for at in places.tolist():
            record = (self.analysts if drawn[at] or chosen[at] else self.machine)[at]
            fields = record.fields | {"half": "AB"[half[at]], STRATUM_FIELD: "ab"[stratum[at]]}
            audit = Audit(spans=[]) if drawn[at] else None
            records.append(replace(record, fields=fields, audit=audit))
        return records

    def _of_questions(
        self, comparison: GroupComparison, analysis: Analysis
    ) -> list[tuple[str, Floats | Mask]]:
        """Scores the families of each question that has a sample, and of each pair of those."""
        truths = (self._by_name(g.bounds.value, analysis) for g in self.truth.comparisons[0].groups)
        groups = [x for x in zip(comparison.groups, truths, strict=True) if x[0].basis == SAMPLE]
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

    def _by_name(self, values: Floats, analysis: Analysis) -> Floats:
        """The truth in the order of an analysis, which may lack a study's own labels."""
        ours, theirs = self.truth.measures, analysis.measures
        named = dict(zip(zip(ours.levels, ours.names, strict=True), values, strict=True))
        return np.array([named[key] for key in zip(theirs.levels, theirs.names, strict=True)])


def _covers(bounds: Bounds, truth: Floats) -> Mask:
    return (bounds.low <= truth) & (truth <= bounds.high)


def main() -> None:
    parser = new_parser(__doc__, "report_audit.json")
    add = parser.add_argument
    add("--draws", type=int, default=200)
    add("--studies", nargs="+", choices=STUDIES, default=STUDIES)
    add("--designs", nargs="+", choices=DESIGNS, default=DESIGNS, help="the output keeps the rest")
    arguments = parser.parse_args()
    results = json.loads(arguments.output.read_text()) if arguments.output.exists() else {}
    _, studies = read_studies(arguments.folder)
    for name in map(STUDIES.__getitem__, arguments.studies):
        replay = Replay(studies[name], open_store(arguments))
        runs = results.setdefault(name, {"texts": len(studies[name]), "designs": {}})["designs"]
        for design in arguments.designs:
            runs[design] = replay.run(design, arguments.draws)
            write_json(arguments.output, results)
        rows = [[key, *(run[key] for run in runs.values())] for key in runs[design]]
        print(ReportTable(name, ["", *runs], rows, digits=2).markdown())


if __name__ == "__main__":
    raise SystemExit(run_for_user(main))
