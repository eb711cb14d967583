"""Correct a workbook in a spreadsheet, and read it back."""

import csv
import datetime
import json
import random
from zipfile import ZipFile

import openpyxl
import pytest
from support import ROOT, assert_contract, coded, cuts_and_labels, read_jsonl, write_jsonl

from dialogic.files.coded import read_coded
from dialogic.files.workbook.layout import HIDDEN_SHEET
from dialogic.files.writing import check_fits
from dialogic.inference.errors import InputError
from dialogic.messages import PageWording
from dialogic.notices import collect_notices
from dialogic.records import Record

GUESS = {"score": 0.4}
NAMED = coded(
    ("La signora Bianchi ha ragione,", "opinion", GUESS),
    ("abita in via Verdi.", "description", GUESS | {"checked": True}),
    ("Lo dice anche Ugo.", "certify_reality", GUESS),
    email="ada@example.org",
    domanda="Chi conosce?",
)
FORMAT_1 = ROOT / "tests" / "released" / "479e1d7" / "review.xlsx"


def verdicts(record):
    return [(span["text"], span["label"], span.get("checked", False)) for span in record["spans"]]


def cuts(record):
    return [span.get("cut") for span in record["spans"]]


def unpacked(path):
    with ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist())).decode()


def test_what_the_analyst_sees(review):
    row = {name: review.sheet.cell(3, column) for name, column in review.columns.items()}
    names = "RECORD", "POSIZIONE", "SUGGERIMENTO", "CONFIDENZA", "DUBBIO", "ALTERNATIVE", "età"
    assert [row[name].value for name in names] == [1, 2, "commento", 0.2, "?", "opinione 10%", 30]
    assert list(row)[-2:] == ["FAMIGLIA SUGGERITA", "età"]
    label = row["DENOMINAZIONE"]
    assert label.fill.fgColor.rgb != review.sheet.cell(2, label.column).fill.fgColor.rgb
    rules = review.sheet.data_validations.dataValidation
    (dropdown,) = (each for each in rules if label.coordinate in each)
    ((sheet, cells),) = review.book.defined_names[dropdown.formula1].destinations
    assert len({cell.value for (cell,) in review.book[sheet][cells]}) == 24


def test_corrections_survive_sorting_and_converting(review, read_back, dialogic, tmp_path):
    review.type(2, CONTROLLATO="Sì", ARCIPELAGHI="meteo; noia")
    review.type(3, STRALCIO="ma io esco.", DENOMINAZIONE="CONTRAPPOSIZIONE")
    review.sheet.insert_rows(4)
    review.type(4, STRALCIO="Che noia!", DENOMINAZIONE="commento")
    review.type(6, STRALCIO="Forse no. Chissà.", CONTROLLATO="x")
    review.sheet.delete_rows(5)
    review.sort("CONFIDENZA")
    first, second = read_back(review.save())
    assert verdicts(first) == [
        ("Piove da giorni,", "description", True),
        ("ma io esco.", "contraposition", True),
        ("Che noia!", "comment", True),
    ]
    assert first["età"] == 30
    assert first["spans"][0]["themes"] == ["meteo", "noia"]
    assert first["spans"][1]["suggestion"] == {"label": "comment", "score": 0.2}
    assert (second["età"], second["domanda"]) == (41, "Come va?")
    assert verdicts(second) == [("Forse no. Chissà.", "non_answer", True)]
    assert (cuts(first), cuts(second)) == ([None, "person", "person"], ["person"])
    for name in ("again.xlsx", "again.csv"):
        dialogic("convert", review.path, "-o", tmp_path / name, "--language", "en")
        assert [each["spans"] for each in read_back(tmp_path / name)] == [
            first["spans"],
            second["spans"],
        ]


def test_a_moved_cut_is_a_persons_and_checks_nothing(review, read_back):
    review.type(2, STRALCIO="Piove da giorni, ma io esco.")
    review.type(3, STRALCIO="Che noia!")
    first, second = read_back(review.save())
    assert (cuts(first), cuts(second)) == (["person", "person"], [None, None])
    assert not any(checked for _, _, checked in verdicts(first))


def test_a_split_that_leaves_the_first_row_whole(review, read_back):
    review.sheet.insert_rows(4)
    review.type(4, STRALCIO="che noia", DENOMINAZIONE="giudizio")
    assert verdicts(read_back(review.save())[0])[1:] == [
        ("ma io esco.", "comment", False),
        ("Che noia!", "judgment", True),
    ]


def test_a_note_stays_with_its_row(review, read_back):
    review.type(2, nota="da ridiscutere")
    first, _ = read_back(review.save())
    assert [span.get("fields") for span in first["spans"]] == [{"nota": "da ridiscutere"}, None]
    assert "nota" not in first


