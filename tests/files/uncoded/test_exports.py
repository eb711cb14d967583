"""A survey's export is the same table, however it was packed or saved again."""

import csv
import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

from dialogic.files.folders import Source
from dialogic.files.options import ReadOptions
from dialogic.files.preview import preview
from dialogic.files.sources import Unreviewed
from dialogic.files.text import read_lines
from dialogic.inference.errors import InputError

QUESTION = "Che cosa è cambiato, per lei?"
ANSWERS = [
    "Dormo meglio, ma mangio poco.",
    'Mi dicono "brava"; io però non ci credo.',
    "Esco di più la sera.\n\nE vedo gli amici.",
    "Niente di importante, per ora.",
]
ROWS = [
    ["Informazioni cronologiche", "Età", QUESTION],
    *([f"2026/04/0{at} 9:00:00", f"3{at}", text] for at, text in enumerate(ANSWERS, 1)),
]


def delimited(rows, delimiter=",", **options):
    csv.writer(out := io.StringIO(), delimiter=delimiter, lineterminator="\n", **options).writerows(
        rows
    )
    return out.getvalue()


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


def zipped(**members):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("__MACOSX/._a.csv", "x")
        for suffix, content in members.items():
            archive.writestr(f"export/a.{suffix}", content)
    return out.getvalue()


# As Italian Excel opens a comma file: a line in each row, cut at its semicolons.
ONE_COLUMN = [line.split(";") for line in delimited(ROWS).splitlines()]
SAVED = {
    "unicode.txt": lambda: delimited(ROWS, "\t").encode("utf-16"),
    "semicolons.txt": lambda: delimited(ROWS, ";").encode("cp1252"),
    "commas.txt": lambda: delimited(ROWS).encode(),
    "one_column.xlsx": lambda: workbook(ONE_COLUMN),
    "titled.xlsx": lambda: workbook([[None, "Risposte"], [], *([None, *x] for x in ONE_COLUMN)]),
    "one_column.csv": lambda: delimited([[*row, ""][:2] for row in ONE_COLUMN], ";").encode(
        "cp1252"
    ),
    "a.csv.zip": lambda: zipped(csv=delimited(ROWS).encode("utf-16")),
    "a.xlsx.zip": lambda: zipped(xlsx=workbook(ROWS)),
}


@pytest.mark.parametrize("name", SAVED)
def test_the_same_table(tmp_path, read, name):
    (path := tmp_path / name).write_bytes(SAVED[name]())
    records = read(path)
    assert [(x.question, x.text, x.fields["Età"]) for x in records] == [
        (QUESTION, text, age) for _, age, text in ROWS[1:]
    ]
    assert list(Unreviewed([Source(path, "")], ReadOptions())()) == records
    found = preview(path)
    assert (found.kind, found.text_columns, found.total) == ("table", [QUESTION], 4)


def test_one_column_of_answers_stays_one(tmp_path, read):
    (path := tmp_path / "a.xlsx").write_bytes(workbook([[QUESTION], [ANSWERS[0]], [ANSWERS[3]]]))
    assert [each.text for each in read(path)] == [ANSWERS[0], ANSWERS[3]]


def test_columns_beside_a_table_in_one_column_are_refused(tmp_path, refusal):
    (path := tmp_path / "a.xlsx").write_bytes(workbook([[row[0], "x"] for row in ONE_COLUMN]))
    assert refusal(path).code == "one_column"


def test_a_zip_of_several_files_names_them(tmp_path, refusal):
    (path := tmp_path / "a.zip").write_bytes(zipped(csv="x", txt="y"))
    assert "a.csv, a.txt" in str(refusal(path))


@pytest.mark.parametrize("columns", [("record_id", "vissuto"), ("Record ID", "risposta")])
def test_redcaps_record_is_the_respondent(tmp_path, read, columns):
    rows = [columns, *zip(["7", "7", "9", "9"], ANSWERS, strict=True)]
    (path := tmp_path / "a.csv").write_text(delimited(rows), encoding="utf-8")
    assert [each.fields["respondent"] for each in read(path)] == ["7", "7", "9", "9"]


WORDS = ["Calma", "Ansia", "Fatica", "Luce", "Noia", "Paura", "Attesa", "Vuoto", "Gioia", "Rabbia"]
WORDS += ["Sollievo", "Buio", "Speranza"]


@pytest.mark.parametrize(
    ("header", "kinds", "is_open"),
    [
        ("Descriva la terapia con una parola", 9, True),
        ("Che cosa le viene in mente?", 13, True),
        ("Come si sente oggi?", 13, True),
        ("Come si sente oggi?", 4, False),
        ("Quale di queste parole sceglie?", 9, False),
        ("In quale comune abita?", 13, False),
        ("Come si chiama?", 13, False),
    ],
)
def test_short_answers(tmp_path, read, header, kinds, is_open):
    rows = [
        [QUESTION, header],
        *([f"{ANSWERS[0][:-1]} da {n} mesi.", WORDS[n % kinds]] for n in range(30)),
    ]
    (path := tmp_path / "a.csv").write_text(delimited(rows), encoding="utf-8")
    assert (header in {each.question for each in read(path)}) == is_open


def test_no_file_stays_open_after_an_error(tmp_path, monkeypatch):
    rows = [f"{at},Va bene così." for at in range(20_000)]
    rows[300] = '300,"Va" bene'
    (path := tmp_path / "a.csv").write_text("\n".join(["id,testo", *rows]), encoding="utf-8")
    opened, open_path = [], Path.open

    def keeping(*arguments, **options):
        opened.append(open_path(*arguments, **options))
        return opened[-1]

    monkeypatch.setattr(Path, "open", keeping)
    with pytest.raises(InputError, match="row 302") as kept:  # its traceback holds the readers
        Unreviewed([Source(path, "")], ReadOptions())
    assert kept.value and opened and all(file.closed for file in opened)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_long_file_is_read_whole(tmp_path, encoding, end):
    lines = [f"{at} {'perché ' * (at % 40)}{end}" for at in range(2_500)]
    (path := tmp_path / "a.txt").write_bytes("".join(lines).encode(encoding))
    assert list(read_lines(path, encoding)) == lines
