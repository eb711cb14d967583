"""`convert --replace` and `--drop-columns` make a copy to share."""

import csv
import json
import os
import random
import re
from zipfile import ZipFile, is_zipfile

import pytest
from support import assert_contract, coded, write_jsonl

from dialogic.files.registry import OUTPUT_SUFFIXES
from dialogic.inference.spans import partition

HERS = {"themes": ["lite con Bianchi"], "note": "chiedere a Bianchi", "fields": {"chi": "BIANCHI"}}
RECORD = coded(
    ("La signora Bianchi ha ragione,", "opinion", HERS),
    ("abita in via\nVerdi.", "description", {"score": 0.4}),
    email="ada@example.org",
    domanda="Conosce Bianchi?",
    audit={"spans": [{"start": 0, "end": 50, "label": "comment"}]},
)


@pytest.fixture
def table(tmp_path):
    def write(*rows):
        with (path := tmp_path / "names.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        return path

    return write


@pytest.fixture
def source(tmp_path):
    return write_jsonl(tmp_path / "in.jsonl", [RECORD])


def contents(path):
    if not is_zipfile(path):
        return path.read_bytes()
    with ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist()))


@pytest.mark.parametrize("suffix", OUTPUT_SUFFIXES)
def test_no_format_keeps_what_was_removed(dialogic, read_back, table, source, tmp_path, suffix):
    names, copy = table(["Bianchi", "[NOME]"], ["via Verdi", "[X]"]), tmp_path / f"copy{suffix}"
    dialogic("convert", source, "-o", copy, "--replace", names, "--drop-columns", "EMAIL")
    assert not re.search(rb"(?i)bianchi|verdi\b|ada@", contents(copy))
    (record,) = read_back(copy)
    assert record["text"] == "La signora [NOME] ha ragione, abita in [X]."
    assert [(span["text"], span.get("checked")) for span in record["spans"]] == [
        ("La signora [NOME] ha ragione,", True),
        ("abita in [X].", None),
    ]
    assert record["audit"]["spans"][0]["end"] == len(record["text"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ROSSI, rossi85 e rossi_m, non Rossini.", "[R], [R]85 e [R]_m, non Rossini."),
        ("Anna Rossi e Anna", "[AR] e Anna"),
        ("Niccolo' e Niccolò e Niccolo\u0300", "[N] e [N] e [N]"),
        ("D’Amico e P1, non P12", "[D] e Rossi, non P12"),
    ],
)
def test_how_names_match(read_back, table, tmp_path, text, expected):
    pairs = {"Rossi": "[R]", "Anna Rossi": "[AR]", "Niccolò": "[N]", "D'Amico": "[D]"}
    source = write_jsonl(tmp_path / "in.jsonl", [coded((text, "comment"))])
    names = table(*pairs.items(), ("P1", "Rossi"), ("Nessuno", "[X]"))
    assert read_back(source, "--replace", names)[0]["text"] == expected
    assert "check the spelling" in read_back.said and '"Nessuno"' in read_back.said


def test_spans_move_to_fit_wherever_they_were_cut(read_back, table, tmp_path):
    generator, records = random.Random(0), []
    for _ in range(200):
        text = " ".join(generator.choices(["Ugo", "Ada Neri", "casa", "😷", "Bo", "sì,"], k=8))
        places = partition(text, generator.choices(range(len(text)), k=4))
        records.append({"text": text, "spans": [vars(at) | {"label": "comment"} for at in places]})
    names = table(["Ugo", "un vicino"], ["Ada Neri", "X"], ["Bo", ""])
    found = read_back(write_jsonl(tmp_path / "in.jsonl", records), "--replace", names)
    for was, now in zip(records, found, strict=True):
        plain = was["text"].replace("Ugo", "un vicino").replace("Ada Neri", "X").replace("Bo", "")
        assert now["text"] == plain
        assert_contract(plain, now["spans"])


@pytest.mark.parametrize(
    "rows",
    [
        [["Bianchi", "P1"]],
        [["Elenco dei nomi"], ["nome", "sostituto"], ["Bianchi", "P1"]],
        [["pseudonimo", "cognome"], ["P1", "Bianchi"]],
        [["n.", "Nome vero", "Codice", "note"], ["1", "Bianchi", "P1", "vicina"]],
    ],
)
def test_tables_of_names(read_back, table, source, rows):
    assert read_back(source, "--replace", table(*rows))[0]["domanda"] == "Conosce P1?"
    assert "spelling" not in read_back.said


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["Bianchi"]], "expected two columns"),
        ([["nome", "cognome", "codice"], ["Ada", "Bianchi", "P1"]], "expected two columns"),
        ([["Bianchi", "P1"], ["Bianchi", "P2"]], 'row 2: "Bianchi" is listed twice'),
        ([["nome", "sostituto"]], "lists no name"),
    ],
)
def test_an_unclear_table_is_refused(dialogic, table, source, tmp_path, rows, message):
    options = "-o", tmp_path / "a.csv", "--replace", table(*rows)
    assert message in dialogic("convert", source, *options, status=2).err
    assert not (tmp_path / "a.csv").exists()


