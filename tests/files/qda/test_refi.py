"""REFI-QDA: the schema, edits made in another tool, other tools' projects, and bad archives."""

import re
from copy import deepcopy
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest
from lxml import etree
from support import SHARED, assert_contract, coded

from dialogic.files.qda.refi import read_qdpx, write_qdpx
from dialogic.inference.errors import InputError
from dialogic.provenance import Provenance
from dialogic.records import Record, complete_span, is_checked

FORMATS = SHARED / "formats"
needs_samples = pytest.mark.skipif(not FORMATS.is_dir(), reason="the samples are not here")


def summary(record):
    return [(span["text"], span["label"], is_checked(span)) for span in record.spans]


def counts(notices):
    return {notice.code.removeprefix("exchange_"): notice.facts["count"] for notice in notices}


class Tool:
    """Opens our export, lets a test edit it, and exports it again."""

    def __init__(self, parts, zipped):
        self.parts, self.zipped = parts, zipped
        self.root = etree.fromstring(parts["project.qde"])
        self.selections = self.all("PlainTextSelection")

    def all(self, tag):
        return self.root.findall(f".//{{*}}{tag}")

    def code(self, name):
        return next(code for code in self.all("Code") if code.get("name") == name)

    def coding(self, at, name):
        references = self.selections[at].iter("{*}CodeRef")
        guid = self.code(name).get("guid")
        return next(each for each in references if each.get("targetGUID") == guid).getparent()

    def remove(self, *elements):
        for element in elements:
            element.getparent().remove(element)

    def add(self, start, end, name):
        selection = etree.SubElement(self.all("TextSource")[0], "PlainTextSelection")
        selection.attrib.update({"startPosition": str(start), "endPosition": str(end)})
        coding = etree.SubElement(selection, "Coding")
        etree.SubElement(coding, "CodeRef", targetGUID=self.code(name).get("guid"))

    def replace_text(self, old, new):
        self.parts = {name: data.replace(old, new) for name, data in self.parts.items()}

    def record(self):
        (record,) = read_qdpx(self.zipped(self.parts | {"project.qde": etree.tostring(self.root)}))
        assert_contract(record.text, record.spans)
        return record


@pytest.fixture
def tool(tmp_path, members, zipped):
    line = coded(
        ("Lo dice Mario Rossi,", "certify_reality", {"coder": "AB", "note": "sicura"}),
        ("ma forse piove.", "possibility", {"score": 0.4, "themes": ["meteo"]}),
        ("Che noia!", "comment", {"score": 0.7}),
    )
    spans = [complete_span(line["text"], span) for span in line["spans"]]
    audit = {"spans": [{"start": 0, "end": len(line["text"]), "label": "opinion"}]}
    record = Record(line["text"], {"paese": "Este", "età": 30}, None, spans, audit)
    write_qdpx(tmp_path / "study.qdpx", [record], Provenance())
    return Tool(members(tmp_path / "study.qdpx"), zipped)


@needs_samples
@pytest.mark.parametrize("seed", [0, 1, None])
def test_ours_validates_and_every_reference_resolves(review, members, tmp_path, seed):
    write_qdpx(path := tmp_path / "a&b.qdpx", [] if seed is None else review(seed), Provenance())
    parts = members(path)
    assert parts["project.qde"].startswith(b"<?xml")
    root = etree.fromstring(parts["project.qde"])
    etree.XMLSchema(etree.parse(FORMATS / "Project.xsd")).assertValid(root)
    guids = root.xpath("//@guid")
    assert len(guids) == len(set(guids))
    assert set(root.xpath("//@targetGUID | //@creatingUser")) <= set(guids)
    texts = {each.replace("internal://", "sources/") for each in root.xpath("//@plainTextPath")}
    assert texts == set(parts) - {"project.qde"}
    names = root.xpath("//*[@isCodable='true']/@name")
    assert len(names) == len(set(names))