def test_a_column_filled_on_first_rows_is_the_records(review, read_back):
    review.type(2, zona="nord")
    review.type(4, zona="sud")
    records = read_back(review.save())
    assert [record["zona"] for record in records] == ["nord", "sud"]
    assert not any("fields" in span for record in records for span in record["spans"])


def test_a_second_label_column_keeps_its_name(review, read_back, dialogic, reopen, tmp_path):
    seconds = ["causa", "giudizio", "commento", "commento"]
    for row, label in enumerate(seconds, 2):
        review.type(row, **{"DENOMINAZIONE B": label})
    dialogic("convert", review.save(), "-o", tmp_path / "again.xlsx")
    again = reopen(tmp_path / "again.xlsx").sheet
    assert [row[-1] for row in again.values] == ["DENOMINAZIONE B", *seconds]


def test_the_hidden_sheet_holds_no_text_and_no_field(open_review):
    awkward = coded(("Scrive\tBruno\r\nda Padova", "comment", {"note": "chiamare\x0bCarla"}))
    review = open_review(NAMED, awkward | {"parenti": ["Dario"], "lungo": "Elsa " * 9000})
    hidden = "".join(cell for row in review.book[HIDDEN_SHEET].values for cell in row if cell)
    for word in ("Bianchi", "example", "conosce", "Bruno", "Carla", "Dario", "Elsa"):
        assert word not in hidden


def test_names_replaced_in_the_sheet_stay_replaced(open_review, read_back, dialogic, tmp_path):
    review = open_review(NAMED)
    review.replace("Bianchi", "[NOME]")
    review.replace("via Verdi", "[INDIRIZZO]")
    review.sheet.delete_cols(review.columns["email"])
    (record,) = read_back(review.save())
    assert verdicts(record) == [
        ("La signora [NOME] ha ragione,", "opinion", False),
        ("abita in [INDIRIZZO].", "description", True),
        ("Lo dice anche Ugo.", "certify_reality", False),
    ]
    assert cuts(record) == [None] * 3 and "cell" not in read_back.said
    dialogic("convert", review.path, "-o", tmp_path / "shared.xlsx")
    for content in (json.dumps(record), unpacked(review.path), unpacked(tmp_path / "shared.xlsx")):
        assert not any(word in content for word in ("Bianchi", "Verdi", "ada@"))


def test_format_1_brings_nothing_back(reopen, read_back, tmp_path):
    (path := tmp_path / "old.xlsx").write_bytes(FORMAT_1.read_bytes())
    review = reopen(path)
    review.replace("nevica", "[X]")
    review.sheet.delete_cols(review.columns["id"])
    review.sheet.delete_rows(4)
    (record,) = read_back(review.save())
    assert "id" not in record and "nevica" not in json.dumps(record)
    assert [checked for _, _, checked in verdicts(record)] == [False, True]


@pytest.mark.parametrize(
    ("old", "new", "row"),
    [
        ("Bianchi", "[NOME]", 0),
        ("La signora Bianchi", "[X]", 0),
        ("abita in via Verdi.", "[OMISSIS]", 1),
        ("Ugo", "un vicino di casa", 2),
    ],
)
def test_one_of_the_two_cells_edited(open_review, read_back, reopen, old, new, row):
    review = open_review(NAMED)
    expected = verdicts(read_back(review.path)[0])
    other = reopen(review.path)
    review.replace(old, new, "STRALCIO")
    (record,) = read_back(review.save())
    assert verdicts(record) == expected and cuts(record) == [None] * 3
    assert f"cell E{row + 2}: STRALCIO differs" in read_back.said
    assert "edit TESTO too" in read_back.said

    other.replace(old, new, "TESTO")
    (record,) = read_back(other.save())
    assert verdicts(record) == [(text.replace(old, new), *rest) for text, *rest in expected]
    assert cuts(record) == [None] * 3 and f"cell E{row + 2}" in read_back.said


def test_a_sentence_taken_out_of_the_text_loses_its_row(open_review, read_back):
    review = open_review(NAMED)
    review.replace(" abita in via Verdi.", "", "TESTO")
    (record,) = read_back(review.save())
    assert [span["label"] for span in record["spans"]] == ["opinion", "certify_reality"]
    assert "Verdi" not in json.dumps(record) and "row is left out" in read_back.said


@pytest.mark.parametrize("row", [0, 1, 2])
def test_a_deleted_row_is_gone(open_review, read_back, row):
    review = open_review(NAMED)
    kept = verdicts(read_back(review.path)[0])
    del kept[row]
    review.sheet.delete_rows(row + 2)
    (record,) = read_back(review.save())
    assert verdicts(record) == kept and cuts(record) == [None, None]
    assert record["text"] == " ".join(text for text, _, _ in kept)
    assert ("its question" if row == 0 else "was deleted") in read_back.said


