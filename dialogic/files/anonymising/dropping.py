"""Leaves columns out of records, by the headers that they have in a spreadsheet."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from ...inference.errors import InputError, did_you_mean
from ...inference.message import gettext
from ...inference.repertoires import fold
from ...inference.spans import LabelledSpan
from ...notices import warn
from ...records import Record, as_text, is_blank
from ..workbook.layout import EXTRA_HEADERS, HEADERS, THEME_HEADERS

_DROPPABLE = {"themes": THEME_HEADERS} | {key: EXTRA_HEADERS[key] for key in ("note", "coder")}


def drop_columns(records: Sequence[Record], names: Iterable[str]) -> list[Record]:
    """Copies records without these fields.

    The question, themes, notes and coder are named by their headers in a review workbook.
    """
    fields = dict.fromkeys(
        name
        for record in records
        for holder in (record.fields, *(span.get("fields", ()) for span in record.spans))
        for name in holder
    )
    questions = {record.question_field for record in records if record.question_field in fields}
    dropped: set[str | None] = set()
    keys: set[str] = set()
    for typed in names:
        for name in [typed] if fold(typed) in map(fold, fields) else typed.split(","):
            folded = fold(name)
            found: set[str | None] = {
                each for each in fields if each == name or (folded and fold(each) == folded)
            }
            if folded in map(fold, HEADERS["question"]):
                found |= questions
            ours = {key for key, both in _DROPPABLE.items() if folded in map(fold, (key, *both))}
            if not found and not ours:
                listed = [f'"{each[:40]}"' for each in list(fields)[:20]]
                raise InputError(
                    gettext('There is no column "{name}" to drop.', name=name),
                    did_you_mean(name, fields),
                    gettext("The file's own columns: {columns}.", columns=listed)
                    if listed
                    else gettext("The file has no columns of its own."),
                )
            dropped |= found
            keys |= ours if not found or name.isupper() else set()
    if "themes" in keys:
        keys |= {"suggested_themes", "no_themes"}
    for name in (each for each in fields if each in dropped):
        for copy in _copies(records, name, [each for each in fields if each not in dropped]):
            warn(
                gettext(
                    '"{copy}" holds the same values as "{column}". To remove them, drop it too.',
                    copy=copy,
                    column=name,
                )
            )
    return [_without(record, dropped, keys) for record in records]


def _copies(records: Sequence[Record], name: str, others: Sequence[str]) -> list[str]:
    """As a survey's `respondent` is a copy of its column of ids or e-mail addresses."""
    filled = [record.fields for record in records if not is_blank(record.fields.get(name))]
    return [
        other
        for other in others
        if filled and all(as_text(at.get(other)).strip() == str(at[name]).strip() for at in filled)
    ]


def _without(record: Record, names: set[str | None], keys: set[str]) -> Record:
    def kept(fields: Mapping[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in fields.items() if name not in names}

    spans = []
    for span in record.spans:
        copy = {key: value for key, value in span.items() if key not in keys and key != "fields"}
        if fields := kept(span.get("fields", {})):
            copy["fields"] = fields
        spans.append(cast(LabelledSpan, copy))
    question_field = None if record.question_field in names else record.question_field
    return replace(record, fields=kept(record.fields), question_field=question_field, spans=spans)
