"""Taking things out for good: texts, and names. Each is shown first."""

from hashlib import sha256
from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel

from ...editing.candidates import find_candidates, is_likely
from ...inference.errors import InputError
from ...inference.message import gettext
from ...records import Record, as_text
from ...study import erasing, renaming
from ..views import View
from .coding import Number
from .dependencies import Sighted, StudyCaller

router = APIRouter()
_SHOWN_TEXTS = 50
_OPENING = 300  # characters of a text
_MOST_PASSAGES = 1000  # at a time


class Target(BaseModel):
    kind: Literal["respondent", "question", "import", "text"]
    key: Number


class Confirmed(Target):
    seen: str


class Name(BaseModel):
    name: str


class Replacement(Name):
    replacement: str
    keys: list[str]


@router.get("/erase/respondents")
def respondents(caller: Sighted) -> Response:
    """Each respondent by name, with the number of one of her texts."""
    first: dict[int, tuple[int, str]] = {}
    for number, record in caller.study.records(caller.study.numbers()):
        if (digest := erasing.respondent_digest(record)) is not None:
            first.setdefault(digest, (number, _who(record)))
    return caller.reply(respondents=list(first.values()))


@router.post("/erase/preview")
def preview(caller: Sighted, target: Target) -> Response:
    found = erasing.preview(caller.study, erasing.Target(target.kind, target.key))
    first = [_opening(*each) for each in caller.study.records(found.numbers[:_SHOWN_TEXTS])]
    return caller.reply(
        texts=len(found.numbers), checked=found.checked, first=first, seen=_seen(found)
    )


@router.post("/erase")
def erase(caller: Sighted, asked: Confirmed) -> Response:
    target = erasing.Target(asked.kind, asked.key)
    if _seen(erasing.preview(caller.study, target)) != asked.seen:
        raise InputError(
            gettext("The study has changed, and nothing was erased. Close this box and try again."),
            code="changed_elsewhere",
        )
    done = erasing.erase(caller.study, caller.coder, target)
    forget_old_texts(caller)
    return caller.reply(texts=len(done.numbers))


@router.get("/names/candidates")
def candidates(caller: Sighted) -> Response:
    records = (record for _, record in caller.study.records(caller.study.numbers()))
    return caller.reply(candidates=[each._asdict() for each in find_candidates(records)])


@router.post("/names/find")
def find(caller: Sighted, asked: Name) -> Response:
    """The passages that have a name, and a number that no earlier replacement was offered."""
    found = renaming.find_passages(caller.study, asked.name)
    passages = [
        each._asdict() | {"likely": is_likely(asked.name, each.before, each.found, each.after)}
        for each in found[:_MOST_PASSAGES]
    ]
    serial = renaming.count_replacements(caller.study) + 1
    return caller.reply(passages=passages, more=len(found) - len(passages), serial=serial)


@router.post("/names/replace")
def replace(caller: Sighted, asked: Replacement) -> Response:
    if not asked.keys:
        raise InputError(gettext("Tick at least one passage."))
    chosen = asked.name, asked.replacement, asked.keys
    replaced = renaming.replace_name(caller.study, caller.coder, *chosen)
    forget_old_texts(caller)
    return caller.reply(replaced=replaced)


def forget_old_texts(caller: StudyCaller) -> None:
    """The child processes hold the texts as they were."""
    caller.reporter.stop()
    caller.scheduler.changed()


def _who(record: Record) -> str:
    """A speaker's tag names someone only within its file."""
    respondent, speaker, file = (
        as_text(record.fields.get(name)) for name in ("respondent", "speaker", "file")
    )
    return respondent or (f"{speaker} ({file})" if speaker and file else speaker)


def _opening(number: int, record: Record) -> View:
    text = record.text[:_OPENING] + "…" * (len(record.text) > _OPENING)
    about = [each for each in (_who(record), record.question[:_OPENING]) if each]
    return {"record": number, "about": about, "text": text}


def _seen(found: erasing.Erasure) -> str:
    return sha256(repr(list(found.numbers)).encode()).hexdigest()[:16]
