"""Surveys, laid out as five tools export them."""

import csv
import datetime
import io
import json
import random
import re

import pytest
import xlsxwriter

from dialogic.files.options import ReadOptions
from dialogic.files.preview import preview

QUESTIONS = {
    "it": ["Come descriverebbe il suo quartiere?", "Che cosa cambierebbe, e perché?"],
    "en": ["Tell us about your neighbourhood", "Your ideas for the council"],
}
SCALES = [
    ["Per niente d'accordo", "Né d'accordo né in disaccordo", "Del tutto d'accordo", "Abbastanza"],
    [f"Sono {how} soddisfatto dei servizi che il quartiere offre." for how in ("molto", "poco")]
    + [f"{how} soddisfatto dei servizi che il quartiere offre." for how in ("Non sono", "Sono")],
    ["Vivo qui da meno di cinque anni", "Sono nato e cresciuto in questo quartiere", "Ci lavoro"],
]
CLOSED = ["Il quartiere è sicuro", "I servizi", "Il suo legame con la zona", "Luoghi frequentati"]
PLACES = ["Il parco vicino alla stazione", "La biblioteca di quartiere", "Il mercato del sabato"]
_WORDS = """piazza scuola autobus sera negozi ragazzi anziani strade verde affitti rumore palestra
luci comune tranquillo vuoto servono mancano chiudono perché quando dove troppo sempre""".split()  # noqa: SIM905


def people(count, seed):
    """Each has a time, closed answers, and two open answers, of which the second may be blank."""
    generator = random.Random(seed)

    def answer():
        text = " ".join(generator.choices(_WORDS, k=generator.randint(6, 25)))
        return generator.choice([text, text.capitalize() + ".", f'{text}; "sì",\nè così!'])

    for at in range(count):
        closed = [generator.choice(scale) for scale in SCALES]
        places = generator.sample(PLACES, generator.randint(1, 3))
        second = generator.choice([answer(), answer(), "", "Non saprei"]) if at else answer()
        when = datetime.datetime(2026, 3, 1, 9, 5, 12) + datetime.timedelta(hours=7 * at)
        yield at, when, closed, places, [answer(), second]


def google(language, rows, suffix):
    stamp = {"it": "Informazioni cronologiche", "en": "Timestamp"}[language]
    yield [stamp, "Email", "Nome e cognome", *CLOSED, *QUESTIONS[language]]
    for at, when, closed, places, answers in rows:
        time = when if suffix == ".xlsx" else f"{when:%Y/%m/%d %I:%M:%S %p} GMT+1"
        choice = (", " if suffix == ".xlsx" else ";").join(places)
        yield [time, f"p{at}@example.org", f"Nome De Cognome{'x' * at}", *closed, choice, *answers]


def microsoft(language, rows, suffix):
    names = {
        "it": ["ID", "Ora di inizio", "Ora di completamento", "Posta elettronica", "Nome"],
        "en": ["Id", "Start time", "Completion time", "Email", "Name"],
    }[language]
    yield [*names, *CLOSED, *(question + "\xa0\n" for question in QUESTIONS[language])]
    for at, when, closed, places, answers in rows:
        yield [at + 11, when, when, "anonymous", "", *closed, ";".join(places) + ";", *answers]


def qualtrics(language, rows, suffix):
    yield ["StartDate", "Status", "IPAddress", "ResponseId", "Q1_1", "Q2", "Q3", "Q4", "Q5", "Q6"]
    names = {
        "it": ["Data di inizio", "Tipo di risposta", "Indirizzo IP", "ID risposta"],
        "en": ["Start Date", "Response Type", "IP Address", "Response ID"],
    }[language]
    yield [*names, *CLOSED, *QUESTIONS[language]]
    if suffix != ".xlsx":
        ids = ["startDate", "status", "ipAddress", "_recordId", "QID1_1", "QID2", "QID3", "QID4"]
        yield [json.dumps({"ImportId": each}) for each in (*ids, "QID5_TEXT", "QID6_TEXT")]
    for at, when, closed, places, answers in rows:
        yield [when, "IP Address", "192.0.2.1", f"R_{at}xK", *closed, ",".join(places), *answers]


