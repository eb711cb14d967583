"""What transcribing programs write beside the speech, and interviews with no flag."""

import docx
import pytest
from typed_files import said, text_file, word_file

from dialogic.files.preview import preview

Q1, Q2 = "Com'è andata la settimana?", "Con chi ne ha parlato?"
A1, A1B, A2 = "Male, alle 10:30 ero già stanca.", "Poi è passata.", "Con il medico di base."
BOTH = f"{A1} {A1B}"
NOSCRIBE = (
    "seduta\n\nTranscribed with noScribe vers. 0.6\nAudio file: D:/a b/seduta.m4a\n"
    "(Language: it | Speaker detection: auto | Timestamps: 1)\n\n"
)


def cues(*texts):
    return "".join(
        f"{at + 1}\n00:00:{at:02},000 --> 00:00:{at + 1:02},000\n{text}\n\n"
        for at, text in enumerate(texts)
    )


def teams(who, words, seconds):
    return (
        f"{who}\n0 minuti {seconds} secondi0:{seconds}\n{who} 0 minuti {seconds} secondi\n{words}\n"
    )


TOOLS = {
    "noScribe": (
        f"{NOSCRIBE}S00: [00:00:01] {Q1}\n\nS01: [00:00:05] {A1} (12 seconds pause) [00:01:05] "
        f"{A1B}\n\nS00: {Q2} //S01: [00:01:20] {A2}//",
        "S00",
    ),
    "aTrain": (
        f"Transcription for 26-seduta\n\nSPEAKER_00\n[00:00:01] - {Q1}\n\nSPEAKER_01\n"
        f"[00:00:05] - {A1}\n[00:00:09] - {A1B}\n\nSPEAKER_00\n{Q2}\n\nSpeaker undefined\n{A2}",
        "SPEAKER_00",
    ),
    "WhisperX": (
        f"[SPEAKER_00]: {Q1}\n[SPEAKER_01]: {A1}\n[SPEAKER_01]: {A1B}\n[SPEAKER_00]: {Q2}\n"
        f"[SPEAKER_01]: {A2}\nSottotitoli creati dalla comunità Amara.org",
        "SPEAKER_00",
    ),
    "whisper.cpp": (
        "".join(
            f"[00:00:0{at}.000 --> 00:00:0{at + 1}.000]  (speaker {who}) {words}\n"
            for at, (who, words) in enumerate(
                [(0, Q1), (1, A1), (1, "[BLANK_AUDIO]"), (1, A1B), (0, Q2), ("?", A2)]
            )
        ),
        "speaker 0",
    ),
    "f4": (
        f"I: {Q1} #00:00:04-2#\nB1: {A1} #00:00:11-7# {A1B}\nI: {Q2}\nB1: {A2} #00:01:02-0#",
        None,
    ),
    "Teams": (
        "Anna Neri ha avviato la trascrizione\nAN\n"
        + teams("Anna Neri", Q1, 10)
        + "LB\n\n"
        + teams("Luca Bo", A1, 20)
        + f"Luca Bo 0 minuti 25 secondi\n{A1B}\n"
        + teams("Anna Neri", Q2, 30)
        + teams("Luca Bo", A2, 40),
        "Neri",
    ),
    "Meet": (
        f"3 apr 2026\nSeduta - Transcript\n00:00:00\nAnna Neri: {Q1}\nLuca Bo: {A1}\n00:01:00\n"
        f"Luca Bo: {A1B}\nAnna Neri: {Q2}\nLuca Bo: {A2}\nTranscription ended after 00:02:10\n"
        "This editable transcript was computer generated and might contain errors.",
        "Neri",
    ),
    "brackets": (f"[anna] {Q1}\n[luca] {A1}\n[luca] {A1B}\n[anna] {Q2}\n[luca] {A2}", "anna"),
    "codes": (f"mod: {Q1}\np1: {BOTH}\nmod: {Q2}\np2: {A2}", None),
    "numbers": (f"Colloquio con L.\n1. {Q1}\n{A1}\n{A1B}\n2) {Q2}\n{A2}", None),
}


@pytest.mark.parametrize("space", [" ", "\xa0"])
@pytest.mark.parametrize("tool", TOOLS)
def test_only_speech_is_coded(tmp_path, read, tool, space):
    text, interviewer = TOOLS[tool]
    path = text_file(tmp_path, text.replace(" ", space))
    assert said(read(path, interviewer=interviewer)) == [(Q1, BOTH), (Q2, A2)]
    everyone = [words for _, words in said(read(path))]
    assert everyone == ([Q1, BOTH, Q2, A2] if interviewer else [BOTH, A2])


