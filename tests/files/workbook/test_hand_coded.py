"""A file coded by hand comes in whole, however little of it is coded, and by however many."""

import csv
import random

import openpyxl
import pytest
from support import assert_contract

from dialogic.corpus.reading import read_corpus
from dialogic.files.options import ReadOptions
from dialogic.files.sources import read_files
from dialogic.inference.errors import InputError
from dialogic.operations.importing import Upload, preview_upload

HEADER = ["TESTO", "STRALCIO", "DENOMINAZIONE"]
TEXT = "Il parco è curato. Va bene. Servono altre panchine vicino alla fontana, però costano."


@pytest.fixture(params=[".xlsx", ".csv"])
def saved(request, tmp_path):
    def save(*rows):
        path = tmp_path / f"coded{request.param}"
        if request.param == ".csv":
            with path.open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows(rows)
        else:
            book = openpyxl.Workbook()
            for row in rows:
                book.active.append([cell or None for cell in row])
            book.save(path)
        return path

    return save


def pairs(record):
    return [(span["text"], span["label"]) for span in record["spans"]]


def test_what_is_not_coded_comes_in_to_be_coded(saved, read_back):
    path = saved(
        HEADER,
        [TEXT, "Il parco è curato.", "giudizio"],
        ["", "Servono altre panchine vicino alla fontana,", "prescrizione"],
        ["Non so", "", ""],
        ["Non so", "", ""],
        ["Mai.", "", "sancire"],
    )
    records = read_back(path)
    assert [record["text"] for record in records] == [TEXT, "Non so", "Non so", "Mai."]
    assert pairs(records[0]) == [
        ("Il parco è curato.", "judgment"),
        ("Va bene.", None),
        ("Servono altre panchine vicino alla fontana,", "prescription"),
        ("però costano.", None),
    ]
    assert pairs(records[1]) == [("Non so", None)]
    assert pairs(records[3]) == [("Mai.", "certify_reality")]


def test_training_still_gets_only_what_is_coded(saved):
    path = saved(HEADER, [TEXT, "Il parco è curato.", "giudizio"], ["Non so", "", ""])
    (coded,) = read_corpus(path).texts
    assert (coded.text, coded.original) == ("Il parco è curato.", TEXT)


def test_a_span_that_is_not_in_its_text_is_kept_as_a_note(saved, read_back):
    path = saved(HEADER, ["Piove.", "Piove.", "descrizione"], ["", "Domani esco", "previsione"])
    (record,) = read_back(path)
    assert (record["text"], record["spans"][0]["note"]) == ("Piove.", "+ previsione: Domani esco")
    assert "Domani esco" in read_back.said


def test_a_row_that_was_copied_down_is_one_span(saved, read_back):
    path = saved([*HEADER, "zona"], ["Piove.", "Piove.", "causa", ""], ["", "Piove.", "causa", ""])
    (record,) = read_back(path)
    assert pairs(record) == [("Piove.", "cause_of_action")]
    assert "note" not in record["spans"][0]
    assert "zona" not in record


def test_any_choice_of_sentences_leaves_the_texts_whole(saved, read_back):
    generator, rows, expected = random.Random(0), [], []
    for number in range(60):
        sentences = [f"Frase {number} {word}." for word in ("prima", "seconda", "terza", "ultima")]
        chosen = [each for each in sentences if generator.random() < 0.5]
        expected.append((text := generator.choice([" ", "\n"]).join(sentences), chosen))
        for at, piece in enumerate(chosen or [""]):
            rows.append(["" if at else text, piece, piece and "commento"])
    for record, (text, chosen) in zip(read_back(saved(HEADER, *rows)), expected, strict=True):
        assert_contract(text, record["spans"])
        assert [span["text"] for span in record["spans"] if span.get("checked")] == chosen


def test_a_sheet_that_nobody_has_begun_comes_in_too(read_back, tmp_path):
    book = openpyxl.Workbook()
    for row in (HEADER, ["Piove.", "Piove.", "descrizione"]):
        book.active.append(row)
    later = book.create_sheet("Da fare")
    for row in (["TESTO"], ["Piove."], ["Nevica."]):
        later.append(row)
    book.save(path := tmp_path / "coded.xlsx")
    assert list(map(pairs, read_back(path))) == [[("Piove.", "description")], [("Nevica.", None)]]


