import openpyxl
import pytest
from support import coded, write_jsonl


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
        return {
            sheet.title.partition(" (")[0]: {row[0]: row[1:] for row in sheet.values}
            for sheet in book
        }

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
    report()
    page = (tmp_path / "report.html").read_text()
    assert "&lt;b&gt;Cinque&lt;/b&gt; sei." in page
    assert "2 of the 4 spans" in page and "Discursive repertoires (provisional)" in page
    assert "http:" not in page and "https:" not in page and "<script" not in page
    report("--no-texts")
    assert "Cinque" not in (tmp_path / "report.html").read_text()


def test_a_checked_file_is_not_provisional(dialogic, tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [coded(("Uno.", "comment"))])
    assert "ha controllato ogni stralcio" in dialogic("report", path, "-o", tmp_path / "r.html").err
    assert "provvisori" not in (tmp_path / "r.html").read_text()


def test_the_mean_weight(report, tmp_path):
    (weights := tmp_path / "pesi.csv").write_text(
        "Repertorio;Peso\ndescrizione;4\ncommento;0,5\npossibilità;3\n"
    )
    summary = report("--weights", weights)["Summary"]
    assert summary["Mean weight, by span"] == (2,)
    assert summary["Mean weight, by word"] == (19.5 / 8,)


def test_the_tables_never_replace_a_review(dialogic, survey, tmp_path):
    dialogic("convert", survey, "-o", review := tmp_path / "coded.xlsx")
    before = review.read_bytes()
    dialogic("report", review, "-o", tmp_path / "coded.html", "--overwrite")
    assert "--overwrite" in dialogic("report", survey, "-o", tmp_path / "coded.html", status=2).err
    assert review.read_bytes() == before and (tmp_path / "coded-tables.xlsx").exists()


def test_an_unknown_column(dialogic, survey, tmp_path):
    error = dialogic("report", survey, "--by", "ruoli", "-o", tmp_path / "r.html", status=2).err
    assert 'Did you mean "ruolo"?' in error
