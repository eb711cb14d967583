"""Word files as their authors see them."""

import zipfile

import pytest

_MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_STRICT = "http://purl.oclc.org/ooxml/wordprocessingml/main"
STYLES = '<style w:styleId="Nota"><rPr><vanish/></rPr></style>'
STYLES += '<style w:styleId="Sotto"><basedOn w:val="Nota"/></style>'
NOTES = (
    '<footnote w:id="0"><p/></footnote><footnote w:id="2"><p><r><t>Dal 2024.</t></r></p></footnote>'
)


def word_file(path, body, space=_MAIN, prologue=""):
    def links(*parts):
        listed = (
            f'<Relationship Id="{kind}" Type="a/{kind}" Target="{to}"/>' for kind, to in parts
        )
        return f"<Relationships>{''.join(listed)}</Relationships>"

    def part(root, content):
        return f'{prologue}<{root} xmlns="{space}" xmlns:w="{space}">{content}</{root}>'

    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("_rels/.rels", links(("officeDocument", "/word/document2.xml")))
        related = links(("styles", "styles.xml"), ("footnotes", "footnotes.xml"))
        archive.writestr("word/_rels/document2.xml.rels", related)
        archive.writestr("word/document2.xml", part("document", f"<body>{body}</body>"))
        archive.writestr("word/styles.xml", part("styles", STYLES))
        archive.writestr("word/footnotes.xml", part("footnotes", NOTES))
    return path


def run(text, properties=""):
    return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"


def alternatives(choice, fallback):
    both = f"<Choice>{choice}</Choice><Fallback>{fallback}</Fallback>"
    return f"<r><AlternateContent>{both}</AlternateContent></r>"


BOX = f"<txbxContent><p>{run('Nel riquadro')}</p></txbxContent>"
A, B, GONE = run("uno "), run("due"), run("via")


@pytest.mark.parametrize("space", [_MAIN, _STRICT])
@pytest.mark.parametrize(
    ("paragraph", "texts"),
    [
        (f"{A}<del><r><delText>via</delText></r></del><ins>{B}</ins>", ["uno due"]),
        (f"<moveFrom>{GONE}</moveFrom>{A}<moveTo>{B}</moveTo>", ["uno due"]),
        (f"<pPr><rPr><del/></rPr></pPr>{A}</p><p>{B}", ["uno due"]),
        (A + run("via", "<vanish/>") + run("due", '<vanish w:val="0"/>'), ["uno due"]),
        (A + run("via", '<rStyle w:val="Sotto"/>') + B, ["uno due"]),
        (f'<pPr><pStyle w:val="Nota"/></pPr>{GONE}</p><p>{B}', ["due"]),
        (f"<sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent>{GONE}</sdtContent></sdt>{B}", ["due"]),
        (f"<sdt><sdtPr/><sdtContent>{A}</sdtContent></sdt><hyperlink>{B}</hyperlink>", ["uno due"]),
        (f"<r><instrText>PAGE</instrText></r>{B}", ["due"]),
        (A + alternatives('<symEx w:char="1F60A"/>', "<t>😊</t>"), ["uno 😊"]),
        (A + '<r><sym w:font="Wingdings" w:char="F04A"/></r>', ["uno 🙂"]),
        (B + alternatives(BOX, BOX), ["due", "Nel riquadro"]),
        ('<r><br w:type="page"/><t>a</t><br w:type="page"/><t>b</t></r>', ["a\nb"]),
        ("<r><t>quar</t><lastRenderedPageBreak/><softHyphen/><t>tiere</t></r>", ["quartiere"]),
        (f"</p><tbl><tr><trPr><del/></trPr><tc><p>{GONE}</p></tc></tr></tbl><p>{B}", ["due"]),
    ],
)
def test_what_the_author_sees(tmp_path, read, space, paragraph, texts):
    path = word_file(tmp_path / "a.docx", f"<p>{paragraph}</p>", space)
    assert [each.text for each in read(path)] == texts


def test_a_footnote_is_named(tmp_path, read):
    path = word_file(tmp_path / "a.docx", f'<p>{B}<r><footnoteReference w:id="2"/></r></p>')
    assert [each.text for each in read(path)] == ["due"]
    assert "Dal 2024." in read.notices["footnotes"]


def test_damage_and_entities(tmp_path, refusal):
    assert refusal(word_file(tmp_path / "a.docx", "<p>")).code == "damaged_file"
    prologue = '<!DOCTYPE a [<!ENTITY word "parola">]>'
    path = word_file(tmp_path / "a.docx", f"<p>{run('&word;')}</p>", prologue=prologue)
    assert "entities" in str(refusal(path))