def survey_monkey(language, rows, suffix):
    names = ["Respondent ID", "Collector ID", "Start Date", "End Date", "Email Address"]
    yield [*names, *CLOSED, "", "", *QUESTIONS[language]]
    closed, typed = {
        "it": ("Risposta", "Risposta aperta"),
        "en": ("Response", "Open-Ended Response"),
    }[language]
    yield [*[""] * 5, *[closed] * 3, *PLACES, typed, typed]
    for at, when, chosen, places, answers in rows:
        ticks = [place if place in places else "" for place in PLACES]
        yield [11400000000 + at, 42, when, when, "", *chosen, *ticks, *answers]


def lime_survey(language, rows, suffix):
    names = {
        "it": ["ID risposta", "Data invio", "Ultima pagina", "Lingua iniziale", "Seme"],
        "en": ["Response ID", "Date submitted", "Last page", "Start language", "Seed"],
    }[language]
    yield [*names, *CLOSED[:3], *(f"Luoghi [{place}]" for place in PLACES), *QUESTIONS[language]]
    for at, when, closed, places, answers in rows:
        ticks = ["Sì" if place in places else "N/A" for place in PLACES]
        yield [at + 5, when, 2, language, 1234567 + at, *closed, *ticks, *answers]


TOOLS = {
    google: lambda at: str(at + 1),
    microsoft: lambda at: str(at + 11),
    qualtrics: lambda at: f"R_{at}xK",
    survey_monkey: lambda at: str(11400000000 + at),
    lime_survey: lambda at: str(at + 5),
}


def save(path, rows, delimiter=",", encoding="utf-8-sig", **sheets):
    if path.suffix != ".xlsx":
        csv.writer(buffer := io.StringIO(), delimiter=delimiter).writerows(rows)
        path.write_bytes(buffer.getvalue().encode(encoding))
        return path
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy hh:mm"}) as book:
        for name, content in {"Dati": rows, **sheets}.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(content):
                sheet.write_row(at, 0, row)
    return path


def triples(records):
    return [(each.fields["respondent"], each.question, each.text) for each in records]


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("language", QUESTIONS)
@pytest.mark.parametrize("count", [6, 60])
@pytest.mark.parametrize(
    ("name", "form"),
    [("a.xlsx", ()), ("a.csv", ()), ("a.csv", (";", "cp1252")), ("a.tsv", ("\t", "utf-16"))],
)
def test_exports(tmp_path, read, tool, language, count, name, form):
    rows, path = list(people(count, seed=count)), tmp_path / name
    records = read(save(path, tool(language, rows, path.suffix), *form))
    expected = [
        (TOOLS[tool](at), question, answer)
        for at, *_, answers in rows
        for question, answer in zip(QUESTIONS[language], answers, strict=True)
        if answer
    ]
    assert triples(records) == expected
    assert rows[0][2][0] in records[0].fields.values()
    blank = 2 * count - len(expected)
    said = re.findall(r"(\d+) answers are blank", read.notices["survey_read"])
    assert said == ([str(blank)] if blank else [])


@pytest.mark.parametrize("tool", TOOLS)
def test_a_column_is_chosen_by_its_wording(tmp_path, read, tool):
    rows = list(people(4, seed=1))
    path = save(tmp_path / "a.csv", tool("it", rows, ".csv"))
    for name in (QUESTIONS["it"][0], "come descriverebbe"):
        expected = [
            (TOOLS[tool](at), QUESTIONS["it"][0], row[-1][0]) for at, row in enumerate(rows)
        ]
        assert triples(read(path, text_column=name)) == expected


@pytest.mark.parametrize("tool", TOOLS)
def test_stacked_exports_under_a_title(tmp_path, read, tool):
    table = list(tool("it", list(people(8, seed=2)), ".csv"))
    single = read(save(tmp_path / "a.csv", table))
    double = read(save(tmp_path / "b.csv", [["Indagine di marzo"], [], *table, *table]))
    assert [each.text for each in double] == [each.text for each in single] * 2


