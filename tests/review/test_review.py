"""Label, correct in a spreadsheet, and read back."""

import csv
import shutil
import subprocess

import openpyxl
import pytest
from support import awkward_texts, coded, cuts_and_labels, random_texts, read_jsonl, write_jsonl

from dialogic.corpus.coded import read_coded
from dialogic.review.layout import ORIGINALS_SHEET

LONG = "Una frase che non finisce 😷 mai, " * 1300 + "x" * 40_000


def suggested(piece, label, score):
    return piece, label, {"score": score, "alternatives": [{"label": "opinion", "score": 0.1}]}


@pytest.fixture
def read_back(dialogic, tmp_path):
    def read(path, *options):
        dialogic("convert", path, "-o", tmp_path / "back.jsonl", *options)
        return read_jsonl(tmp_path / "back.jsonl")

    return read


@pytest.fixture
def awkward(tmp_path):
    texts = [*awkward_texts(), *random_texts(40), LONG]
    records = [
        {"id": f"0{at}", "=nota": "-sì", "domanda": "@tu?", "text": text}
        for at, text in enumerate(texts)
    ]
    return write_jsonl(tmp_path / "in.jsonl", records)


class Review:
    """A workbook open in front of an analyst."""

    def __init__(self, path):
        self.path, self.book = path, openpyxl.load_workbook(path)
        self.sheet = self.book.active
        self.columns = {cell.value: cell.column for cell in self.sheet[1]}

    def type(self, row, **cells):
        for name, value in cells.items():
            self.sheet.cell(row, self.columns[name]).value = value

    def sort(self, name):
        rows = sorted(
            self.sheet.iter_rows(min_row=2, values_only=True),
            key=lambda row: row[self.columns[name] - 1] or 0,
        )
        self.sheet.delete_rows(2, len(rows))
        for row in rows:
            self.sheet.append(row)

    def save(self):
        self.book.save(self.path)
        return self.path


@pytest.fixture
def review(dialogic, tmp_path):
    records = [
        coded(
            suggested("Piove da giorni,", "description", 0.9),
            suggested("ma io esco. Che noia!", "comment", 0.2),
            età=30,
        ),
        coded(
            suggested("Forse no.", "possibility", 0.4),
            suggested("Chissà.", "non_answer", 0.3),
            età=41,
        ),
    ]
    dialogic(
        "convert", write_jsonl(tmp_path / "model.jsonl", records), "-o", tmp_path / "review.xlsx"
    )
    return Review(tmp_path / "review.xlsx")


def verdicts(record):
    return [(span["text"], span["label"], span.get("checked", False)) for span in record["spans"]]


@pytest.mark.parametrize("language", ["it", "en"])
@pytest.mark.parametrize("options", [[], ["--keep-spans"]])
def test_a_workbook_reads_back_exactly(
    dialogic, joint, label, read_back, awkward, tmp_path, language, options
):
    dialogic(
        "label",
        awkward,
        "-o",
        tmp_path / "a.xlsx",
        "--model",
        joint,
        "--language",
        language,
        *options,
    )
    assert read_back(tmp_path / "a.xlsx") == label(awkward, *options)
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert not [cell for row in sheet for cell in row if cell.data_type == "f"]
    assert (
        max(len(str(cell.value).encode("utf-16-le")) for row in sheet for cell in row) <= 2 * 32_767
    )


@pytest.mark.parametrize("suffix", [".csv", ".tsv"])
def test_delimited_files_read_back_and_hold_no_formula(
    dialogic, joint, label, read_back, awkward, tmp_path, suffix
):
    dialogic("label", awkward, "-o", path := tmp_path / f"a{suffix}", "--model", joint)
    for found, expected in zip(read_back(path), label(awkward), strict=True):
        assert cuts_and_labels(found.pop("spans")) == cuts_and_labels(expected.pop("spans"))
        assert found == expected
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file, delimiter="," if suffix == ".csv" else "\t"))
    assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@\t\r"))]


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_loses_nothing(dialogic, joint, label, read_back, awkward, review, tmp_path):
    dialogic("label", awkward, "-o", tmp_path / "a.xlsx", "--model", joint)
    review.type(3, DENOMINAZIONE="giudizio", TEMI="meteo")
    corrected = read_back(review.save())
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        "xlsx",
        "--outdir",
        "saved",
        "a.xlsx",
        "review.xlsx",
    ]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=300)
    assert read_back(tmp_path / "saved" / "a.xlsx") == label(awkward)
    assert read_back(tmp_path / "saved" / "review.xlsx") == corrected


