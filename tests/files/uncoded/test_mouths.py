"""Interviews as people type them: each word stays, and stays with whoever said it."""

import docx
import pytest
from typed_files import said, text_file, word_file

ASKED = ["Come è andata?", "Con chi ne ha parlato?", "Che cosa farà adesso?"]
TOLD = ["Male, ero stanca.", "Con il medico di base.", "Torno al lavoro a marzo."]
PAIRS = list(zip(ASKED, TOLD, strict=True))
TAGGED = "".join(f"I: {question}\nR: {answer}\n" for question, answer in PAIRS)
IN_BOLD = [each for question, answer in PAIRS for each in ((question, "b"), answer)]


@pytest.mark.parametrize(
    "numbers", ["1.|2.|3.", "9. |10.|11.", "1. |1a. |1b) ", "99) |100) |101) "]
)
def test_questions_are_numbered_in_many_ways(read, tmp_path, numbers):
    lines = (f"{n}{q}\n{a}\n" for n, (q, a) in zip(numbers.split("|"), PAIRS, strict=True))
    assert said(read(text_file(tmp_path, "".join(lines)))) == PAIRS


def test_a_prompt_counts_as_a_question_in_finding_the_researcher(read, tmp_path):
    prompts = ["Mi racconti del rientro.", "Mi parli di casa.", "Chi la aiuta?"]
    text = "".join(f"R: {prompt}\nI: {' '.join(TOLD)}\n" for prompt in prompts)
    assert [each.question for each in read(text_file(tmp_path, text))] == prompts


def test_a_turn_may_begin_inside_a_line(read, tmp_path):
    text = TAGGED + "I: E a casa? R: Bene. I: Davvero? R: Sì. Risposta: Nessuna."
    more = [("E a casa?", "Bene."), ("Davvero?", "Sì. Risposta: Nessuna.")]
    assert said(read(text_file(tmp_path, text))) == PAIRS + more


@pytest.mark.parametrize(
    "name", ["Maria Grazia De Santis Dalla Valle", "Anna Maria De Luca - ULSS 6", "Più voci", "???"]
)
def test_a_long_or_unknown_name_is_a_speaker(read, tmp_path, name):
    text = "".join(f"Elena Bassi: {q}\nMarta Ferri: {a}\n{name}: Io no.\n" for q, a in PAIRS)
    records = read(text_file(tmp_path, text), interviewer=["Bassi"])
    assert [each.fields["speaker"] for each in records] == ["Marta Ferri", name] * 3


def test_an_opening_in_the_first_person_is_kept_and_a_preface_is_not(read, tmp_path):
    opening, preface = "Ho lasciato il paese nel 1998.", "Ho svolto l'intervista a casa sua."
    assert said(read(text_file(tmp_path, f"{opening}\n{TAGGED}"))) == [("", opening), *PAIRS]
    assert said(read(text_file(tmp_path, f"{preface}\n{TAGGED}"))) == PAIRS


@pytest.mark.parametrize("murmurs", [("(I: mhm)", "(I: Sì, sì.)"), ("//I: Mhm.//", "[I: ok]")])
def test_a_murmur_breaks_no_sentence(read, tmp_path, murmurs):
    text = TAGGED + "I: E poi?\nR: Penso che {} con un aiuto {} sarei rimasta.".format(*murmurs)
    last = "E poi?", "Penso che con un aiuto sarei rimasta."
    assert said(read(text_file(tmp_path, text))) == [*PAIRS, last]


def test_a_bold_question_may_stand_inside_an_answer(read, tmp_path):
    document = docx.Document(path := word_file(tmp_path, *IN_BOLD))
    document.paragraphs[-1].add_run(" Perché a marzo?").bold = True
    document.paragraphs[-1].add_run(" Finisco la cura. Mi chiedo: ")
    document.paragraphs[-1].add_run("ce la farò?").bold = True
    document.save(path)
    probe = "Perché a marzo?", "Finisco la cura. Mi chiedo: ce la farò?"
    assert said(read(path)) == [*PAIRS, probe]


@pytest.mark.parametrize("lines", [[("Volevo sparire.", "b")], ["E i colleghi?", "Bene."]])
def test_a_line_of_doubtful_owner_is_named(read, tmp_path, lines):
    read(word_file(tmp_path, *IN_BOLD, *IN_BOLD))
    assert "whose_words" not in read.notices
    read(word_file(tmp_path, *IN_BOLD, *lines, *IN_BOLD))
    assert (lines[0] if len(lines) > 1 else lines[0][0]) in read.notices["whose_words"]


def test_several_titled_parts_are_told_apart(read, tmp_path):
    one, two = ([(name, "Heading 2"), *IN_BOLD] for name in ("Marta, 54 anni", "Luca, 30 anni"))
    sections = [each.fields["section"] for each in read(word_file(tmp_path, *one, *two))]
    assert sections == ["Marta, 54 anni"] * 3 + ["Luca, 30 anni"] * 3
    assert "section" not in read(word_file(tmp_path, *one))[0].fields


def word_table(tmp_path, rows):
    document = docx.Document()
    for row, cells in zip(document.add_table(len(rows), len(rows[0])).rows, rows, strict=True):
        for cell, text in zip(row.cells, cells, strict=True):
            cell.text = text
    document.save(path := tmp_path / "a.docx")
    return path


def test_a_table_has_a_column_of_questions_and_one_for_each_person(read, tmp_path):
    assert said(read(word_table(tmp_path, PAIRS))) == PAIRS
    rows = [("Domanda", "Marta", "Luca"), *((*pair, "Non saprei.") for pair in PAIRS)]
    records = read(word_table(tmp_path, rows))
    assert said(records[::2]) == PAIRS
    assert [each.fields["speaker"] for each in records] == ["Marta", "Luca"] * 3
