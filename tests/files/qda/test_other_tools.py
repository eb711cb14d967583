"""Projects as other tools really write them."""

import json
import re
from xml.sax.saxutils import quoteattr

import pytest
from support import assert_contract, read_jsonl

from dialogic.files.qda.label_studio import read_tasks
from dialogic.files.qda.refi import read_qdpx, write_qdpx
from dialogic.provenance import Provenance
from dialogic.records import Record, complete_span

LINES = [f"Riga 🙂 numero {number}." for number in range(30)]
TEXT = "\n".join(LINES)
CODING = '<Coding guid="c"><CodeRef targetGUID="k"/></Coding>'


@pytest.fixture
def project(zipped):
    def write(origin, sources, text):
        codes = '<CodeBook><Codes><Code guid="k" name="opinione"/></Codes></CodeBook>'
        xml = f'<Project origin="{origin}">{codes}<Sources>{sources}</Sources></Project>'
        return zipped({"project.qde": xml, "sources/t.txt": text})

    return write


def selection(start, end, name=""):
    place = f'startPosition="{start}" endPosition="{end}" name={quoteattr(name)}'
    return f"<PlainTextSelection {place}>{CODING}</PlainTextSelection>"


def text_source(inner):
    return f'<TextSource name="a" plainTextPath="internal://t.txt">{inner}</TextSource>'


def checked(path):
    (record,) = read_qdpx(path)
    return [span["text"].split() for span in record.spans if span.get("checked")]


@pytest.mark.parametrize("origin", ["QualCoder 3.7", "NVivo", "another tool"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r\r\n"])
@pytest.mark.parametrize("counted", [TEXT, TEXT.replace("🙂", "ab"), TEXT.replace("\n", "\r\n")])
def test_a_selections_own_words_show_how_the_tool_counts(project, origin, line_end, counted):
    words = "\n".join(LINES[20:22])
    start, end = counted.index("numero 20.") - counted.index("numero"), counted.index("21.") + 3
    source = text_source(selection(start, end, words))
    assert checked(project(origin, source, TEXT.replace("\n", line_end))) == [words.split()]


@pytest.mark.parametrize(
    ("origin", "name"), [("QualCoder", ""), ("QualCoder", "numero"), ("x", "Riga 🙂 numero 2…")]
)
def test_a_selection_with_a_title_or_a_shortened_name(project, origin, name):
    source = text_source(selection(at := TEXT.index(LINES[25]), at + len(LINES[25]), name))
    assert checked(project(origin, source, TEXT.replace("\n", "\r\r\n"))) == [LINES[25].split()]


def test_a_transcript_is_read_with_its_codings(project):
    points = f'<SyncPoint guid="a" position="0"/><SyncPoint guid="b" position="{len(LINES[0])}"/>'
    coded = f'<TranscriptSelection fromSyncPoint="a" toSyncPoint="b">{CODING}</TranscriptSelection>'
    inner = f'<Transcript plainTextPath="internal://t.txt">{points}{coded}</Transcript>'
    for tag in ("AudioSource", "VideoSource"):
        assert checked(project("", f"<{tag}>{inner}</{tag}>", TEXT)) == [LINES[0].split()]


def test_the_text_of_a_pdf_is_read(project):
    inner = f'<Representation plainTextPath="internal://t.txt">{selection(0, 4)}</Representation>'
    assert checked(project("", f"<PDFSource>{inner}</PDFSource>", TEXT)) == [["Riga"]]


@pytest.mark.parametrize("coder", [{}, {"coder": "Anna"}])
def test_our_project_through_qualcoder_on_windows(members, zipped, tmp_path, coder):
    spans = [
        {"start": 0, "end": 7, "label": "opinion", **coder},
        {"start": 8, "end": 11, "label": "comment", "score": 0.5},
    ]
    record = Record(text := "uno\ndue\ntre", spans=[complete_span(text, each) for each in spans])
    write_qdpx(path := tmp_path / "ours.qdpx", [record], Provenance())
    files = {name: data.replace(b"\n", b"\r\n") for name, data in members(path).items()}
    xml = files["project.qde"].decode()
    assert re.search('<User [^>]*name="(.*?)"', xml)[1] == coder.get("coder", "Codificatore")
    files["project.qde"] = re.sub('origin="[^"]*"', 'origin="QualCoder"', xml)
    assert read_qdpx(zipped(files)) == [record]


@pytest.fixture
def tasks(tmp_path):
    value = {"start": 0, "end": 12, "text": "Dormo male, ", "labels": ["Opinione"]}
    annotations = [{"result": [{"to_name": "text", "type": "labels", "value": value}]}]
    data = [{"codice": "A", "racconto": text} for text in ("Dormo male, da mesi.", "Sto meglio.")]
    (path := tmp_path / "tasks.json").write_text(
        json.dumps([{"data": data[0], "annotations": annotations}, {"data": data[1]}])
    )
    return path


def test_label_studios_text_may_have_any_name(tasks):
    found = [(record.text, record.fields) for record in read_tasks(tasks)]
    assert found == [("Dormo male, da mesi.", {"codice": "A"}), ("Sto meglio.", {"codice": "A"})]


@pytest.mark.slow
def test_label_keeps_the_annotations_of_tasks_made_elsewhere(dialogic, joint, tasks, tmp_path):
    dialogic("label", tasks, "-o", output := tmp_path / "out.jsonl", "--model", joint)
    record = read_jsonl(output)[0]
    first, *rest = record["spans"]
    assert_contract(record["text"], record["spans"])
    assert (first["text"], first["label"], first["checked"]) == ("Dormo male,", "opinion", True)
    assert all("score" in span and not span.get("checked") for span in rest)
