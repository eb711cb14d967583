"""Interviews as people type them, and subtitles as programs write them."""

import random

import docx
import pytest

from dialogic.files import limits
from dialogic.files.options import ReadOptions
from dialogic.files.preview import preview
from dialogic.files.uncoded import read_records
from dialogic.inference.errors import InputError

ASKED = ["Come descriverebbe il quartiere?", "E che cosa cambierebbe?"]
SAID = ["Tranquillo. Forse troppo: alle 21:30 non c'è nessuno.", "Le dico una cosa: la palestra."]
TIMES = ["00:00:10", "00:01:10", "00:02:10", "00:03:10"]


def write(path, text, encoding="utf-8"):
    if path.suffix == ".docx":
        document = docx.Document()
        for line in text.splitlines():
            document.add_paragraph(line)
        document.save(path)
    else:
        path.write_bytes(text.encode(encoding))
    return path


def turns(records):
    return [(each.fields["speaker"], each.question, each.text) for each in records]


def dialogue(form, asker, answerer):
    said = zip([asker, answerer] * 2, TIMES, [ASKED[0], SAID[0], ASKED[1], SAID[1]], strict=True)
    return "\n".join(form.format(who=who, time=time, words=words) for who, time, words in said)


FORMS = [
    "{who}: {words}",
    "{who} : {words}\n",
    "{who}:{words}",
    "{who}:\t{words}",
    "{who}\t{words}",
    "{who}:\n{words}\n",
    "{who}\n{words}\n",
    "{who} - {words}",
    "{who} – {words}",
    "[{who}] {words}",
    "**{who}:** {words}",
    "[{time}] {who}: {words}",
    "{time} {who}: {words}",
    "{time}\t{who}\t{words}",
    "({time}) {who}: {words}",
    "{time}\n{who}: {words}",
    "{who} [{time}]: {words}",
    "{who} ({time}): {words}",
    "{who} [{time}] {words}",
    "{who} {time}: {words}",
    "{who}: [{time}] {words}",
    "{who}   {time}\n{words}\n",
    "{who} {time}\n{words}\n",
    "[{who}] {time}\n{words}\n",
    "{time} {who}\n{words}",
    "{time}.120 --> 00:09:00.000\n{who}\n{words}",
]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("asker", "answerer"),
    [("I", "R"), ("INT.", "P1"), ("Intervistatrice", "Maria De Luca"), ("Moderator", "Speaker 2")],
)
def test_typed_forms(tmp_path, read, form, asker, answerer):
    text = "Intervista 3 - 12 marzo\n\n" + dialogue(form, asker, answerer)
    records = read(write(tmp_path / "a.txt", text.replace("\n", "\r\n"), "cp1252"))
    assert turns(records) == [(answerer, *pair) for pair in zip(ASKED, SAID, strict=True)]
    assert [each.fields.get("time") for each in records] == (
        TIMES[1::2] if "{time}" in form else [None, None]
    )


@pytest.mark.parametrize("form", ["{who}. {words}", "{who}) {words}", "{who}: {words} #{time}-3#"])
def test_domanda_and_risposta(tmp_path, read, form):
    records = read(write(tmp_path / "a.docx", dialogue(form, "D", "R")), split="turn")
    assert turns(records) == [("R", *pair) for pair in zip(ASKED, SAID, strict=True)]


@pytest.mark.parametrize(
    "line",
    [
        "Le dico una cosa: qui non si vive.",
        "Allora: Qui non si vive.",
        "Esempio: la palestra.",
        "Padova: una città cara.",
        "Mio padre diceva: Vattene.",
        "Mario: «vattene», così mi disse.",
        "10:30 è l'ora in cui chiude.",
        "Alle 10:30 chiude tutto.",
        "Sono arrivato alle 10:30",
        "Lunedì 10:30",
        "A. Manzoni è la mia scuola.",
        "Poi - ma questo dopo - ha chiuso.",
        "https://example.org/a",
        "Sì",
        "I ragazzi: quelli mancano.",
        "Domanda: chi paga? Nessuno.",
        "Risposta: nessuno.",
        "Via Roma: lì c'era il cinema.",
        "Milano: È cara.",
        "NB: Non sempre.",
        "TV: poca.",
        "- Salute: Bene",
    ],
)
def test_a_colon_or_a_time_in_speech_starts_no_turn(tmp_path, read, line):
    text = f"I: {ASKED[0]}\nR: Male.\n{line}\nI: {ASKED[1]}\nR: Tutto."
    records = read(write(tmp_path / "a.txt", text), split="turn")
    assert turns(records) == [("R", ASKED[0], f"Male.\n{line}"), ("R", ASKED[1], "Tutto.")]


