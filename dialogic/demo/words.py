"""The demo's wording and its examples."""

from ..inference.errors import InputError
from ..notices import Notice
from ..rendering.messages import catalogue, page_message

_CODE_PREFIX = "demo_"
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
    "file_tab": ("Un foglio di calcolo o un'intervista", "A spreadsheet or an interview"),
    "text": ("Testo in italiano", "Italian text"),
    "examples": ("Esempi", "Examples"),
    "label_text": ("Analizza il testo", "Label the text"),
    "label_file": ("Analizza il file", "Label the file"),
    "granularity": ("Stralci", "Spans"),
    "coarse": ("più lunghi", "longer"),
    "normal": ("normali", "normal"),
    "fine": ("più brevi", "shorter"),
    "choose": ("Scegli un file o trascinalo qui", "Choose a file, or drop it here"),
    "choose_another": ("Scegline un altro o trascinalo qui", "Choose another, or drop it here"),
    "file": (
        "Questionari o interviste (.xlsx, .csv, .docx, .vtt…), fino a {megabytes} MB",
        "Surveys or interviews (.xlsx, .csv, .docx, .vtt…), up to {megabytes} MB",
    ),
    "reading": ("Lettura del file…", "Reading the file…"),
    "column": ("Colonne da codificare", "Columns to code"),
    "respondent": ("Rispondente", "Respondent"),
    "sheet": ("Foglio", "Sheet"),
    "interviewer": ("Intervistatore", "Interviewer"),
    "split": ("Dividi per", "Split by"),
    "automatic": ("automatico", "automatic"),
    "line": ("riga", "line"),
    "paragraph": ("paragrafo", "paragraph"),
    "turn": ("turno di parola", "turn"),
    "whole": ("file intero", "whole file"),
    "found": ("Testi trovati: {total}. Il primo:", "Texts found: {total}. The first:"),
    "waiting": ("In attesa del modello…", "Waiting for the model…"),
    "progress": ("Testi analizzati: {done} di {total}", "Texts labelled: {done} of {total}"),
    "download": ("Scarica la cartella di lavoro da rivedere", "Download the review workbook"),
    "privacy": (
        "Il file e il risultato non restano su disco né nel browser, e il server li dimentica "
        "entro un'ora dall'ultimo uso. Su un server pubblico non caricare dati personali: usa "
        "Dialogic sul tuo computer.",
        "The file and its result stay neither on disk nor in the browser, and the server forgets "
        "them within an hour of their last use. Do not upload personal data to a public server: "
        "use Dialogic on your own computer.",
    ),
    "no_text": ("Scrivi o incolla un testo.", "Type or paste a text."),
    "no_file": ("Scegli un file.", "Choose a file."),
    "no_columns": (
        "Spunta almeno una delle «Colonne da codificare».",
        'Tick at least one of the "Columns to code".',
    ),
    "too_long": (
        "La demo accetta fino a {limit} caratteri. Per testi più lunghi usa Dialogic sul tuo "
        "computer.",
        "The demo takes up to {limit} characters. For more, use Dialogic on your own computer.",
    ),
    "too_large": (
        "La demo accetta fino a {records} testi e {limit} caratteri. Oltre, usa Dialogic sul tuo "
        "computer.",
        "The demo takes {records} texts and {limit} characters. For more, use Dialogic on your "
        "own computer.",
    ),
    "too_heavy": (
        "Il file supera i {megabytes} MB. Dividilo, o usa Dialogic sul tuo computer.",
        "The file exceeds {megabytes} MB. Split it, or use Dialogic on your own computer.",
    ),
    "wrong_kind": (
        "La demo non legge questo tipo di file. Scegline uno tra: {suffixes}.",
        "The demo does not read this kind of file. Choose one of: {suffixes}.",
    ),
    "reviewed": (
        "Il file contiene già stralci controllati, che una nuova analisi cancellerebbe. Aprilo "
        "con Dialogic sul tuo computer, o scegli il file con i soli testi.",
        "The file already has checked spans, which labelling it again would undo. Open it with "
        "Dialogic on your own computer, or choose the file with the texts alone.",
    ),
    "empty_file": ("Il file non contiene testo.", "The file holds no text."),
    "unreadable": (
        "Non è stato possibile leggere il file. Aprilo, salvalo di nuovo come .xlsx o .docx e "
        "riprova.",
        "The file could not be read. Open it, save it again as .xlsx or .docx, and try again.",
    ),
    "failed": (
        "Qualcosa è andato storto sul server. Riprova.",
        "Something went wrong on the server. Try again.",
    ),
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


def refusal(key: str, language: str = "en", **facts: object) -> InputError:
    return InputError(_filled(key, language, facts), code=_CODE_PREFIX + key, **facts)


def worded(problem: InputError | Notice, language: str) -> str:
    if problem.code.startswith(_CODE_PREFIX):
        return _filled(problem.code.removeprefix(_CODE_PREFIX), language, dict(problem.facts))
    if problem.code == "holds_review":  # the usual remedy is a control that the demo lacks
        return _filled("reviewed", language, {})
    if isinstance(problem, InputError) and problem.code not in catalogue():
        return _filled("unreadable", language, {})  # its own words name flags, and our folders
    return page_message(problem, language)


def grouped(number: int, language: str) -> str:
    return f"{number:,}".replace(",", "." if language == "it" else ",")


def _filled(key: str, language: str, facts: dict[str, object]) -> str:
    numbers = {name: grouped(n, language) for name, n in facts.items() if isinstance(n, int)}
    return demo_words(language)[key].format(**facts | numbers)
