"""Dialogical weights, the semi-radial table and archipelagos of meaning."""

import math
from contextlib import closing

import pytest
from lxml import etree
from studies import make_study
from support import coded, write_jsonl

from dialogic import read, report
from dialogic.dialogical_weights import WEIGHTS
from dialogic.inference.repertoires import LABELS
from dialogic.operations.inputs import Inputs
from dialogic.operations.report import report as results_of
from dialogic.records import STRATUM_FIELD
from dialogic.reports.data.options import ReportOptions
from dialogic.study import history
from dialogic.study.conventions import set_weights
from dialogic.study.store import Study


@pytest.fixture
def sections(tmp_path):
    def build(records, **options):
        source = Inputs(write_jsonl(tmp_path / "a.jsonl", records))
        results = results_of(source, ReportOptions(language="en", **options))
        return results, {each.name: etree.fromstring(each.svg) for each in results.figures}

    return build


def themed(at, label, themes, **more):
    marks = {"themes": themes} if themes else {"no_themes": True} if themes == [] else {}
    return coded((f"Testo {at}.", label, marks | more), g="ab"[at % 2])


def test_every_report_has_the_mean_of_the_default_weights(figures, answer):
    found = figures([answer(["description", "opinion", label]) for label in LABELS])
    expected = (1 + 0.25 + sum(WEIGHTS.values()) / 24) / 3
    index = found["index"]
    assert index["low"] < index["value"] == pytest.approx(expected, abs=1e-4)
    assert (index["left_out"], found["weights"]["source"]) == (0, "default")
    for text in (found["methods"], found["findings"][1], found["weights"]["note"]):
        assert "Figure 2.1" in text and "approximate" in text
    assert "dialogic's own measure" in found["methods"]


def test_whatever_shows_a_weight_says_where_it_comes_from(sections):
    records = [themed(at, LABELS[at % 5], ["casa"]) for at in range(12)]
    results, drawn = sections(records, by=["g"])
    texts = [" ".join(svg.itertext()) for svg in drawn.values()]
    texts += [each.markdown() for each in results.sheets()]
    showing = [" ".join(text.split()) for text in texts if "weight" in text.lower()]
    assert len(showing) >= 10 and all("Figure 2.1" in text for text in showing)