def test_qualtrics_without_its_own_columns(tmp_path, read):
    rows = list(people(5, seed=3))
    table = [row[4:] for row in qualtrics("it", rows, ".xlsx")]
    records = read(save(tmp_path / "a.xlsx", table))
    assert (records[0].question, records[0].text) == (QUESTIONS["it"][0], rows[0][-1][0])


ONE, TWO = "Il quartiere è tranquillo, ma vuoto.", "Servono più autobus la sera."
WIDE = [["codice", "età", "Perché?", "Altro da dire?"], ["A7", 30, ONE, TWO], ["B2", 41, TWO, " "]]


def test_chosen_columns_and_respondent(tmp_path, read):
    path = save(tmp_path / "a.csv", WIDE)
    records = read(path, text_column=["Altro da dire?", "perché?"], id_column="Età")
    assert triples(records) == [
        ("30", "Altro da dire?", TWO),
        ("30", "Perché?", ONE),
        ("41", "Perché?", TWO),
    ]
    assert records[2].fields == {
        "respondent": "41",
        "question": "Perché?",
        "codice": "B2",
        "età": "41",
    }


def test_a_long_table_keeps_its_records(tmp_path, read):
    rows = [["id", "Commento", "nota"], [1, ONE, TWO], [2, "", ""]]
    records = read(save(tmp_path / "a.csv", rows), text_column="Commento")
    assert [(each.text, each.fields) for each in records] == [
        (ONE, {"id": "1", "nota": TWO}),
        ("", {"id": "2", "nota": ""}),
    ]
    rows[0] = ["id", "Testo", "Perché lo pensa?"]
    assert len(read(save(tmp_path / "b.csv", rows))) == 2
    assert "Perché lo pensa?" in read.notices["columns_passed_over"]


def test_our_question_wins_over_the_files_own(tmp_path, read):
    path = save(tmp_path / "a.csv", [["domanda", "question", "testo"], ["D1", "Come va?", ONE]])
    (record,) = read(path)
    assert (record.question, record.fields["domanda"]) == ("Come va?", "D1")


def test_two_questions_with_one_wording_stay_apart(tmp_path, read):
    records = read(save(tmp_path / "a.csv", [["Perché?", "Perché?"], [ONE, TWO], [TWO, ONE]]))
    assert [each.question for each in records[:2]] == ["Perché?", "Perché? (2)"]


def test_a_toss_up_asks_and_can_be_previewed(tmp_path, refusal):
    rows = [["id", "Situazione"], [1, "addetto alle vendite"], [2, "in cerca di lavoro"]]
    path = save(tmp_path / "a.xlsx", rows)
    assert '"Situazione"' in str(error := refusal(path)) and "--text-column" in str(error)
    found = preview(path)
    assert (found.problem.code, found.sheets, found.text_columns) == (
        "choose_columns",
        ["Dati"],
        [],
    )
    assert [(each.name, each.kind) for each in found.columns] == [
        ("id", "field"),
        ("Situazione", "doubtful"),
    ]
    found = preview(path, ReadOptions(text_column=["Situazione"]), first=1)
    assert (found.problem, found.total, found.records[0].text) == (None, 2, "addetto alle vendite")


def test_the_preview_of_a_survey(tmp_path):
    found = preview(save(tmp_path / "a.csv", WIDE))
    assert (found.kind, found.id_column, found.total) == ("table", "codice", 3)
    assert found.text_columns == ["Perché?", "Altro da dire?"]
    assert [notice.code for notice in found.notices] == ["survey_read"]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize("word", ["Risposta", "testo", "Answer"])