def test_words_cut_from_a_span_alone_stay_in_the_text(review, read_back):
    review.type(3, STRALCIO="ma io esco.")
    assert verdicts(read_back(review.save())[0])[-1] == ("Che noia!", None, False)
    assert "edit TESTO too" in read_back.said


def test_a_typo_mended_in_a_joined_row_deletes_nothing(review, read_back):
    review.type(2, STRALCIO="Piove da giorni, ma io esco. Che gioia!")
    review.sheet.delete_rows(3)
    first, _ = read_back(review.save())
    assert verdicts(first) == [("Piove da giorni, ma io esco. Che noia!", "description", False)]


def test_the_audit_follows_an_edited_text(open_review, read_back):
    machine = [(0, 18, "comment"), (19, 50, "judgment"), (51, 69, "opinion")]
    spans = [dict(zip(("start", "end", "label"), each, strict=True)) for each in machine]
    review = open_review(NAMED | {"audit": {"spans": spans}})
    assert [cell.value for cell in review.sheet["N"]] == ["CAMPIONE", "sì", "sì", "sì"]
    review.replace("Bianchi", "[X]")
    review.sheet.delete_rows(4)
    (record,) = read_back(review.save())
    assert [(record["text"][a:b], c) for a, b, c in cuts_and_labels(record["audit"]["spans"])] == [
        ("La signora [X]", "comment"),
        ("ha ragione, abita in via Verdi.", "judgment"),
    ]


def test_an_analysts_own_sample_column_is_a_field(review, read_back):
    for row in range(2, 6):
        review.type(row, CAMPIONE="B")
    first, _ = read_back(review.save())
    assert first["CAMPIONE"] == "B" and "audit" not in first


@pytest.mark.parametrize("suffix", [".xlsx", ".csv"])
@pytest.mark.parametrize("change", ["rename", "delete"])
def test_no_column_checks_or_unchecks_silently(review, reopen, tmp_path, suffix, change):
    review.type(2, CONTROLLATO="sì")
    review.type(3, DENOMINAZIONE="giudizio")
    review.save()
    refused = set()
    for name, column in review.columns.items():
        copy = reopen(review.path)
        if change == "rename":
            copy.sheet.cell(1, column, "Visto")
        else:
            copy.sheet.delete_cols(column)
        copy.book.save(tmp_path / "changed.xlsx")
        with (tmp_path / "changed.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(copy.sheet.values)
        try:
            records = read_coded(tmp_path / f"changed{suffix}").records
        except InputError as error:
            assert f"the column {name} is missing" in str(error)
            assert name in PageWording("it")(*error.args)
            refused.add(name)
            continue
        checks = [span.get("checked", False) for record in records for span in record.spans]
        assert checks == [True, True, False, False]
    assert refused == {"RECORD", "STRALCIO", "DENOMINAZIONE", "CONTROLLATO", "SUGGERIMENTO"}


def test_an_emptied_suggestion_checks_nothing(review, read_back, dialogic, tmp_path):
    review.type(2, SUGGERIMENTO=None)
    assert not verdicts(read_back(review.save())[0])[0][2]
    del review.book[HIDDEN_SHEET]
    said = dialogic("convert", review.save(), "-o", tmp_path / "b.jsonl", status=2).err
    assert "row 2: SUGGERIMENTO is empty" in said


def test_the_coding_sheet_alone_is_enough(review, read_back):
    expected = read_back(review.path)
    del review.book[HIDDEN_SHEET]
    assert read_back(review.save()) == expected


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"DENOMINAZIONE": "sancre"}, 'row 3: "sancre" is not a repertoire. Did you mean "sancire'),
        ({"DENOMINAZIONE": "ironia"}, "--extra-labels"),
        ({"CONTROLLATO": "forse"}, "Type yes or no"),
        ({"RECORD": 99}, '"99" in RECORD is not the number of a text'),
        ({"RECORD": "uno"}, '"uno" in RECORD is not the number of a text'),
        ({"DENOMINAZIONE": "\x9b2Jboh"}, '"\\x9b2Jboh" is not a repertoire'),
    ],
)
def test_mistakes_are_named(review, dialogic, tmp_path, cells, message):
    review.type(3, **cells)
    assert message in dialogic("convert", review.save(), "-o", tmp_path / "b.jsonl", status=2).err


def test_a_foreign_row_is_refused(review, dialogic, tmp_path):
    review.type(6, RECORD=2, STRALCIO="Tutta un'altra cosa", DENOMINAZIONE="causa")
    said = dialogic("convert", review.save(), "-o", tmp_path / "b.jsonl", status=2).err
    assert "is not in the text of record 2" in said