def test_a_repertoire_with_no_weight_is_left_out_and_counted(figures, answer, tmp_path):
    (path := tmp_path / "pesi.csv").write_text(
        "repertorio;peso\ndescrizione;9\nsancire;1\ncausa;\n"
    )
    usual = [["description"] * 3 + ["certify_reality"], ["description", "certify_reality"] * 2]
    records = [
        answer(usual[at // 2 % 2] + ["comment"] * 5 * (at % 2), g=at % 2) for at in range(40)
    ]
    found = figures(records, "--weights", path, "--by", "g")
    assert (found["index"]["value"], found["index"]["left_out"]) == (6, 100)
    assert (
        "leaves out 100 counted spans of 260" in found["methods"]
        and "Figure 2.1" not in found["methods"]
    )
    (comparison,) = found["comparisons"]
    assert comparison["p"] < 0.001, "one group has all the comments"
    assert (comparison["index"]["difference"], comparison["index"]["p"]) == (0, 1)


def test_weights_that_cover_none_of_the_spans(figures, answer, dialogic, tmp_path):
    (path := tmp_path / "pesi.csv").write_text("repertorio;peso\ndescrizione;9\n")
    found = figures([answer(["comment"], g=at % 2) for at in range(6)], "--weights", path, "--by=g")
    assert found["index"] == {"value": None, "low": None, "high": None, "left_out": 6}
    source = tmp_path / "study.jsonl"
    dialogic("report", source, "--weights", path, "--by=g", "-o", tmp_path / "r.html")
    assert "nan" not in (tmp_path / "r.html").read_text().lower().split('"')


def test_a_study_keeps_its_weights(answer, tmp_path):
    records = read(write_jsonl(tmp_path / "a.jsonl", [answer(["comment", "opinion"])]))
    with closing(Study.open(path := make_study(tmp_path / "s.dialogic", records))) as study:
        set_weights(study, "Anna", {"comment": -1, "opinion": 0})
        assert report(path).index.value[0] == -0.5
        assert report(path, weights={"commento": 3}).index.value[0] == 3
        history.undo(study, "Anna")
    assert report(path).index.value[0] == 0.25


def test_the_semi_radial_table_places_and_sizes_each_repertoire(sections, answer):
    labels = ["certify_reality"] * 4 + ["description", "possibility", "judgment", "anticipation"]
    _, drawn = sections([answer(labels, g=at % 2) for at in range(4)], by=["g"])
    discs = {
        mark.get("data-repertoire"): [float(circle.get(key)) for key in ("cx", "cy", "r")]
        for mark in drawn["semi-radial"].iterfind("{*}g")
        for circle in mark.iterfind("{*}circle")
    }
    centre = (discs["certify_reality"][0] + discs["description"][0]) / 2, discs["description"][1]
    for label, (x, y, _) in discs.items():
        angle = math.atan2(centre[1] - y, centre[0] - x)
        assert angle / math.pi == pytest.approx(WEIGHTS[label], abs=0.002)
    outwards = sorted(discs, key=lambda label: math.dist(centre, discs[label][:2]))
    assert outwards[2:] == ["possibility", "judgment", "anticipation"]
    assert discs["certify_reality"][2] == pytest.approx(2 * discs["judgment"][2], abs=0.02)
    panels = [mark.get("data-group") for mark in drawn["semi-radial-by-g"].iterfind("{*}g")]
    assert panels == ["0"] * 5 + ["1"] * 5


def test_a_curves_bands_stop_at_a_week_that_nobody_has_checked(sections, answer):
    records = [
        answer(
            [LABELS[at], "comment"], 0.4 if week == 2 else None, data=f"2024-01-{1 + 7 * week:02}"
        )
        for week in range(5)
        for at in range(8)
    ]
    _, drawn = sections(records, by=["data"], dates="week")
    curve = drawn["over-time-data"]
    bands = [each for each in curve.iterfind("{*}polygon") if each.get("fill-opacity")]
    assert len(curve.findall("{*}polyline")) == 4, "the weight and three families"
    assert [len(each.get("points").split()) for each in bands] == [4] * 8


def test_archipelagos_overall_by_group_and_with_their_repertoires(figures):
    records = [themed(at, "description", ["Casa", "lavoro"]) for at in range(0, 40, 2)]
    records += [themed(at, "opinion", ["casa "]) for at in range(1, 20, 2)]
    records += [themed(at, "opinion", []) for at in range(21, 40, 2)]
    data = figures(records, "--by", "g")
    found = data["archipelagos"]
    home, work = found["themes"]
    assert (found["basis"], home["theme"], home["spans"]) == ("checked", "Casa", 30)
    assert home["low"] < home["share"] == 0.75 < home["high"] and work["share"] == 0.5
    assert (home["index"]["value"], work["index"]["value"]) == (0.75, 1)
    used = {each["repertoire"]: each["share"] for each in home["repertoires"] if each["share"]}
    assert used == pytest.approx({"description": 2 / 3, "opinion": 1 / 3}, abs=1e-4)

    def shares(groups, key):
        return {each[key]: [theme["share"] for theme in each["themes"]] for each in groups}

    within = shares(found["within_repertoires"], "repertoire")
    assert within == {"description": [1, 1], "opinion": [0.5, 0]}
    (comparison,) = found["comparisons"]
    assert shares(comparison["groups"], "group") == {"a": [1, 1], "b": [0.5, 0]}
    assert comparison["themes"][1]["p"] < 0.01
    assert "“lavoro” (100.0% in “a” against 0.0% in “b”" in data["findings"][-1]


def test_archipelagos_are_provisional_until_every_text_is_looked_at(figures):
    given = [["casa"], ["casa"], [], [], None, None]
    records = [themed(at, "opinion", given[at % 6]) for at in range(60)]
    for options in (["--by", "g"], ["--by", "g", "--where", "themes=casa"]):
        data = figures(records, *options)
        found = data["archipelagos"]
        assert (data["basis"], found["basis"]) == ("checked", "none")
        (home,), (comparison,) = found["themes"], found["comparisons"]
        assert home["low"] is home["index"]["low"] is None and not comparison["themes"]
    data = figures(records)
    assert (data["archipelagos"]["answers"], data["archipelagos"]["themes"][0]["share"]) == (
        40,
        0.5,
    )
    assert "provisional" in data["findings"][-1]
    assert figures([themed(0, "opinion", None)])["archipelagos"] is None


def test_archipelagos_of_a_sample_leave_out_the_texts_that_she_picked(figures, sample_alone):
    drawn = [
        themed(at, "opinion", ["casa"] * (at < 10)) | {"audit": {"spans": []}} for at in range(40)
    ]
    picked = [themed(at, "description", ["casa"]) for at in range(40, 70)]
    rest = [themed(at, "comment", None, score=0.4) for at in range(70, 200)]
    found = figures([each | {STRATUM_FIELD: "1"} for each in drawn + picked + rest])["archipelagos"]
    (home,) = found["themes"]
    assert (found["basis"], home["share"], home["index"]["value"]) == ("sample", 0.25, 0.25)
    assert home["low"] < 0.17 and home["high"] > 0.38


def test_a_mark_of_an_archipelago_leads_to_its_spans(sections):
    records = [themed(at, "opinion", [["Casa"], ["casa"], []][at % 3]) for at in range(6)]
    results, drawn = sections(records, by=["g"])
    mark = drawn["archipelagos-by-g"].find("{*}g")
    keys = {name[5:]: value for name, value in mark.items() if name.startswith("data-")}
    assert results.spans_behind(**keys) == [(0, 0), (4, 0)]