@pytest.mark.parametrize("place", [0, 1, 3])
@pytest.mark.parametrize("ids", ["1234", ["p1", "p2", "p3", "p4"], ["Est"] * 4, "abcd", None])
def test_an_answer_is_never_the_header(tmp_path, read, name, word, place, ids):
    texts = [ONE, TWO, "Manca un posto per i ragazzi."]
    texts.insert(place, word)
    rows = [["chi", "Commento"], *zip(ids or texts, texts, strict=True)]
    path = save(tmp_path / name, [row[0 if ids else 1 :] for row in rows])
    assert [each.text for each in read(path)] == texts


@pytest.mark.parametrize(
    "rows",
    [
        [[1, ONE], [2, TWO], [3, ONE + TWO]],
        [["Anna", ONE], ["Bruno", TWO]],
        [[ONE], [TWO], [ONE + TWO]],
        [["Non saprei"], [TWO], [ONE]],
        [["Perché la sera non si può uscire."], [TWO], [ONE]],
    ],
)
def test_a_table_with_no_header(tmp_path, read, refusal, rows):
    path = save(tmp_path / "a.xlsx", rows)
    assert "--header-row 0" in str(refusal(path))
    assert [each.text for each in read(path, header_row=0)] == [row[-1] for row in rows]


def test_one_column_of_prose_is_not_cut_at_its_commas(tmp_path, read):
    texts = [f"Il numero {at} va bene, ma passa di rado la sera." for at in range(8)]
    (path := tmp_path / "a.csv").write_text("\n".join(["Commento", *texts]), encoding="utf-8")
    assert [each.text for each in read(path)] == texts


def test_a_code_book_beside_the_answers_is_skipped(tmp_path, read):
    notes = [["variabile", "significato"], ["età", "Gli anni compiuti al primo di marzo."]]
    records = read(save(tmp_path / "a.xlsx", WIDE, Legenda=notes, Aprile=[WIDE[0], ["C", 5, ONE]]))
    assert [each.fields["foglio"] for each in records] == ["Dati"] * 3 + ["Aprile"]
    assert "Legenda" in read.notices["skipped_sheet"]


def test_a_survey_as_json_lines(tmp_path, read):
    (path := tmp_path / "a.jsonl").write_text(json.dumps({"chi": 7, "a": ONE, "b": "", "c": TWO}))
    records = read(path, text_column=["a", "b", "c"], id_column="chi")
    assert triples(records) == [("7", "a", ONE), ("7", "c", TWO)]


FIELDS = {
    "Quale frase la descrive meglio?": [
        "Non mi sento mai al sicuro quando esco.",
        "Mi sento quasi sempre al sicuro quando esco.",
        "Mi sento sempre al sicuro quando esco.",
    ],
    "Umore": ["0. Non sono triste.", "1. Piango per la maggior parte del tempo."],
    "Privacy": ["Sì, acconsento al trattamento dei dati. Ho letto tutto."],
    "Indirizzo di residenza": [f"via Giuseppe {x} 12, scala b, Padova" for x in "ABCDEF"],
    "Qual è la sua professione?": [f"addetto alle {x}" for x in ("vendite", "pulizie", "paghe")],
    "Quando?": [f"lunedì {day} marzo 2026 alle ore 9:{day}" for day in range(10, 16)],
    "Sent": [
        f"Mon Mar {day} 2026 10:00:00 GMT+0100 (Central European Time)" for day in range(1, 7)
    ],
    "Scriveteci": [f"anna.de.luca{at}@example.org; ufficio.tre@example.org" for at in range(6)],
    "Carichi una foto": [f"https://example.org/a/b/{at}, https://example.org/c" for at in range(6)],
}


@pytest.mark.parametrize("header", FIELDS)
@pytest.mark.parametrize("count", [6, 40])
def test_long_wording_makes_no_open_question(tmp_path, read, header, count):
    values = FIELDS[header]
    rows = [[values[at % len(values)], said[0]] for at, *_, said in people(count, 0)]
    records = read(save(tmp_path / "a.csv", [[header, "Perché?"], *rows]))
    assert [[each.fields[header], each.text] for each in records] == rows
    assert "columns_passed_over" not in read.notices


