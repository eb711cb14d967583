"""What reading a file may have to say."""

MESSAGES = {
    # Files and folders
    "is_folder": ("{file} è una cartella. Scegli un file.", "{file} is a folder. Choose a file."),
    "no_such_file": ("Il file {file} non esiste.", "There is no file {file}."),
    "empty_file": ("{file} è vuoto.", "{file} is empty."),
    "no_records": ("In {file} non ci sono testi.", "{file} has no texts."),
    "work_not_kept": (
        "{file} viene diviso di nuovo, senza i temi, le note e i tagli a mano dei suoi stralci "
        "({count}).",
        "{file} is cut anew, without its spans' themes, notes and cuts by hand ({count}).",
    ),
    "unknown_suffix": (
        "Non posso leggere {file}. Salvalo in uno di questi formati: {suffixes}.",
        "Cannot read {file}. Save it in one of these formats: {suffixes}.",
    ),
    "damaged_file": (
        "Non riesco a leggere {file}: può essere danneggiato, protetto da password o in un altro "
        "formato. Aprilo e salvalo di nuovo.",
        "Cannot read {file}: it may be damaged, protected by a password or in another format. "
        "Open it and save it again.",
    ),
    "protected_file": (
        "{file} è protetto da password. Salvane una copia senza.",
        "{file} is protected by a password. Save a copy without it.",
    ),
    "not_text": (
        "{file} non è un file di testo. Dagli la sua vera estensione, per esempio .xlsx.",
        "{file} is not a text file. Give it its real suffix, such as .xlsx.",
    ),
    "unknown_encoding": (
        "Le lettere accentate di {file} non si leggono con certezza. Salvalo di nuovo come .xlsx, "
        "o con la codifica UTF-8.",
        "The accented letters in {file} cannot be read for certain. Save it again as .xlsx, or "
        "with the UTF-8 encoding.",
    ),
    "bad_json_line": (
        "{file}, riga {line}: non è un oggetto JSON valido.",
        "{file}, line {line}: not a valid JSON object.",
    ),
    "text_not_a_string": (
        "In {file} un testo è un elenco o un oggetto, e non una stringa.",
        "In {file}, a text is a list or an object, and not a string.",
    ),
    "empty_folder": (
        "Nella cartella non ci sono file da leggere: {suffixes}.",
        "The folder has no file to read: {suffixes}.",
    ),
    "skipped_files": (
        "Ho saltato i file di altro tipo: {files}.",
        "Skipped files of other kinds: {files}.",
    ),
    "copied_file": (
        "{file} è una copia di {first}, e sono stati letti entrambi.",
        "{file} is a copy of {first}, and both are read.",
    ),
    # Limits
    "text_past_limit": (
        "Un testo ha {length} caratteri, e il limite è {limit}. Dividilo in più testi.",
        "A text has {length:,} characters, and the limit is {limit:,}. Split it into several.",
    ),
    "line_past_limit": (
        "{file}: la riga {line} è troppo lunga. Dividila.",
        "{file}: line {line} is too long. Split it.",
    ),
    "file_past_limit": (
        "Il contenuto di {file} supera il limite di {limit} MB. Dividilo in più file.",
        "The content of {file} is past the limit of {limit} MB. Split it into several files.",
    ),
    "sheet_past_limit": (
        "Un foglio di {file} supera il limite di {limit} celle. Dividilo, o salvalo come .csv.",
        "A sheet of {file} is past the limit of {limit:,} cells. Split it, or save it as .csv.",
    ),
    "too_many_files": (
        "La cartella supera il limite di {limit} file. Scegline una più piccola.",
        "The folder is past the limit of {limit:,} files. Choose a smaller one.",
    ),
    # Tables
    "stray_quote": (
        "{file}, riga {line}: delle virgolette aprono una cella che non si chiude dove dovrebbe. "
        "Correggile, o salva il file come .xlsx.",
        "{file}, line {line}: a quotation mark opens a cell that does not end where it should. "
        "Mend it, or save the file as .xlsx.",
    ),
    "unclear_delimiter": (
        "Non è chiaro che cosa separi le colonne di {file}. Salvalo come .xlsx.",
        "It is unclear what separates the columns of {file}. Save it as .xlsx.",
    ),
    "row_too_wide": (
        "{file}: la riga {row} ha più celle dell'intestazione. Metti tra virgolette i testi che "
        "contengono il separatore, o salva il file come .xlsx.",
        "{file}: row {row} has more cells than the header. Put quotation marks around text that "
        "holds the delimiter, or save the file as .xlsx.",
    ),
    "no_header": (
        "{file}: la riga {row} sembra una risposta. Aggiungi sopra una riga con i nomi delle "
        "colonne.",
        "{file}: row {row} looks like an answer. Add a row of column names above it.",
    ),
    "empty_header_row": (
        "{file}: la riga {row} è vuota, e non può essere l'intestazione.",
        "{file}: row {row} is empty, and cannot be the header.",
    ),
    "repeated_header": (
        "{file}: l'intestazione si ripete dalla riga {row}, e le ripetizioni sono escluse.",
        "{file}: the header is repeated from row {row}, and the repeats are left out.",
    ),
    "no_such_column": (
        "In {file} manca la colonna «{wanted}». Ci sono: {found}.",
        '{file} has no column "{wanted}". It has: {found}.',
    ),
    "two_columns_alike": (
        "In {file} la colonna da leggere può essere «{one}» o «{other}». Scegline una, o "
        "rinomina l'altra.",
        'In {file}, the column to read could be "{one}" or "{other}". Choose one, or rename the '
        "other.",
    ),
    "choose_columns": (
        "Non so quali colonne di {file} siano domande aperte. Indicale in «Colonne da "
        "codificare», tra: {columns}.",
        'It is unclear which columns of {file} are open questions. Name them under "Columns to '
        'code", from: {columns}.',
    ),
    "columns_passed_over": (
        "{file}: anche queste colonne possono essere domande aperte: {columns}. Se lo sono, "
        "aggiungile in «Colonne da codificare».",
        "{file}: these columns may be open questions too: {columns}. If they are, add them under "
        '"Columns to code".',
    ),
    "survey_read": (
        "{file}. Risposte: {answers}; rispondenti: {respondents}; risposte in bianco: {blank}. "
        "Domande aperte: {columns}.",
        "{file}. Answers: {answers:,}; respondents: {respondents:,}; blank answers: {blank:,}. "
        "Open questions: {columns}.",
    ),
    # Sheets and cells
    "no_such_sheet": (
        "In {file} manca il foglio «{sheet}». Ci sono: {sheets}.",
        '{file} has no sheet "{sheet}". It has: {sheets}.',
    ),
    "hidden_sheet": (
        "{file}: il foglio «{sheet}» è nascosto, e non è stato letto.",
        '{file}: the sheet "{sheet}" is hidden, and was not read.',
    ),
    "skipped_sheet": (
        "{file}: il foglio «{sheet}» ha colonne diverse dagli altri, e non è stato letto. Se "
        "contiene risposte, importalo a parte.",
        '{file}: the sheet "{sheet}" has other columns than the rest, and was not read. If it '
        "holds answers, import it by itself.",
    ),
    "copied_sheet": (
        "{file}: il foglio «{sheet}» ripete il foglio «{first}», ed è escluso.",
        '{file}: the sheet "{sheet}" repeats the sheet "{first}", and is left out.',
    ),
    "overlapping_sheet": (
        "{file}: il foglio «{sheet}» ripete righe del foglio «{first}» ({count}), che contano due "
        "volte. Se è una copia, eliminalo.",
        '{file}: the sheet "{sheet}" repeats rows of the sheet "{first}" ({count:,}), which count '
        "twice. If it is a copy, delete it.",
    ),
    "hidden_rows": (
        "{file}, foglio «{sheet}»: sono state lette anche le righe nascoste (n. {rows}). Per "
        "escludere una riga, eliminala.",
        '{file}, sheet "{sheet}": hidden rows were read too (no. {rows}). To leave a row out, '
        "delete it.",
    ),
    "error_cells": (
        "{file}, foglio «{sheet}»: un errore non è una risposta, e non viene codificato ({cells}).",
        '{file}, sheet "{sheet}": an error value is no answer, and is not coded ({cells}).',
    ),
    "unsaved_formula": (
        "{file}, foglio «{sheet}»: in {cell} c'è una formula senza valore salvato. Apri il file "
        "in Excel o LibreOffice e salvalo di nuovo.",
        '{file}, sheet "{sheet}": {cell} holds a formula with no saved value. Open the file in '
        "Excel or LibreOffice, and save it again.",
    ),
    # Transcripts
    "footnotes": (
        "{file}: le note a piè di pagina e di chiusura ({count}) non vengono codificate. La prima: "
        "«{first}».",
        '{file}: footnotes and endnotes ({count}) are not coded. The first: "{first}".',
    ),
    "no_cues": (
        "In {file} non ci sono sottotitoli con i loro tempi. Se è una trascrizione, salvala come "
        ".txt.",
        "{file} has no subtitles with their times. If it is a typed transcript, save it as .txt.",
    ),
    "no_turns": (
        "In {file} nessun turno comincia con chi parla, come «I:» o «Maria:». Dividilo per righe "
        "o per paragrafi.",
        'No turn in {file} starts with a speaker, such as "I:" or "Maria:". Split it by lines or '
        "by paragraphs.",
    ),
    "no_answers": (
        "In {file} parla solo chi intervista. Comincia ogni risposta su una nuova riga, con una "
        "sigla come «R:».",
        "Only the interviewer speaks in {file}. Start each answer on a new line, with a tag such "
        'as "R:".',
    ),
    "turns_in_sheet": (
        "In {file} viene codificata ogni riga, anche quelle di chi intervista. Per leggerlo per "
        "turni, incolla la tabella in un file Word.",
        "Each row of {file} is coded, the interviewer's too. To read it by turns, paste the table "
        "into a Word file.",
    ),
    "no_such_speaker": (
        "In {file} non parla {wanted}. Scegli l'intervistatore tra: {speakers}.",
        "{wanted} does not speak in {file}. Choose the interviewer from: {speakers}.",
    ),
    "choose_interviewer": (
        "In {file} non è chiaro chi intervista. Scegli l'intervistatore tra: {speakers}.",
        "It is unclear who interviews in {file}. Choose the interviewer from: {speakers}.",
    ),
    "turns_read": (
        "{file}. Turni: {count}, di {speakers}. Chi intervista ({interviewers}) non viene "
        "codificato.",
        "{file}. Turns: {count:,}, by {speakers}. The interviewer ({interviewers}) is not coded.",
    ),
    "no_interviewer": (
        "In {file} non ho trovato chi intervista, quindi tutti i turni vengono codificati. "
        "Parlano: {speakers}.",
        "Found no interviewer in {file}, so every turn is coded. Speakers: {speakers}.",
    ),
    "no_speakers": (
        "{file} non dice chi parla, quindi anche le parole di chi intervista vengono codificate.",
        "{file} names no speakers, so an interviewer's words are coded with the rest.",
    ),
    "front_matter": (
        "{file}: esclusi come titoli o intestazione: {lines}.",
        "{file}: left out as titles or front matter: {lines}.",
    ),
    "looks_like_transcript": (
        "{file} sembra una trascrizione. Dividilo per turni, per escludere chi intervista.",
        "{file} looks like a transcript. Split it by turns, to leave out the interviewer.",
    ),
    # Attributes
    "attributes_unrelated": (
        "Nessuna riga di {file} corrisponde a un rispondente, a un parlante o a un file. La sua "
        "prima colonna contiene {theirs}; i testi hanno {ours}.",
        "No row of {file} matches a respondent, a speaker or a file. Its first column has "
        "{theirs}, and the texts have {ours}.",
    ),
    "attributes_twice": (
        "{file}: le righe {one} e {other} sono entrambe di «{name}». Tienine una.",
        '{file}: rows {one} and {other} are both for "{name}". Keep one.',
    ),
    "attributes_lacking": (
        "In {file} manca la riga di {names}: i loro attributi restano vuoti.",
        "{file} has no row for {names}, whose attributes stay blank.",
    ),
    "attributes_unused": (
        "Queste righe di {file} non corrispondono a nessun testo: {names}.",
        "These rows of {file} match no text: {names}.",
    ),
}