def test_a_focus_group_with_front_matter(tmp_path, read):
    text = """Focus group 2
Data: 12 marzo 2026
Moderatrice: Anna Neri
Partecipanti: Luca, Sara, Marta

Moderatrice: Buongiorno.
MODERATRICE: Come va?
Luca: Bene.
Sara (ride): Male.
Sara: Anzi, malissimo.
Marta: Così così.
Moderatrice: Perché?
Luca: Non so."""
    records = read(write(tmp_path / "a.docx", text), split="turn")
    first = "Buongiorno.\nCome va?"
    assert turns(records) == [
        ("Luca", first, "Bene."),
        ("Sara", first, "(ride) Male.\nAnzi, malissimo."),
        ("Marta", first, "Così così."),
        ("Luca", "Perché?", "Non so."),
    ]
    assert "Data: 12 marzo" in read.notices["front_matter"]


def test_who_interviews(tmp_path, read, refusal):
    path = write(tmp_path / "a.txt", dialogue(FORMS[0], "Anna Neri", "M"))
    assert len(read(path, split="turn")) == 4 and "no_interviewer" in read.notices
    assert [each.text for each in read(path, interviewer="neri")] == SAID
    assert '"Anna Neri", "M"' in str(refusal(path, interviewer="Rossi"))
    swapped = write(tmp_path / "b.txt", dialogue(FORMS[0], "R", "I"))  # ricercatore, intervistato
    assert [each.text for each in read(swapped)] == SAID
    assert 'The interviewer, "R"' in read.notices["turns_read"]
    unclear = f"I: Dica.\nR: {SAID[0]} No?\nI: Prosegua.\nR: {SAID[1]} Capisce?"
    assert "--interviewer" in str(refusal(write(tmp_path / "d.txt", unclear)))
    assert [each.text for each in read(swapped, interviewer=["R"])] == SAID
    for asker, answerer in [
        ("Moderatore", "I1"),
        ("Intervistatore", "Intervistato"),
        ("Q", "A"),
        ("R", "P1"),
        ("A", "B"),
    ]:
        path = write(tmp_path / "c.txt", dialogue(FORMS[0], asker, answerer))
        assert [each.text for each in read(path, split="turn")] == SAID


def test_prose_has_no_turns(tmp_path, read, refusal):
    path = write(tmp_path / "a.txt", "\n".join(SAID))
    assert refusal(path, split="turn").code == "no_turns"
    assert len(read(path)) == 2 and not read.notices


def test_a_transcript_needs_no_flag_and_a_flag_wins(tmp_path, read):
    path = write(tmp_path / "a.docx", dialogue(FORMS[0], "I", "R"))
    assert [each.text for each in read(path)] == SAID
    assert [each.text for each in read(path, split="line")][:2] == [
        f"I: {ASKED[0]}",
        f"R: {SAID[0]}",
    ]
    found = preview(path)
    assert (found.kind, found.options.split, found.total) == ("transcript", "turn", 2)
    assert (found.speakers, found.interviewers) == ({"I": 2, "R": 2}, ["I"])


@pytest.mark.parametrize("header", [None, {"n": "N.", "t": "Minuto", "w": "Chi", "s": "Testo"}])
@pytest.mark.parametrize("order", ["tws", "wts", "nwst", "ws"])
def test_word_tables(tmp_path, read, header, order):
    document = docx.Document()
    about = document.add_table(2, 2)
    for cell, text in zip(about._cells, ["Data", "12 marzo", "Luogo", "Padova"], strict=True):
        cell.text = text
    document.add_paragraph()
    words = [ASKED[0], SAID[0], ASKED[1], SAID[1]]
    rows = [
        {"n": str(at), "t": TIMES[at], "w": ["Int:", "P1"][at % 2], "s": words[at]}
        for at in range(4)
    ]
    rows.append({"n": "4", "t": "", "w": "", "s": "Nota: è chiusa."})
    table = document.add_table(0, len(order))
    for row in [header, *rows] if header else rows:
        for cell, key in zip(table.add_row().cells, order, strict=True):
            cell.text = row[key]
    document.save(path := tmp_path / "a.docx")
    records = read(path, split="turn")
    assert turns(records) == [
        ("P1", ASKED[0], SAID[0]),
        ("P1", ASKED[1], SAID[1] + "\nNota: è chiusa."),
    ]
    assert records[0].fields.get("time") == (TIMES[1] if "t" in order else None)


