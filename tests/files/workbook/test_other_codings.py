"""JSONL from other programs, files coded by hand, and reviews as .csv."""

import csv
import json

import openpyxl
import pytest
from support import assert_contract, coded, cuts_and_labels, write_jsonl

GUESS = {"score": 0.4}
PIECES = [("La signora Bianchi tace,", "opinion"), ("ma ride.", "comment"), ("Ecco.", "judgment")]
RECORD = coded(*[(*piece, GUESS) for piece in PIECES])


def verdicts(record):
    assert_contract(record["text"], record["spans"])
    return [(span["text"], span["label"], span.get("checked", False)) for span in record["spans"]]


@pytest.fixture
def read_lines(read_back, tmp_path):
    return lambda *records: read_back(write_jsonl(tmp_path / "in.jsonl", records))


def test_spans_out_of_order_or_apart_stay_unchecked(read_lines):
    first, middle, last = RECORD["spans"]
    unordered, apart = read_lines(
        RECORD | {"spans": [last, first, middle]}, RECORD | {"spans": [last, first]}
    )
    assert verdicts(unordered) == [(*piece, False) for piece in PIECES]
    assert verdicts(apart) == [(*PIECES[0], False), ("ma ride.", None, False), (*PIECES[2], False)]


def test_one_theme_as_a_text(read_lines):
    (record,) = read_lines(coded(("Sì.", "confirmation", {"themes": "casa"})))
    assert record["spans"][0]["themes"] == ["casa"]


@pytest.mark.parametrize("new", ["[X]", "[NOME DI PERSONA]"])
@pytest.mark.parametrize("count", [1, -1], ids=["in the text alone", "everywhere"])
def test_a_name_replaced_in_an_editor_moves_the_spans(read_lines, read_back, new, count):
    audit = {"spans": [dict(RECORD["spans"][0]), RECORD["spans"][1] | {"end": 39}]}
    (whole,) = read_lines(RECORD | {"audit": audit})
    (record,) = read_lines(json.loads(json.dumps(whole).replace("Bianchi", new, count)))
    assert verdicts(record) == [(text.replace("Bianchi", new), x, False) for text, x in PIECES]
    assert [record["text"][a:b] for a, b, _ in cuts_and_labels(record["audit"]["spans"])] == [
        f"La signora {new} tace,",
        "ma ride. Ecco.",
    ]
    assert "found again" in read_back.said


def test_the_labs_own_output(read_back, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Testo", "Stralcio", "Repertorio", "Ads", "Alternative"])
    book.active.append(["Male! Si chiuda.", "Male!", "giudizio", "degrado", "giudizio: 61%\n"])
    book.active.append([None, "Si chiuda.", "prescrizione", "strade", "causa: 22%\n"])
    book.save(path := tmp_path / "lab.xlsx")
    (record,) = read_back(path)
    assert [span["themes"] for span in record["spans"]] == [["degrado"], ["strade"]]
    assert all(span["checked"] for span in record["spans"]) and "--as-suggestions" in read_back.said
    first, second = read_back(path, "--as-suggestions")[0]["spans"]
    assert (first["score"], first.get("checked"), second["checked"]) == (0.61, None, False)
    assert second["alternatives"] == [{"label": "cause_of_action", "score": 0.22}]


def test_a_column_filled_on_first_rows_is_the_records(open_review, read_back):
    review = open_review(RECORD, RECORD)
    review.type(2, zona="nord")
    review.type(5, zona="sud")
    records = read_back(review.save())
    assert [record["zona"] for record in records] == ["nord", "sud"]
    assert not any("fields" in span for record in records for span in record["spans"])


@pytest.fixture
def edited_csv(dialogic, read_back, tmp_path):
    def edit(record, change):
        path = tmp_path / "a.csv"
        dialogic("convert", write_jsonl(tmp_path / "in.jsonl", [record]), "-o", path)
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.reader(file))
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(change(rows))
        return read_back(path)[0]

    return edit


@pytest.mark.parametrize("row", [1, 2, 3])
def test_a_row_deleted_from_a_csv_is_gone(edited_csv, row):
    record = edited_csv(RECORD, lambda rows: rows[:row] + rows[row + 1 :])
    assert verdicts(record) == [(*piece, False) for piece in PIECES[: row - 1] + PIECES[row:]]


def test_a_span_shortened_in_a_csv_leaves_the_text_whole(edited_csv, read_back):
    record = edited_csv(
        coded(PIECES[0]), lambda rows: [rows[0], [*rows[1][:4], "La signora", *rows[1][5:]]]
    )
    assert record["text"] == PIECES[0][0] and "edit TESTO too" in read_back.said


def test_a_surveys_question_keeps_its_name_without_the_stamp(edited_csv):
    fields = {"question": "Come va?", "domanda": "Q1", "respondent": "R1"}
    record = edited_csv(RECORD | fields, lambda rows: [row[:-1] for row in rows])
    assert fields.items() <= record.items()