def test_repertoires_lie_under_families_and_fields_are_variables(tool):
    assert tool.code("sancire").getparent().get("name") == "mantenimento"
    assert tool.code("meteo").getparent().get("name") == "Temi"
    variables = {each.get("name"): each.get("typeOfVariable") for each in tool.all("Variable")}
    assert variables == {"paese": "Text", "età": "Integer"}


def test_taking_the_mark_off_confirms_one_suggestion(tool):
    tool.remove(tool.coding(1, "da controllare"))
    assert [is_checked(span) for span in tool.record().spans] == [True, True, False]


@pytest.mark.parametrize("memo", [True, False])
def test_a_repertoire_added_over_a_suggestion_corrects_it(tool, memo, notices):
    tool.add(21, 36, "previsione")
    tool.remove(*([] if memo else tool.all("Notes")))
    span = tool.record().spans[1]
    assert (span["label"], span["checked"], span["themes"]) == ("prediction", True, ["meteo"])
    assert "score" not in span and not notices
    assert span.get("suggestion") == ({"label": "possibility", "score": 0.4} if memo else None)


def test_a_swapped_code_wins(tool):
    for at, old in enumerate(["sancire", "possibilità"]):
        tool.coding(at, old)[0].set("targetGUID", tool.code("causa").get("guid"))
    found = [(label, checked) for _, label, checked in summary(tool.record())]
    assert found == [("cause_of_action", True), ("cause_of_action", True), ("comment", False)]


def test_a_mark_added_by_hand_unchecks(tool):
    tool.add(0, 20, "da controllare")
    assert not any(map(is_checked, tool.record().spans))


@pytest.mark.parametrize("lost", ["memo", "users", "mark", "memo users", "memo mark", "users mark"])
def test_no_loss_on_the_way_checks_a_suggestion(tool, lost):
    if "memo" in lost:
        tool.remove(*tool.all("Notes"), *tool.all("Description"))
    if "users" in lost:
        etree.strip_attributes(tool.root, "creatingUser")
    if "mark" in lost:
        tool.remove(*(tool.coding(at, "da controllare") for at in (1, 2)))
        tool.remove(tool.code("da controllare"))
    renamed = {old: f"{{{at:08X}}}" for at, old in enumerate(tool.root.xpath("//@guid"))}
    for element in tool.root.iter():
        element.attrib.update({key: renamed.get(value, value) for key, value in element.items()})
    tool.root.set("origin", "MAXQDA 24")
    assert [is_checked(span) for span in tool.record().spans] == [True, False, False]


def test_what_was_deleted_stays_deleted(tool):
    tool.remove(tool.coding(1, "meteo"), tool.selections[2], tool.selections[0][0])
    tool.remove(tool.all("VariableValue")[0])
    record = tool.record()
    assert record.fields == {"età": 30}
    assert not any("themes" in span or "note" in span for span in record.spans)
    assert summary(record)[2] == ("Che noia!", None, False)


def test_a_moved_cut_is_a_persons_and_checks_nothing(tool):
    tool.selections[1].set("endPosition", "29")
    tool.selections[2].set("startPosition", "30")
    record = tool.record()
    assert summary(record)[1:] == [
        ("ma forse", "possibility", False),
        ("piove. Che noia!", "comment", False),
    ]
    assert [span.get("cut") for span in record.spans] == [None, "person", "person"]


@pytest.mark.parametrize("moved", [True, False])
def test_a_name_edited_out_stays_out(tool, moved, notices):
    tool.replace_text(b"Mario Rossi", b"X")
    for selection in tool.selections if moved else ():
        for edge in ("startPosition", "endPosition"):
            selection.set(edge, str(max(int(selection.get(edge)) - 10, 0)))
    record = tool.record()
    assert [span["text"] for span in record.spans] == ["Lo dice X,", "ma forse piove.", "Che noia!"]
    assert [span.get("score") for span in record.spans] == [None, 0.4, 0.7]
    assert record.audit["spans"][0]["end"] == len(record.text) and not notices