CUES = [
    ("Moderatore", "Che cosa cambierebbe?"),
    ("Rossi, Anna", "Più autobus,"),
    ("Rossi, Anna", "ecco: alle 22:00\nnon passano."),
    ("Luca", "Bar &amp; negozi, 3 < 4."),
    ("Luca", "2026"),
]
SUBTITLES = {
    "teams.vtt": "WEBVTT\n\nNOTE it\n|0a/{n}-0\n{a}.120 --> {b}.000\n<v {who}>{words}</v>\n",
    "zoom.vtt": "WEBVTT\n|{n}\n{a}.000 --> {b}.000 align:start\n{who}: {words}\n",
    "bare.vtt": "WEBVTT\n|{a}.000 --> {b}.000\n<v.loud {who}><i>{words}</i>\n",
    "zoom.srt": "|{n}\n{a},000 --> {b},000\n{{\\an8}}{who}: {words}\n",
    "whisper.srt": "|{n}\n{a},000 --> {b},000\n[{who}]: {words}\n",
}


def subtitles(name):
    head, form = SUBTITLES[name].split("|")
    cues = (
        form.format(n=n + 1, a=f"00:00:0{n}", b=f"00:00:0{n + 1}", who=who, words=words)
        for n, (who, words) in enumerate(CUES)
    )
    return "\n".join([head, *cues])


