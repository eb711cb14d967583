"""What is proposed for replacing, and what is not."""

import pytest

from dialogic.editing.candidates import find_candidates, is_likely
from dialogic.records import Record


def found(text, **fields):
    return [(each.kind, each.text) for each in find_candidates([Record(text, fields)])]


@pytest.mark.parametrize(
    ("kind", "written"),
    [
        ("email", "Anna.Rossi+casa@posta.example.it"),
        ("telephone", "347 123 4567"),
        ("telephone", "3471234567"),
        ("telephone", "+39 347 1234567"),
        ("telephone", "049/8276501"),
        ("telephone", "02 1234 5678"),
        ("telephone", "(049) 827650"),
        ("tax_code", "RSSMRA85T10A562S"),
        ("tax_code", "rssmra85t10a56ns"),
        ("tax_code", "RSS MRA 85T10 A562S"),
        ("capitalised", "Anna De Luca"),
        ("capitalised", "D'Angelo"),
        ("capitalised", "Niccolò"),
    ],
)
def test_each_kind_is_found_whole(kind, written):
    assert found(f"Ho trovato {written}. Poi basta.") == [(kind, written)]


@pytest.mark.parametrize(
    "text",
    [
        "Era il 02/03/2021, o il 06.05.2020 alle 10.",
        "Costa 3.500.000 euro dal 2019-2020.",
        "NON NE POSSO PIÙ dell'ASL",
        "Basta! Nessuno ascolta. «Vedremo», dice: Mai.\n- Poi niente",
        "Come dice Lei, L'ho detto a [Nome].",
        "Le sedici lettere: responsabilmente.",
    ],
)
def test_dates_sums_and_the_starts_of_sentences_are_not_proposed(text):
    assert found(text) == []


def test_a_name_after_a_title_or_an_opening_word_is_found():
    text = "Anna Rossi va dal dott. Bianchi, all'Arcella."
    assert [name for _, name in found(text)] == ["Arcella", "Bianchi", "Rossi"]


def test_columns_give_their_names_and_numbers_but_no_codes():
    fields = {"Nome e cognome": "Rosa Neri", "respondent": "P12", "zona": "Centro"}
    fields |= {"recapito": 3471234567, "nome file": "interviste"}
    assert found("Sono io, Rosa Neri.", **fields) == [
        ("telephone", "3471234567"),
        ("name_column", "Rosa Neri"),
    ]


def test_words_that_are_also_common_come_last():
    texts = ["Va in Comune.", "Per il Comune e Luca, Luca.", "Un bene comune."]
    assert [each[::2] for each in find_candidates(map(Record, texts))] == [
        ("Luca", 1),
        ("Comune", 2),
    ]


def test_a_name_in_lower_case_is_likely_only_where_it_is_no_plain_word():
    places = ["la casa |rosa|. Poi", "a |rosa|.neri@", "neri_|rosa|", "|rosa|85", "con |ROSA| e"]
    assert [is_likely("Rosa", *each.split("|")) for each in places] == [False, *[True] * 4]
