"""Every figure rests on checked spans or on a sample, or else is a provisional count."""

import re
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest
from support import coded, write_jsonl

from dialogic import read, report
from dialogic.records import STRATUM_FIELD
from dialogic.reports.statistics.precision import precision

SIZE = 600
pytestmark = pytest.mark.usefixtures("sample_alone")


@pytest.fixture(scope="module")
def is_description():
    """The truth, one span a text. The odd texts hold more descriptions."""
    return np.random.default_rng(0).random(SIZE) < 0.2 + 0.5 * (np.arange(SIZE) % 2)


@pytest.fixture
def survey(answer, is_description):
    def make(drawn=(), chosen=(), unread=(), **marks):
        """The model takes every text for a comment. `unread` are drawn, and still unchecked."""
        records = []
        for at, true in enumerate(is_description):
            record = answer(["comment"], 0.5, g=at % 2, half=at // (SIZE // 2))
            if at in drawn:
                record["audit"] = {"spans": []}
            if (at in drawn and at not in unread) or at in chosen:
                label = "description" if true else "comment"
                suggestion = {"label": "comment", "score": 0.5}
                record["spans"] = [answer([label])["spans"][0] | {"suggestion": suggestion} | marks]
            records.append(record)
        return records

    return make


def generative(found):
    return found["families"][0]


def assert_provisional(found):
    assert found["basis"] == "none" and found["findings"][0].startswith("These counts are prov")
    assert {(x["low"], x["high"]) for x in found["families"] + found["repertoires"]} == {
        (None,) * 2
    }
    for each in found["comparisons"]:
        assert (each["basis"], each["p"], each["families"]) == ("none", None, [])
    assert not re.search(r"differ|most frequent|95%|p\s[=<]", " ".join(found["findings"]))
    assert "compared by" not in found["methods"]


def test_the_models_labels_alone_give_no_finding(figures, answer):
    records = [answer([("comment", "proposal")[at % 2]], 0.9, g=at % 2) for at in range(300)]
    assert_provisional(found := figures(records, "--by", "g"))
    assert "check a random sample" in found["findings"][0] and generative(found)["share"] == 0.5


def test_every_table_and_figure_is_called_provisional(survey, tmp_path):
    source = write_jsonl(tmp_path / "a.jsonl", survey()[:40])
    frames = report(source, by="g", language="en", weights={"comment": 1})
    assert frames.basis == "none" and frames.groups.low.isna().all() and frames.differences.empty
    frames.write(page := tmp_path / "r.html")
    html = page.read_text()
    pictures = re.findall(r"<svg.*?</svg>", html, re.S)
    assert pictures and all("Provisional counts" in each for each in pictures)
    marked = re.findall(r'class="note">[^<]*Provisional counts', html)
    assert len(marked) == html.count("<table") - 1, "all but the table of the weights themselves"
    assert "95%" not in re.sub(r"<style.*?</style>", "", html, flags=re.S)
    frames.write(book := tmp_path / "r.xlsx")
    *sheets, people = (x for x in openpyxl.load_workbook(book) if x.title != "Dialogical weights")
    assert all("provisional" in str([*sheet.values]) for sheet in sheets)
    assert "provision" in people.title


def test_a_checked_half_does_not_differ_from_an_unchecked_one(figures, survey):
    records = survey(chosen=range(SIZE // 2))
    assert_provisional(found := figures(records, "--by", "half"))
    checked, unchecked = found["comparisons"][0]["groups"]
    assert (checked["basis"], unchecked["basis"]) == ("checked", "none")
    assert generative(checked)["low"] > 0 and generative(unchecked)["low"] is None
    assert "“1” (10 more texts in the sample" in found["findings"][-1]
    assert figures(records, "--where", "half=0")["basis"] == "checked"


def test_a_sample_gives_one_set_of_corrected_figures(figures, survey, is_description):
    found = figures(survey(drawn=range(200)), "--by", "g")
    (comparison,), share = found["comparisons"], generative(found)
    assert found["basis"] == comparison["basis"] == "sample" and found["sample"]["answers"] == 200
    assert share["share"] == pytest.approx(is_description[:200].mean())
    assert share["low"] < is_description.mean() < share["high"]
    true = is_description[1::2].mean() - is_description[::2].mean()
    assert generative(comparison)["low"] < true < generative(comparison)["high"]
    assert comparison["p"] < 0.001 and "differ" in found["findings"][-1]


def test_the_workbook_and_pictures_hold_the_corrected_share_alone(survey, is_description, tmp_path):
    frames = report(write_jsonl(tmp_path / "a.jsonl", survey(drawn=range(200))), language="en")
    frames.write(page := tmp_path / "r.html")
    frames.write(book := tmp_path / "r.xlsx")
    corrected, raw = is_description[:200].mean(), is_description[:200].sum() / SIZE
    assert f"{corrected:.1%}" in re.search(r"<svg.*?</svg>", page.read_text(), re.S)[0]
    assert f"{raw:.1%}" not in page.read_text()
    cells = [x for sheet in openpyxl.load_workbook(book) for row in sheet.values for x in row]
    assert pytest.approx(corrected) in cells and pytest.approx(raw) not in cells
    assert frames.respondents.share_generative.mean() == pytest.approx(corrected)


def test_chosen_checks_are_no_sample(figures, survey, is_description):
    mistakes = set(np.flatnonzero(is_description).tolist())
    assert_provisional(figures(survey(chosen=mistakes)))
    with_them = figures(survey(drawn=range(100), chosen=mistakes))
    assert with_them["families"] == figures(survey(drawn=range(100)))["families"]


def test_a_new_wave_has_no_figure_until_it_has_its_own_sample(figures, answer):
    def wave(name, label, size, drawn):
        return [
            answer([label], None if at < drawn else 0.5, wave=name, **{STRATUM_FIELD: name})
            | ({"audit": {"spans": []}} if at < drawn else {})
            for at in range(size)
        ]

    first = wave("a", "comment", 300, 100)
    for drawn in (0, 5):
        records = first + wave("b", "description", 100, drawn)
        assert_provisional(found := figures(records, "--by", "wave"))
        assert f"stands for {100 - drawn} unchecked texts" in found["findings"][0]
    assert figures(records, "--where", "wave=a")["basis"] == "sample"
    for drawn in (10, 100):
        found = figures(first + wave("b", "description", 100, drawn))
        assert found["basis"] == "sample" and generative(found)["share"] == pytest.approx(0.25)


def test_a_group_that_the_sample_hardly_reached_blocks_its_comparison(figures, survey):
    records = survey(drawn=[*range(60), *range(SIZE - 4, SIZE)])
    found = figures(records, "--by", "half", "--by", "g")
    assert [each["basis"] for each in (found, *found["comparisons"])] == [
        "sample",
        "none",
        "sample",
    ]
    assert found["to_check"] == [{"by": "half", "group": "1", "more": 6}]
    assert_provisional(figures(records, "--where", "half=1"))


def test_spans_accepted_in_bulk_are_no_evidence(dialogic, figures, survey, tmp_path):
    for drawn in ((), range(100)):
        records = survey(drawn=drawn, chosen=range(SIZE), bulk=True)
        assert_provisional(found := figures(records))
        assert found["checked"] == 0 and "600 were accepted in bulk" in found["methods"]
    source = write_jsonl(tmp_path / "a.jsonl", records)
    said = dialogic("report", source, "-o", tmp_path / "r.html", "--language", "en").err
    assert "checked every span" not in said and "--audit" in said
    assert "✓" not in (tmp_path / "r.html").read_text()


@pytest.mark.parametrize("drawn", [range(SIZE), range(200)])
def test_the_intervals_allow_for_a_few_unread_spans(figures, survey, drawn):
    records = survey(drawn=drawn, unread=range(4))
    found = figures(records)
    assert found["basis"] == ("checked" if len(drawn) == SIZE else "sample")
    assert "Unread spans were left out" in found["methods"]
    for label in ("description", "comment"):
        for record in records[:4]:
            record["spans"] = [{"start": 0, "end": len(record["text"]), "label": label}]
        finished = generative(figures(records))
        assert generative(found)["low"] - 2e-3 < finished["low"]
        assert finished["high"] < generative(found)["high"] + 2e-3


def test_unread_spans_can_account_for_a_small_difference(figures, answer):
    rare = [answer(["proposal" if at < 16 else "comment"], g="a") for at in range(900)]
    never = [answer(["comment"], g="b") for _ in range(900)]
    assert figures(rare + never, "--by", "g")["comparisons"][0]["p"] < 0.01
    never[:16] = [answer(["comment"], 0.5, g="b")] * 16
    (comparison,) = figures(rare + never, "--by", "g")["comparisons"]
    assert comparison["basis"] == "checked" and comparison["p"] > 0.5


def test_a_finished_study_tolerates_more_in_one_group(figures, answer):
    def basis(unread):
        small = [answer(["comment"], 0.5 if at < unread else None, g="a") for at in range(50)]
        found = figures(small + [answer(["comment"], g="b")] * 400, "--by", "g")
        return found["basis"], found["comparisons"][0]["basis"]

    assert (basis(5), basis(6)) == (("checked", "checked"), ("checked", "none"))


def test_more_unread_spans_block_the_figures(figures, survey):
    assert_provisional(figures(survey(chosen=range(SIZE - 13))))
    assert_provisional(found := figures(survey(drawn=range(100), unread=range(10))))
    assert "finish the random sample: 10 texts" in found["findings"][0]


def test_texts_that_nobody_coded_count_against_the_basis(figures, answer):
    records = [answer(["comment"], g=at % 2) for at in range(30)]
    wordless = [{"text": "-", "spans": [], "g": 0}] * 9
    assert figures(records + wordless)["basis"] == "checked"
    found = figures(records + [{"text": "Da codificare.", "spans": [], "g": 2}] * 9, "--by", "g")
    assert_provisional(found)
    assert [x["basis"] for x in found["comparisons"][0]["groups"]] == ["checked", "checked", "none"]


def test_an_interview_that_is_coded_in_part_is_not_checked(figures):
    done = [("Una frase.", "comment")] * 60
    assert (
        figures([coded(*done, ("E poi?", None), *done, ("Ah, ecco.", None))])["basis"] == "checked"
    )
    assert_provisional(found := figures([coded(*done, ("Altra frase. " * 39 + "E fine.", None))]))
    assert "about 40 spans has no label" in found["methods"]


def test_before_and_after_and_the_index_follow_the_same_rule(answer, tmp_path):
    def compared(drawn):
        records = [
            answer([label if who < drawn else "opinion"], None if who < drawn else 0.5)
            | {"respondent": who, "time": time}
            | ({"audit": {"spans": []}} if who < drawn else {})
            for who in range(60)
            for time, label in (("pre", "comment"), ("post", ("proposal", "comment")[who % 5 < 1]))
        ]
        weights = {"comment": 0, "proposal": 10, "opinion": 5}
        return report(write_jsonl(tmp_path / "a.jsonl", records), paired="time", weights=weights)

    frames = compared(0)
    assert frames.comparisons.basis.tolist() == ["none"] and frames.index.low.isna().all()
    frames = compared(30)
    change = frames.differences.query("level == 'index'").iloc[0]
    assert change.basis == "sample" and change.difference == pytest.approx(8) and change.p < 0.001
    assert frames.index.value[0] == pytest.approx(4) and frames.index.low[0] < 4


def test_of_model_uses_the_models_labels_alone(dialogic, figures, survey, tmp_path):
    records = survey(drawn=range(200))
    found = figures(records, "--by", "g", "--of-model")
    assert found["basis"] == found["comparisons"][0]["basis"] == "model"
    assert generative(found)["share"] == 0 and generative(found)["high"] > 0
    assert all(each.startswith("By the model's labels") for each in found["findings"][1:])
    source, page = write_jsonl(tmp_path / "a.jsonl", records), tmp_path / "r.html"
    dialogic("report", source, "--of-model", "-o", page)
    assert "etichette del modello" in re.search("<title>.*?</title>", page.read_text())[0]


def test_the_texts_that_precision_asks_for_reach_the_width(survey, tmp_path):
    records = read(write_jsonl(tmp_path / "a.jsonl", survey(drawn=range(SIZE))))
    assert precision([(SIZE, records[:9])]) is None
    first = precision([(SIZE, records[:80])])
    more = first.more_for(0.1)
    assert precision([(SIZE, records[: 80 + more])]).widest == pytest.approx(0.1, abs=0.005)
    assert first.more_for(0.5) == 0 and first.more_for(0.02) is None


@pytest.mark.parametrize("suffix", [".html", ".xlsx", ".docx", ".json"])
def test_no_output_names_anyone_unless_asked(dialogic, tmp_path, suffix):
    records = [
        coded(
            ("La cura è lunga, ma il medico mi ascolta.", "comment"),
            respondent=f"persona{at}@example.org",
            diagnosi="diabete",
            ruolo=("paziente", "familiare")[at % 2],
        )
        for at in range(4)
    ]
    source = write_jsonl(tmp_path / "a.jsonl", records)

    def written(*options):
        dialogic("report", source, "--by", "ruolo", "-o", tmp_path / f"r{suffix}", *options)
        parts = []
        for path in tmp_path.glob("r.*"):
            if path.suffix in (".html", ".json"):
                parts.append(path.read_text())
            else:
                with ZipFile(path) as archive:
                    parts += [archive.read(x).decode() for x in archive.namelist() if ".xml" in x]
        return "".join(parts)

    plain = written()
    assert "familiare" in plain and not re.search("example.org|diabete", plain)
    if suffix == ".xlsx":
        assert "R4" in plain and "persona3@example.org" in written("--own-ids")
        assert "diabete" in (named := written("--column", "Diagnosi")) and "@exa" not in named
        refused = dialogic("report", source, "--column", "x", "-o", tmp_path / "r.xlsx", status=2)
        assert 'no column "x"' in refused.err