def test_what_the_analyst_sees(review):
    row = {name: review.sheet.cell(3, column) for name, column in review.columns.items()}
    shown = [
        row[name].value
        for name in (
            "RECORD",
            "POSIZIONE",
            "SUGGERIMENTO",
            "CONFIDENZA",
            "DUBBIO",
            "ALTERNATIVE",
            "età",
        )
    ]
    assert shown == [1, 2, "commento", 0.2, "?", "opinione 10%", 30]
    assert (
        row["DENOMINAZIONE"].fill.fgColor.rgb
        != review.sheet.cell(2, row["DENOMINAZIONE"].column).fill.fgColor.rgb
    )
    (dropdown,) = (
        each
        for each in review.sheet.data_validations.dataValidation
        if row["DENOMINAZIONE"].coordinate in each
    )
    ((sheet, cells),) = review.book.defined_names[dropdown.formula1].destinations
    assert len({cell.value for (cell,) in review.book[sheet][cells]}) == 24


def test_corrections_survive_sorting_and_converting(review, read_back, dialogic, tmp_path):
    review.type(2, CONTROLLATO="Sì", TEMI="meteo; noia")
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
    assert (second["età"], verdicts(second)) == (41, [("Forse no. Chissà.", "non_answer", True)])
    for name in ("again.xlsx", "again.csv"):
        dialogic("convert", review.path, "-o", tmp_path / name, "--language", "en")
        assert [record["spans"] for record in read_back(tmp_path / name)] == [
            first["spans"],
            second["spans"],
        ]


def test_a_note_stays_with_its_row(review, read_back):
    review.sheet.cell(1, len(review.columns) + 1, "nota")
    review.sheet.cell(3, len(review.columns) + 1, "da ridiscutere")
    assert [span.get("fields") for span in read_back(review.save())[0]["spans"]] == [
        None,
        {"nota": "da ridiscutere"},
    ]


def test_text_outlives_a_retyped_or_deleted_row(review, dialogic, tmp_path):
    review.type(2, STRALCIO="piove da gorni")
    review.sheet.delete_rows(5)
    assert (
        "original wording is kept"
        in dialogic("convert", review.save(), "-o", tmp_path / "b.jsonl").err
    )
    first, second = read_jsonl(tmp_path / "b.jsonl")
    assert first["spans"][0]["text"] == "Piove da giorni,"
    assert verdicts(second) == [("Forse no.", "possibility", False), ("Chissà.", None, False)]


def test_the_coding_sheet_alone_is_enough(review, read_back):
    expected = [verdicts(record) for record in read_back(review.path)]
    del review.book[ORIGINALS_SHEET]
    assert [verdicts(record) for record in read_back(review.save())] == expected


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (
            {"DENOMINAZIONE": "sancre"},
            'row 3: "sancre" is not a repertoire. Did you mean "sancire"?',
        ),
        ({"DENOMINAZIONE": "ironia"}, "--extra-labels"),
        ({"STRALCIO": "Tutta un'altra cosa"}, "is not in the text of record 1"),
        ({"CONTROLLATO": "forse"}, "Use sì or no"),
        ({"RECORD": 99}, "no record 99"),
        ({"DENOMINAZIONE": "\x9b2Jboh"}, '"\\x9b2Jboh" is not a repertoire'),
    ],
)
def test_mistakes_are_named(review, dialogic, tmp_path, cells, message):
    review.type(3, **cells)
    assert message in dialogic("convert", review.save(), "-o", tmp_path / "b.jsonl", status=2).err


def test_extra_labels(review, read_back):
    review.type(3, DENOMINAZIONE="Ironia")
    span = read_back(review.save(), "--extra-labels", "ironia")[0]["spans"][1]
    assert (span["label"], span["family"]) == ("ironia", "other")


def test_a_newer_format_is_refused(review, dialogic, tmp_path):
    cell = review.book[ORIGINALS_SHEET]["A1"]
    cell.value = cell.value.replace('"format_version": 1', '"format_version": 2')
    assert (
        "Upgrade dialogic"
        in dialogic("convert", review.save(), "-o", tmp_path / "b.jsonl", status=2).err
    )


def test_columns_named_like_ours_are_kept(dialogic, joint, read_back, tmp_path):
    fields = {"Posizione": "capo", "temi": ["a"], "grande": 10**20, "vero": True, "": "senza nome"}
    source = write_jsonl(tmp_path / "in.jsonl", [{**fields, "text": "Ciao"}])
    dialogic("label", source, "-o", tmp_path / "a.xlsx", "--model", joint)
    assert fields.items() <= read_back(tmp_path / "a.xlsx")[0].items()


def test_all_of_hyperion_reads_back_unchanged(dialogic, word_level_joint, label, corpora, tmp_path):
    texts = [{"text": record.text} for record in read_coded(corpora / "hyperion.xlsx").records]
    expected = label(write_jsonl(tmp_path / "in.jsonl", texts), "--model", word_level_joint)
    dialogic("convert", tmp_path / "labelled.jsonl", "-o", tmp_path / "a.xlsx")
    found = read_coded(tmp_path / "a.xlsx").records
    assert sum(len(record.spans) for record in found) > 1.5 * len(found) > 22_000
    assert [{"text": record.text, "spans": record.spans} for record in found] == expected
