"""Documents other than Word's, and files that get advice."""

import zipfile

import pytest

from dialogic.files import limits
from dialogic.files.folders import list_sources
from dialogic.files.registry import INPUT_SUFFIXES
from dialogic.notices import collect_notices

ODF = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "table", "style", "fo")
)
ODT_STYLES = (
    '<style:style style:name="B"><style:text-properties fo:font-weight="bold"/></style:style>'
    '<style:style style:name="Q" style:parent-style-name="B"/>'
    '<style:style style:name="H"><style:text-properties text:display="none"/></style:style>'
)


def odt_file(tmp_path, body):
    with zipfile.ZipFile(path := tmp_path / "a.odt", "w") as archive:
        body = f"<office:body><office:text>{body}</office:text></office:body>"
        archive.writestr("content.xml", f"<office:doc {ODF}>{ODT_STYLES}{body}</office:doc>")
    return path


def rtf_file(tmp_path, body):
    head = r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 Arial;}}{\stylesheet{\s1\b T;}}"
    (path := tmp_path / "a.rtf").write_text(head + body + "}", encoding="ascii")
    return path


def pdf_file(tmp_path, *pages):
    """A page is its lines, each perhaps a left edge, a height and a text. A star makes it bold."""
    fonts = "".join(
        f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>"
        for key, name in (("R", "Courier"), ("B", "Courier-Bold"))
    )
    picture = "q 595 0 0 842 0 0 cm BI/W 1/H 1/BPC 8/CS/G ID x EI Q"
    kids = " ".join(f"{3 + 2 * at} 0 R" for at in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for lines in pages:
        drawn = "\n".join(
            f"BT/{'RB'[text[0] == '*']} 12 Tf {(*x, 150)[0]} {y} Td({text.lstrip('*')})Tj ET"
            for *x, y, text in lines
        )
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents {len(objects) + 2} 0 R"
            f"/Resources<</Font<<{fonts}>>>>>>",
            f"<</Length {len(drawn or picture)}>>stream\n{drawn or picture}\nendstream",
        ]
    body = "".join(f"{at} 0 obj\n{each}\nendobj\n" for at, each in enumerate(objects, 1))
    (path := tmp_path / "a.pdf").write_bytes(
        f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode("cp1252")
    )
    return path


def said(records):
    return [(each.question, each.text) for each in records]


def test_what_the_author_of_a_odt_sees(tmp_path, read):
    body = (
        "<text:tracked-changes><text:deletion><text:p>via</text:p></text:deletion>"
        '</text:tracked-changes><text:p>Sto<text:s text:c="2"/>bene'
        '<text:span text:style-name="H">via</text:span>'
        "<office:annotation><text:p>via</text:p></office:annotation>"
        "<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>Dal 2024."
        "</text:p></text:note-body></text:note>,<text:line-break/>grazie.</text:p>"
    )
    assert [each.text for each in read(odt_file(tmp_path, body))] == ["Sto  bene,\ngrazie."]
    assert "Dal 2024." in read.notices["footnotes"]


@pytest.mark.parametrize(
    ("body", "texts"),
    [
        (r"Perch\'e9 s\u236?\line cos\'ec\par Poi\par", ["Perché sì\ncosì", "Poi"]),
        (r"Bello \u-10179?\u-8694?", ["Bello 😊"]),
        (r"uno {\deleted via }{\v via }\v via\v0 due", ["uno due"]),
        (
            r'{\field{\*\fldinst{HYPERLINK "http://a.it"}}{\fldrslt{\ul Il sito}}} va',
            ["Il sito va"],
        ),
        (r"{\header\pard Testata\par}a | b\\b c", ["a | b\\b c"]),
        ("uno\\\ndue", ["uno", "due"]),
    ],
)
def test_what_the_author_of_a_rtf_sees(tmp_path, read, body, texts):
    assert [each.text for each in read(rtf_file(tmp_path, body))] == texts


PAIRS = [("Come sta?", "Bene, grazie."), ("E il lavoro?", "Va avanti.")]
ODT_ROW = "<table:table-cell><text:p>{}</text:p></table:table-cell>" * 2
ODT_ROW = f"<table:table-row>{ODT_ROW}</table:table-row>"