def project(body, codes=("sancire", "Opinion", "Salute", "Altro"), origin="", head=""):
    """Each code's GUID is its name."""
    book = "".join(f'<Code guid="{name}" name="{name}" isCodable="true"/>' for name in codes)
    return (
        f'{head}<Project xmlns="urn:QDA-XML:project:1.0" name="p" origin="{origin}">'
        f"<CodeBook><Codes>{book}</Codes></CodeBook>{body}</Project>"
    )


def source(*selections, path="internal://a.txt", more=""):
    inside = "".join(
        f'<PlainTextSelection guid="s{start}" startPosition="{start}" endPosition="{end}">'
        f'<Coding><CodeRef targetGUID="{code}"/></Coding></PlainTextSelection>'
        for start, end, code in selections
    )
    text = f'<TextSource guid="t" plainTextPath="{path}">{inside}</TextSource>'
    return f"<Sources>{text}{more}</Sources>"


@pytest.mark.parametrize(
    ("origin", "start"),
    [("MAXQDA", 9), ("QualCoder 3", 7), ("NVivo for Windows 14", 11), ("ATLAS.ti 24", 7)],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_offsets_follow_the_origin(zipped, origin, start, encoding):
    xml = project(source((start, start + 5, "sancire"), path="a.txt"), origin=origin)
    text = "😷😷\r\nx\r\n: È qui\r\nfine"
    (record,) = read_qdpx(zipped({"Studio.qde": xml, "Sources/a.txt": text.encode(encoding)}))
    assert record.text == text
    assert summary(record)[1] == ("È qui", "certify_reality", True)


def test_themes_cut_only_what_no_repertoire_covers(zipped, notices):
    selections = [(0, 8, "sancire"), (4, 11, "Salute"), (12, 19, "Altro"), (0, 7, "Opinion")]
    xml = project(source(*selections, (50, 60, "sancire"), (0, 3, "sparito")))
    (record,) = read_qdpx(
        zipped({"x/project.qde": xml, "x/sources/a.txt": "uno due tre quattro fine"})
    )
    assert [(span["text"], span["label"], span.get("themes")) for span in record.spans] == [
        ("uno due", "opinion", ["Salute"]),
        ("tre", None, ["Salute"]),
        ("quattro", None, ["Altro"]),
        ("fine", None, None),
    ]
    assert record.spans[0]["note"] == "+ sancire"
    assert counts(notices) == {"conflicts": 1, "outside": 1, "unknown_codes": 1}


def test_cases_and_memos_are_read_and_the_rest_is_counted(zipped, notices):
    more = (
        '<PictureSource/><PictureSource/><PDFSource/><VideoSource/><TextSource richTextPath="a"/>'
    )
    more += '<TextSource name="Intervista"><PlainTextContent>Sì</PlainTextContent></TextSource>'
    xml = project(
        '<Variables><Variable guid="v" name="Domanda"/></Variables><Cases><Case name="R1">'
        '<VariableValue><VariableRef targetGUID="{V}"/><TextValue>Come va?</TextValue>'
        '</VariableValue><SourceRef targetGUID="t"/></Case></Cases>'
        + source((0, 4, "sancire"), more=more)
        + '<Notes><Note guid="n"><PlainTextContent>Ironico?</PlainTextContent></Note>'
        '<Note guid="m"><PlainTextContent>Diario</PlainTextContent></Note></Notes>'
        '<Links><Link originGUID="n" targetGUID="s0"/></Links>'
    )
    first, second = read_qdpx(zipped({"project.qde": xml, "sources/a.txt": "Bene"}))
    assert (first.question, first.fields["respondent"]) == ("Come va?", "R1")
    assert first.spans[0]["note"] == "Ironico?"
    assert (second.text, second.fields) == ("Sì", {"file": "Intervista"})
    assert counts(notices) == {
        "pictures": 2,
        "pdfs": 1,
        "recordings": 1,
        "absent_texts": 1,
        "memos": 1,
    }


@needs_samples
def test_a_real_nvivo_export(tmp_path, notices):
    records = read_qdpx(FORMATS / "nvivo_windows.qdpx")
    assert [record.fields["file"] for record in records] == ["TextSource 241", "TextSource 243"]
    text, spans = records[1].text, records[1].spans
    assert_contract(text, spans)
    themed = [span for span in spans if span.get("themes")]
    assert (79780, 79863) in [(span["start"], span["end"]) for span in themed]
    inside_words = [span for span in themed if re.match(r"\w\w", text[span["start"] - 1 :][:2])]
    assert len(inside_words) < 0.02 * len(themed)  # as code points, most would start inside one
    assert not any(span["label"] for span in spans) and not notices
    write_qdpx(tmp_path / "again.qdpx", before := deepcopy(records), Provenance())
    assert read_qdpx(tmp_path / "again.qdpx") == before


@pytest.mark.parametrize(
    "path", ["../secret.txt", "internal://../secret.txt", "absolute://{}", "{}"]
)
def test_nothing_outside_the_archive_is_read_or_written(zipped, tmp_path, path, monkeypatch):
    (secret := tmp_path / "secret.txt").write_text("riservato")
    (inner := tmp_path / "inner").mkdir()
    monkeypatch.chdir(inner)
    xml = project(source(path=path.format(secret)))
    archive = zipped({"project.qde": xml, "../escaped.txt": "x", f"{tmp_path}/rooted.txt": "x"})
    with pytest.raises(InputError, match="no document in plain text"):
        read_qdpx(archive)
    assert set(tmp_path.rglob("*")) == {secret, inner, archive}


@pytest.mark.parametrize("entity", ['"aaaa"', 'SYSTEM "secret.txt"'])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_entities_are_refused(zipped, entity, encoding):
    xml = project(
        "<Description>&a;</Description>", head=f"<!DOCTYPE Project [<!ENTITY a {entity}>]>"
    )
    with pytest.raises(InputError, match="entities"):
        read_qdpx(zipped({"project.qde": xml.encode(encoding)}))


def test_a_huge_text_is_refused_by_its_stated_size_and_media_cost_nothing(tmp_path):
    def claiming_a_gigabyte(name):
        with ZipFile(path := tmp_path / "big.qdpx", "w", ZIP_DEFLATED) as archive:
            archive.writestr("project.qde", project(source()))
            archive.writestr("sources/a.txt", "Bene")
            archive.writestr("sources/b.mp4", "x")
            archive.getinfo(name).file_size = 10**9
        return path

    assert read_qdpx(claiming_a_gigabyte("sources/b.mp4"))[0].text == "Bene"
    with pytest.raises(InputError, match="300 MB"):
        read_qdpx(claiming_a_gigabyte("sources/a.txt"))


def test_packing_that_cannot_be_bounded_is_refused(tmp_path):
    with ZipFile(path := tmp_path / "a.qdpx", "w", ZIP_BZIP2) as archive:
        archive.writestr("project.qde", project(source()))
    with pytest.raises(InputError, match="not a readable"):
        read_qdpx(path)


def test_overlaps_past_the_limit_are_refused(zipped):
    xml = project(source(*((at, at + 1500, "Salute") for at in range(1500))))
    with pytest.raises(InputError, match="overlap"):
        read_qdpx(zipped({"project.qde": xml, "sources/a.txt": "x" * 3000}))


def test_a_deep_codebook_is_read(zipped):
    deep = '<Code name="c">' * 3000 + '<Code guid="d" name="sancire"/>' + "</Code>" * 3000
    xml = project(source((0, 4, "d")), codes=()).replace("<Codes>", f"<Codes>{deep}")
    (record,) = read_qdpx(zipped({"project.qde": xml, "sources/a.txt": "Bene"}))
    assert summary(record) == [("Bene", "certify_reality", True)]
