"""What goes wrong in text files that were typed, pasted together or saved by old programs."""

import csv
import random

import pytest


def texts(read, path, content, **options):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [each.text for each in read(path, **options)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", 'id\ttesto\n1\t"Calmo\n2\tBene\n3\tIl dormitorio"\n4\tBoh\n'),
        ("a.tsv", 'chi\ttesto\nAnna\t"Calmo\nLuca\tIl dormitorio"\n'),
        ("a.csv", 'id,testo\nr1,"Calmo\nr2,Bene, sì\nr3,Il dormitorio"\n'),
        ("a.csv", 'testo;età\n"Calmo;30\nIl dormitorio";41\n'),
    ],
)
def test_a_quotation_mark_swallows_no_row(tmp_path, refusal, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8")
    assert "line 2" in str(refusal(tmp_path / name))


def test_tabs_need_no_quoting(tmp_path, read):
    content = 'id\ttesto\n1\t"Calmo" è la parola\n2\t"Aperta\n3\tBene\n'
    assert texts(read, tmp_path / "a.tsv", content) == ['"Calmo" è la parola', '"Aperta', "Bene"]


def test_an_apostrophe_stays_unless_the_file_is_ours(tmp_path, read):
    assert texts(read, tmp_path / "a.csv", "id,testo\n1,'-5 gradi'\n") == ["'-5 gradi'"]
    assert texts(read, tmp_path / "a.csv", "testo,DIALOGIC\n'-5 gradi,1\n") == ["-5 gradi"]


def test_files_pasted_one_under_the_other(tmp_path, read):
    one = '\ufeff"id","testo"\r\n1,Bene\r\n'
    assert texts(read, tmp_path / "a.csv", one + one + "ID,Testo\n2,testo") == ["Bene"] * 2 + [
        "testo"
    ]
    assert "row 3" in read.notices["repeated_header"]


@pytest.mark.parametrize("text", ["Perché no", "La città", "Più verde", "Non è vero", "Però", "Sì"])
def test_ms_dos_is_never_misread(tmp_path, read, refusal, text):
    content = f"id;testo\n1;{text}\n".encode("cp850")
    assert texts(read, path := tmp_path / "a.csv", content, encoding="cp850") == [text]
    assert "--encoding" in str(refusal(path))
    windows = "Boh… non so — mah"
    assert texts(read, path, f"id;testo\n1;{windows}\n".encode("cp1252")) == [windows]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_well_quoted_text_reads_back(tmp_path, read, delimiter):
    generator, path = random.Random(0), tmp_path / "a.csv"
    parts = ["casa", " ", ",", ";", "\t", '"', "\n", "\r\n", "'", "=", "testo", "è"]
    for _ in range(100):
        written = ["A" + "".join(generator.choices(parts, k=8)) for _ in range(4)]
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows([["id", "testo"], *enumerate(written)])
        assert [each.text for each in read(path)] == written


def test_lines_above_a_header_of_no_usual_name(tmp_path, read):
    texts = ["Qui la sera non si esce più.", "Servono più autobus per il centro."]
    lines = ["# Fonte: Comune", "# Esportato: 2026-03-24", "id;Commento"]
    lines += [f"{at};{text}" for at, text in enumerate(texts)]
    (path := tmp_path / "a.csv").write_text("\n".join(lines), encoding="utf-8")
    assert [each.text for each in read(path)] == texts


def test_a_far_cell_adds_one_field(tmp_path, read):
    gap = ";" * 16_382
    rows = [f"id;testo{gap}", *[f"1;Bene{gap}"] * 210, f"2;Male{gap}x"]
    (path := tmp_path / "a.csv").write_text("\n".join(rows), encoding="utf-8")
    last = read(path)[-1]
    assert (last.text, list(last.fields.values())) == ("Male", ["2", "x"])
