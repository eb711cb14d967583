"""Erases a respondent, a question, an import or a text, for good."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from ..inference.errors import InputError
from ..inference.message import gettext
from ..records import FILE_FIELD, RESPONDENT_FIELD, Record, as_text, is_checked
from .database import backups
from .history import acting
from .imports import origins, question_digest
from .log.entries import identity
from .store import Study
from .sweeping import erase_texts, sweep

SHOWN_TEXTS = 5
_OPENING = 120  # characters


class Target(NamedTuple):
    kind: Literal["respondent", "question", "import", "text"]
    value: (
        int | str
    )  # a text's number (any of hers, for a respondent), or a question's or import's id


class Erasure(NamedTuple):
    numbers: list[int]
    respondents: int
    checked: int  # spans
    notes: int
    openings: list[str]  # of the first few texts
    backups: int  # from which they go too


def preview(study: Study, target: Target) -> Erasure:
    """What `erase` would take."""
    with study.transaction(write=False):
        return _counted(study, _chosen(study, target)[0])


def erase(study: Study, coder: str, target: Target) -> Erasure:
    """Takes the texts, with all that was decided on them, from the study, its past and its backups.

    It cannot be undone, and a merge takes them out of a colleague's copy too.
    """
    with acting(study, coder, "erase", undoable=False) as action:
        numbers, facts = _chosen(study, target)
        erasure = _counted(study, numbers)
        action.tell({"did": "erase", **facts})
        erase_texts(action.deriver, dict.fromkeys(numbers, target.kind))
    sweep(study)
    return erasure


def covered(study: Study, erasures: list[dict[str, Any]], numbers: Iterable[int]) -> dict[int, str]:
    """Those of these texts that answer an erased question, or are an erased respondent's."""
    asked, who = ({each[key] for each in erasures if key in each} for key in ("asked", "who"))
    found = {}
    for number, record in study.records(sorted(numbers) if asked or who else []):
        if question_digest(record) in asked:
            found[number] = "question"
        elif respondent_digest(record) in who:
            found[number] = "respondent"
    return found


def respondent_digest(record: Record) -> int | None:
    """A speaker's tag, such as "P1", names one person only within its file."""
    respondent, speaker, file = (
        as_text(record.fields.get(name)).strip().casefold()
        for name in (RESPONDENT_FIELD, "speaker", FILE_FIELD)
    )
    return identity(respondent) if respondent else identity(file, speaker) if speaker else None


def _chosen(study: Study, target: Target) -> tuple[list[int], dict[str, int]]:
    """The texts, those of an undone import included, and what the log keeps of the choice."""
    value = int(target.value) if str(target.value).isdecimal() and int(target.value) < 2**63 else 0
    if target.kind == "import":
        numbers = sorted({number for number, each in origins(study) if each["import"] == value})
    else:
        column = "question" if target.kind == "question" else "record"
        numbers = study.column(
            f"SELECT record FROM queue WHERE {column} = ? ORDER BY record", value
        )
    if not numbers:
        raise InputError(gettext("That is no longer in the study."), code="nothing_to_erase")
    if target.kind == "import":
        return numbers, {"import": value}
    first = study.record(numbers[0])
    if target.kind == "question" and first.question.strip():
        facts = {"asked": question_digest(first)}
    elif target.kind == "respondent" and (who := respondent_digest(first)):
        facts = {"who": who}
    else:  # having no question, or no respondent, ties these texts to no others
        return numbers, {}
    return list(covered(study, [facts], study.column("SELECT id FROM records"))), facts


def _counted(study: Study, numbers: list[int]) -> Erasure:
    people, checked, notes, openings = set(), 0, 0, list[str]()
    for number, record in study.records(numbers):
        people.add(respondent_digest(record) or number)
        checked += sum(map(is_checked, record.spans))
        notes += sum("note" in span for span in record.spans)
        if len(openings) < SHOWN_TEXTS:
            openings.append(record.text[:_OPENING] + "…" * (len(record.text) > _OPENING))
    return Erasure(numbers, len(people), checked, notes, openings, len(backups(study.path)))
