"""The headers that survey tools write, in Italian and English."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from ...inference.repertoires import fold
from ...records import as_text, is_blank
from ..tables.cells import Row, filled_cells
from ..tables.headers import compare_kinds
from ..tables.table import TEXT_NAMES


def _folded(names: str) -> tuple[str, ...]:
    return tuple(fold(name) for name in names.split(","))


# The likeliest first. Names such as "id" and "codice" may also stand for something else.
RESPONDENT_NAMES = _folded(
    "respondent, rispondente, record_id, ResponseId, respondent id, ID risposta, "
    "ID della risposta, "
    "ID rispondente, ID del rispondente, ID intervistato, ID partecipante, participant id, "
    "codice partecipante, codice intervistato, codice rispondente, partecipante, participant, "
    "intervistato, soggetto, ID soggetto, subject id, study_id, patient id, ID paziente"
)
ROW_ID_NAMES = _folded("id, id. Response ID, id. ID risposta, codice, code, n, nr, numero")
# One of these shows that a tool exported the file.
_TOOL_NAMES = _folded(
    "Timestamp, Informazioni cronologiche, Start time, Completion time, Ora di inizio, "
    "Ora di completamento, StartDate, RecordedDate, ResponseId, respondent id, collector id, "
    "ID rispondente, ID intervistato, ID raccoglitore, ID collettore, Data di inizio, submitdate, "
    "Date submitted, Data invio, Data di invio, lastpage, Last page, Ultima pagina, ID risposta"
)
_PERSONAL_NAMES = _folded(
    "name, nome, cognome, nome e cognome, cognome e nome, full name, first name, last name, "
    "surname, RecipientFirstName, RecipientLastName, indirizzo, address, email, email address, "
    "indirizzo email, posta elettronica, username, nome utente, Status, DistributionChannel, "
    "ExternalReference, user agent, browser, refurl, Referrer URL, token, custom data 1, custom 1, "
    "redcap_event_name, Event Name, redcap_repeat_instrument, Repeat Instrument, "
    "redcap_data_access_group, Data Access Group, redcap_survey_identifier, Survey Identifier"
)
_TRAITS = _folded("sesso, genere, età, ruolo, gruppo, classe, sex, gender, age, role, group")
_REPEAT_NAMES = _folded("redcap_repeat_instance, Repeat Instance")
_EVENT_NAMES = _folded("redcap_event_name, Event Name")
NEVER_OPEN = frozenset((*RESPONDENT_NAMES, *ROW_ID_NAMES, *_TOOL_NAMES, *_PERSONAL_NAMES))
_QUIZ_MARKS = re.compile(r"^(Points|Punti|Feedback|Commenti) - |\[(Score|Punteggio|Feedback)\]$")
_OPEN = _folded("Open-Ended Response, Risposta aperta, Risposta a testo libero, Risposta libera")
_CLOSED = _folded("Response, Risposta")
_QUESTION_CODE = re.compile(r"[A-Za-z]{1,4}\d[\w.#]*")
_IMPORT_ID = re.compile(r'\{\s*"ImportId"|\{\s*\'ImportId\'')


class Wording(NamedTuple):
    """What the rows under a header add to it."""

    rows: list[Row]  # those rows
    questions: list[str]  # for each column
    typed: dict[int, bool]  # whether respondents typed in a column, where the tool says
    renames: bool = False  # whether the header alone leaves columns without a name


class EarlierRows:
    """Completes REDCap's rows, which have only the forms of their own event or repeat.

    A repeat takes its event's other forms. A later event takes only traits, such as the sex, since
    a score of the first visit is none of the second.
    """

    def __init__(self, columns: Sequence[str]) -> None:
        self._repeat, self._event = (
            next((name for name in columns if fold(name) in names), "")
            for names in (_REPEAT_NAMES, _EVENT_NAMES)
        )
        self._respondent, self._earlier = "", dict[str, Any]()

    def __call__(self, respondent: str, fields: dict[str, Any]) -> dict[str, Any]:
        if not (self._repeat or self._event):
            return fields
        earlier = self._earlier if respondent == self._respondent else {}
        is_repeat = not is_blank(fields.get(self._repeat))
        takes_all = is_repeat and fields.get(self._event) == earlier.get(self._event)
        whole = fields | {
            name: value
            for name, value in earlier.items()
            if is_blank(fields[name]) and (takes_all or fold(name) in _TRAITS)
        }
        if not is_repeat:
            self._respondent, self._earlier = respondent, whole
        return whole


def is_export(header: Row) -> bool:
    """Whether a header has a column that a survey tool adds to its exports."""
    return any(fold(cell) in _TOOL_NAMES for cell in filled_cells(header)[:10])


def is_tools_column(name: str) -> bool:
    """Whether a column is one that a survey tool adds, or that says who answered."""
    return fold(name) in NEVER_OPEN or bool(_QUIZ_MARKS.search(name))


def read_wording(header: Row, below: Sequence[Row]) -> Wording | None:
    """Reads the questions from Qualtrics's or SurveyMonkey's extra header rows, if any."""
    if not below or not header.cells:
        return None
    # The first row of a long table may look like a second header, and is none.
    pairs = zip(header.cells, _texts(below[0], len(header.cells)), strict=False)
    is_long = any(
        fold(as_text(name)) in TEXT_NAMES and fold(under) not in (*_OPEN, *_CLOSED)
        for name, under in pairs
    )
    if is_long and not any(map(_has_import_ids, below[:2])) and not _echoes(header, below[0]):
        return None
    return _qualtrics(header, below) or _survey_monkey(header, below[0])


def names_a_trait(header: Row) -> bool:
    """Whether a row has a name that only a header would, such as "Sesso"."""
    return any(fold(cell) in NEVER_OPEN or fold(cell) in _TRAITS for cell in filled_cells(header))


def _echoes(header: Row, second: Row) -> bool:
    """As "Start Date" does under "StartDate"."""
    pairs = zip(header.cells, second.cells, strict=False)
    return any(fold(as_text(one)) == fold(as_text(two)) in _TOOL_NAMES for one, two in pairs)


def _texts(row: Row, width: int) -> list[str]:
    return [as_text(cell).strip() for cell in row.cells] + [""] * (width - len(row.cells))


def _has_import_ids(row: Row) -> bool:
    return all(_IMPORT_ID.match(cell) for cell in filled_cells(row)[:3])


def _qualtrics(header: Row, below: Sequence[Row]) -> Wording | None:
    width = max(len(header.cells), len(below[0].cells))
    codes, words = _texts(header, width), _texts(below[0], width)
    ids = next((at for at, row in enumerate(below[:2]) if _has_import_ids(row)), None)
    if ids is None and not _words_the_codes(header, below):
        return None
    typed = {}
    if ids is not None:
        marks = enumerate(_texts(below[ids], width))
        typed = {at: "_TEXT" in mark for at, mark in marks if re.search(r'QID\d+(_TEXT)?"', mark)}
    questions = codes if ids == 0 else [one or code for one, code in zip(words, codes, strict=True)]
    return Wording(list(below[: (ids or 0) + 1]), questions, typed)


def _words_the_codes(header: Row, below: Sequence[Row]) -> bool:
    """A workbook from Qualtrics lacks the row of ids, and people delete it from a .csv."""
    pairs = [
        (as_text(code).strip(), as_text(words).strip())
        for code, words in zip(header.cells, below[0].cells, strict=False)
    ]
    coded = [words for code, words in pairs if _QUESTION_CODE.fullmatch(code)]
    alike, unlike = compare_kinds(below[0], below[1:])
    if alike or not all(coded):
        return False
    asking = sum(words.endswith(("?", ":")) for words in coded)
    if _echoes(header, below[0]) or (unlike and is_export(header) and (unlike > 1 or bool(coded))):
        return True
    worded = [words for _, words in pairs if words.endswith("?")]
    are_names = all(code and "?" not in code for code, _ in pairs)
    are_names &= len(filled_cells(header)) >= len(filled_cells(below[0]))  # and no title
    if are_names and unlike and worded and unlike + len(worded) > 2:
        return True  # under names of the researcher's own, such as "eta" and "proposte"
    return bool(coded) and (unlike + asking > 1 or asking == len(coded) > 1)


def _survey_monkey(header: Row, second: Row) -> Wording | None:
    width = max(len(header.cells), len(second.cells))
    tops, parts = _texts(header, width), _texts(second, width)
    marks = [fold(part) for part in parts]
    stamped = [at for at, top in enumerate(tops) if fold(top) in _TOOL_NAMES]
    unstamped = bool(stamped) and all(is_blank(parts[at]) for at in stamped)
    is_monkeys = unstamped and len(stamped) > 1 and any(mark in _CLOSED for mark in marks)
    spreads = unstamped and any(part and not top for top, part in zip(tops, parts, strict=True))
    if not (is_monkeys or spreads or any(mark in _OPEN for mark in marks)):
        return None
    questions, question = [], ""
    for top, part, mark in zip(tops, parts, marks, strict=True):
        question = top or question  # it stands over the first of its columns only
        if mark in (*_OPEN, *_CLOSED):
            questions.append(question)
        else:
            questions.append(f"{question} - {part}" if part and question else part or top)
    typed = {at: mark in _OPEN for at, mark in enumerate(marks) if mark in (*_OPEN, *_CLOSED)}
    return Wording([second], questions, typed, renames=True)
