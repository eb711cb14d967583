"""Files as people really save them."""

import csv
import datetime
import io
import json
import zipfile

import docx
import openpyxl
import pytest
from support import write_jsonl

from dialogic.files import limits
from dialogic.files.uncoded import read_records

TEXTS = ["Però è così; davvero, sì", "N/A", "007", 'Ha detto "mai" – l’ho sentito']
ROWS = [[f"r{at}", "Come va?", text] for at, text in enumerate(TEXTS)]
HEADER = ["id", "Domanda", "Testo"]
ENCODINGS = ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be"]
LAYOUTS = {
    "clean": [HEADER, *ROWS],
    "capitals": [["id", "DOMANDA ", " TESTO"], *ROWS],
    "english": [["id", "question", "Answer"], *ROWS],
    "empty rows": [[], HEADER, [], *ROWS[:2], ["", "", ""], *ROWS[2:], [], []],
    "title": [["Risposte"], ["Indagine di marzo, prima parte"], [], HEADER, *ROWS],
}


def save(path, rows, delimiter=",", encoding="utf-8", merge=()):
    if path.suffix.lower() == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for area in merge:
            book.active.merge_cells(area)
        book.save(path)
    else:
        buffer = io.StringIO()
        csv.writer(buffer, delimiter=delimiter).writerows(rows)
        path.write_bytes(buffer.getvalue().encode(encoding))
    return path


def rows_of(path):
    return [[each.fields["id"], each.question, each.text] for each in read_records(path)]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("A.CSV", ";"), ("a.tsv", "\t")])
def test_delimited_forms(tmp_path, layout, encoding, name, delimiter):
    assert rows_of(save(tmp_path / name, LAYOUTS[layout], delimiter, encoding)) == ROWS


@pytest.mark.parametrize("layout", LAYOUTS)
def test_workbook_forms(tmp_path, layout):
    assert rows_of(save(tmp_path / "A.XLSX", LAYOUTS[layout])) == ROWS


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\n\n"])
def test_text_and_jsonl_forms(tmp_path, encoding, newline):
    (tmp_path / "a.TXT").write_bytes(newline.join(TEXTS).encode(encoding))
    lines = (json.dumps(dict(zip(HEADER, row, strict=True)), ensure_ascii=False) for row in ROWS)
    (tmp_path / "a.jsonl").write_bytes(newline.join(lines).encode(encoding))
    assert [each.text for each in read_records(tmp_path / "a.TXT")] == TEXTS
    assert rows_of(tmp_path / "a.jsonl") == ROWS


def test_merged_cells(tmp_path):
    rows = [["Indagine"], HEADER, ["a", "Come va?", "Bene"], ["b", None, "Male"], ["c", None, None]]
    path = save(tmp_path / "a.xlsx", rows, merge=["A1:C1", "B3:B5", "C4:C5"])
    assert rows_of(path) == [
        ["a", "Come va?", "Bene"],
        ["b", "Come va?", "Male"],
        ["c", "Come va?", ""],
    ]


def test_cells_read_as_they_are_shown(tmp_path):
    book = openpyxl.Workbook()
    for value in (
        "Testo",
        7,
        0.5,
        datetime.datetime(2024, 3, 1),
        "=) bene",
        "a_x000B_b",
        "_x005F_x0041_",
        12,
    ):
        book.active.append([value])
    book.active["A2"].number_format, book.active["A3"].number_format = "000", "0%"
    book.save(tmp_path / "a.xlsx")
    expected = ["007", "50%", "2024-03-01", "=) bene", "a\vb", "_x0041_", "12"]
    assert [each.text for each in read_records(tmp_path / "a.xlsx")] == expected


def test_sheets(tmp_path, label, dialogic):
    book = openpyxl.Workbook()
    book.active.append(["Solo note"])
    for name in ("Nord", "Sud"):
        sheet = book.create_sheet(name)
        sheet.append(["Testo"])
        sheet.append([f"dal {name}", "senza intestazione"])
    book.save(path := tmp_path / "a.xlsx")
    found = [(each["foglio"], each["text"], each["B"]) for each in label(path)]
    assert found == [
        ("Nord", "dal Nord", "senza intestazione"),
        ("Sud", "dal Sud", "senza intestazione"),
    ]
    assert [each["text"] for each in label(path, "--sheet", "sud")] == ["dal Sud"]
    assert "Its sheets: Sheet, Nord, Sud" in dialogic("label", path, "--sheet", "Est", status=2).err


