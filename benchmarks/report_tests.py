"""Simulates studies, to see how often a report finds a difference that is not there.

    python benchmarks/report_tests.py

Every respondent has habits of their own, drawn round the same shares. A test by span, which
takes the spans for independent, stands beside the report's.
"""

import argparse
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.stats import chi2_contingency

from dialogic.atomic import write_json
from dialogic.inference.repertoires import LABELS, family_of
from dialogic.rendering.console import run_for_user
from dialogic.rendering.numbers import Share
from dialogic.rendering.tables import ReportTable
from dialogic.reports.data.grouping import Grouping
from dialogic.reports.data.measures import FAMILY, REPERTOIRE, Measures
from dialogic.reports.data.span_table import Floats, SpanTable, cross_totals
from dialogic.reports.statistics.comparing import SIGNIFICANT, compare_groups

PERMUTATIONS = 1000
HABITS = 2.0  # a Dirichlet's concentration: two spans of one person correlate by 1 / (1 + this)
MEASURES = Measures(LABELS)
GENERATIVE = np.array([family_of(label) == "generative" for label in LABELS])
SHARES = 1 / np.random.default_rng(0).permutation(np.arange(1.0, len(LABELS) + 1))
SHARES /= SHARES.sum()  # from 26% down to 1%
GENERATIVE_SHARES = SHARES * GENERATIVE / SHARES[GENERATIVE].sum()


class Design(NamedTuple):
    """For each kind of respondent: how many, and their mean number of spans in each group."""

    kinds: list[tuple[int, dict[int, float]]]
    effect: float = 0.0  # the part of group 1's spans that turns generative


DESIGNS = {
    "two groups of 30": Design([(30, {0: 10}), (30, {1: 10})]),
    "12 talkative against 100 brief": Design([(12, {0: 30}), (100, {1: 2})]),
    "30 talkative against 30 brief": Design([(30, {0: 15}), (30, {1: 3})]),
    "four groups of 15 to 60": Design([(15 * (at + 1), {at: 6}) for at in range(4)]),
    "three questions, 40 respondents": Design([(40, {0: 10, 1: 4, 2: 2})]),
    "a long and a short answer, 40 respondents": Design([(40, {0: 12, 1: 2})]),
    "before and after, 30 respondents": Design([(30, {0: 8, 1: 8})]),
    "two groups crossed with two questions": Design([(25, {0: 8, 1: 3}), (25, {2: 8, 3: 3})]),
    "two groups of 30, a real difference": Design([(30, {0: 10}), (30, {1: 10})], 0.25),
    "before and after, a real difference": Design([(30, {0: 8, 1: 8})], 0.25),
    "12 talkative against 100 brief, a real difference": Design(
        [(12, {0: 30}), (100, {1: 2})], 0.25
    ),
    "a long and a short answer, a real difference": Design([(40, {0: 12, 1: 2})], 0.25),
}


def shifted(shares: Floats, effect: float) -> Floats:
    return (1 - effect) * shares + effect * GENERATIVE_SHARES


def simulate(design: Design, generator: np.random.Generator) -> tuple[SpanTable, Grouping]:
    cells = []
    for person, means in enumerate(means for count, means in design.kinds for _ in range(count)):
        habits = generator.dirichlet(HABITS * SHARES)
        for group, mean in means.items():
            spans = generator.geometric(1 / mean)  # skewed, as the lengths of answers are
            shares = shifted(habits, design.effect * (group == 1))
            cells.append([person, group, *generator.multinomial(spans, shares)])
    counts = np.array(cells)[:, 2:]
    rows, labels = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), len(LABELS))
    people, groups = np.array(cells)[rows, :2].T
    ones = np.ones(len(people), np.int64)
    table = SpanTable(
        [], LABELS, people, 0 * ones, people, labels, labels, ones, ones > 0, ones > 0
    )
    names = [str(group) for group in range(groups.max() + 1)]
    return table, Grouping("group", names, np.arange(len(table)), groups)


def trial(design: Design, generator: np.random.Generator) -> dict[str, float]:
    table, grouping = simulate(design, generator)
    found = compare_groups(table, grouping, MEASURES, permutations=PERMUTATIONS)
    counts = cross_totals(grouping.groups, table.label, (len(grouping.names), len(LABELS)))
    truth = {
        name: shifted(SHARES, design.effect * (name == "1")) @ MEASURES.scores
        for name in grouping.names
    }

    def covered(level: str) -> float:
        inside = [
            (each.bounds.low <= truth[each.name]) & (truth[each.name] <= each.bounds.high)
            for each in found.groups
        ]
        return float(np.mean(np.array(inside)[:, MEASURES.at(level)]))

    tested = {
        level: [each for each in found.contrasts if MEASURES.levels[each.measure] == level]
        for level in (FAMILY, REPERTOIRE)
    }
    differences = [
        each.low <= (truth[each.second.name] - truth[each.first.name])[each.measure] <= each.high
        for each in tested[FAMILY]
    ]
    return {
        "overall test": found.differs,
        "test by span": chi2_contingency(counts[:, counts.any(0)]).pvalue < SIGNIFICANT,
        "any family": any(each.p < SIGNIFICANT for each in tested[FAMILY]),
        "any repertoire": any(each.p < SIGNIFICANT for each in tested[REPERTOIRE]),
        "families covered": covered(FAMILY),
        "repertoires covered": covered(REPERTOIRE),
        "differences covered": float(np.mean(differences)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=1000)
    parser.add_argument("-o", "--output", type=Path, default=Path("results/report_tests.json"))
    arguments = parser.parse_args()
    rates = {}
    for seed, (name, design) in enumerate(DESIGNS.items()):
        generator = np.random.default_rng(seed)
        trials = [trial(design, generator) for _ in range(arguments.studies)]
        rates[name] = {key: float(np.mean([each[key] for each in trials])) for key in trials[0]}
    settings = {"studies": arguments.studies, "permutations": PERMUTATIONS, "habits": HABITS}
    write_json(arguments.output, {**settings, "designs": rates})
    rows = [[name, *map(Share, found.values())] for name, found in rates.items()]
    print(ReportTable("Share of studies", ["design", *trials[0]], rows).markdown())


if __name__ == "__main__":
    raise SystemExit(run_for_user(main))
