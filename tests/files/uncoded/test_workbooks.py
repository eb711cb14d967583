"""Cells as a spreadsheet shows them, in each format that it saves."""

import datetime
import random
import re
import shutil
import subprocess
import tracemalloc
import zipfile

import openpyxl
import pytest
import xlsxwriter

from dialogic.files import limits
from dialogic.files.tables.cells import as_date
from dialogic.files.tables.xlsx import read_sheets
from dialogic.files.uncoded import read_records
from dialogic.inference.errors import InputError

SHOWN = [
    (25, r"0\%", "25%"),
    (25, '0"%"', "25%"),
    (0.25, "0%", "25%"),
    (0.6402, "0.00%", "64.02%"),
    (7, "000", "007"),
    (491234567, "000-000-0000", "049-123-4567"),
    (34, '0" anni"', "34 anni"),
    (34, "General", 34),
    (1234.5, "#,##0.00", 1234.5),
    (12.5, "[$€-410] #,##0.00", 12.5),
    (True, "General", True),
    (datetime.datetime(2026, 3, 1), "dd/mm/yyyy", "2026-03-01"),
    (datetime.datetime(2026, 3, 1, 9, 5, 11, 900_000), "dd/mm/yy hh:mm:ss", "2026-03-01 09:05:12"),
    (datetime.time(9, 5), "hh:mm", "09:05:00"),
    (1.5, "[h]:mm:ss", "36:00:00"),
    ("  due  spazi\ne una riga 😊 <&>", "@", "  due  spazi\ne una riga 😊 <&>"),
    ("N/A", "General", "N/A"),
]


def workbook(path, fill):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("Dati")
        sheet.write_row(0, 0, ["id", "testo"])
        fill(book, sheet)
    return path


def rewritten(path, change, part="xl/worksheets/sheet1.xml"):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert change(parts[part]) != parts[part]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (parts | {part: change(parts[part])}).items():
            archive.writestr(name, content)
    return path


def everything(book, sheet):
    for row, (value, number_format, _) in enumerate(SHOWN, 1):
        sheet.write(row, 0, value, book.add_format({"num_format": number_format}))
        sheet.write(row, 1, f"risposta {row}")
    row = len(SHOWN) + 1
    sheet.merge_range(row, 0, row + 1, 0, "insieme", book.add_format())
    sheet.write(row, 1, "nascosta")
    sheet.set_row(row, options={"hidden": True})
    sheet.write_formula(row + 1, 1, "=NA()", None, "#N/A")
    sheet.write(3, 200, "lontano")
    (hidden := book.add_worksheet("Vecchio")).write_column(0, 0, ["testo", "vecchia"])
    hidden.hide()


def assert_everything(read, path):
    records = read(path)
    assert [each.fields["id"] for each in records] == [shown for *_, shown in SHOWN] + [
        "insieme"
    ] * 2
    assert [each.text for each in records[-2:]] == ["nascosta", ""]
    assert list(records[2].fields.items())[1:] == [("GS", "lontano")]
    assert f"B{len(SHOWN) + 3} #N/A" in read.notices["error_cells"]
    assert "1 row is hidden" in read.notices["hidden_rows"]
    assert "Vecchio" in read.notices["hidden_sheet"]


def _with_prefix(xml):
    return re.sub(rb"<(/?)(?=[a-z])", rb"<\1x:", xml).replace(b'xmlns="', b'xmlns:x="')


