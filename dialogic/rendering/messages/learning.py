"""Of learning from checks, and of the audit sample."""

MESSAGES = {
    "learning_needs_joint": (
        "Questo modello non impara dai controlli. Usa il modello fornito con il programma.",
        "This model does not learn from checks. Use the model that comes with the program.",
    ),
    "learning_cache": (
        "La cartella dei calcoli salvati ({folder}) non si può usare. Libera spazio sul disco, "
        "oppure eliminala: non contiene il tuo lavoro.",
        "The folder of saved computations ({folder}) cannot be used. Free some disk space, or "
        "delete it: it holds none of your work.",
    ),
    "learning_unknown_labels": (
        "{file} ha nomi che non sono repertori, e i suggerimenti li sostituirebbero: {names}. "
        "Correggili, oppure aggiungili ai repertori dello studio.",
        "{file} has names that are no repertoire, and suggestions would replace them: {names}. "
        "Correct them, or add them to the study's repertoires.",
    ),
    "audit_too_large": (
        "Il campione non può avere {size} testi: lo studio ne ha {records}. Scegli un numero più "
        "piccolo.",
        "The sample cannot have {size} texts, as the study has {records}. Choose a smaller number.",
    ),
    "nothing_to_learn": (
        "Nessuno stralcio è ancora controllato, quindi i suggerimenti restano com'erano.",
        "No span is checked yet, so the suggestions stay as they were.",
    ),
    "earlier_no_checks": (
        "{file} non ha stralci controllati da cui imparare.",
        "{file} has no checked span to learn from.",
    ),
    "earlier_unknown_labels": (
        "Alcuni stralci di {file} hanno un nome che non è un repertorio, e non sono stati usati.",
        "Some spans of {file} have a name that is no repertoire, and were not used.",
    ),
}
