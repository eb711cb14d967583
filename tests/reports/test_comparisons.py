"""Choosing what to compare, and the sentences that say what was found."""

import pytest
from support import coded, write_jsonl


@pytest.fixture
def people(answer):
    return [
        answer(
            ["proposal", "comment" if at % 2 else "description"],
            respondent=f"P{at}",
            sesso="FM"[at % 2],
            zona=("nord", "sud", "Nord ")[at % 3],
            eta=str(20 + at),
            data=f"{1 + at % 28}/{1 + at // 20}/2024",
        )
        for at in range(48)
    ]


def sizes(comparison):
    return {group["group"]: group["respondents"] for group in comparison["groups"]}


def test_each_column_has_a_test_and_a_sentence(figures, people):
    found = figures(people, "--by", "sesso", "--by", "zona")
    differs, alike = found["comparisons"]
    assert (differs["by"], alike["by"]) == ("sesso", "zona")
    assert differs["p"] < 0.001 and alike["p"] == 1
    assert "“description” (50.0% in “F” against 0.0% in “M”" in found["findings"][2]
    assert found["findings"][3].startswith("The data do not show a difference")
    (caution,) = found["cautions"]
    assert "small groups" in caution and "“sud” (16)" in caution and "nord" not in caution


def test_crossing_bands_and_dates(figures, people):
    options = "--by", "sesso+zona", "--by", "eta", "--bands", "eta=30,50", "--by", "data"
    crossed, banded, dated = figures(people, *options, "--dates", "month")["comparisons"]
    assert sizes(crossed) == {"F × nord": 16, "F × sud": 8, "M × nord": 16, "M × sud": 8}
    assert [*sizes(banded).items()] == [("< 30", 10), ("30–49", 20), ("≥ 50", 18)]
    assert sizes(dated) == {"2024-01": 20, "2024-02": 20, "2024-03": 8}


def test_weeks_are_iso_weeks(figures, answer):
    days = "2024-12-29", "30/12/2024", "2025-01-05 23:10", "2025-01-06", "2021-01-03"
    records = [answer(["comment"], data=day) for day in days]
    (weeks,) = figures(records, "--by", "data", "--dates", "week")["comparisons"]
    expected = {"2020-W53": 1, "2024-W52": 1, "2025-W01": 2, "2025-W02": 1}
    assert [*sizes(weeks).items()] == [*expected.items()]


@pytest.mark.parametrize(
    ("conditions", "count"),
    [
        (["zona=NORD"], 32),
        (["zona != nord"], 16),
        (["zona=nord", "zona=sud"], 48),
        (["eta>=30", "eta<40", "sesso=F"], 5),
        (["data<2024-02-01"], 20),
        (["data=2024-03"], 8),
    ],
)
def test_filters(figures, people, conditions, count):
    found = figures(people, *(f"--where={each}" for each in conditions))
    assert (found["respondents"], found["spans"]) == (count, 2 * count)
    assert conditions[0] in found["methods"]


def test_before_and_after(figures, answer):
    records = [
        answer(["comment"] * 2 + ["opinion" if time == "pre" else "proposal"], who=who, time=time)
        for time, people in (("post", range(12)), ("pre", range(2, 15)))
        for who in people
    ]
    found = figures(records, "--paired", "time", "--id-column", "who")
    paired = found["paired"]
    assert (paired["matched"], paired["unmatched"], paired["design"]) == (10, 5, "within")
    assert [*sizes(paired)] == ["pre", "post"] and found["comparisons"] == []
    assert paired["families"][0]["difference"] == pytest.approx(1 / 3, abs=1e-4)
    assert paired["p"] == pytest.approx(2 / 2**10, abs=0.002)
    assert "Could not be matched, and so left out: 5" in found["findings"][-1]


def test_one_talkative_speaker_is_no_group(figures, answer):
    records = [answer(["proposal"], speaker="A", g="x") for _ in range(60)]
    records += [answer(["comment"], speaker=name, g="y") for name in "BCD" for _ in range(20)]
    found = figures(records, "--by", "g")
    assert found["respondents"] == 4 and found["comparisons"][0]["p"] > 0.2


def test_several_questions_without_a_respondent_get_a_caution(figures, answer):
    records = [answer(["comment"], who=at // 2, question=f"Q{at % 2}") for at in range(40)]
    (caution,) = figures(records)["cautions"]
    assert caution.startswith("No column says who answered")
    assert figures(records, "--id-column", "who")["cautions"] == []


def test_a_span_counts_under_each_of_its_themes(figures):
    records = [
        coded(("Uno.", "comment", {"themes": ["casa", "lavoro"]}), ("Due.", "opinion"))
        for _ in range(3)
    ]
    (comparison,) = figures(records, "--by", "themes")["comparisons"]
    assert sizes(comparison) == {"casa": 3, "lavoro": 3, "": 3} and comparison["p"] == 1


def test_our_own_fields_are_named_in_italian(dialogic, answer, tmp_path):
    records = [answer(["comment"], respondent=at // 2, question=at % 2) for at in range(8)]
    source, page = write_jsonl(tmp_path / "a.jsonl", records), tmp_path / "r.html"
    assert "«domanda»" in dialogic("report", source, "--by", "question", "-o", page).err
    assert "Confronto per domanda" in page.read_text() and "«respondent»" not in page.read_text()


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--where", "zona"], "is not a condition"),
        (["--where", "zona>nord"], "is not a condition"),
        (["--where", "zona=sudd"], 'Did you mean "sud"?'),
        (["--where", "eta>100"], "No span meets"),
        (["--bands", "eta=30"], 'Add --by "eta"'),
        (["--by", "zona", "--bands", "zona=1"], "Bands need numbers"),
        (["--paired", "sesso"], "No respondent has answers at every value"),
        (["--paired", "sesso", "--where", "sesso=F"], "at least two values"),
        (["--by", "themes"], "No span has a theme"),
        (["--id-column", "nome"], '"nome"'),
    ],
)
def test_bad_options_get_one_message(dialogic, people, tmp_path, options, said):
    source, output = write_jsonl(tmp_path / "a.jsonl", people), tmp_path / "r.html"
    assert said in dialogic("report", source, "-o", output, *options, status=2).err
    assert [path.name for path in tmp_path.iterdir()] == ["a.jsonl"]
