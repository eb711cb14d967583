import csv
import json
import random

import openpyxl
import pytest
from sklearn.metrics import cohen_kappa_score
from support import coded, write_jsonl

from dialogic.inference.repertoires import LABELS, family_of


@pytest.fixture
def survey(tmp_path):
    records = [
        coded(
            ("Uno due tre.", "description", {"themes": ["casa", "lavoro"]}),
            ("Quattro!", "comment"),
            ruolo="Capo",
            data="3/1/2024",
        ),
        coded(("<b>Cinque</b> sei.", "comment", {"score": 0.3}), ruolo="capo ", data="2024-01-20"),
        coded(("Sette otto.", "possibility", {"score": 0.6}), ruolo="=cuoco", data="2024-02-01"),
    ]
    return write_jsonl(tmp_path / "survey.jsonl", records)


@pytest.fixture
def report(dialogic, survey, tmp_path):
    def run(*options):
        dialogic("report", survey, "-o", tmp_path / "report.html", "--language", "en", *options)
        book = openpyxl.load_workbook(tmp_path / "report.xlsx")
        assert not [
            cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"
        ]
        return {sheet.title: {row[0]: row[1:] for row in sheet.values} for sheet in book}

    return run


def test_counts_and_shares(report):
    tables = report()
    assert tables["Repertoires"]["comment"] == ("maintenance", 2, 0.5, 3, 3 / 8)
    assert tables["Families"]["generative"] == (1, 0.25, 3, 3 / 8)
    assert tables["Summary"]["Share checked"] == (0.5,)
    assert tables["Co-occurrence"]["comment"] == (1, 0, 2)


def test_groups(report):
    tables = report("--by", "RUOLO", "--by", "theme", "--by", "data", "--dates", "month")
    assert tables["Families by RUOLO"]["Capo"][:4] == (
        2,
        pytest.approx(2 / 3),
        1,
        pytest.approx(1 / 3),
    )
    assert tables["Families by RUOLO"]["=cuoco"][0] == 1
    assert tables["Families by theme"]["lavoro"][:4] == (1, 1, 1, 1)
    assert [tables["Families by data"][month][0] for month in ("2024-01", "2024-02")] == [2, 1]


def test_the_page_is_offline_escaped_and_honest(report, tmp_path):
    assert "The model s error" in report()
    page = (tmp_path / "report.html").read_text()
    assert "&lt;b&gt;Cinque&lt;/b&gt; sei." in page
    assert "2 of 4 spans" in page and "percentage points" in page
    assert "http:" not in page and "https:" not in page and "<script" not in page
    report("--no-texts")
    assert "Cinque" not in (tmp_path / "report.html").read_text()


def test_a_checked_file_carries_no_model_error(dialogic, tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [coded(("Uno.", "comment"))])
    assert "ha controllato ogni stralcio" in dialogic("report", path, "-o", tmp_path / "r.html").err
    assert "punti percentuali" not in (tmp_path / "r.html").read_text()


def test_the_weighted_index(report, dialogic, survey, tmp_path):
    (weights := tmp_path / "pesi.csv").write_text(
        "Repertorio;Peso\ndescrizione;4\ncommento;0,5\npossibilità;3\n"
    )
    summary = report("--weights", weights)["Summary"]
    assert summary["Weighted index, by span"] == (2,)
    assert summary["Weighted index, by word"] == (19.5 / 8,)
    weights.write_text("repertorio,peso\ndescrizione,4\n")
    error = dialogic(
        "report", survey, "-o", tmp_path / "r.html", "--weights", weights, status=2
    ).err
    assert "no weight for: commento, possibilità" in error


def test_the_tables_never_replace_a_review(dialogic, survey, tmp_path):
    dialogic("convert", survey, "-o", review := tmp_path / "coded.xlsx")
    before = review.read_bytes()
    dialogic("report", review, "-o", tmp_path / "coded.html", "--overwrite")
    assert "--overwrite" in dialogic("report", survey, "-o", tmp_path / "coded.html", status=2).err
    assert review.read_bytes() == before and (tmp_path / "coded-tables.xlsx").exists()


def test_an_unknown_column(dialogic, survey, tmp_path):
    error = dialogic("report", survey, "--by", "ruoli", "-o", tmp_path / "r.html", status=2).err
    assert 'Did you mean "ruolo"?' in error


@pytest.fixture
def agree(dialogic, tmp_path):
    def run(*arguments):
        dialogic("agree", *arguments, "-o", tmp_path / "agreement.json")
        return json.loads((tmp_path / "agreement.json").read_text())

    return run


def test_kappa_equals_scikit_learn(agree, dialogic, tmp_path):
    generator = random.Random(0)
    first = generator.choices(LABELS, k=300)
    second = [label if generator.random() < 0.6 else generator.choice(LABELS) for label in first]
    with (path := tmp_path / "two.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [("stralcio", "Anna", "Bruno"), *zip(["x"] * 300, first, second, strict=True)]
        )
    results = agree(path, "--columns", "anna", "bruno")
    for found, group in (
        (results, str),
        (results["family"], family_of),
        (results["per_repertoire"]["comment"], lambda label: label == "comment"),
    ):
        assert found["kappa"] == pytest.approx(
            cohen_kappa_score([*map(group, first)], [*map(group, second)]), abs=1e-4
        )
    assert len(results["disagreements"]) == sum(a != b for a, b in zip(first, second, strict=True))
    for name in ("a.xlsx", "a.html"):
        assert (
            "Kappa di Cohen"
            in dialogic("agree", path, "--columns", "anna", "bruno", "-o", tmp_path / name).out
        )
        assert (tmp_path / name).stat().st_size


def test_coders_who_cut_differently(agree, tmp_path):
    other = coded(("Altro.", "opinion"))
    first = [coded(("Uno due tre,", "comment"), ("quattro cinque", "opinion")), other]
    second = [
        other,
        coded(("uno", "comment"), ("due  tre quattro cinque.", "opinion")),
        coded(("Solo qui", "comment")),
    ]
    results = agree(
        write_jsonl(tmp_path / "a.jsonl", first), write_jsonl(tmp_path / "b.jsonl", second)
    )
    assert (results["count"], results["agreement"], results["boundary_f1"]) == (4, 0.75, 0)
    assert results["by_word"]["agreement"] == pytest.approx(4 / 6, abs=1e-4)
    assert [each["text"] for each in results["disagreements"]] == ["due tre,"]


def test_the_real_pair_of_coders(agree, corpora):
    results = agree(corpora / "two_coders.xlsx")
    assert (results["agreement"], results["kappa"]) == pytest.approx((0.641, 0.593), abs=0.002)