@pytest.mark.parametrize(
    "change",
    [
        None,
        _with_prefix,
        lambda xml: xml.replace(b'"', b"'"),
        lambda xml: re.sub(rb'<c (r="\w+") ([^>/]+)>', rb"<c \2 \1>", xml),
        lambda xml: re.sub(rb'(<c) r="[AB]\d+"|(<row) r="\d+"', rb"\1\2", xml),
        lambda xml: xml.replace(b"><", b">\n <"),
        lambda xml: xml.replace(
            b"</sheetData>",
            b'<row r="900000"><c r="B900000" t="str"><f>A1</f><v></v></c></row></sheetData>',
        ),
    ],
)
def test_cells_as_they_are_shown(tmp_path, read, change):
    path = workbook(tmp_path / "a.xlsx", everything)
    assert_everything(read, rewritten(path, change) if change else path)


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["ods", "xls"])
def test_as_libreoffice_saves_them(tmp_path, read, suffix):
    if not shutil.which("soffice"):
        pytest.skip("needs LibreOffice")
    command = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    command += [
        "--convert-to",
        suffix,
        "--outdir",
        tmp_path,
        workbook(tmp_path / "a.xlsx", everything),
    ]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    assert_everything(read, path := tmp_path / f"a.{suffix}")
    assert_everything(read, path.rename(tmp_path / "misnamed.xlsx"))


def ods(path, rows, prologue=""):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        f'<table:table-row table:number-rows-repeated="{count}">{cell.format(text) if text else ""}'
        '<table:table-cell table:number-columns-repeated="16383"/></table:table-row>'
        for text, count in rows
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(
            "content.xml",
            f"{prologue}<office:document-content {spaces}><table:table table:name='Dati'>{body}"
            "</table:table></office:document-content>",
        )
    return path


def test_an_ods_repeats_its_rows(tmp_path, read, refusal):
    text = 'a<text:s text:c="2"/><text:span>b</text:span><text:tab/>c<text:line-break/>d'
    path = ods(tmp_path / "a.ods", [("testo", 1), (text, 2), ("", 1_048_000)])
    assert [each.text for each in read(path)] == ["a  b\tc\nd"] * 2
    assert refusal(ods(path, [("testo", 10**12)])).code == "damaged_file"


def test_no_entity_is_expanded(tmp_path, refusal):
    prologue = '<!DOCTYPE a [<!ENTITY word "parola">]>'
    path = ods(tmp_path / "a.ods", [("testo", 1), ("&word;", 1)], prologue)
    assert "entities" in str(refusal(path))
    for part in ("xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/workbook.xml"):
        path = workbook(tmp_path / "a.xlsx", lambda *_: None)
        rewritten(path, lambda xml: xml.replace(b"?>", b"?>" + prologue.encode()), part)
        assert "entities" in str(refusal(path))


def test_escapes(tmp_path, read):
    path = workbook(
        tmp_path / "a.xlsx", lambda _, sheet: sheet.write_column(1, 1, ["@", "_x0041_\v"])
    )
    rewritten(
        path, lambda xml: xml.replace(b"@", b"s\xc3\xac _xD83D__xDE0A_"), "xl/sharedStrings.xml"
    )
    assert [each.text for each in read(path)] == ["sì 😊", "_x0041_\v"]


def test_formulas(tmp_path, read, refusal):
    def fill(_, sheet):
        sheet.write_formula(1, 1, "=UPPER(A2)", None, "SALVATO")
        sheet.write_formula(2, 1, "=- tutto bene", None, "#NAME?")
        sheet.write_formula(3, 1, "=VLOOKUP(A4,C:D,2)", None, "#N/A")
        sheet.write_formula(3, 0, "=1/0", None, "#DIV/0!")

    records = read(workbook(tmp_path / "a.xlsx", fill))
    assert [each.text for each in records] == ["SALVATO", "=- tutto bene", ""]
    assert records[2].fields == {"id": "#DIV/0!"}

    path = workbook(tmp_path / "b.xlsx", lambda _, sheet: sheet.write_formula(1, 1, "=A2"))
    assert "cell B2 holds a formula with no saved value" in str(refusal(path))
    book = openpyxl.Workbook()
    for row in (["id", "testo"], ["=ROW()", "Bene"], [2, "=A3"]):
        book.active.append(row)
    book.save(path)
    assert "cell B3" in str(refusal(path))
    book.active["B3"] = "Male"
    book.save(path)
    assert len(read(path)) == 2 and "A2" in read.notices["unsaved_formula"]