def test_word_files(tmp_path, label):
    document = docx.Document()
    paragraph = document.add_paragraph("Prima\triga, ")
    inserted = paragraph.add_run("con una revisione")._r
    inserted.addprevious(tracked := paragraph._p.makeelement(docx.oxml.ns.qn("w:ins")))
    tracked.append(inserted)
    document.add_paragraph("")
    document.add_table(1, 1).cell(0, 0).text = "In tabella"
    document.add_paragraph("007")
    document.save(path := tmp_path / "a.docx")
    assert [each["text"] for each in label(path)] == [
        "Prima\triga, con una revisione",
        "In tabella",
        "007",
    ]


def test_what_a_record_is_in_running_text(tmp_path, label):
    (path := tmp_path / "a.txt").write_bytes(b"uno\r\ndue\r\n\r\ntre\r\n")
    assert [each["text"] for each in label(path, "--split", "paragraph")] == ["uno\r\ndue", "tre"]
    assert [each["text"] for each in label(path, "--split", "file")] == [
        "uno\r\ndue\r\n\r\ntre\r\n"
    ]


def test_one_column_keeps_its_commas(tmp_path, label):
    (path := tmp_path / "a.csv").write_text('testo\nBene, grazie; e tu?\n"Così, così"\n')
    assert [each["text"] for each in label(path)] == ["Bene, grazie; e tu?", "Così, così"]


def test_flags_settle_a_file(tmp_path, label):
    path = save(tmp_path / "a.csv", [["x", "Bene"], ["y", "Male"]])
    assert [each["text"] for each in label(path, "--header-row", "0", "--text-column", "B")] == [
        "Bene",
        "Male",
    ]
    path = save(tmp_path / "b.csv", [["text", "nota"], ["mio", "Bene"]])
    (record,) = label(path, "--text-column", "NOTA")
    assert (record["text"], record["text (2)"]) == ("Bene", "mio")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.csv",
            b"id,commento\n1,ciao\n",
            '"id", "commento". Name each column to code with',
        ),
        ("a.csv", b"testo,risposta\na,b\n", "choose with --text-column"),
        ("a.csv", b"testo,testo\na,b\n", "choose with --text-column"),
        ("a.csv", b"id,testo\n1,bene, grazie\n", "row 2: 3 cells under a header of 2"),
        ("a.csv", b'id,testo\n1,"aperta\n2,altra\n', "row 2: a cell opens with a quotation mark"),
        ("a.csv", "testo\nè\n".encode() + "è\n".encode("cp1252"), "--encoding"),
        ("a.csv", "testo\ncittà perché\n".encode("mac-roman"), "--encoding mac-roman"),
        ("a.csv", b"", "is empty"),
        ("a.csv", b"PK\x03\x04", "is not a text file"),
        ("a.jsonl", b'{"text": "a"}\n{oops\n', "line 2: not valid JSON"),
        ("a.jsonl", b'["a"]\n', "expected an object"),
        ("a.jsonl", b'{"text": ["a"]}\n', "must be a string"),
        ("a.xlsx", b"not a workbook", "not a readable .xlsx file"),
        ("a.doc", b"", 'cannot read ".doc" files'),
    ],
)
def test_bad_input_gets_one_message_and_no_output(tmp_path, dialogic, name, content, message):
    (tmp_path / name).write_bytes(content)
    outcome = dialogic("label", tmp_path / name, "-o", tmp_path / "out.jsonl", status=2)
    assert message in outcome.err
    assert outcome.err.count("\n") == 1
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_limits(tmp_path, dialogic, monkeypatch):
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": "a" * (limits.MAX_TEXT_CHARACTERS + 1)}])
    assert "the limit is 2,000,000" in dialogic("label", path, status=2).err
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 10**6)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", " " * 2 * 10**6)
    assert "unpacks to 2 MB" in dialogic("label", tmp_path / "a.xlsx", status=2).err
