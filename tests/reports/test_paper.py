"""The Word report."""

import re
import shutil
import subprocess

import docx
import numpy as np
import pytest
from support import coded, write_jsonl

from dialogic import __version__, report
from dialogic.dialogical_weights import WEIGHTS
from dialogic.inference.repertoires import LABELS

QUESTIONS = "Quando apre il mercato del quartiere?", "Che cosa cambierebbe della piazza?"


def answer(who, question):
    label = ("description", "proposal")[question]
    last = {"starred": True} if (who, question) == (7, 1) else {}
    return coded(
        (f"Il mercato apre alle {who} di mattina.", label),
        ("Mah." if last else "Ma chi ci va più a quell'ora.", "comment", last),
        respondent=f"persona{who}@example.org",
        question=QUESTIONS[question],
        zona=("centro", "periferia")[who % 2],
        diagnosi="riservata",
    )


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    source = write_jsonl(folder / "a.jsonl", [answer(at // 2, at % 2) for at in range(48)])
    options = {"by": ["question", "zona"], "title": "Voices of the market", "language": "en"}
    report(source, **options).write(folder / "a.docx")
    return docx.Document(folder / "a.docx")


def styled(document, style):
    return [each.text for each in document.paragraphs if each.style.name == style]


def cells(table):
    return [[cell.text for cell in row.cells] for row in table.rows]


def all_words(document):
    tables = [" ".join(row) for table in document.tables for row in cells(table)]
    return "\n".join([*(each.text for each in document.paragraphs), *tables])


def test_the_order_of_a_paper_with_one_figure_a_finding(paper):
    assert styled(paper, "Title") == ["Voices of the market"]
    order = ["Methods", "Participants", "Findings", "Excerpts", "Definitions", "References"]
    assert styled(paper, "Heading 1") == order
    assert len(paper.inline_shapes) == 4 and styled(paper, "Heading 2")[4:] == ["Limitations"]
    body = " ".join(styled(paper, "Normal")).replace("\xa0", " ")
    assert all(caption.partition(".")[0] in body for caption in styled(paper, "Caption"))


def test_participants_and_questions(paper):
    assert cells(paper.tables[0])[1:] == [
        ["Whole study", "", "24", "48", "96"],
        ["zona", "centro", "12", "24", "48"],
        ["", "periferia", "12", "24", "48"],
    ]
    assert cells(paper.tables[1])[1:] == [["D1", QUESTIONS[0], "24"], ["D2", QUESTIONS[1], "24"]]
    words = all_words(paper)
    assert [words.count(question[:20]) for question in QUESTIONS] == [1, 1]
    assert "“description” (50.0% in D1 against 0.0% in D2" in words
    assert not re.search("example.org|riservata", words)


def test_a_starred_span_is_quoted_first_with_its_source(paper):
    quotes = styled(paper, "Quote")
    assert quotes[0] == "“Mah.” (R8; zona: periferia; D2)"
    assert len(quotes) == 6 and all(re.search(r"\(R\d+; zona: \w+; D\d\)$", q) for q in quotes)


def test_it_defines_what_it_names_and_lists_what_it_cites(paper):
    defined = [row[0] for row in cells(paper.tables[-1])[1:]]
    assert defined == ["description (DS)", "proposal (PP)", "comment (CM)"]
    authors = [re.split(r"\W", each)[0] for each in styled(paper, "Reference")]
    assert authors == ["Bortone", "Dialogic", "Holm", "Newcombe", "Turchi", "Turchi", "Wilson"]
    assert __version__ in styled(paper, "Reference")[1]


def test_a_provisional_paper_quotes_no_suggestion_unless_it_is_starred(tmp_path):
    records = [
        coded(
            (f"Nessuno ha letto la frase {at}.", "opinion", {"score": 0.4, "starred": at == 2}),
            ("Accettata insieme a molte altre frasi.", "comment", {"bulk": True}),
        )
        for at in range(6)
    ]
    report(write_jsonl(tmp_path / "a.jsonl", records), language="en").write(tmp_path / "a.docx")
    document = docx.Document(tmp_path / "a.docx")
    assert styled(document, "Quote") == [
        "“Nessuno ha letto la frase 2.” (R3; repertoire not checked)"
    ]
    figures = [each for each in styled(document, "Caption") if each.startswith("Figure")]
    assert all("(provisional)" in each for each in [*styled(document, "Title"), *figures])


def test_a_difference_that_no_repertoire_accounts_for_is_called_so(figures):
    generative, maintenance = LABELS[:5], LABELS[-5:]
    records = [
        coded(("Uno.", (generative, maintenance)[at % 2][at // 2 % 5]), g=at % 2)
        for at in range(30)
    ]
    said = figures(records, "--by", "g")["findings"][-1]
    assert "differ in their use" in said and "No single repertoire accounts" in said


@pytest.mark.slow
@pytest.mark.skipif(
    not (shutil.which("soffice") and shutil.which("pdftotext")), reason="needs LibreOffice"
)
def test_three_comparisons_take_at_most_eight_pages(person, tmp_path):
    generator, records = np.random.default_rng(0), []
    for who in range(48):
        says = person(generator)
        for question in range(4):
            labels = [*says(2), LABELS[who % 24], *[LABELS[question]] * 2]
            parts = [
                (
                    f"Frase {who}" + " abbastanza lunga" * 8,
                    label,
                    {"themes": [f"tema {at + who % 9}"]},
                )
                for at, label in enumerate(labels)
            ]
            asked = f"Domanda {question}, " + "che è piuttosto lunga " * 5
            records.append(coded(*parts, respondent=who, question=asked, a=who % 4, b=who % 3))
    source = write_jsonl(tmp_path / "a.jsonl", records)
    report(source, by=["question", "a", "b"]).write(tmp_path / "a.docx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = ["soffice", profile, "--headless", "--convert-to", "pdf", "a.docx"]
    subprocess.run(convert, cwd=tmp_path, check=True, capture_output=True)
    text = subprocess.check_output(["pdftotext", "a.pdf", "-"], cwd=tmp_path, text=True)
    body, heading, _ = text.partition("Definizioni\n")
    assert heading and len(body.rstrip().split("\f")) <= 8


def test_weights_that_she_left_alone_keep_their_source(tmp_path):
    source = write_jsonl(tmp_path / "a.jsonl", [answer(at // 2, at % 2) for at in range(8)])
    for own, said in ((WEIGHTS | {"comment": 0.9}, "changed some"), ({"comment": 1}, "supplied")):
        report(source, weights=own, language="en").write(path := tmp_path / f"{said}.docx")
        assert said in " ".join(styled(docx.Document(path), "Normal"))


def test_themes_are_compared_under_their_italian_name_too(tmp_path):
    records = [coded(("Piove.", "comment", {"themes": ["ab"[at % 2]]})) for at in range(4)]
    source = write_jsonl(tmp_path / "a.jsonl", records)
    assert set(report(source, by="Arcipelaghi").groups["group"]) == {"a", "b"}