@pytest.mark.parametrize(
    ("make", "whole", "pair"),
    [
        (odt_file, "{}", '<text:p text:style-name="Q">{0}</text:p><text:p>{1}</text:p>'),
        (odt_file, "{}", "<text:list><text:p>{0}</text:p></text:list><text:p>{1}</text:p>"),
        (
            odt_file,
            "<table:table>{}</table:table>",
            ODT_ROW.format("I", "{0}") + ODT_ROW.format("R", "{1}"),
        ),
        (rtf_file, "{}", r"\pard{{\b {0}}}\par {1}\par "),
        (rtf_file, "{}", r"\pard{{\b {0}}}\line {1}\par "),
        (odt_file, "{}", '<text:p><text:span text:style-name="B">{0}</text:span> {1}</text:p>'),
        (rtf_file, "{}", r"\pard\ls1{{\listtext 1.\tab}}{0}\par\pard {1}\par "),
        (rtf_file, "{}", r"\pard\intbl I\cell {0}\cell\row\pard\intbl R\cell {1}\cell\row "),
    ],
)
def test_interviews_by_look_or_table(tmp_path, read, make, whole, pair):
    path = make(tmp_path, whole.format("".join(pair.format(*each) for each in PAIRS)))
    assert said(read(path)) == PAIRS


def test_a_pdfs_lines_become_paragraphs(tmp_path, read):
    first = [
        (800, "Studio sul sonno"),
        (740, "*Come dorme?"),
        (726, "Male, da quando sono tornata a vivere a"),
        (712, "Padova con mio marito e con il mio ex-"),
        (698, "cognato. Mi sveglio spesso, e resto sve-"),
        (40, "Pagina 1 di 2"),
    ]
    second = [
        (800, "Studio sul sonno"),
        (740, "glia per ore."),
        (726, "Alle 10:30 crollo."),
        (712, "*Quante ore?"),
        (698, "4"),
        (40, "Pagina 2 di 2"),
    ]
    long = (
        "Male, da quando sono tornata a vivere a Padova con mio marito e con il mio ex-cognato. "
        "Mi sveglio spesso, e resto sveglia per ore.\nAlle 10:30 crollo."
    )
    records = read(pdf_file(tmp_path, first, second))
    assert said(records) == [("Come dorme?", long), ("Quante ore?", "4")]
    assert "4 page numbers and running heads" in read.notices["pdf_read"]


def test_a_speakers_name_that_opens_every_page_is_no_running_head(tmp_path, read):
    turns = ["Ada Neri 0:10", "Sto bene.", "Elena Bassi 0:20", "E poi?"] * 3
    page = [(780 - 24 * at, text) for at, text in enumerate(turns)]
    records = read(pdf_file(tmp_path, page, page), interviewer="Bassi")
    assert [each.text for each in records] == ["Sto bene."] * 6


def test_a_pdfs_line_numbers_are_no_speech(tmp_path, read):
    lines = ["I: Come sta?", "R: Bene, grazie.", "I: Quanti figli ha?", "R: 2"]
    page = [(700 - 14 * at, text) for at, text in enumerate(lines)]
    page += [(100, 686, "2"), (100, 658, "4")]
    assert said(read(pdf_file(tmp_path, page))) == [PAIRS[0], ("Quanti figli ha?", "2")]
    assert "line numbers" in read.notices["pdf_read"]


def test_a_scan_gets_advice(tmp_path, read, refusal):
    assert "OCRmyPDF" in str(refusal(pdf_file(tmp_path, [], [])))
    assert len(read(pdf_file(tmp_path, [(700, "Sto bene.")], []))) == 1
    assert "(no. 2)" in read.notices["scan"]


def test_limits(tmp_path, refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PDF_PAGES", 1)
    monkeypatch.setattr(limits, "MAX_RTF_BYTES", 10)
    assert refusal(pdf_file(tmp_path, [], [])).code == "file_past_limit"
    assert refusal(rtf_file(tmp_path, "Ciao")).code == "file_past_limit"


@pytest.mark.parametrize("name", ["a.odt", "a.rtf", "a.pdf", "a.zip"])
def test_damage(tmp_path, refusal, name):
    (path := tmp_path / name).write_bytes(b"Sto bene.")
    assert refusal(path).code == "damaged_file"


@pytest.mark.parametrize(
    ("name", "advice"), [("a.doc", ".docx"), ("a.M4A", "noScribe"), ("a.jpg", "picture")]
)
def test_advice_fits_the_file(tmp_path, refusal, name, advice):
    (path := tmp_path / name).write_bytes(b"\0")
    said = str(refusal(path))
    assert advice in said and ".xlsx" not in said


def test_a_folders_copies_are_read_once(tmp_path):
    for name in ("a.docx", "a.pdf", "b.pdf", "c.csv", "c.csv.zip"):
        (tmp_path / name).write_text(name)
    with collect_notices() as notices:
        sources = list_sources([tmp_path], INPUT_SUFFIXES)
    assert [each.name for each in sources] == ["a.docx", "b.pdf", "c.csv"]
    assert '"a.pdf", "c.csv.zip"' in str(notices[0])
