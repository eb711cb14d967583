"""Intervals and tests, against statsmodels, exact enumeration and simulation."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.api import OLS
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint
from support import coded

import dialogic
from dialogic.inference.repertoires import LABELS, family_of
from dialogic.records import Record, complete_span

GENERATIVE, MAINTENANCE = "description", "comment"


def ends(entry):
    return entry["low"], entry["high"]


def as_records(lines):
    return [
        Record(
            line["text"],
            {name: value for name, value in line.items() if name not in ("text", "spans")},
            spans=[complete_span(line["text"], span) for span in line["spans"]],
        )
        for line in lines
    ]


def test_independent_spans_get_wilson_and_newcombe(figures, answer):
    counts = {"a": (90, 300), "b": (160, 400)}
    found = figures(
        [
            answer([GENERATIVE if at < hits else MAINTENANCE], group=group)
            for group, (hits, size) in counts.items()
            for at in range(size)
        ],
        *("--by", "group"),
    )
    assert ends(found["families"][0]) == pytest.approx(
        proportion_confint(250, 700, method="wilson"), abs=3e-4
    )
    contrast = found["comparisons"][0]["families"][0]
    assert contrast["difference"] == pytest.approx(0.1, abs=1e-4)
    assert ends(contrast) == pytest.approx(
        confint_proportions_2indep(*counts["b"], *counts["a"], method="newcomb"), abs=6e-4
    )
    table = [[hits, size - hits] for hits, size in counts.values()]
    assert contrast["p_uncorrected"] == pytest.approx(stats.fisher_exact(table).pvalue, abs=0.004)


def test_intervals_go_by_respondent(figures, answer, person, tmp_path):
    generator = np.random.default_rng(0)
    said = [person(generator)(generator.integers(4, 16)) for _ in range(150)]
    weights = {label: at % 5 for at, label in enumerate(LABELS)}
    rows = "".join(f"{label},{weight}\n" for label, weight in weights.items())
    (tmp_path / "weights.csv").write_text(f"repertoire,weight\n{rows}")
    records = [answer([label], who=f"P{at}") for at, labels in enumerate(said) for label in labels]
    found = figures(records, "--id-column", "who", "--weights", tmp_path / "weights.csv")
    assert (found["respondents"], found["answers"]) == (150, len(records))

    labels, people = np.concatenate(said), np.repeat(range(150), [*map(len, said)])
    for entry, scores in (
        (found["families"][2], [family_of(label) == "maintenance" for label in labels]),
        (found["index"], [weights[label] for label in labels]),
    ):
        fit = OLS(np.array(scores, float), np.ones(len(scores))).fit(
            cov_type="cluster", cov_kwds={"groups": people}, use_t=True
        )
        low, high = fit.conf_int()[0]
        assert entry["high"] - entry["low"] == pytest.approx(high - low, rel=0.02)
        assert entry.get("share", entry.get("value")) == pytest.approx(fit.params[0], abs=1e-4)
    by_record = figures(records)["families"][2]
    assert np.diff(ends(by_record)) < 0.6 * np.diff(ends(found["families"][2]))


def test_shares_of_words(figures):
    records = [
        coded(("uno due tre", GENERATIVE), ("quattro", MAINTENANCE), ("!", "opinion"), g=group)
        for group in "aabb"
    ]
    found = figures(records, "--unit", "words", "--by", "g")
    assert found["families"][0]["share"] == 0.75
    assert found["families"][0]["by_span"]["share"] == pytest.approx(1 / 3, abs=1e-4)
    assert found["comparisons"][0]["groups"][0]["families"][0]["share"] == 0.75


def test_holm_equals_statsmodels(figures, answer, person):
    generator = np.random.default_rng(1)
    records = [answer(person(generator)(8) + ["proposal"] * (at % 2), g=at % 2) for at in range(60)]
    (comparison,) = figures(records, "--by", "g")["comparisons"]
    assert (comparison["by"], comparison["design"]) == ("g", "between")
    for level in ("families", "repertoires"):
        expected = multipletests(
            [each["p_uncorrected"] for each in comparison[level]], method="holm"
        )
        assert [each["p"] for each in comparison[level]] == pytest.approx(expected[1], abs=1e-3)
    differing = [each["repertoire"] for each in comparison["repertoires"] if each["p"] < 0.05]
    assert differing == ["proposal"]


@pytest.mark.parametrize("paired", [False, True])
def test_p_equals_the_exact_permutation_test(figures, answer, paired):
    hits = [1, 2, 0, 3, 2, 1, 4], [3, 2, 4, 5, 1, 3, 5]
    records = [
        answer(
            [GENERATIVE] * count + [MAINTENANCE] * (6 - count),
            time=time,
            respondent=f"{at}" if paired else f"{time}-{at}",
        )
        for time, counts in enumerate(hits)
        for at, count in enumerate(counts)
    ]
    (comparison,) = figures(records, "--by", "time")["comparisons"]
    exact = stats.permutation_test(
        hits,
        lambda first, second: abs(first.sum() - second.sum()),
        permutation_type="samples" if paired else "independent",
        alternative="greater",
    )
    assert comparison["design"] == ("within" if paired else "between")
    assert comparison["p"] == pytest.approx(exact.pvalue, abs=0.015)


@pytest.mark.parametrize(
    "kinds",
    [
        [{"a": 10}, {"b": 10}],
        [{"a": 15}, {"b": 3}],
        [{"a": 12, "b": 2}],
        [{"a": 8, "b": 3}, {"c": 8, "d": 3}],
    ],
    ids=["alike", "talkative against brief", "a long and a short answer", "crossed"],
)
def test_habits_are_no_difference(answer, person, kinds):
    """Of 25 studies, a test by span finds a difference in most."""
    generator, overall, repertoires = np.random.default_rng(0), 0, 0
    for _ in range(25):
        lines = []
        for number, means in enumerate(kinds * 25):
            says = person(generator)
            lines += [
                answer(says(generator.geometric(1 / mean)), respondent=number, g=group)
                for group, mean in means.items()
            ]
        found = dialogic.report(as_records(lines), by="g")
        overall += found.comparisons.p[0] < 0.05
        repertoires += (found.differences.query("level == 'repertoire'").p < 0.05).any()
    assert overall <= 4 and repertoires <= 3


@pytest.mark.parametrize("groups", [3, 12])
def test_a_large_study_agrees_with_chi_square(answer, groups):
    generator = np.random.default_rng(groups)
    group = np.arange(2400) % groups
    hit = generator.random(2400) < 0.4 + 0.03 * (group == 0)
    lines = [
        answer([GENERATIVE if each else MAINTENANCE], g=int(name))
        for each, name in zip(hit, group, strict=True)
    ]
    expected = stats.chi2_contingency(stats.contingency.crosstab(group, hit).count).pvalue
    found = dialogic.report(as_records(lines), by="g").comparisons.p[0]
    assert found == pytest.approx(expected, abs=0.04)


@pytest.mark.parametrize("seed", range(20))
def test_any_study_gives_sound_figures_in_any_order(figures, answer, person, seed):
    generator = np.random.default_rng(seed)
    people = [person(generator) for _ in range(generator.integers(1, 14))]
    records = [
        answer(
            says(generator.integers(1, 6)),
            respondent=f"P{at}",
            g=str(generator.choice(["a", "b", "c", ""])),
            h=at % 2,
        )
        for at, says in enumerate(people)
        for _ in range(generator.integers(1, 4))
    ]
    options = "--by", "g", "--by", "h", "--by", "g+h", "--unit", ("spans", "words")[seed % 2]
    found = figures(records, *options)
    for part in (found, *(group for each in found["comparisons"] for group in each["groups"])):
        for level in ("families", "repertoires"):
            assert sum(each["share"] for each in part[level]) == pytest.approx(1, abs=1e-4)
            for each in part[level]:
                assert (each["low"] is None) == (part["respondents"] == 1)
                assert each["low"] is None or 0 <= each["low"] <= each["share"] <= each["high"] <= 1
    for comparison in found["comparisons"]:
        assert sum(group["spans"] for group in comparison["groups"]) == found["spans"]
        for each in comparison["families"] + comparison["repertoires"]:
            assert 0 < each["p_uncorrected"] <= each["p"] <= 1
            assert each["low"] is None or each["low"] <= each["difference"] <= each["high"]
    assert figures(records[::-1], *options)["comparisons"] == found["comparisons"]