@pytest.mark.parametrize(
    "top",
    [
        [["id", "eta", "quartiere"], ["Codice", "Quanti anni ha?", "Come va?"]],
        [["Sondaggio"], ["Esportato il", "12/03/2026"], [], ["Chi", "Zona", "Come va?"]],
        [["Chi", "Sesso", "Il mio quartiere tra dieci anni sarà..."]],
        [["Chi", "Zona", "Pensi all'ultimo anno. Racconti un episodio."]],
    ],
)
def test_headers_typed_by_hand(tmp_path, read, top):
    others = [[1, 34], [2, 58]] if top[0][0] == "id" else [["Anna", "Est"], ["Bruno", "Sud"]]
    records = read(save(tmp_path / "a.xlsx", [*top, [*others[0], ONE], [*others[1], TWO]]))
    assert triples(records) == [("1", top[-1][-1], ONE), ("2", top[-1][-1], TWO)]


@pytest.mark.parametrize(
    "rows",
    [
        [["tipo", "testo"], ["Risposta aperta", ONE], ["Intervista", TWO]],
        [["", "timestamp", "testo"], [0, "", ONE], [1, "2026-03-01", TWO]],
        [["Q1", "Q2", "testo"], ["n/d", "n/d", ONE], [3, 4, TWO]],
    ],
)
def test_a_long_tables_first_row_is_no_second_header(tmp_path, read, rows):
    notes = [["Che cosa contiene il file?"], ["Le risposte che abbiamo raccolto a marzo."]]
    records = read(save(tmp_path / "a.xlsx", rows, Note=notes))
    assert [(each.text, len(each.fields)) for each in records] == [
        (text, len(rows[0]) - 1) for text in (ONE, TWO)
    ]
    assert "Note" in read.notices["skipped_sheet"]


def test_a_usual_name_yields_only_if_it_is_a_closed_question(tmp_path, read):
    header, said = ["Timestamp", "Risposta", "Perché?"], [ONE, TWO]
    for own, coded in [(["Sì", "Sì"], said), (["Bene", "Male"], ["Bene", "Male"])]:
        rows = [["2026-03-01", *pair] for pair in zip(own, said, strict=True)]
        assert [each.text for each in read(save(tmp_path / "a.csv", [header, *rows]))] == coded
        assert "columns_passed_over" in read.notices


@pytest.mark.parametrize(
    ("question", "more", "is_open"),
    [
        ("Che cosa le è mancato di più?", ["Sonno"], True),  # no option is spelt in two ways
        ("Qual è il problema principale?", ["ansia", "noia", "freddo", "rumore"], True),
        ("Dove passa la giornata?", ["ansia", "noia", "freddo", "rumore"], False),
    ],
)
def test_varied_short_answers_are_coded_or_named(tmp_path, read, question, more, is_open):
    words = ["sonno", "amici", "lavoro", "soldi", "tempo", "casa", "mare", "sport", *more] * 3
    rows = "".join(f"{x};Va come il giorno {at}, dai.\n" for at, x in enumerate(words))
    (path := tmp_path / "a.csv").write_text(f"{question};Perché?\n{rows}", "utf-8")
    assert (question in {each.question for each in read(path)}) == is_open
    assert is_open or question in read.notices["columns_passed_over"]


def test_redcaps_later_rows_get_the_fields_that_hold_for_them(read, tmp_path):
    rows = ["record_id,redcap_event_name,redcap_repeat_instance,sesso,ansia,Che cosa pensa?"]
    for person, sex in enumerate("MF"):
        rows += [f"{person},t0,,{sex},7,", f"{person},t0,1,,,Dormo poco da {person + 2} notti."]
        rows += [f"{person},t1,,,,Ho ripreso a uscire {person + 2} volte a settimana."]
    (path := tmp_path / "a.csv").write_text("\n".join(rows))
    records = read(path, text_column=["Che cosa pensa?"])
    found = [(each.fields["sesso"], each.fields["ansia"]) for each in records]
    assert found == [("M", "7"), ("M", ""), ("F", "7"), ("F", "")]
    assert "4 answers from 2 respondents" in read.notices["survey_read"]