def test_extra_labels(review, read_back):
    review.type(3, DENOMINAZIONE="Ironia")
    span = read_back(review.save(), "--extra-labels", "ironia")[0]["spans"][1]
    assert (span["label"], span["family"]) == ("ironia", "other")


def test_a_newer_format_is_refused(review, dialogic, tmp_path):
    cell = review.book[HIDDEN_SHEET]["A1"]
    cell.value = cell.value.replace('"format_version": 2', '"format_version": 3')
    said = dialogic("convert", review.save(), "-o", tmp_path / "b.jsonl", status=2).err
    assert "Upgrade dialogic" in said


def test_dates_go_back_as_dates(open_review, read_back):
    fields = {"giorno": "2026-03-01", "ora": "2026-03-01 09:05:12", "codice": "2026-13-01"}
    review = open_review(coded(("2026-03-02", "comment"), **fields))
    assert [review.sheet.cell(2, review.columns[name]).value for name in ("TESTO", *fields)] == [
        "2026-03-02",
        datetime.datetime(2026, 3, 1),
        datetime.datetime(2026, 3, 1, 9, 5, 12),
        "2026-13-01",
    ]
    assert fields.items() <= read_back(review.path)[0].items()


def test_long_cells_go_on_and_can_be_edited_there(open_review, read_back):
    lines = "\n".join(f"riga {number}" for number in range(700)) + " di Ugo"
    review = open_review(coded((lines, "comment", GUESS), lettera=lines))
    cells = [cell for row in review.sheet.values for cell in row if isinstance(cell, str)]
    assert max(cell.count("\n") for cell in cells) == 253
    review.replace("Ugo", "[NOME]")
    (record,) = read_back(review.save())
    assert record["text"] == record["lettera"] == lines.replace("Ugo", "[NOME]")
    assert len(record["spans"]) == 1


def test_excels_limits_are_checked_before_the_work(dialogic, tmp_path):
    many = (Record("Parola. " * 250_000) for _ in range(200))
    with pytest.raises(InputError, match="a sheet holds 1,048,576"):
        check_fits(tmp_path / "a.xlsx", many)
    wide = coded(("Sì.", "confirmation"), **{f"c{at}": at for at in range(16_380)})
    source = write_jsonl(tmp_path / "wide.jsonl", [wide])
    assert "holds 16,384" in dialogic("convert", source, "-o", tmp_path / "a.xlsx", status=2).err
    assert list(tmp_path.iterdir()) == [source]


@pytest.mark.slow
def test_any_edits_give_a_partition_or_one_message(open_review, reopen, tmp_path):
    audit = {"spans": [{"start": 0, "end": 69, "label": "comment"}]}
    repeated = coded(*[("No.", "opinion", GUESS)] * 3, ("!!!", "comment", GUESS))
    source = open_review(NAMED | {"audit": audit}, repeated, NAMED).path
    generator = random.Random(0)
    typed = [None, "", "No.", "Ugo.", "[X] ha ragione, abita", "?", 2, 1.5, NAMED["text"][9:]]
    read = 0
    for _ in range(120):
        review = reopen(source)
        for _ in range(generator.randint(1, 4)):
            row = generator.randint(2, 11)
            action = generator.choice(["delete", "insert", "STRALCIO", "TESTO", "POSIZIONE"])
            if action == "delete":
                review.sheet.delete_rows(row)
            elif action == "insert":
                review.sheet.insert_rows(row)
                review.type(row, STRALCIO=generator.choice(typed))
            else:
                review.type(row, **{action: generator.choice(typed)})
        if generator.random() < 0.3:
            del review.book[HIDDEN_SHEET]
        review.book.save(tmp_path / "edited.xlsx")
        with collect_notices() as problems:
            try:
                records = read_coded(tmp_path / "edited.xlsx").records
            except InputError as error:
                problems.append(error)
                records = []
        read += bool(records)
        for record in records:
            assert_contract(record.text, record.spans)
            for span in record.audit["spans"] if record.audit else ():
                assert 0 <= span["start"] < span["end"] <= len(record.text)
        for problem in problems:
            italian, english = (PageWording(language)(*problem.args) for language in ("it", "en"))
            assert italian != english and "--" not in english
    assert read > 60


@pytest.mark.slow
def test_a_real_corpus_reads_back_unchanged(dialogic, corpora, read_back, tmp_path):
    dialogic("convert", corpora / "interviews.xlsx", "-o", tmp_path / "a.jsonl")
    dialogic("convert", tmp_path / "a.jsonl", "-o", tmp_path / "a.xlsx")
    assert read_back(tmp_path / "a.xlsx") == read_jsonl(tmp_path / "a.jsonl")
    assert openpyxl.load_workbook(tmp_path / "a.xlsx", read_only=True).active.max_row > 5_900