def test_our_own_columns_and_a_spans_can_be_dropped(read_back, source):
    (record,) = read_back(source, "--drop-columns", "DOMANDA,TEMI", "APPUNTO", "chi")
    assert json.dumps(record).lower().count("bianchi") == 2  # in the text, and in its span
    assert record["email"] == RECORD["email"]


def test_a_misspelt_column_is_refused(dialogic, source, tmp_path):
    options = "-o", tmp_path / "a.csv", "--drop-columns", "emial"
    assert 'Did you mean "email"?' in dialogic("convert", source, *options, status=2).err


def test_a_dropped_column_that_another_repeats_is_named(read_back, tmp_path):
    source = write_jsonl(tmp_path / "in.jsonl", [RECORD | {"respondent": RECORD["email"]}])
    read_back(source, "--drop-columns", "email")
    assert '"respondent" holds the same values as "email"' in read_back.said
    read_back(source, "--drop-columns", "email", "respondent")
    assert "same values" not in read_back.said


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        ("De Neri Ada", "[P]"),
        ("De Neri, Ada", "[P]"),
        ("AdaDeNeri", "[P]"),
        ("ada.deneri@example.org", "[P]@example.org"),
        ("colloquioDe-Neri_Ada2.docx", "colloquio[P]2.docx"),
        ("l_amico_ugo.txt", "[Q].txt"),
        ("333.1234567", "[T]"),
        ("strada de Neri", "strada de Neri"),
        ("Ada. De Neri", "Ada. De Neri"),
    ],
)
def test_a_name_is_found_in_its_other_forms(read_back, table, tmp_path, found, expected):
    names = table(["Ada De Neri", "[P]"], ["Ugo L'Amico", "[Q]"], ["333 123 4567", "[T]"])
    source = write_jsonl(tmp_path / "in.jsonl", [coded((found, "opinion"), file=found)])
    (record,) = read_back(source, "--replace", names)
    assert (record["text"], record["file"]) == (expected, expected)


@pytest.mark.parametrize("depth", [150, 900, 100_000])
@pytest.mark.parametrize("suffix", [".jsonl", ".json"])
def test_deeply_nested_json_is_refused(dialogic, table, tmp_path, depth, suffix):
    line = '{"text": "a", "spans": [], "deep": ' + "[" * depth + "]" * depth + "}"
    (path := tmp_path / f"in{suffix}").write_text(line)
    arguments = "-o", tmp_path / "out.jsonl", "--replace", table(["a", "b"])
    assert "levels deep" in dialogic("convert", path, *arguments, status=2).err


@pytest.mark.parametrize("suffix", [".xlsx", ".csv", ".jsonl", ".qdpx"])
def test_no_original_is_left_beside_the_copy(dialogic, source, tmp_path, suffix):
    copy = tmp_path / "out" / f"copy{suffix}"
    dialogic("convert", source, "-o", copy)
    copy.with_name(f".copy.123.tmp{suffix}").write_text("Bianchi")
    copy.with_name(f".{copy.name}.{'0' * 16}.partial").mkdir()
    dialogic("convert", source, "-o", copy, "--drop-columns", "email", "--overwrite")
    assert list(copy.parent.iterdir()) == [copy]


def test_a_copy_never_replaces_its_input(dialogic, source):
    before = source.read_bytes()
    for given in (source, source.parent):
        write_jsonl(source.with_name("other.jsonl"), [RECORD])
        arguments = "-o", source, "--drop-columns", "email", "--overwrite"
        assert "is the input" in dialogic("convert", given, *arguments, status=2).err
    assert source.read_bytes() == before


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o644])
def test_an_export_is_no_more_open_than_its_input(dialogic, source, tmp_path, mode):
    source.chmod(mode)
    (output := tmp_path / "out.csv").write_text("testo,stralcio,denominazione\na,a,causa")
    output.chmod(0o666)
    dialogic("convert", source, "-o", output, "--overwrite")
    assert output.stat().st_mode & 0o777 == mode
    assert (tmp_path / "out.backup-1.csv").stat().st_mode & 0o777 == 0o600
