"""Text that is not Italian gets no repertoires, unless she says so."""

from base64 import b64encode

import pytest
from support import SHARED

import dialogic as api
from dialogic.demo.file_panel import FilePanel
from dialogic.demo.visit import Visit
from dialogic.files.checks import language
from dialogic.files.checks.language import check_language
from dialogic.files.options import ReadOptions
from dialogic.files.sources import read_files
from dialogic.inference.errors import InputError
from dialogic.operations.importing import Upload, preview_upload, read_uploads

ITALIAN = ["Da quando ho cambiato medico mi sento più seguita.", "Le attese sono troppo lunghe."]
ENGLISH = ["Since I changed doctors I feel better looked after.", "The waits are far too long."]


@pytest.mark.slow
@pytest.mark.parametrize(
    "texts",
    [
        ENGLISH,
        ENGLISH * 40 + ITALIAN * 5,
        ["Seit ich den Arzt gewechselt habe, geht es mir besser."],
        ["Desde que cambié de médico me siento mucho mejor atendida."],
        ["Depuis que j'ai changé de médecin, je me sens mieux suivie."],
        ["De când am schimbat medicul mă simt mult mai bine."],
        ["Very good", "Too slow", "Friendly nurses", "Nothing", "The food was cold"],
        ["Мне стало намного лучше после лечения."],
        ["12345 67890", "3,5", "2026-03-01"],
    ],
)
def test_other_languages_and_digits_are_refused(texts):
    with pytest.raises(InputError, match=r"knows only Italian.*--any-language"):
        check_language(texts, "a.txt")


@pytest.mark.slow
@pytest.mark.parametrize(
    "texts",
    [
        [],
        ["ok"] * 500,
        ["ok", "stress", "boh", "smart working", "privacy", "burnout", "bene", "no"],
        ["Sì", "No", "Boh", "ok", "stress", "smart working", "relax", "privacy", "Bello", "3"],
        ["Mi no so cossa dirte, i fioi i xe ndai via e mi so restà qua da sola."],
        ["Nun sacciu chi fari, me figghiu si nni iu e iu arristai sula."],
        ["Deu no ddu sciu, fillu miu est andau a foras e deu seu abarrada sola in domu."],
        ["An al so brisa, mi fiol l é andè vî e mé a sån avanzè qué da par mé."],
        ENGLISH * 10 + ITALIAN * 30,
    ],
)
def test_short_answers_dialect_and_some_foreign_lines_pass(texts):
    assert check_language(texts, "a.txt") is None


def test_plain_text_in_the_wanted_language_loads_no_identifier(monkeypatch):
    monkeypatch.setattr(language, "_identifier", lambda: pytest.fail("it was loaded"))
    check_language(ITALIAN, "a.txt")
    check_language(ENGLISH, "a.txt", wanted="en")


@pytest.mark.slow
def test_another_language_may_be_wanted():
    with pytest.raises(InputError, match="knows only English"):
        check_language(ITALIAN, "a.txt", wanted="en")


@pytest.mark.slow
def test_every_front_refuses_and_can_go_on(tmp_path, dialogic, joint):
    (path := tmp_path / "a.txt").write_text("\n".join(ENGLISH))
    for command in ("label", "suggest"):
        words = command, path, "--model", joint, "-o", (output := tmp_path / f"{command}.jsonl")
        assert "only Italian" in dialogic(*words, status=2).err and not output.exists()
        dialogic(*words, "--any-language")
        assert len(output.read_text().splitlines()) == 2
    with pytest.raises(InputError, match="only Italian"):
        api.label(api.read(path), model=joint)
    assert all(each.spans for each in api.label(api.read(path), model=joint, any_language=True))
    upload, going_on = Upload("a.txt", path.read_bytes()), ReadOptions(any_language=True)
    assert preview_upload(upload, ReadOptions())[0].is_foreign
    with pytest.raises(InputError, match="only Italian"):
        read_uploads([(upload, ReadOptions())])
    assert preview_upload(upload, going_on)[0].total == 2
    assert len(read_uploads([(upload, going_on)]).records) == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    "path", sorted((SHARED / "data" / "repertoires").glob("*.*")), ids=lambda path: path.name
)
def test_no_corpus_is_refused(path):
    coder = "DENOMINAZIONE SENIOR" if path.stem == "two_coders" else None
    options = ReadOptions(backslash_quotes=path.suffix == ".csv", label_column=coder)
    records = read_files([path], options).records
    assert records and check_language((each.text for each in records), path) is None


@pytest.mark.slow
def test_the_demo_refuses_and_can_go_on():
    content = "\n".join(ENGLISH).encode()
    sent = {"name": "a.txt", "size": len(content), "data": b64encode(content).decode()}
    visit = Visit("en", panel=FilePanel.received(sent))
    assert "only Italian" in visit.panel_html() and 'name="any_language"' in visit.panel_html()
    visit.panel.choose({"any_language": ["0"], "split": [""]})
    assert (visit.panel.problem, visit.panel.found.total) == (None, 2)
