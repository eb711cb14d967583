"""A review in a .csv is as safe to edit as a workbook."""

import csv

import pytest
from support import coded, write_jsonl

SCORED = {"score": 0.5}
RECORD = coded(
    ("Dormo poco", "description", SCORED),
    ("da quando lavoro, di notte", "cause_of_action", SCORED | {"themes": ["turni"]}),
    ("con Ugo Neri", "specification", SCORED),
    question="Come sta?",
    respondent="R1",
)


@pytest.fixture
def rows(dialogic, tmp_path):
    dialogic("convert", write_jsonl(tmp_path / "in.jsonl", [RECORD]), "-o", tmp_path / "in.csv")
    with (tmp_path / "in.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.fixture
def saved(tmp_path):
    def save(rows):
        with (path := tmp_path / "edited.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        return path

    return save


@pytest.mark.parametrize("kept", [[1, 2], [1, 3], [2, 3], [1], [2], [3]])
def test_the_words_of_deleted_rows_never_come_back(rows, saved, read_back, kept):
    (record,) = read_back(saved([rows[0], *(rows[at] for at in kept)]))
    assert record["text"] == " ".join(rows[at][4] for at in kept)


@pytest.mark.parametrize("last", ["da quando lavoro, di notte", "da quando lavoro la notte"])
def test_a_file_that_does_not_count_its_rows_is_refused(dialogic, rows, saved, tmp_path, last):
    rows[2][4] = last
    path = saved([rows[0], *([*row[:-1], "2"] for row in rows[1:3])])
    assert "TESTO" in dialogic("convert", path, "-o", tmp_path / "out.jsonl", status=2).err


@pytest.mark.parametrize("delimiter", [", ", "; "])
def test_a_space_after_each_delimiter_changes_nothing(rows, saved, read_back, tmp_path, delimiter):
    lines = (delimiter.join(f'"{c}"' if {*c} & {*",;"} else c for c in row) for row in rows)
    (path := tmp_path / "spaced.csv").write_text("\n".join(lines), encoding="utf-8")
    assert read_back(path) == read_back(saved(rows))


@pytest.mark.parametrize("header", ["ARCIPELAGHI", "TEMI", "Ads", "temi"])
def test_each_name_of_the_themes_column_is_read(rows, saved, read_back, header):
    rows[0][rows[0].index("ARCIPELAGHI")] = header
    assert read_back(saved(rows))[0]["spans"][1]["themes"] == ["turni"]