def test_times_in_words_are_times(tmp_path, read):
    records = read(text_file(tmp_path, TOOLS["Teams"][0]), interviewer="Neri")
    assert [each.fields["time"] for each in records] == ["00:00:20", "00:00:40"]


@pytest.mark.parametrize("split", [None, "line", "turn"])
@pytest.mark.parametrize(
    "form",
    [
        "[00:0{0}.000 --> 00:09.000]  {1}",
        "[{0}.00s -> 9.00s] {1}",
        "[00:00:0{0}] - {1}",
        "0:0{0} {1}",
    ],
)
def test_timed_lines_that_name_nobody(tmp_path, read, form, split):
    lines = (form.format(at, words) for at, words in enumerate([A1, A1B, A2]))
    records = read(text_file(tmp_path, "\n".join(lines)), split=split)
    assert [each.text for each in records] == [A1, A1B, A2]
    assert records[1].fields["time"].endswith("0:01") and "time_stamps" in read.notices


@pytest.mark.parametrize(
    "words",
    [
        "Ci vediamo alle [10:30], disse.",
        "La messa (10:30) è lunga.",
        "Aspetto 3 minuti 20 secondi",
        "Vedi https://example.org//a: niente.",
        "Mi ha detto (testuale: vattene) e basta.",
        "Ho vinto 2:1 e poi [ride] ho perso.",
        "Questa trascrizione non mi piace.",
        "//Sì// certo.",
    ],
)
def test_no_word_is_taken_for_a_mark(tmp_path, read, words):
    path = text_file(tmp_path, f"I: {Q1}\nR: Bene.\n{words}\nI: {Q2}\nR: {words}")
    assert [each.text for each in read(path)] == [f"Bene.\n{words}", words]


def test_a_time_may_be_the_answer(tmp_path, read):
    path = text_file(tmp_path, "I:\nA che ora?\nR:\n10:30\nI:\nE poi?\nR:\nBasta.")
    assert [each.text for each in read(path)] == ["10:30", "Basta."]


@pytest.mark.parametrize(
    "lines",
    [
        [f"Nota: {A1}", A1B, f"Nota: {A2}", f"Esempio: {A1}", "Esempio: Questo."],
        [f"Pro: {A1}", f"Contro: {A1B}", f"Pro: {A2}", "Contro: Costa."],
        ["10:30 è l'ora in cui chiude.", A1, "11:00 è troppo tardi.", A2],
        [f"1. {A1}", "2. Chi lo sa?", f"3. {A2}", "4. Perché no?"],
        [A1, A1B, A2, BOTH, "I: Come va?", "R: Bene."],
        [Q1, A1, Q2, A2],
        ["B12: la prendo.", A1, "D3: anche questa.", A2],
        [A1, "Ho scritto [10:30] sul foglio."],
        ["Bene,grazie", "Male,purtroppo", "Così,così"],
        ["Il quartiere, direi; va bene", "La casa, invece; va male"],
    ],
)
def test_prose_is_read_line_by_line(tmp_path, read, lines):
    assert [each.text for each in read(text_file(tmp_path, "\n".join(lines)))] == lines
    assert not read.notices


def test_overlaps_go_to_whoever_spoke(tmp_path, read):
    text = (
        f"I: {Q1}\nP1: {A1} //P2: Anch'io. //Marta: Io no.// {A1B}\nP2: Già (P1: Vero.) purtroppo."
    )
    assert [(x.fields["speaker"], x.text) for x in read(text_file(tmp_path, text))] == [
        ("P1", A1),
        ("P2", "Anch'io."),
        ("Marta", "Io no."),
        ("P1", A1B),
        ("P2", "Già"),
        ("P1", "Vero."),
        ("P2", "purtroppo."),
    ]


@pytest.mark.parametrize("name", ["Marta", "Marito", "Dott. Verdi"])
def test_somebody_who_speaks_once_is_a_speaker(tmp_path, read, name):
    path = text_file(tmp_path, f"I: {Q1}\nP1: {A1}\n{name}: {A1B}\nI: {Q2}\nP1: {A2}")
    assert [each.fields["speaker"] for each in read(path)] == ["P1", name, "P1"]
    assert name in read.notices["speaks_once"]


