"""The demo's wording and its examples."""

_WORDS = {
    "intro": (
        "# Repertori discorsivi\nUna prima codifica MADIT di testi italiani. **Il modello sbaglia "
        "più spesso di quanto indovini**: i suoi suggerimenti vanno controllati. Descrivono testi, "
        "e non sono una base per decisioni su una persona.",
        "# Discursive repertoires\nA first pass at MADIT coding of Italian text. **The model is "
        "wrong more often than right**, so check its suggestions. They describe text, and are no "
        "ground for a decision about a person.",
    ),
    "text_tab": ("Un testo", "One text"),
    "file_tab": ("Un foglio di calcolo", "A spreadsheet"),
    "text": ("Testo in italiano", "Italian text"),
    "examples": ("Esempi", "Examples"),
    "label_text": ("Analizza il testo", "Label the text"),
    "label_file": ("Analizza il file", "Label the file"),
    "granularity": ("Stralci", "Spans"),
    "coarse": ("più lunghi", "longer"),
    "normal": ("normali", "normal"),
    "fine": ("più brevi", "shorter"),
    "file": (
        "File (.xlsx, .csv, .docx…), fino a {megabytes} MB",
        "File (.xlsx, .csv, .docx…), up to {megabytes} MB",
    ),
    "column": (
        "Colonna del testo, se non si chiama Testo o Risposta",
        "Text column, unless it is called Text or Answer",
    ),
    "download": ("Cartella di lavoro da rivedere", "Review workbook"),
    "privacy": (
        "Il file viene cancellato dopo l'analisi, e il risultato entro un'ora. Su un server "
        "pubblico non caricare dati personali: usa `dialogic demo` sul tuo computer.",
        "An upload is deleted once it is labelled, and the result within an hour. Do not upload "
        "personal data to a public server: run `dialogic demo` on your own computer.",
    ),
    "no_text": ("Scrivi o incolla un testo.", "Type or paste a text."),
    "no_file": ("Scegli un file.", "Choose a file."),
    "too_long": (
        "La demo accetta fino a {limit} caratteri. Per testi più lunghi usa: dialogic label",
        "The demo takes up to {limit} characters. For more, use: dialogic label",
    ),
    "too_large": (
        "La demo accetta fino a {records} testi e {limit} caratteri. Oltre, usa: dialogic label",
        "The demo takes {records} texts and {limit} characters. For more, use: dialogic label",
    ),
    "empty_file": ("Il file non contiene testo.", "The file holds no text."),
    "confidence": ("Confidenza", "Confidence"),
    "alternatives": ("Alternative", "Alternatives"),
    "doubtful": ("dubbio", "doubtful"),
}
EXAMPLES = (
    "Secondo me il quartiere è peggiorato, ma il Comune dice che va tutto bene. Bisogna "
    "riaprire la biblioteca, altrimenti i ragazzi se ne andranno tutti.",
    "L'ambulatorio apre alle otto e riceve su appuntamento. Forse con un medico in più le attese "
    "potrebbero diminuire.",
    "Che vergogna! Tocca alla Regione occuparsene, non a noi.",
)


def demo_words(language: str) -> dict[str, str]:
    return {
        key: italian if language == "it" else english for key, (italian, english) in _WORDS.items()
    }
