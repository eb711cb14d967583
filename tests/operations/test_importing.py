"""An upload's preview says what importing it will give."""

import pytest

from dialogic import InputError
from dialogic.files.options import ReadOptions
from dialogic.operations.importing import Coding, Upload, preview_upload, read_uploads

SURVEY = "id,Testo\n1,Il quartiere va bene.\n2,Il quartiere va male.\n"
AUTOMATIC = ReadOptions()


@pytest.mark.parametrize(
    ("name", "content", "coding"),
    [
        ("risposte.csv", SURVEY, None),
        (
            "intervista.txt",
            "I: Come va?\nR: Male.\nI: E poi?\nR: Vedremo.\nI: Altro?\nR: No.\n",
            None,
        ),
        ("da_codificare.csv", "Testo,Stralcio\nVa bene.,\nVa male.,\n", None),
        (
            "codificato.csv",
            "Testo,Stralcio,Repertorio\nVa bene.,Va bene.,giudizio\nVa male.,Va male.,boh\n",
            Coding(1, ["boh"], []),
        ),
    ],
)
def test_the_preview_shows_the_records_that_are_imported(name, content, coding):
    upload = Upload(name, content.encode())
    found, held = preview_upload(upload, AUTOMATIC)
    records = read_uploads([(upload, found.options)]).records
    assert (found.problem, held, found.total) == (None, coding, len(records))
    assert [each.text for each in found.records] == [each.text for each in records]
    assert {each.fields["file"] for each in records} == {name}


@pytest.mark.parametrize(("name", "content"), [("a.csv", b"Testo\n"), ("a.jsonl", b"{")])
def test_bad_input_is_the_previews_problem(name, content):
    found, _ = preview_upload(Upload(name, content), AUTOMATIC)
    assert name in str(found.problem) and found.total == 0


def test_a_table_of_attributes_joins_the_texts_and_is_not_enough_alone():
    people = [(Upload("chi.csv", b"id,ruolo\n1,docente\n2,genitore\n"), AUTOMATIC)]
    records = read_uploads([(Upload("a.csv", SURVEY.encode()), AUTOMATIC)], people).records
    assert [each.fields["ruolo"] for each in records] == ["docente", "genitore"]
    with pytest.raises(InputError, match="At least one file"):
        read_uploads([], people)


@pytest.mark.parametrize(
    ("sent", "kept"), [("../../a.csv", "_.._a.csv"), ("NUL.txt", "_NUL.txt"), ("", "_")]
)
def test_an_uploads_name_is_safe_on_any_system(sent, kept):
    assert Upload(sent).name == kept