@pytest.mark.parametrize("mark", ["<u>{}</u>", '<font color="#00ff00">{}</font>'])
def test_highlighted_words_are_said_once(tmp_path, read, mark):
    lit = [f"{mark.format('Sto')} bene.", "Sto bene.", f"Sto {mark.format('bene.')}"]
    path = text_file(tmp_path, cues(*lit, *lit, "No.", "No."), "a.srt")
    assert [each.text for each in read(path)] == ["Sto bene. Sto bene. No. No."]


def test_pieces_of_words_are_joined(tmp_path, read):
    path = text_file(tmp_path, cues(" Sono", " molto", " stan", "ca", "."), "a.srt")
    assert [each.text for each in read(path)] == ["Sono molto stanca."]


def test_a_tag_repeated_in_its_cue_is_no_speech(tmp_path, read):
    voices = [f"<v S00>S00: [00:00:01] {Q1}", "<v S01>Luca:", "<v S01>[00:00:05]", "<v S01>Allora:"]
    path = text_file(tmp_path, "WEBVTT\n\n" + cues(*voices, f"<v S01>{A1}"), "a.vtt")
    assert said(read(path, interviewer="S00")) == [(Q1, f"Allora: {A1}")]


@pytest.mark.parametrize(
    ("asked", "answered"),
    [
        ("b", ""),
        ("i", ""),
        ("", "b"),
        ("", "i"),
        ("b", "i"),
        ("List Number", ""),
        ("Heading 2", ""),
    ],
)
def test_questions_by_their_look(tmp_path, read, asked, answered):
    opening = "Mi racconti di lei."
    one = [(opening, asked), (A1, answered), (Q1, asked), ("Mai", answered), ("Grazie.", asked)]
    two = [(Q2, asked), (A2, answered)]
    titles = [("Prima intervista", "b"), "Data: 3 aprile"], [("Intervista n. 2, uomo", "b")]
    path = word_file(tmp_path, *titles[0], *one, *titles[1], *two)
    assert said(read(path)) == [(opening, A1), (Q1, "Mai"), (Q2, A2)]
    assert len(read(path, split="line")) == 10


def test_a_list_in_an_answer_is_no_question(tmp_path, read):
    items = [("il sonno", "List Bullet"), ("la fame", "List Bullet")]
    path = word_file(
        tmp_path, (Q1, "List Number"), "Due cose:", *items, A1, (Q2, "List Number"), A2
    )
    assert said(read(path)) == [(Q1, f"Due cose: il sonno la fame {A1}"), (Q2, A2)]


def test_other_columns_of_a_word_table_are_fields(tmp_path, read):
    document = docx.Document()
    table = document.add_table(0, 3)
    rows = [("Chi", "Testo", "Note"), ("I", Q1, ""), ("P1", A1, "piange"), ("", A1B, "ride")]
    for row in rows:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    document.save(path := tmp_path / "a.docx")
    (record,) = read(path)
    assert (record.text, record.fields["Note"]) == (f"{A1}\n{A1B}", "piange\nride")


@pytest.mark.parametrize("header", ["parlante;testo", "Chi;Trascrizione", "Ruolo;Intervento"])
def test_a_spreadsheet_of_turns(tmp_path, read, header):
    rows = [f"Intervistatrice;{Q1};1", f"P1;{A1};1", f"Intervistatrice;{Q2};2", f"P2;{A2};2"]
    path = text_file(tmp_path, "\n".join([f"{header};seduta", *rows]), "a.csv")
    records = read(path)
    assert said(records) == [(Q1, A1), (Q2, A2)]
    assert [(x.fields["speaker"], x.fields["seduta"]) for x in records] == [
        ("P1", "1"),
        ("P2", "2"),
    ]
    assert preview(path).interviewers == ["Intervistatrice"]
    assert len(read(path, split="line", text_column=header.split(";")[1])) == 4


@pytest.mark.parametrize(
    ("column", "values"),
    [("ruolo", ["Ricercatore", "Docente"]), ("classe", ["I", "II"]), ("parlante", ["P1", "P2"])],
)
def test_other_spreadsheets_keep_every_row(tmp_path, read, column, values):
    rows = (f"{values[at % 2]};{words}" for at, words in enumerate([A1, A1B, "Chi lo sa?", A2]))
    assert len(read(text_file(tmp_path, "\n".join([f"{column};testo", *rows]), "a.csv"))) == 4


def test_the_preview_lists_all_that_was_left_out_or_joined(tmp_path):
    found = preview(text_file(tmp_path, TOOLS["Meet"][0]))
    details = {notice.code: notice.facts.get("details") for notice in found.notices}
    assert details["front_matter"] == ["3 apr 2026", "Seduta - Transcript"]
    assert details["time_stamps"] == ["00:00:00", "00:01:00"]
    assert details["programs_lines"] == TOOLS["Meet"][0].split("\n")[-2:]
    assert details["joined_lines"] == [f"Luca Bo: {A1} ⏎ {A1B}"]


