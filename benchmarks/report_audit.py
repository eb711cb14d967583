"""Replays audits of a real study, to see whether the corrected shares' intervals hold the truth.

    python benchmarks/report_audit.py data/repertoires

The study is the held-out questions of two_coders.xlsx, without the answers that stand in the
other corpora too. The machine's coding is the model's, and the truth is the senior's.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

import dialogic
from dialogic.atomic import write_json
from dialogic.corpus.codings import hold_out_questions, read_senior_coding
from dialogic.corpus.reading import read_corpus
from dialogic.corpus.splitting import without
from dialogic.records import Prediction, Record, complete_span
from dialogic.rendering.console import run_for_user
from dialogic.rendering.tables import ReportTable
from dialogic.reports.data.grouping import Grouping
from dialogic.reports.data.measures import FAMILY, REPERTOIRE, Measures, Tally
from dialogic.reports.data.span_table import Floats, Mask, SpanTable
from dialogic.reports.statistics.comparing import GroupComparison
from dialogic.reports.statistics.correction import Correction
from dialogic.reports.statistics.estimates import estimate

SIZES = 100, 300
OTHERS = "hyperion.xlsx", "interviews.xlsx", "hyperion_recoded.xlsx"
LEAST_SURE = 0.25  # of the records, which the analyst also checks in the second scenario


def codings(folder: Path, model: str | None) -> tuple[list[Record], list[Record]]:
    """The senior's and the model's."""
    _, held_out = hold_out_questions(read_senior_coding(folder / "two_coders.xlsx").texts)
    others = (text for name in OTHERS for text in read_corpus(folder / name).texts)
    texts = [coded for coded in without(held_out, others) if coded.fully_labelled]
    senior = [
        Record(each.text, spans=[complete_span(each.text, vars(span)) for span in each.spans])
        for each in texts
    ]
    return senior, dialogic.label([Record(each.text) for each in texts], model=model)


def relabelled(machine: Record, senior: Record) -> Record:
    """As an analyst leaves it who keeps the cuts: the senior's label, over the suggestion."""
    spans = []
    for span in machine.spans:
        label = max(
            senior.spans,
            key=lambda each: min(each["end"], span["end"]) - max(each["start"], span["start"]),
        )["label"]
        suggestion = {"label": span["label"], "score": span["score"]}
        stored = {"start": span["start"], "end": span["end"], "suggestion": suggestion}
        spans.append(complete_span(machine.text, {**stored, "label": label}))
    return replace(machine, spans=spans)


def audited(machine: Record, senior: Record) -> Record:
    spans = [
        Prediction(start=each["start"], end=each["end"], label=each["label"] or "")
        for each in machine.spans
    ]
    return replace(senior, audit={"spans": spans})


def replay(
    study: Sequence[Record], audits: Sequence[Record], size: int, draws: int
) -> dict[str, float]:
    """Means over the draws and the three families, in percent or points."""
    both = SpanTable.of([*study, *audits], [*range(len(study))] * 2)
    is_senior, measures = both.record >= len(study), Measures(both.labels)

    def true_shares(records: Mask) -> Floats:
        spans = both.select(is_senior & records[both.respondent])
        return estimate(Tally.of(spans, "spans"), measures).value

    is_later = np.arange(len(study)) >= len(study) / 2  # so the two groups differ in questions
    truth = true_shares(np.ones(len(study), bool))
    true_difference = true_shares(is_later) - true_shares(~is_later)
    families, generator, trials = measures.at(FAMILY), np.random.default_rng(size), []
    for _ in range(draws):
        drawn = generator.choice(len(study), size, replace=False)
        table = both.select(is_senior == np.isin(both.respondent, drawn))
        correction = Correction(table, measures)
        assert correction.total and correction.alone
        trial: dict[str, Floats | Mask] = {}
        for name, group in (("corrected", correction.total), ("audit alone", correction.alone)):
            value, low, high = group.bounds
            covered = (low <= truth) & (truth <= high)
            trial[f"{name}: coverage"] = covered[families]
            trial[f"{name}: width"] = (high - low)[families]
            trial[f"{name}: error"] = np.abs(value - truth)[families]
            trial[f"{name}: repertoires' coverage"] = covered[measures.at(REPERTOIRE)]
        groups = is_later[table.respondent].astype(np.int64)
        halves = Grouping("half", ["first", "second"], np.arange(len(table)), groups)
        compared = correction.compare(GroupComparison(halves, [], None, []))
        assert compared
        trial["corrected: differences' coverage"] = np.array(
            [
                each.low <= true_difference[each.measure] <= each.high
                for each in compared.contrasts
                if each.measure in families
            ]
        )
        value, low, high = estimate(Tally.of(table, "spans"), measures).bounds()
        trial["uncorrected: coverage"] = ((low <= truth) & (truth <= high))[families]
        trial["uncorrected: error"] = np.abs(value - truth)[families]
        trials.append(trial)
    means = {key: 100 * np.mean([each[key] for each in trials], axis=0) for key in trials[0]}
    return {
        "corrected: least covered family": float(means["corrected: coverage"].min()),
        **{key: float(each.mean()) for key, each in means.items()},
        "uncorrected: largest error": float(means["uncorrected: error"].max()),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with two_coders.xlsx and the other corpora")
    parser.add_argument("--model")
    parser.add_argument("--draws", type=int, default=1000)
    parser.add_argument("-o", "--output", type=Path, default=Path("results/report_audit.json"))
    arguments = parser.parse_args()
    senior, machine = codings(arguments.folder, arguments.model)
    audits = [*map(audited, machine, senior)]
    sureness = [min(span["score"] for span in record.spans) for record in machine]
    doubtful = np.quantile(sureness, LEAST_SURE)
    also_checked = [
        relabelled(record, truth) if score <= doubtful else record
        for record, truth, score in zip(machine, senior, sureness, strict=True)
    ]
    runs = {
        f"{size}{suffix}": replay(study, audits, size, arguments.draws)
        for suffix, study in (("", machine), (", and the least sure checked", also_checked))
        for size in SIZES
    }
    write_json(arguments.output, {"records": len(senior), "draws": arguments.draws, "audits": runs})
    rows = [[key, *(run[key] for run in runs.values())] for key in runs[str(SIZES[0])]]
    print(ReportTable(f"Audits of {len(senior)} records", ["", *runs], rows, digits=2).markdown())


if __name__ == "__main__":
    raise SystemExit(run_for_user(main))
