"""Correcting texts, fields, themes and added repertoires. Each change can be undone."""

from collections import Counter
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import AfterValidator, BaseModel

from ...inference.errors import InputError
from ...inference.message import gettext
from ...notices import collect_notices
from ...operations.fields import change_values, join_table, values_of
from ...records import as_text
from ...study import mending
from ...study.history import acting
from .coding import Number
from .dependencies import Sighted, StudyCaller
from .study import summary

router = APIRouter()
_MOST_VALUES = 300  # of a field, in its dialog
_TIDIED = AfterValidator(lambda typed: " ".join(typed.split()))


class Text(BaseModel):
    record: Number


class EditedText(Text):
    was: str
    text: str
    fields: dict[str, str] = {}  # those that she changed


class Named(BaseModel):
    name: str


class NewField(BaseModel):
    name: Annotated[str, _TIDIED]
    value: str = ""


class NewValues(Named):
    values: dict[str, str]  # by the old one


class Renamed(Named):
    to: Annotated[str, _TIDIED]


class Table(BaseModel):
    upload: str


@router.post("/mend/read")
def read_text(caller: Sighted, asked: Text) -> Response:
    """A text, with a value for each field of the study."""
    record = caller.study.record(asked.record)
    names = dict.fromkeys([*record.fields, *mending.field_names(caller.study)])
    fields = [(name, as_text(record.fields.get(name))) for name in names]
    return caller.reply(text=record.text, fields=fields)


@router.post("/mend/text")
def edit_text(caller: Sighted, made: EditedText) -> Response:
    with acting(caller.study, caller.coder, "edit_text") as action:
        if caller.study.text(made.record) != made.was:
            raise InputError(
                gettext("This text was edited in another window. Close this box and try again."),
                code="changed_elsewhere",
            )
        if made.text != made.was:
            action.edit_text(made.record, made.text)
        if made.fields:
            action.set_fields(made.record, made.fields)
    return _changed(caller)


@router.post("/fields/values")
def field_values(caller: Sighted, asked: Named) -> Response:
    """The commonest values of a field, each with how many texts have it."""
    counts = Counter(values_of(caller.study, asked.name).values())
    shown = sorted(counts.most_common(_MOST_VALUES))
    return caller.reply(values=shown, more=len(counts) - len(shown))


@router.post("/fields/edit")
def edit_field(caller: Sighted, asked: NewValues) -> Response:
    change_values(caller.study, caller.coder, asked.name, asked.values)
    return _changed(caller)


@router.post("/fields/add")
def add_field(caller: Sighted, asked: NewField) -> Response:
    study = caller.study
    if not asked.name or asked.name in mending.field_names(study):
        raise InputError(
            gettext(
                'Choose another name: "{name}" is empty, or is a field already.', name=asked.name
            )
        )
    mending.set_field(study, caller.coder, study.numbers(), asked.name, asked.value)
    return _changed(caller)


@router.post("/fields/drop")
def drop_field(caller: Sighted, asked: Named) -> Response:
    mending.drop_field(caller.study, caller.coder, asked.name)
    return _changed(caller)


@router.post("/fields/respondent")
def choose_respondent(caller: Sighted, asked: Named) -> Response:
    mending.choose_respondent(caller.study, caller.coder, asked.name)
    return _changed(caller)


@router.post("/fields/join")
def join(caller: Sighted, asked: Table) -> Response:
    uploads = caller.studies.uploads
    try:
        with uploads.get(asked.upload).on_disk() as path, collect_notices() as notices:
            changed = join_table(caller.study, caller.coder, path)
    finally:
        uploads.forget(asked.upload)
    return _changed(caller, changed=changed, notices=caller.worded(notices))


@router.post("/themes/rename")
def rename_theme(caller: Sighted, asked: Renamed) -> Response:
    mending.rename_theme(caller.study, caller.coder, asked.name, asked.to)
    return _changed(caller)


@router.post("/themes/delete")
def delete_theme(caller: Sighted, asked: Named) -> Response:
    mending.rename_theme(caller.study, caller.coder, asked.name, None)
    return _changed(caller)


@router.post("/repertoires/rename")
def rename_repertoire(caller: Sighted, asked: Renamed) -> Response:
    mending.rename_repertoire(caller.study, caller.coder, asked.name, asked.to)
    caller.scheduler.changed()
    return summary(caller)


@router.post("/repertoires/delete")
def delete_repertoire(caller: Sighted, asked: Named) -> Response:
    mending.rename_repertoire(caller.study, caller.coder, asked.name, None)
    caller.scheduler.changed()
    return summary(caller)


def _changed(caller: StudyCaller, **content: object) -> Response:
    caller.scheduler.changed()
    return caller.reply(**content)
