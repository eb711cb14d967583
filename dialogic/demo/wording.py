"""How the demo words errors and warnings, the labels of its widgets, and its examples."""

from ..inference.errors import InputError
from ..inference.message import gettext, pgettext
from ..messages import PageWording
from ..notices import Notice

CONTROLS = {
    "granularity": gettext("Spans"),
    "text_column": gettext("Columns to code"),
    "id_column": gettext("Respondent"),
    "any_language": gettext("Label it though it is not Italian"),
    "sheet": gettext("Sheet"),
    "split": gettext("Split by"),
    "interviewer": gettext("Interviewer"),
}
GRANULARITY_NAMES = {
    "coarse": pgettext("spans", "longer"),
    "normal": pgettext("spans", "normal"),
    "fine": pgettext("spans", "shorter"),
}
SPLIT_NAMES = {
    "line": gettext("line"),
    "paragraph": gettext("paragraph"),
    "turn": pgettext("split by", "turn"),
    "file": gettext("whole file"),
}
INTRO = gettext(
    "# Discursive repertoires\nA first pass at MADIT coding of Italian text. **The model is "
    "wrong more often than right**, so check its suggestions. They describe text, and are no "
    "ground for a decision about a person."
)
PRIVACY = gettext(
    "The file and its result stay neither on disk nor in the browser, and the server forgets "
    "them within an hour of their last use. Do not upload personal data to a public server: "
    "use Dialogic on your own computer."
)
EXAMPLES = (
    "Secondo me il quartiere è peggiorato, ma il Comune dice che va tutto bene. Bisogna "
    "riaprire la biblioteca, altrimenti i ragazzi se ne andranno tutti.",
    "L'ambulatorio apre alle otto e riceve su appuntamento. Forse con un medico in più le attese "
    "potrebbero diminuire.",
    "Che vergogna! Tocca alla Regione occuparsene, non a noi.",
)


def worded(problem: InputError | Notice, language: str) -> str:
    """Puts an error or a warning in the page's words."""
    return PageWording(language, CONTROLS)(*problem.args)
