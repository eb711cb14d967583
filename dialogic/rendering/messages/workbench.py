"""The messages of a study and of the workbench."""

MESSAGES = {
    "study_missing": ("Non trovo lo studio «{name}».", 'The study "{name}" was not found.'),
    "study_unknown": (
        "Questo studio non è più al suo posto. Aprilo di nuovo dalla pagina iniziale.",
        "This study is no longer where it was. Open it again from the start page.",
    ),
    "study_suffix": (
        "«{name}» non è uno studio. Per crearne uno, trascinalo nel riquadro «Nuovo studio».",
        '"{name}" is not a study. To start one from it, drop it in the "New study" box.',
    ),
    "study_damaged": (
        "«{name}» è danneggiato, o non è uno studio. Non è stato modificato.",
        '"{name}" is damaged, or is not a study. It was left as it is.',
    ),
    "study_newer": (
        "«{name}» viene da una versione più recente di Dialogic: aggiornala per aprirlo. "
        "Non è stato modificato.",
        '"{name}" comes from a newer Dialogic: update to open it. It was left as it is.',
    ),
    "study_busy": (
        "Un altro programma tiene occupato «{name}». Attendi che finisca, e riprova.",
        'Another program is keeping "{name}" busy. Let it finish, and try again.',
    ),
    "study_not_saved": (
        "Non riesco a scrivere «{name}». Il disco è pieno, oppure il file è stato spostato o è "
        "di sola lettura.",
        '"{name}" cannot be written. The disk is full, or the file was moved or is read-only.',
    ),
    "disk_full": (
        "Il disco è pieno. Libera dello spazio, e riprova.",
        "The disk is full. Free some space, and try again.",
    ),
    "disk_refused": (
        "Il sistema ha rifiutato di leggere o scrivere un file ({cause}).",
        "The system refused to read or write a file ({cause}).",
    ),
    "record_missing": ("Il testo {number} non è disponibile.", "Text {number} is not available."),
    "changed_elsewhere": (
        "Questo testo è stato cambiato in un'altra finestra, e la tua ultima azione non è stata "
        "salvata. Ora vedi la versione aggiornata.",
        "This text was changed in another window, and your last action was not saved. "
        "You now see the current version.",
    ),
    "list_changed": (
        "L'elenco è cambiato da quando lo hai visto, e non ho modificato nulla. Ricontrollalo. "
        "Se il modello sta ancora leggendo, premi prima «Ferma».",
        "The list has changed since you saw it, so nothing was decided. Look at it again. "
        'If the model is still reading, press "Stop" first.',
    ),
    "span_unlabelled": (
        "Qui non c'è un suggerimento da accettare. Scrivi il nome di un repertorio.",
        "There is no suggestion to accept here. Type a repertoire's name.",
    ),
    "span_last": ("Dopo questo stralcio non ce ne sono altri.", "No span follows this one."),
    "cut_outside": (
        "Un taglio deve avere parole da entrambi i lati.",
        "A cut needs words on both sides.",
    ),
    "no_undo": ("Non c'è altro da annullare.", "There is nothing more to undo."),
    "no_redo": ("Non c'è altro da ripetere.", "There is nothing more to redo."),
    "label_unknown": (
        "«{label}» non è un repertorio di questo studio.",
        '"{label}" is not one of this study\'s repertoires.',
    ),
    "label_taken": (
        "Scegli un altro nome: «{label}» è vuoto, o è già un repertorio.",
        'Choose another name: "{label}" is empty, or is a repertoire already.',
    ),
    "coder_missing": ("Scrivi il nome di chi codifica.", "Type the coder's name."),
    "coding_blind": (
        "Stai codificando alla cieca. Per vedere il resto, premi «Concludi».",
        'You are coding blind. To see the rest, press "Finish".',
    ),
    "blind_none": (
        "Non restano testi che {coder} non abbia già codificato. Scegli un'altra persona.",
        "No text is left that {coder} has not coded already. Choose someone else.",
    ),
    "no_second_coder": (
        "Nessun testo è stato ancora codificato da due persone.",
        "No text has been coded by two people yet.",
    ),
    "merge_unrelated": (
        "Nessun testo di questo file è nello studio. Per aggiungerli, usa «Aggiungi file» nella "
        "scheda Studio.",
        'None of this file\'s texts is in the study. To add them, use "Add files" under Study.',
    ),
    "name_missing": (
        "Compila sia «Nome» sia «Sostituisci con».",
        'Fill in both "Name" and "Replace with".',
    ),
    "upload_too_large": (
        "Con «{name}» si supera il limite di {limit} MB per volta. Dividi il file, o aggiungilo "
        "più tardi.",
        '"{name}" passes the limit of {limit} MB at a time. Split the file, or add it later.',
    ),
    "upload_gone": (
        "Il file non è più in memoria. Sceglilo di nuovo.",
        "The file is no longer in memory. Choose it again.",
    ),
    "upload_empty": ("«{name}» non contiene testi.", '"{name}" holds no texts.'),
    "upload_unreadable": (
        "Non riesco a leggere «{name}». Aprilo, salvalo come .xlsx, .csv o .docx, e sceglilo di "
        "nuovo.",
        '"{name}" cannot be read. Open it, save it as .xlsx, .csv or .docx, and choose it again.',
    ),
    "no_texts": (
        "Serve almeno un file con dei testi da codificare.",
        "At least one file must have texts to code.",
    ),
    "worker_stopped": (
        "Il calcolo si è interrotto, forse per mancanza di memoria. Le tue decisioni sono salve.",
        "The computation stopped, perhaps for lack of memory. Your decisions are safe.",
    ),
    "bad_request": (
        "Un valore non è valido. Controlla i campi, e riprova.",
        "A value is not valid. Check the fields, and try again.",
    ),
    "unexpected": (
        "Qualcosa è andato storto, e l'azione non è stata eseguita. I dettagli sono nella "
        "finestra da cui è partito Dialogic.",
        "Something went wrong, and the action was not carried out. The details are in the "
        "window from which Dialogic started.",
    ),
}