def test_far_cells_and_formatting_cost_nothing(tmp_path, read):
    sheet = (book := openpyxl.Workbook()).active
    for row in [["id", "testo"], *[[None, "Bene"]] * 500]:
        sheet.append(row)
    sheet["XFD1"], sheet["XFC1048575"] = "nota", "x"
    sheet["XFD1048576"].number_format = "0%"
    book.save(path := tmp_path / "a.xlsx")
    tracemalloc.start()
    records = read(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(records) == 501 and peak < 20 * 10**6
    assert records[-1].fields == {"id": None, "XFC": "x", "nota": None}


def test_a_sheet_past_the_limit(tmp_path, refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SHEET_CELLS", 10**5)

    def diagonal(_, sheet):
        for at in range(1, 900):
            sheet.write(at, at, "x")

    assert refusal(workbook(tmp_path / "a.xlsx", diagonal)).code == "sheet_past_limit"


def test_a_sheet_that_repeats_another(tmp_path, read):
    def fill(book, sheet, more=()):
        for each, added in ((sheet, ()), (book.add_worksheet("Copia"), more)):
            each.write(0, 0, "id")
            each.write_column(0, 1, ["testo", "Bene", "Male", *added])

    assert len(read(workbook(tmp_path / "a.xlsx", fill))) == 2
    assert '"Copia" repeats sheet "Dati"' in read.notices["copied_sheet"]
    assert len(read(workbook(tmp_path / "b.xlsx", lambda *both: fill(*both, ["Boh"])))) == 5
    assert "repeats 2 rows" in read.notices["overlapping_sheet"]


def test_dates_that_can_go_back_as_dates():
    assert as_date("2026-03-01") == datetime.date(2026, 3, 1)
    assert as_date("2026-03-01 09:05:12") == datetime.datetime(2026, 3, 1, 9, 5, 12)
    for text in ("2026-02-30", "2026-03-01 00:00:00", "1899-01-01", "01/03/2026", 20260301):
        assert as_date(text) is None


def test_random_sheets_read_back(tmp_path):
    generator = random.Random(0)
    values = ["a", ' r="XFD9" t="e" <f>', 'hidden="1"', 3, 2.5, True, "</v></row>"]
    for _ in range(30):
        reach = generator.choice([(30, 8), (30, 16_384), (1_048_576, 8), (1_048_576, 16_384)])
        cells = {
            tuple(map(generator.randrange, reach)): generator.choice(values) for _ in range(25)
        }
        book = openpyxl.Workbook()
        for (row, column), value in cells.items():
            book.active.cell(row + 1, column + 1, value)
        book.save(path := tmp_path / "a.xlsx")
        (sheet,) = read_sheets(path)
        assert cells == {
            (row.number - 1, sheet.places[at]): cell
            for row in sheet.rows
            for at, cell in enumerate(row.cells)
            if cell is not None
        }


def test_damaged_sheets_give_records_or_one_message(tmp_path, recwarn):
    generator, outcomes = random.Random(0), set()
    bits = [b"-1", b"999999999", b"1e999", b"A0", b"ZZZZZ9", b'"', b"<", b"\xff", b"&#xD800;"]

    def damaged(xml):
        start, end = generator.choice([*re.finditer(rb'(?<==")[^"]+|(?<=>)[^<]+', xml)]).span()
        return xml[:start] + generator.choice(bits) + xml[end:]

    for _ in range(90):
        path = rewritten(workbook(tmp_path / "a.xlsx", everything), damaged)
        try:
            assert all(each.to_json().encode() for each in read_records(path))
            outcomes.add("read")
        except InputError as error:
            assert "\n" not in str(error)
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
    assert [each for each in recwarn if "load_merged_cells" not in str(each.message)] == []
