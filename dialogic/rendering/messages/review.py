"""Of reading a review back, and of writing one."""

_ROW = ("{file}, riga {row}: ", "{file}, row {row}: ")
_CELL = ("{file}, cella {cell}: ", "{file}, cell {cell}: ")


def _at(place: tuple[str, str], italian: str, english: str) -> tuple[str, str]:
    return place[0] + italian, place[1] + english


MESSAGES = {
    "cannot_write": (
        "Non riesco a scrivere {file}. Chiudilo se è aperto in Excel, o scegli un'altra cartella.",
        "Cannot write {file}. Close it if it is open in Excel, or choose another folder.",
    ),
    "too_many_rows": (
        "Servirebbero circa {rows} righe, più di quante ne ha un foglio di Excel. "
        "Scegli il formato CSV o JSONL.",
        "This needs about {rows} rows, more than an Excel sheet holds. Choose CSV or JSONL.",
    ),
    "too_many_columns": (
        "Servirebbero {columns} colonne, più di quante ne ha un foglio di Excel. "
        "Scegli il formato CSV o JSONL.",
        "This needs {columns} columns, more than an Excel sheet holds. Choose CSV or JSONL.",
    ),
    "half_emoji": (
        "Il testo {record} contiene mezza emoji, che un CSV non può conservare. "
        "Scegli il formato Excel o JSONL.",
        "Text {record} holds half of an emoji, which a CSV cannot store. Choose Excel or JSONL.",
    ),
    "old_file_kept": (
        "Il file precedente è conservato come {file}.",
        "The old file is kept as {file}.",
    ),
    "dropped_column_copied": (
        '"{copy}" contiene gli stessi valori di "{column}". Per toglierli, togli anche quella.',
        '"{copy}" holds the same values as "{column}". To remove them, drop it too.',
    ),
    "holds_review": (
        "{file} contiene già stralci controllati, che una nuova codifica cancellerebbe. "
        "Scegli il file con i soli testi.",
        "{file} already holds checked spans, which labelling it again would undo. "
        "Choose the file with the texts alone.",
    ),
    "not_coded_format": (
        "{file} non è un file codificato. Scegli un foglio di calcolo, un JSONL, uno studio o un "
        "progetto REFI-QDA.",
        "{file} is not a coded file. Choose a spreadsheet, a JSONL file, a study or a REFI-QDA "
        "project.",
    ),
    "no_spans": (
        'Riga {place}: in "spans" ogni stralcio deve avere "start" e "end" dentro il testo.',
        'Line {place}: each of the "spans" must have a "start" and an "end" inside the text.',
    ),
    "bad_span_key": (
        'Riga {place}: uno stralcio ha un valore non valido in "{key}".',
        'Line {place}: a span\'s "{key}" has a value of the wrong kind.',
    ),
    "labels_may_be_suggested": (
        '{file} ha una colonna "{column}": le sue etichette potrebbero essere di un modello, ma '
        "contano come controllate. Per ripartire dai suggerimenti, usa un file con i soli testi.",
        '{file} has a column "{column}", so its labels may be a model\'s, yet they count as '
        "checked. To start from suggestions, use a file with the texts alone.",
    ),
    "hidden_sheet_damaged": (
        "Il foglio nascosto di {file} è danneggiato. Copia il foglio Codifica in una nuova "
        "cartella di lavoro, e scegli quella.",
        "The hidden sheet of {file} is damaged. Copy the Coding sheet into a new workbook, and "
        "choose that.",
    ),
    "newer_review": (
        "Il file viene da una versione più recente di dialogic. Aggiorna il programma.",
        "The file comes from a newer version of dialogic. Upgrade the program.",
    ),
    "review_column_missing": (
        "In {file} manca la colonna {column}, senza la quale la revisione non si può leggere. "
        "Se l'hai rinominata, ridalle il suo nome; se l'hai eliminata, riprendila da una copia.",
        "{file} lacks the column {column}, without which the review cannot be read. If you "
        "renamed it, give it its name again; if you deleted it, put it back from a copy.",
    ),
    "review_column_gone": (
        "In {file} manca la colonna {column}. Se l'hai rinominata, ridalle il suo nome.",
        "{file} lacks the column {column}. If you renamed it, give it its name again.",
    ),
    "records_deleted": (
        "{file}: testi tralasciati perché non hanno più righe: {count}.",
        "{file}: texts left out because they have no rows any more: {count}.",
    ),
    "more_rows": ("{file}: altre righe simili: {count}.", "{file}: more such rows: {count}."),
    "bad_record_number": _at(
        _ROW,
        "RECORD non contiene il numero di un testo del file.",
        "RECORD does not hold the number of a text in the file.",
    ),
    "review_orphan_row": _at(
        _ROW,
        "non si capisce a quale testo appartenga. Scrivi il suo numero in RECORD.",
        "cannot tell which text it belongs to. Type its number in RECORD.",
    ),
    "review_unknown_label": _at(
        _ROW,
        '"{spelling}" non è un repertorio. Scegline uno dall\'elenco della cella.',
        '"{spelling}" is not a repertoire. Choose one from the cell\'s list.',
    ),
    "review_unknown_mark": _at(
        _ROW,
        'in {column} scrivi sì o no, invece di "{mark}".',
        'in {column} type yes or no, instead of "{mark}".',
    ),
    "review_suggestion_empty": _at(
        _ROW,
        "{column} è vuoto, e non si distingue una correzione dall'etichetta del modello. "
        "Riprendilo da una copia.",
        "{column} is empty, so a correction cannot be told from the model's label. "
        "Put it back from a copy.",
    ),
    "review_row_twice": _at(
        _CELL,
        "lo stralcio è anche in altre righe. Correggilo, o elimina la riga.",
        "the span is in other rows too. Correct it, or delete the row.",
    ),
    "review_row_foreign": _at(
        _CELL,
        "lo stralcio non è nel suo testo. Correggilo, o elimina la riga.",
        "the span is not in its text. Correct it, or delete the row.",
    ),
    "span_differs": _at(
        _CELL,
        "{span} è diverso dal suo testo, che resta com'era. Per cambiarlo, correggi anche {text}.",
        "{span} differs from its text, which stays as it was. To change it, edit {text} too.",
    ),
    "text_differs": _at(
        _CELL,
        "{text} è stato modificato, e vale quello. Correggi anche {span} prima di condividere il "
        "file.",
        "{text} was edited, and is the text now. Edit {span} too before you share the file.",
    ),
    "text_unheld": _at(
        _CELL,
        "una parte del testo non è in nessuno {span}, e resta senza etichetta. Per toglierla, "
        "correggi anche {text}.",
        "part of the text is in no {span}, and has no label. To remove it, edit {text} too.",
    ),
    "row_not_in_text": _at(
        _CELL,
        "questo {span} non è più in {text}, e la riga è tralasciata.",
        "this {span} is no longer in {text}, so its row is left out.",
    ),
    "row_deleted": _at(
        _ROW,
        "una riga di questo testo è stata eliminata, e le sue parole sono tralasciate. Restano "
        "però in {text}: correggilo prima di condividere il file.",
        "a row of this text was deleted, and its words are left out. They still stand in {text}: "
        "edit that before you share the file.",
    ),
    "question_gone": _at(
        _ROW,
        "la prima riga di questo testo è stata eliminata, e con essa la domanda.",
        "the first row of this text was deleted, and its question with it.",
    ),
    "sample_unfounded": _at(
        _ROW,
        "il testo è segnato nel campione, ma manca la codifica del modello: resta fuori.",
        "the text is marked as in the sample, but the model's coding is missing: it is left out.",
    ),
}