@pytest.mark.parametrize("joint", [" ", "\n"])
@pytest.mark.parametrize("bold_mark", [True, False])
def test_a_bold_question_may_share_its_paragraph(tmp_path, read, joint, bold_mark):
    document = docx.Document()
    for question, answer in ((Q1, A1), (Q2, A2)):
        paragraph = document.add_paragraph()
        paragraph.add_run(question if bold_mark else question[:-1]).bold = True
        paragraph.add_run("?" * (not bold_mark) + joint + answer)
    document.save(path := tmp_path / "a.docx")
    assert said(read(path)) == [(Q1, A1), (Q2, A2)]


@pytest.mark.parametrize("joint", [" ", "\n"])
def test_the_speaker_goes_on_after_an_overlap_that_opens_a_line(tmp_path, read, joint):
    path = text_file(tmp_path, f"S00: {Q1}\nS01: {A1}\n//S00: Davvero?//{joint}{A1B}\nS00: {Q2}")
    assert said(read(path, interviewer="S00")) == [(Q1, A1), ("Davvero?", A1B)]


@pytest.mark.parametrize(
    "notice",
    [
        "Luca Neri partecipa alla riunione",
        "Luca Neri (Guest) left the meeting",
        "Elena Bassi trascrizione arrestata",
        "Transcribed by https://otter.ai",
        "(Trascritto da TurboScribe.ai. Aggiorna per rimuovere questo messaggio.)",
        "[00:09.000 --> 00:12.000] Sottotitoli e revisione a cura di QTSS",
        "[Musica]",
    ],
)
def test_more_lines_that_nobody_said(tmp_path, read, notice):
    own = "Mia madre partecipa alla riunione"
    turns = ("Elena Bassi", Q1), ("Ada Neri", f"{A1}\n{own}\n{notice}"), ("Elena Bassi", Q2)
    text = "".join(f"{who}   0:1{at}\n{words}\n" for at, (who, words) in enumerate(turns))
    assert said(read(text_file(tmp_path, text), interviewer="Bassi")) == [(Q1, f"{A1} {own}")]


def test_whispers_table_loses_its_made_up_credits(tmp_path, read):
    rows = f"start\tend\ttext\n0\t9\t{A1}\n9\t12\tSottotitoli creati dalla comunità Amara.org\n"
    assert [each.text for each in read(text_file(tmp_path, rows, "a.tsv"))] == [A1]
    assert "Amara" in read.notices["programs_lines"]


def test_numbers_that_count_the_questions_name_no_people(tmp_path, read):
    one = read(text_file(tmp_path, f"D1: {Q1}\nR1: {A1}\nD2: {Q2}\nR2: {A2}"))
    two = read(text_file(tmp_path, f"D: {Q1}\nR1: {A1}\nD: {Q2}\nR2: {A2}"))
    assert [each.fields["speaker"] for each in one + two] == ["R", "R", "R1", "R2"]


def test_a_table_of_turns_needs_no_header(tmp_path, read):
    path = text_file(tmp_path, f"I;{Q1}\nR;{A1}\nI;{Q2}\nR;{A2}\n", "a.csv")
    assert said(read(path)) == [(Q1, A1), (Q2, A2)]


def test_a_table_of_named_speakers_says_who_asks(tmp_path, read):
    rows = f"Persona;Trascrizione\nElena;{Q1}\nAda;{A1}\nElena;{Q2}\nAda;{A2}\n"
    assert len(read(path := text_file(tmp_path, rows, "a.csv"))) == 4
    assert '"Elena" asks most' in read.notices["no_interviewer"]
    assert said(read(path, interviewer="Elena")) == [(Q1, A1), (Q2, A2)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", f"intervista;parlante;testo\n1;I;{Q1}\n1;R;{A1}\n2;R;{A1B}\n2;I;{Q2}\n2;R;{A2}"),
        ("a.txt", f"Intervista 1\nI: {Q1}\nR: {A1}\nIntervista 2\nR: {A1B}\nI: {Q2}\nR: {A2}"),
    ],
)
def test_a_question_ends_with_its_interview(tmp_path, read, name, text):
    assert said(read(text_file(tmp_path, text, name))) == [(Q1, A1), ("", A1B), (Q2, A2)]