CODERS = ["DENOMINAZIONE SENIOR", "DENOMINAZIONE JUNIOR"]
REVIEWED = (
    ["TESTO", "DIVISIONE STRALCIO JUNIOR", "DIVISIONE STRALCI SENIOR", *CODERS],
    ["Piove, e resto qui.", "Piove,", "Piove, e resto qui.", "causa", "descrizione"],
    ["", "e resto qui.", "", "", "commento"],
    ["Forse.", "Forse.", "", "possibilità", "non risposta"],
)


def test_each_coder_has_her_own_cuts(saved, read_back):
    path = saved(*REVIEWED)
    assert list(map(pairs, read_back(path, "--label-column", "denominazione senior"))) == [
        [("Piove, e resto qui.", "cause_of_action")],
        [("Forse.", "possibility")],
    ]
    assert list(map(pairs, read_back(path, "--label-column", "DENOMINAZIONE JUNIOR"))) == [
        [("Piove,", "description"), ("e resto qui.", "comment")],
        [("Forse.", "non_answer")],
    ]


def test_a_merged_cell_is_one_span(read_back, tmp_path):
    book = openpyxl.Workbook()
    for row in REVIEWED:
        book.active.append([cell or None for cell in row])
    for column in "ACD":
        book.active.merge_cells(f"{column}2:{column}3")
    book.save(path := tmp_path / "coded.xlsx")
    first, _ = read_back(path, "--label-column", CODERS[0])
    assert pairs(first) == [("Piove, e resto qui.", "cause_of_action")]
    assert "note" not in first["spans"][0]


@pytest.mark.parametrize(
    "header",
    [
        ["TESTO", "STRALCIO", "DENOMINAZIONE", "DENOMINAZIONE B"],
        ["TESTO", "STRALCIO", "Anna", "Marco"],
        ["TESTO", "id", "Repertorio 1", "Repertorio 2"],
    ],
)
def test_two_columns_of_labels_ask_which_to_take(dialogic, saved, read_back, tmp_path, header):
    labels = ["causa", "opinione", "commento", "sancire"]
    rows = [[f"Testo {at}.", f"Testo {at}.", labels[at], labels[at + 1]] for at in range(3)]
    path = saved(header, *rows)
    for command in ("convert", "label"):
        said = dialogic(command, path, "-o", tmp_path / "out.jsonl", status=2).err
        assert "--label-column" in said
        assert header[3] in said
    first = read_back(path, "--label-column", header[3])[0]
    assert (pairs(first), first[header[2]]) == ([("Testo 0.", "opinion")], "causa")


def test_the_preview_offers_the_coders(saved):
    path = saved(*REVIEWED)
    upload, columns = Upload(path.name, path.read_bytes()), CODERS
    found, coding = preview_upload(upload, ReadOptions())
    assert (bool(found.problem), coding.label_columns) == (True, columns)
    found, coding = preview_upload(upload, ReadOptions(label_column=columns[1]))
    assert (found.total, coding.checked, coding.label_columns) == (2, 3, columns)


@pytest.mark.parametrize("has_spans", [True, False])
def test_columns_named_after_their_coders_are_no_plain_fields(saved, has_spans):
    labels = ["sancire"] * 3 if has_spans else ["sancire", "causa", "opinione"]
    rows = [[f"Testo {at}."] * (1 + has_spans) + [x, x] for at, x in enumerate(labels)]
    path = saved([*HEADER[: 1 + has_spans], "Anna", "Luca"], *rows)
    with pytest.raises(InputError, match='several coders: "Anna", "Luca"'):
        read_files([path])
    records = read_files([path], ReadOptions(label_column="Luca")).records
    assert (len(records), records[0].spans[0]["label"]) == (3, "certify_reality")


def test_a_label_column_that_is_not_there_is_refused(saved, dialogic, tmp_path):
    flags = "--label-column", "Nessuno", "-o", tmp_path / "out.jsonl"
    assert 'no column "Nessuno"' in dialogic("label", saved(*REVIEWED), *flags, status=2).err


def test_a_label_that_is_no_repertoire_stays_as_a_note(saved):
    path = saved(
        HEADER, ["Piove. Resto qui.", "Piove.", "Descrizone"], [None, "Resto qui.", "causa"]
    )
    first, second = read_files([path]).records[0].spans
    assert (first["label"], first["note"], "note" in second) == (None, "Descrizone", False)