@pytest.mark.parametrize("name", SUBTITLES)
@pytest.mark.parametrize(
    ("newline", "encoding"),
    [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r", "utf-16"), ("\r\r\n", "cp1252")],
)
def test_subtitles(tmp_path, read, name, newline, encoding):
    records = read(write(tmp_path / name, subtitles(name).replace("\n", newline), encoding))
    assert turns(records) == [
        ("Rossi, Anna", CUES[0][1], "Più autobus, ecco: alle 22:00 non passano."),
        ("Luca", CUES[0][1], "Bar & negozi, 3 < 4. 2026"),
    ]
    assert [records[0].fields[name] for name in ("time", "end_time")] == ["00:00:01", "00:00:03"]


def test_scrolling_captions_say_each_word_once(tmp_path, read):
    text = """WEBVTT
Kind: captions
Language: it

00:00:00.000 --> 00:00:02.000 align:start position:0%
\x20
servono<00:00:00.500><c> più</c><00:00:01.000><c> autobus</c>

00:00:02.000 --> 00:00:02.010 align:start position:0%
servono più autobus
\x20

00:00:02.010 --> 00:00:04.000 align:start position:0%
servono più autobus
la<00:00:02.500><c> sera</c>

00:00:04.000 --> 00:00:05.000 align:start position:0%
la sera
&gt;&gt; non<00:00:04.500><c> credo</c>
"""
    records = read(write(tmp_path / "a.vtt", text))
    assert [each.text for each in records] == ["servono più autobus la sera", "non credo"]
    assert "no_speakers" in read.notices


def test_limits_and_wrong_files(tmp_path, refusal, monkeypatch):
    assert refusal(write(tmp_path / "a.srt", "I: Come va?")).code == "no_cues"
    monkeypatch.setattr(limits, "MAX_TRANSCRIPT_BYTES", 10)
    assert refusal(write(tmp_path / "zoom.vtt", subtitles("zoom.vtt"))).code == "file_past_limit"


@pytest.mark.parametrize("name", ["a.txt", *SUBTITLES])
def test_damaged_transcripts_give_records_or_one_message(tmp_path, name):
    generator, path, read = random.Random(0), tmp_path / name, 0
    bits = [
        ":",
        "\n",
        "\n\n",
        " --> ",
        "<v ",
        ">",
        "&#",
        "[",
        "]",
        "\t",
        "00:",
        "9" * 30,
        "\0",
        "(",
        "😊",
    ]
    for _ in range(120):
        clean = dialogue(generator.choice(FORMS), "I", "R") if name == "a.txt" else subtitles(name)
        text = list(clean)
        for _ in range(generator.randint(1, 12)):
            at = generator.randrange(len(text) + 1)
            text[at : at + generator.choice([0, 1, 15])] = generator.choice(bits)
        try:
            records = list(read_records(write(path, "".join(text)), ReadOptions(split="turn")))
        except InputError as error:
            assert "\n" not in str(error)
        else:
            read += 1
            assert all(each.text.strip() for each in records)
    assert read > 60


def test_no_word_of_a_turn_is_lost(tmp_path, read):
    generator = random.Random(1)
    words = ["casa", "ecco:", "10:30", "Roma", "sì,", "(ride)", "[pausa]", "-", "«no»", "😊", "3."]
    for _ in range(60):
        said = ["Bene " + " ".join(generator.choices(words, k=8)) for _ in range(6)]
        form = generator.choice(FORMS[:5] + FORMS[11:14])
        lines = (
            form.format(who=["I", "P1"][at % 2], time=TIMES[0], words=each)
            for at, each in enumerate(said)
        )
        records = read(write(tmp_path / "a.txt", "\n".join(lines)), split="turn")
        assert [part for each in records for part in (each.question, each.text)] == said


@pytest.mark.parametrize(
    "form",
    [
        "INT. {0}\nMaria: {1}\nINT. {2}\nMaria: {3}",
        "I. {0}\nMaria: {1}\nI; {2}\nMaria: {3}",
        "I1: {0}\nR: {1}\nI2: {2}\nR: {3}",
        "D1: {0}\nR1: {1}\nD2: {2}\nR2: {3}",
        "D: {0}\n{1}\nD: {2}\n{3}",
        "Moderatore: {0}\nP1: {1}\nCo-conduttrice: {2}\nP2: {3}",
        "M: {0}\nP1: {1}\nM: {2}\nP2: {3}",
        "Psicologa: {0}\nUtente: {1}\nPsicologa: {2}\nUtente: {3}",
        "Intervistatore/trice: {0}\nIntervistato/a: {1}\nINT.RE: {2}\nIntervistato/a: {3}",
        "Anna Neri (Moderatrice): {0}\nLuca: {1}\nAnna Neri: {2}\nSara: {3}",
        "[Moderatore] {0}\n[Luca] {1}\n[Moderatore] {2}\n[Sara] {3}",
        "1\tI:\t{0}\n2\tR:\t{1}\n3\tI:\t{2}\n4\tR:\t{3}",
        "[00.01.10] I: {0}\n[00.01.20] R: {1}\n[1'30\"] I: {2}\n\u200bR: {3}",
        "Intervista 1\nI: {0}\nR: {1}\nIntervista 2\nData: 3 marzo\nI: {2}\nR: {3}",
        "I: {0}\nR: {1}\nI: {2}\nR: {3}\n[Fine dell'intervista]",
        "Data: oggi\nIntervistata: M.R., 45 anni\nI: {0}\nIntervistata: {1}\nI: {2}\nR: {3}",
    ],
)
def test_other_habits_of_typing(tmp_path, read, form):
    text = form.format(ASKED[0], SAID[0], ASKED[1], SAID[1])
    records = read(write(tmp_path / "a.txt", text))
    assert [(each.question, each.text) for each in records] == list(zip(ASKED, SAID, strict=True))


def test_one_speaker_however_introduced(tmp_path, read):
    text = "I: Come va?\nP1 (F, 34): Bene.\nP1 [ride]: Anzi no.\nMARITO: Già."
    assert turns(read(write(tmp_path / "a.txt", text), split="turn")) == [
        ("P1 (F, 34)", "Come va?", "Bene.\n[ride] Anzi no."),
        ("MARITO", "Come va?", "Già."),
    ]


def test_questions_in_bold_or_in_a_column(tmp_path, read):
    bold, tabled = docx.Document(), docx.Document()
    bold.add_heading("Colloquio")
    table = tabled.add_table(0, 2)
    for asked, said in zip(ASKED, SAID, strict=True):
        bold.add_paragraph().add_run(asked).bold = True
        bold.add_paragraph(said)
    for row in [("Intervistatore", "Intervistato"), *zip(ASKED, SAID, strict=True)]:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    for document, speaker in [(bold, "Risposta"), (tabled, "Intervistato")]:
        document.save(path := tmp_path / "a.docx")
        expected = [(speaker, *pair) for pair in zip(ASKED, SAID, strict=True)]
        assert turns(read(path, split="turn")) == expected


def test_an_interviewer_alone_is_refused(tmp_path, refusal):
    path = write(tmp_path / "a.txt", "I: Come va? R: Bene. I: E poi? R: Basta.")
    assert refusal(path, split="turn").code == "no_answers"


def srt(cues):
    return "".join(f"{n}\n00:00:01,000 --> 00:00:02,000\n{x}\n\n" for n, x in enumerate(cues, 1))


def test_tags_inside_cues(tmp_path, read):
    cues = ["Anna Neri: Come va?", "iPhone di Luca: Bene.\nAnna Neri: E poi?", "Sara: Male."]
    assert turns(read(write(tmp_path / "a.srt", srt(cues)), interviewer="Neri")) == [
        ("iPhone di Luca", "Come va?", "Bene."),
        ("Sara", "E poi?", "Male."),
    ]


def test_hours_of_unnamed_cues_are_not_one_text(tmp_path, read):
    cues = ["Piove, ma", "usciamo", "lo stesso."] * 100
    texts = [each.text for each in read(write(tmp_path / "a.srt", srt(cues)))]
    assert " ".join(texts) == " ".join(cues)
    assert all(len(text) < 500 and text.endswith(".") for text in texts)


def test_a_long_line_is_kept_whole(tmp_path, read):
    said = "Bene" + " " * 100_000 + "così.\nAnna" + " " * 100_000 + "lo sa."
    records = read(write(tmp_path / "a.txt", f"I: Come va?\nR: {said}"), split="turn")
    assert turns(records) == [("R", "Come va?", said)]
