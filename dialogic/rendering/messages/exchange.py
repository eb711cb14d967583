"""REFI-QDA projects and Label Studio tasks."""


def _left_out(italian: str, english: str) -> tuple[str, str]:
    return (
        f"{{file}}: non importati ({{count}}): {italian}.",
        f"{{file}}: left out ({{count}}): {english}.",
    )


def _in_texts(italian: str, english: str) -> tuple[str, str]:
    return (
        f"{{file}}, dal testo {{number}} (casi: {{count}}): {italian}.",
        f"{{file}}, from text {{number}} (cases: {{count}}): {english}.",
    )


MESSAGES = {
    "exchange_too_large": (
        "{file} supera il limite di {megabytes} MB di testi e codifiche. Dividi lo studio.",
        "{file} is past the limit of {megabytes} MB of text and coding. Split the study.",
    ),
    "exchange_too_many_tags": (
        "{file} ha troppe codifiche e variabili per un solo progetto. Dividi lo studio in parti.",
        "{file} has too many codings and variables for one project. Split the study into parts.",
    ),
    "exchange_too_many_overlaps": (
        "{file}, testo {number}: troppi segmenti sovrapposti. Dividi il testo in parti.",
        "{file}, text {number}: too many selections overlap. Split the text into parts.",
    ),
    "exchange_not_a_project": (
        "{file} non è un progetto REFI-QDA leggibile: può essere danneggiato, protetto da password "
        "o in un altro formato. Esportalo di nuovo come progetto REFI-QDA (.qdpx).",
        "{file} is not a readable REFI-QDA project. It may be damaged, protected by a password or "
        "in another format. Export it again as a REFI-QDA project (.qdpx).",
    ),
    "exchange_entities": (
        "{file} contiene dichiarazioni XML che un progetto REFI-QDA non usa. Esportalo di nuovo.",
        "{file} holds XML declarations that no REFI-QDA project needs. Export it again.",
    ),
    "exchange_not_utf8": (
        "{file}: il documento {member} non è in UTF-8. Esporta di nuovo il progetto.",
        "{file}: the document {member} is not UTF-8. Export the project again.",
    ),
    "exchange_no_texts": (
        "{file} non contiene documenti di testo. Immagini, PDF e registrazioni non si possono "
        "leggere, e i testi devono essere inclusi nel progetto.",
        "{file} has no document in plain text. Pictures, PDFs and recordings cannot be read, and "
        "the texts must be inside the project.",
    ),
    "exchange_not_json": (
        "{file}, riga {line}: non è JSON valido. Esportalo di nuovo da Label Studio, come JSON.",
        "{file}, line {line}: not valid JSON. Export it again from Label Studio, as JSON.",
    ),
    "exchange_not_a_task": (
        "{file}: l'elemento {number} non è un task di Label Studio con un testo.",
        "{file}: item {number} is not a Label Studio task with a text.",
    ),
    "exchange_pictures": _left_out("immagini", "pictures"),
    "exchange_pdfs": _left_out("PDF", "PDFs"),
    "exchange_recordings": _left_out("registrazioni audio o video", "audio or video recordings"),
    "exchange_absent_texts": _left_out(
        "documenti il cui testo non è nel progetto", "documents whose text is not in the project"
    ),
    "exchange_memos": _left_out("memo non legati a un testo", "memos that belong to no text"),
    "exchange_links": _left_out("collegamenti, insiemi o mappe", "links, sets or maps"),
    "exchange_results": _left_out(
        "risultati che non sono etichette, scelte o note su un testo",
        "results that are no label, choice or note on a text",
    ),
    "exchange_drafts": _left_out("bozze mai inviate", "drafts that nobody submitted"),
    "exchange_predictions": _left_out(
        "predizioni di cui c'è solo il numero", "predictions that are named only by number"
    ),
    "exchange_absent_tasks": _left_out(
        "testi che mancano nell'esportazione. Di norma Label Studio esporta solo quelli annotati",
        "texts that the export lacks. By default, Label Studio exports only annotated ones",
    ),
    "exchange_outside": _in_texts(
        "i segmenti che escono dal testo sono stati accorciati o tralasciati",
        "selections that reach outside their text were shortened or left out",
    ),
    "exchange_unknown_codes": _in_texts(
        "le codifiche con un codice che non è nel progetto sono state tralasciate",
        "codings whose code is not in the codebook were left out",
    ),
    "exchange_conflicts": _in_texts(
        "le stesse parole hanno due repertori. Vale il più recente o il più circoscritto",
        "the same words have two repertoires. The newer or narrower stands",
    ),
    "exchange_annotators": _in_texts(
        "due annotazioni dello stesso testo non concordano. Vale la più recente",
        "two annotations of one text differ. The later one stands",
    ),
    "exchange_misplaced": _in_texts(
        "il testo è stato modificato senza spostare i segmenti. Controlla i tagli",
        "the text was edited without moving its selections. Check the cuts",
    ),
    "exchange_audits": _in_texts(
        "i testi modificati sono usciti dal campione di verifica",
        "texts that were edited have left the audit sample",
    ),
    "exchange_unmarked": _in_texts(
        "il codice «da controllare» è stato eliminato, e i suggerimenti restano da controllare",
        'the code "to check" was deleted, and the suggestions stay unchecked',
    ),
    "exchange_damaged": _in_texts(
        "i dati di dialogic sono danneggiati: mancano i punteggi e il campione di verifica",
        "dialogic's own data is damaged, so the scores and the audit sample are lost",
    ),
}
