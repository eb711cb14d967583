"""The wording of reports, in Italian and English."""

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
    "agreement": ("Accordo", "Agreement"),
    "kappa": ("Kappa di Cohen", "Cohen's kappa"),
    "level": ("Livello", "Level"),
    "unit": ("Unità", "Unit"),
    "count": ("Numero", "Count"),
    "both": ("Entrambi", "Both"),
    "disagreements": ("Disaccordi", "Disagreements"),
    "place": ("Dove", "Where"),
    "span": ("Stralcio", "Span"),
    "skipped": (
        "Stralci esclusi perché manca un repertorio: {}.",
        "Spans left out for lack of a label: {}.",
    ),
    "cuts": (
        "Dove i tagli differiscono, ogni tratto tra due tagli conta come uno stralcio. "
        "Accordo sui tagli (F1): {:.3f}.",
        "Where the cuts differ, each stretch between two cuts counts as a span. "
        "Agreement on cuts (F1): {:.3f}.",
    ),
}


def words_in(language: str) -> dict[str, str]:
    return {
        key: italian if language == "it" else english for key, (italian, english) in _WORDS.items()
    }
