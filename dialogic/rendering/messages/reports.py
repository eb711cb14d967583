"""Errors and warnings of reports and agreement."""

MESSAGES = {
    "report_choice": (
        "«{found}» non è una scelta possibile. Scegli tra: {choices}.",
        "“{found}” is not a choice. Choose from: {choices}.",
    ),
    "report_no_column": (
        "Non c'è una colonna «{column}». Scegline un'altra.",
        "There is no column “{column}”. Choose another.",
    ),
    "report_unnamed": (
        "Risposte senza un valore in «{column}»: {count}. Ognuna conta come un rispondente a sé.",
        "Answers with no value in “{column}”: {count}. Each counts as a respondent by itself.",
    ),
    "report_no_themes": (
        "Nessuno stralcio ha ancora un tema. Aggiungili durante la codifica.",
        "No span has a theme yet. Add them while coding.",
    ),
    "report_bad_date": (
        "«{found}» non è una data giorno/mese/anno. Scrivi le date come 2024-12-31.",
        "“{found}” is not a date as day/month/year. Write dates as 2024-12-31.",
    ),
    "report_no_value": (
        "Nessuno stralcio ha «{value}» in «{column}». Cambia il filtro.",
        "No span has “{value}” in “{column}”. Change the filter.",
    ),
    "report_empty_filter": (
        "Nessuno stralcio soddisfa tutti i filtri. Togline uno.",
        "No span meets all the filters. Remove one.",
    ),
    "report_bad_filter": (
        "«{found}» non è un filtro valido. Con < e > serve un numero o una data.",
        "“{found}” is not a filter. With < and >, give a number or a date.",
    ),
    "report_one_time": (
        "Per confrontare prima e dopo, «{column}» deve avere almeno due valori.",
        "To compare before and after, “{column}” needs at least two values.",
    ),
    "report_no_pairs": (
        "Nessun rispondente ha risposte per ogni valore di «{column}». Controlla la colonna del "
        "rispondente, o scegli due valori con un filtro.",
        "No respondent has answers at every value of “{column}”. Check the respondent's column, "
        "or choose two values with a filter.",
    ),
    "report_no_respondent": (
        "Per confrontare prima e dopo serve sapere chi ha dato ogni risposta. Scegli la colonna "
        "del rispondente.",
        "To compare before and after, each answer needs its respondent. Choose that column.",
    ),
    "report_bad_bands": (
        "Le fasce richiedono numeri, sia in «{column}» sia come limiti.",
        "Bands need numbers, both in “{column}” and as their edges.",
    ),
    "report_unused_bands": (
        "«{column}» ha delle fasce, ma non è tra le colonne da confrontare.",
        "“{column}” has bands, but is not among the columns to compare.",
    ),
    "report_not_numbers": (
        "Valori di «{column}» che non sono numeri, come «{example}»: {count}. Restano fuori dalle "
        "fasce.",
        "Values of “{column}” that are not numbers, such as “{example}”: {count}. They are in no "
        "band.",
    ),
    "report_no_spans": (
        "Non ci sono ancora stralci con un repertorio.",
        "No span has a repertoire yet.",
    ),
    "report_no_words": (
        "Questi stralci non contengono parole. Conta per stralci.",
        "These spans hold no words. Count by spans.",
    ),
    "report_no_weight": ("Manca il peso di: {names}.", "There is no weight for: {names}."),
    "agree_nothing": (
        "Nessun kappa: nessuno stralcio è stato etichettato da due persone.",
        "No kappa: no span was labelled by two people.",
    ),
    "agree_repeated": (
        "Testi ripetuti con etichette diverse, senza un id che li distingua: {count}. Sono "
        "esclusi dall'accordo.",
        "Texts repeated with different labels, and with no id to tell them apart: {count}. They "
        "are left out of the agreement.",
    ),
    "agree_alone": (
        "Testi presenti solo in {name}, e quindi esclusi: {count}.",
        "Texts that are only in {name}, and so left out: {count}.",
    ),
    "agree_unknown_label": (
        "«{name}» ({count} volte) non è un repertorio, e conta così com'è scritto.",
        "“{name}” ({count} times) is not a repertoire, and counts as typed.",
    ),
}
