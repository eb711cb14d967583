"""What a speaker's tag looks like, and what only looks like one."""

import re
from functools import lru_cache
from typing import NamedTuple

from ...inference.repertoires import fold

MOST_NAME_WORDS = 8  # as in "Anna Maria De Luca - ULSS 6"
ALSO_WORDS = {"domanda", "dom", "risposta", "question", "answer", "tutti", "voce", "soggetto"}
_NUMBERED = r"\.?\s?\d{0,3}\.?(\s?\(.*\))?"
INTERVIEWER = re.compile(
    r"(?:co[- ]?)?(int|interv|intervistat(ore|rice)|mod|moderat(ore|rice|or)|interviewer|ric"
    r"|researcher|osservat(ore|rice)"
    r"|ricercat(ore|rice)|facilitat(ore|rice|or)|condutt(ore|rice)|domanda|dom|question)"
    r"([./]t?(re|rice|ce))?" + _NUMBERED,
    re.IGNORECASE,
)
INITIAL = re.compile(rf"([IQDM]){_NUMBERED}", re.IGNORECASE)  # an interviewer's, or somebody's
_INTERVIEWED = re.compile(
    r"(intervistat[oa]|partecipante|participant|rispondente|respondent|interviewee|risposta|answer"
    r"|più voci|\?{1,3}|speaker|relat(ore|rice)|oratore|parlante|soggetto|voce|tutti|risp"
    r"|int(erv)?\.t[oa])(/[oa])?"
    r"( non identificat[oa]| sconosciut[oa]| undefined| \?| maschile| femminile)?[ _]?[A-Z]?"
    + _NUMBERED,
    re.IGNORECASE,
)
_CODE = re.compile(
    r"([A-Z]{1,3}[ _-]?\d{1,3}[A-Z]?|[a-z]{1,4}[_-]?\d{1,3}|([A-Z]\.?){1,2})\.?(\s?\(.*\))?"
)
_NAME_SIGNS = re.compile(r"[\w\s.,'’@/|&-]+")
_PARTICLE = re.compile(r"d[eia]?|del|della|dal|van|von|la|lo|e|ssa|ra")
# The keys of a transcript's front matter.
_FRONT_MATTER = re.compile(
    r"(data|date|luogo|place|location|durata|duration|ora|orario|time|titolo|title|progetto|project"
    r"|età|age|sesso|genere|gender|professione|ruolo|partecipanti|participants|presenti|legenda|file"
    r"|codice|id|intervista|interview|focus group|trascri\w+|transcri\w+|registrazione|argomento"
    r"|tema|sede|setting|nome|audio file|file audio|oggetto|note)\b.{0,25}",
    re.IGNORECASE,
)
# What opens a sentence and takes a colon.
_NO_NAME = re.compile(
    r"(allora|ecco|cioè|insomma|quindi|dunque|però|poi|anzi|infatti|comunque|e|ma|s[iì]|no|ok|beh"
    r"|bene|\w+(zion[ei]|mento|ità|ezza)|motivo|ragione|questione|fatto|cosa|tipo|sintesi"
    r"|certo|esempio|attenzione|nota|nb|n\.b|ps|p\.s|primo|secondo|terzo|prima|seconda|uno|due|tre"
    r"|punto|risultato|morale|problema|conclusione|premessa|ripeto|dico|dice|diciamo|guardi|guarda"
    r"|senta|senti|vede|vedi|pensi|pensa|ho|ha|mi|le|ti|io|lui|lei|per|ad|in|un|una|il|la|alle|ore"
    r"|lunedì|martedì|mercoledì|giovedì|venerdì|sabato|domenica|oggi|ieri|domani|https?|well|so"
    r"|example|first|second|third|look|listen|anyway|the|and|but|he|she|for|remember)(\W.*)?",
    re.IGNORECASE,
)
# Places and topics, which are written like a name and head a remark: "Milano: È cara."
_SUBJECT = re.compile(
    r"roma|milano|napoli|torino|palermo|genova|bologna|firenze|bari|catania|venezia|verona|padova"
    r"|trieste|brescia|parma|modena|perugia|cagliari|trento|bolzano|vicenza|treviso|bergamo|pisa"
    r"|italia|germania|francia|spagna|nord|sud|centro|(via|piazza|viale|corso|ospedale|reparto) .+"
    r"|lavoro|casa|famiglia|scuola|salute|soldi|sport|figli|amici|amore|sonno|cibo|terapia|diagnosi"
    r"|pro|contro|s?vantaggi|svolta|obiettivo|soluzione|consiglio|idea|regola|frase|testuale|voto"
    r"|bilancio|finale|sintomi|farmaci|trasporti|mattina|pomeriggio|sera|notte|estate|inverno|paura"
    r"|importante|ultim[oa]|altro|inoltre|infine|invece|adesso|ora|dopo|niente|sinceramente|ovvero"
    r"|davvero|purtroppo|insisto|preciso|spiego|capisce|immagini|traduco|tradotto|pausa|commento"
    r"|\w{3,}mente",
    re.IGNORECASE,
)
TITLE = re.compile(
    r"(intervista|interview|colloquio|focus group)\s*(n\W{0,2}|nr\.?|numero|#)?\s*\d+"
    r"(\s*[-–:,(].{0,60}[^.!?])?"
    r"|(?-i:Intervista (a|ad|al|alla|con) .{0,60}[^.!?…,;]"
    r"|(Prim|Second|Terz|Quart|Quint)[oa] (intervista|colloquio)(\s*[-–:,(].{0,60}[^.!?])?)"
    r"|\W*(fine (dell['’a] ?)?(intervista|registrazione|trascrizione)|end of \w+( \w+)?)\W*",
    re.IGNORECASE,
)


