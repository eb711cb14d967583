"""A file's encoding is found once, and garbled accents are refused in any format."""

import json
import zipfile

import docx
import openpyxl
import pytest

import dialogic
from dialogic.files import text
from dialogic.files.coded import read_coded
from dialogic.files.preview import preview
from dialogic.files.registry import FORMATS
from dialogic.files.sources import read_files
from dialogic.inference.errors import InputError
from dialogic.records import Record

SOUND = "Perché la città è così? Più verde, però."
GARBLED = SOUND.encode().decode("cp1252")
SHORT = ["è", "Sì", "No", "età", "Più", "Però no", "50 €", "l’ho", "È così", "boh…", "«mah» – sì"]


def save(path, texts):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for each in ["testo", *texts]:
            book.active.append([each])
        book.save(path)
    elif path.suffix == ".docx":
        document = docx.Document()
        for each in texts:
            document.add_paragraph(each)
        document.save(path)
    else:
        lines = [json.dumps({"text": each}) for each in texts] if path.suffix == ".jsonl" else texts
        path.write_text("\n".join(lines), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be"]
)
def test_short_files(tmp_path, read, encoding):
    for each in SHORT:
        for end in ("\n", "\r\n"):
            (path := tmp_path / "a.csv").write_bytes(f"testo{end}{each}{end}".encode(encoding))
            assert [record.text for record in read(path)] == [each]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_the_first_accent_may_lie_far_down(tmp_path, read, encoding):
    (path := tmp_path / "a.txt").write_text(("ciao " * 2000 + "\n") * 200 + SOUND, encoding)
    assert read(path)[-1].text == SOUND


@pytest.mark.parametrize("encoding", ["cp850", "mac-roman"])
def test_another_encoding_is_refused_until_it_is_named(tmp_path, read, refusal, encoding):
    (path := tmp_path / "a.txt").write_text(SOUND, encoding)
    said = str(refusal(path))
    assert '"Perch' in said and f"--encoding {encoding}" in said
    assert read(path, encoding=encoding)[0].text == SOUND


@pytest.mark.parametrize(("wide", "narrow"), [(1, 1), (300, 1), (30, 100)])
def test_mixed_encodings_are_refused(tmp_path, refusal, wide, narrow):
    line = SOUND + "\n"
    (path := tmp_path / "a.txt").write_bytes(line.encode() * wide + line.encode("cp1252") * narrow)
    assert '"PerchÃ©"' in str(refusal(path))


@pytest.mark.parametrize("suffix", [".xlsx", ".docx", ".jsonl", ".txt"])
def test_garbled_throughout_is_refused_in_any_format(tmp_path, refusal, suffix):
    said = str(refusal(path := save(tmp_path / f"a{suffix}", [GARBLED, "Bene", GARBLED])))
    assert '"PerchÃ©"' in said and ("--encoding" in said) == (suffix in (".jsonl", ".txt"))
    assert preview(path).problem.code == "garbled"


def test_a_few_garbled_lines_and_ellipses_pass(tmp_path, read):
    assert len(read(save(tmp_path / "a.xlsx", [SOUND] * 50 + [GARBLED] * 2))) == 52
    assert "12 accents are garbled" in read.notices["garbled"]
    assert len(read(save(tmp_path / "a.txt", ["boh…", "internet… mah… tutti…", "oggi…"]))) == 3
    assert not read.notices


def test_a_batch_of_garbled_texts_passes_with_a_warning(tmp_path, read):
    texts = [SOUND] * 100 + ["In citt… per lavoro"] * 150
    assert len(read(save(tmp_path / "a.xlsx", texts))) == 250
    assert '150 accents are garbled, as in "citt…"' in read.notices["garbled"]


def test_a_garbled_table_coded_by_hand_is_refused(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text(f"testo;stralcio;repertorio\n{GARBLED};{GARBLED};causa\n", "utf-8")
    with pytest.raises(InputError, match="garbled"):
        read_coded(path)


@pytest.mark.parametrize("garbled", [SOUND.encode().decode("cp850"), "Perch? la citt? ? cos??"])
def test_other_ways_to_garble(tmp_path, refusal, garbled):
    assert 'as in "Perch' in str(refusal(save(tmp_path / "a.xlsx", [garbled])))


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.qdpx"])
def test_another_programs_garbled_coding_is_refused(tmp_path, name):
    path = tmp_path / name
    if name == "a.qdpx":
        source = f'<TextSource guid="1"><PlainTextContent>{GARBLED}</PlainTextContent></TextSource>'
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("project.qde", f"<Project><Sources>{source}</Sources></Project>")
    else:
        line = {"text": GARBLED, "spans": [{"start": 0, "end": 7, "label": "opinion"}]}
        path.write_text(json.dumps(line if name == "a.jsonl" else [{"data": {"text": GARBLED}}]))
    with pytest.raises(InputError, match='garbled, as in "PerchÃ©"'):
        read_files([path])


@pytest.mark.parametrize("suffix", [each.suffix for each in FORMATS.values() if each.writer])
def test_what_we_stored_always_opens(tmp_path, suffix):
    span = {
        "start": 0,
        "end": len(GARBLED),
        "text": GARBLED,
        "label": "confirmation",
        "checked": True,
    }
    dialogic.write([Record(GARBLED, spans=[span])], path := tmp_path / f"a{suffix}")
    assert [record.text for record in read_files([path]).records] == [GARBLED]


def test_a_surveys_encoding_is_detected_once(tmp_path, monkeypatch):
    calls, detect = [], text.from_bytes
    monkeypatch.setattr(text, "from_bytes", lambda *a, **k: calls.append(a) or detect(*a, **k))
    (path := tmp_path / "a.csv").write_text(f"id;Come stai?\n1;{SOUND}\n2;{SOUND} Sì.", "cp1252")
    assert (len(read_files([path]).records), len(calls)) == (2, 1)
    assert (preview(path).total, len(calls)) == (2, 2)
