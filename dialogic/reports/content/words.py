"""The titles, headers and notes of reports, in Italian and English."""

_WORDS = {
    "title": ("Repertori discorsivi", "Discursive repertoires"),
    "summary": ("Sintesi", "Summary"),
    "texts": ("Testi", "Texts"),
    "spans": ("Stralci", "Spans"),
    "words": ("Parole", "Words"),
    "span_share": ("% stralci", "% of spans"),
    "word_share": ("% parole", "% of words"),
    "checked": ("Stralci controllati da una persona", "Spans checked by a person"),
    "checked_share": ("Quota controllata", "Share checked"),
    "unlabelled": ("Stralci senza repertorio, non contati", "Spans with no label, not counted"),
    "family": ("Famiglia", "Family"),
    "families": ("Famiglie", "Families"),
    "repertoire": ("Repertorio", "Repertoire"),
    "repertoires": ("Repertori", "Repertoires"),
    "families_by": ("Famiglie per {}", "Families by {}"),
    "repertoires_by": ("Repertori per {}", "Repertoires by {}"),
    "blank": ("(vuoto)", "(blank)"),
    "span_index": ("Indice ponderato, per stralcio", "Weighted index, by span"),
    "word_index": ("Indice ponderato, per parola", "Weighted index, by word"),
    "together": ("Co-occorrenze", "Co-occurrence"),
    "together_note": (
        "Testi in cui compaiono entrambi i repertori. Sulla diagonale, i testi in cui compare uno.",
        "Texts that hold both repertoires. The diagonal counts the texts that hold the one.",
    ),
    "error": ("Errore del modello", "The model's error"),
    "error_note": (
        "Quota di stralci secondo il modello meno quella secondo gli analisti, in punti "
        "percentuali, su testi di prova mai usati per addestrarlo.",
        "The model's share of spans minus the analysts', in percentage points, on test texts that "
        "it was never trained on.",
    ),
    "unchecked": (
        "{unchecked} stralci su {spans} sono suggerimenti del modello che nessuno ha controllato.",
        "{unchecked} of {spans} spans are the model's suggestions, which nobody has checked.",
    ),
    "all_checked": ("Una persona ha controllato ogni stralcio.", "A person checked every span."),
    "error_size": (
        "Sui testi di prova, il modello ha sbagliato la quota di un repertorio fino a "
        "{repertoires:.0f} punti percentuali, e quella di una famiglia fino a {families:.0f}. "
        "Su pochi testi, o su testi di altro tipo, l'errore può essere maggiore.",
        "On test texts, the model missed a repertoire's share by up to {repertoires:.0f} "
        "percentage points, and a family's by up to {families:.0f}. On few texts, or on texts of "
        "another kind, the error can be larger.",
    ),
    "error_assumed": (
        "Il file non dice quale modello lo ha prodotto: le cifre sono quelle del modello incluso.",
        "The file does not say which model made it: the figures are those of the shipped model.",
    ),
    "error_unknown": (
        "L'errore di questo modello sulle quote non è stato misurato.",
        "This model's error in the shares has not been measured.",
    ),
    "not_people": (
        "I repertori descrivono testi. Non sono una base per decisioni su una persona.",
        "Repertoires describe text. They are no ground for a decision about a person.",
    ),
    "findings": ("Risultati", "Findings"),
    "methods": ("Metodo", "Methods"),
    "respondents": ("Rispondenti", "Respondents"),
    "answers": ("Risposte", "Answers"),
    "checked_spans": ("stralci controllati", "checked spans"),
    "measure": ("Misura", "Measure"),
    "value": ("Valore", "Value"),
    "index": ("Indice ponderato", "Weighted index"),
    "with_interval": ("{} [IC 95%]", "{} [95% CI]"),
    "family_intervals": ("Intervalli delle famiglie", "Family intervals"),
    "repertoire_intervals": ("Intervalli dei repertori", "Repertoire intervals"),
    "with_intervals": ("Repertori, con gli intervalli al 95%", "Repertoires, with 95% intervals"),
    "comparison": ("Confronto per {}", "Comparison by {}"),
    "before_after": ("Prima e dopo: {}", "Before and after: {}"),
    "over_time": ("Famiglie nel tempo: {}", "Families over time: {}"),
    "groups_by": ("Gruppi per {}", "Groups by {}"),
    "shares_by": ("Quote dei repertori per {}", "Repertoire shares by {}"),
    "family_tests": ("Test sulle famiglie: {}", "Family tests: {}"),
    "repertoire_tests": ("Test sui repertori: {}", "Repertoire tests: {}"),
    "index_tests": ("Test sull'indice: {}", "Index test: {}"),
    "lower": ("Gruppo più basso", "Lower group"),
    "higher": ("Gruppo più alto", "Higher group"),
    "difference": ("Differenza", "Difference"),
    "points": ("Differenza in punti", "Difference in points"),
    "holm": ("p (Holm)", "p (Holm)"),
    "corrected_title": (
        "Quote corrette per l'errore del modello",
        "Shares corrected for the model's error",
    ),
    "corrected_families": ("Famiglie corrette", "Corrected families"),
    "corrected_repertoires": ("Repertori corretti", "Corrected repertoires"),
    "corrected_index": ("Indice corretto", "Corrected index"),
    "corrected_prefix": ("Con correzione. {}", "Corrected. {}"),
    "corrected_value": ("Con correzione", "Corrected"),
    "audit_alone": ("Solo campione", "Audit alone"),
    "uncorrected": ("Senza correzione", "Uncorrected"),
    "sequences": ("Repertori nello stesso testo", "Repertoires in one text"),
    "succession": ("Successioni", "Successions"),
    "succession_note": (
        "Quante volte il repertorio della colonna viene subito dopo quello della riga.",
        "How often the column's repertoire comes right after the row's.",
    ),
    "succession_figure": ("Quale repertorio segue quale", "Which repertoire follows which"),
    "succession_foot": (
        "Righe: lo stralcio che precede. Colonne: quello che segue. Il grigio è la quota della "
        "riga, e a destra c'è il suo numero di successioni.",
        "Rows: the span before. Columns: the span after. The grey is the share of the row, whose "
        "number of successions is on the right.",
    ),
    "texts_folded": (
        "I testi sono raccolti in blocchi. La stampa include i blocchi aperti.",
        "The texts are folded in batches. Printing includes the batches that are open.",
    ),
    "excerpts": ("Stralci tipici", "Typical excerpts"),
    "excerpts_note": (
        "Tra gli stralci controllati da una persona, quelli con il lessico più vicino al resto "
        "del loro repertorio.",
        "Among the spans that a person checked, those whose words are closest to the rest of "
        "their repertoire.",
    ),
    "no_excerpts": (
        "Nessuno stralcio è stato controllato uno per uno, quindi non ci sono esempi da citare.",
        "No span was checked one by one, so there is no excerpt to quote.",
    ),
    "table_number": ("Tabella {}", "Table {}"),
    "figure_number": ("Figura {}", "Figure {}"),
    "respondent_sheet": ("Per rispondente", "By respondent"),
    "agreement": ("Accordo", "Agreement"),
    "kappa": ("Kappa di Cohen", "Cohen's kappa"),
    "alpha": ("Alfa di Krippendorff", "Krippendorff's alpha"),
    "level": ("Livello", "Level"),
    "unit": ("Unità", "Unit"),
    "count": ("Numero", "Count"),
    "both": ("Entrambi", "Both"),
    "kept": ("Suggerimento confermato", "Suggestion kept"),
    "coder": ("Codificatore", "Coder"),
    "confusion": ("Tabella di confusione", "Confusion table"),
    "confusion_note": ("Righe: {}. Colonne: {}.", "Rows: {}. Columns: {}."),
    "model_person": ("Modello contro persona", "Model against person"),
    "disagreements": ("Disaccordi", "Disagreements"),
    "place": ("Dove", "Where"),
    "span": ("Stralcio", "Span"),
    "skipped": (
        "Stralci esclusi perché non etichettati da due persone: {}.",
        "Spans left out because two people did not label them: {}.",
    ),
    "cuts": (
        "Dove i tagli differiscono, ogni tratto tra due tagli conta come uno stralcio. "
        "Accordo sui tagli (F1): {}.",
        "Where the cuts differ, each stretch between two cuts counts as a span. "
        "Agreement on cuts (F1): {}.",
    ),
}


def words_in(language: str) -> dict[str, str]:
    return {
        key: italian if language == "it" else english for key, (italian, english) in _WORDS.items()
    }