_FIRST_PERSON = re.compile(r"(?i)\b(io|mi|mi[oae]|miei|ho|noi|abbiamo|non \w+[aei]vo)\b|^sono\b")
_OF_THE_INTERVIEW = re.compile(
    r"(?i)intervist|colloqui|registr|trascri|consenso|incontr|focus|ricerca"
)


class Tag(NamedTuple):
    """What may be a speaker's name at the start of a line."""

    name: str
    speech: str
    is_set_apart: bool = False  # by a time or by markup, which speech would not have
    is_bulleted: bool = False


def is_role(name: str) -> bool:
    """Whether a tag is one that no sentence would start with, such as "Moderatrice" or "P3"."""
    return any(each.fullmatch(name) for each in (INTERVIEWER, _INTERVIEWED, _CODE))


def may_ask(name: str) -> bool:
    """Whether a tag could be the interviewer's: a title or an initial."""
    return bool(INTERVIEWER.fullmatch(name) or INITIAL.fullmatch(name))


def is_front_matter(name: str) -> bool:
    """Whether a tag describes the interview, as "Data" and "Luogo" do."""
    return not is_role(name) and bool(_FRONT_MATTER.fullmatch(name))


def is_testimony(line: str) -> bool:
    """Whether a line with no speaker is somebody's account of herself, and so no preface."""
    is_sentence = line.endswith((".", "!", "…"))
    return is_sentence and bool(_FIRST_PERSON.search(line)) and not _OF_THE_INTERVIEW.search(line)


def is_personal_name(name: str) -> bool:
    """Whether a tag is written like a person's name."""
    if not _NAME_SIGNS.fullmatch(name := re.sub(r"\([^()]*\)$", "", name)):
        return False
    words = re.findall(r"[^\W\d_]+", name)
    return (
        0 < len(words) <= MOST_NAME_WORDS
        and words[0][0].isupper()
        and words[-1][0].isupper()
        and all(word[0].isupper() or _PARTICLE.fullmatch(word) for word in words)
    )


def is_name(name: str) -> bool:
    """Whether it could stand for a speaker, even with no colon after it."""
    return is_role(name) or (is_personal_name(name) and not is_ordinary(name))


def is_ordinary(name: str) -> bool:
    """Whether a tag is an ordinary word that people put before a colon, such as "Allora"."""
    return bool(_NO_NAME.fullmatch(name)) and not (" " in name and is_personal_name(name))


def is_subject(name: str) -> bool:
    """Whether a tag is more likely what somebody talks about than who talks."""
    return bool(_SUBJECT.fullmatch(name))


def is_interviewed(name: str) -> bool:
    """Whether a tag says in words that its speaker is the one interviewed."""
    return bool(_INTERVIEWED.fullmatch(name))


def aside_of(name: str) -> str:
    """The remark at the end of a tag, such as the "(ride)" of "Sara (ride)"."""
    return aside[0] if (aside := re.search(r"\([a-zà-ù ,]+\)$", name)) else ""


@lru_cache(maxsize=4096)
def speaker_key(name: str) -> str:
    """The form that a speaker's tags share: the same for "INT.", "Int" and "int (ride)"."""
    return fold(name.removesuffix(aside_of(name))) or name
