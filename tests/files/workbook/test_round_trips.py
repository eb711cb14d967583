"""Random reviews, through every format and back."""

import csv
import random
import shutil
import subprocess

import openpyxl
import pytest
from support import awkward_texts, coded, random_texts, write_jsonl

from dialogic.inference.repertoires import LABELS
from dialogic.inference.spans import partition

LONG = ["Una frase che non finisce 😷 mai, " * 1300 + "x" * 40_000, "a capo\r\n" * 600]
FORMULAS = ["Va bene;=1+1;poi", "a,=1+1", "a\n=1+1", 'a;"=1+1"', "a;'=1,'-2\t @b", "x […]"]
WORDS = ["casa", "a; b", '"detto"', "=1+1", "città", "007", "l'uva"]
NAMES = ["id", "Posizione", "CAMPIONE", "note", "=nota", "x (span)", "TESTO […] 2", "audit"]


def random_span(generator, place, texts):
    span = {"start": place.start, "end": place.end, "label": generator.choice(LABELS)}
    score = generator.randrange(1, 10_000) / 10_000
    state = generator.choice(["suggested"] * 3 + ["confirmed", "changed", "typed", "bare", "none"])
    if state in ("suggested", "confirmed"):
        span |= {"score": score} | ({"checked": True} if state == "confirmed" else {})
    elif state == "changed":
        other = generator.choice([each for each in LABELS if each != span["label"]])
        span["suggestion"] = {"label": other, "score": score}
    elif state != "typed":
        span |= {"checked": False} if state == "bare" else {"label": None}
    if "score" in span or "suggestion" in span:
        span["alternatives"] = [
            {"label": label, "score": generator.randrange(50) / 100}
            for label in generator.sample(LABELS, 2)
        ]
    extras = {
        "cut": "person",
        "aside": True,
        "starred": True,
        "note": generator.choice(texts),
        "themes": generator.sample(WORDS, 2),
        "fields": {generator.choice(["note", "appunti"]): generator.choice(texts)},
    }
    if state in ("confirmed", "changed", "typed"):
        extras |= {"coder": generator.choice(["Ada", "-Bea"]), "bulk": True}
    return span | {key: value for key, value in extras.items() if generator.random() < 0.2}


def random_review(seed, any_json=False, long=()):
    generator = random.Random(seed)
    texts = [*awkward_texts(), *FORMULAS, *random_texts(30, seed), *long]
    filled = [text for text in texts if any(map(str.isalnum, text))]
    values = [*filled, "2026-03-01", "2026-03-01 09:05:12"]
    if any_json:
        values += [None, "", " ", 3, -2.5, 10**20, True, ["a", {"b": None}], {}, "\ud83d"] * 8

    def random_cuts(text):
        return partition(text, generator.choices(range(len(text) + 1), k=generator.randrange(4)))

    records = []
    for text in texts:
        record = {name: generator.choice(values) for name in generator.sample(NAMES, 3)}
        for name in generator.choice([[], ["domanda"], ["question"], ["domanda", "question"]]):
            record[name] = generator.choice(filled)
        spans = [random_span(generator, place, filled) for place in random_cuts(text)]
        if generator.random() < 0.3:
            record.pop("audit", None)
            machine = [vars(at) | {"label": generator.choice(LABELS)} for at in random_cuts(text)]
            record["audit"] = {"spans": machine}
        records.append(record | {"text": text, "spans": spans})
    return records


@pytest.fixture
def through(dialogic, read_back, tmp_path):
    """Records as JSONL gives them back, and as another format does."""

    def convert(records, name, *options):
        source = write_jsonl(tmp_path / "in.jsonl", records)
        dialogic("convert", source, "-o", tmp_path / name, *options)
        return read_back(source), read_back(tmp_path / name)

    return convert


@pytest.mark.parametrize("seed", range(3))
def test_jsonl_keeps_every_key(read_back, tmp_path, seed):
    records = random_review(seed, any_json=True)
    found = read_back(write_jsonl(tmp_path / "a.jsonl", records))
    for was, now in zip(records, found, strict=True):
        for old, new in zip(was.pop("spans"), now.pop("spans"), strict=True):
            assert old.items() <= new.items()
        assert was == now


@pytest.mark.parametrize("seed", range(6))
def test_a_workbook_reads_back_exactly(through, tmp_path, seed):
    records = random_review(seed, any_json=True, long=LONG if seed < 2 else ())
    expected, found = through(records, "a.xlsx", "--language", ("it", "en")[seed % 2])
    assert found == expected
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "a.xlsx").active for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f"]
    assert max(len(str(cell.value).encode("utf-16-le")) for cell in cells) <= 2 * 32_767
    assert max(str(cell.value).count("\n") for cell in cells) <= 253


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("name", "options"),
    [("a.csv", []), ("a.csv", ["--output-delimiter", ";"]), ("a.tsv", ["--language", "en"])],
)
def test_delimited_files_read_back_and_hold_no_formula(through, tmp_path, name, options, seed):
    expected, found = through(random_review(seed, long=LONG if not seed else ()), name, *options)
    assert found == expected
    for delimiter in ",;\t":
        with (tmp_path / name).open(encoding="utf-8-sig", newline="") as file:
            cells = [cell for row in csv.reader(file, delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.lstrip(" ").startswith(tuple("=+-@"))]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", ["a.dialogic", "a.qdpx", "a.json"])
def test_a_project_reads_back_exactly(through, name, seed):
    expected, found = through(random_review(seed, any_json=True), name)
    assert found == expected and any(isinstance(each.get("audit"), dict) for each in found)


def test_semicolons_come_with_decimal_commas(through, tmp_path):
    record = coded(("Sì, 3.5", "confirmation", {"score": 0.25}), voto=7.5)
    through([record], "a.csv", "--output-delimiter", ";")
    line = (tmp_path / "a.csv").read_text(encoding="utf-8-sig").splitlines()[1]
    assert line.startswith('1;1;"";"Sì, 3.5";') and ";0,25;" in line and line.endswith(';7,5;"2r1"')


def test_a_delimiter_is_for_csv_alone(dialogic, tmp_path):
    source = write_jsonl(tmp_path / "in.jsonl", [coded(("Sì.", "confirmation"))])
    options = "-o", tmp_path / "a.xlsx", "--output-delimiter", ";"
    assert "only for a .csv" in dialogic("convert", source, *options, status=2).err


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_libreoffice_loses_nothing(through, read_back, tmp_path, suffix):
    expected, _ = through(random_review(7, any_json=True, long=LONG), "a.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", suffix, "--outdir", "saved"]
    subprocess.run([*command, "a.xlsx"], cwd=tmp_path, check=True, capture_output=True, timeout=300)
    assert read_back(tmp_path / "saved" / f"a.{suffix}") == expected
    assert "cell" not in read_back.said
