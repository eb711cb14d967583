"""Files in the layout of hand coding whose labels came from a model, as the lab's tool writes."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, cast

from ...inference.message import Option, gettext
from ...inference.repertoires import fold
from ...inference.spans import LabelledSpan
from ...notices import warn
from ...records import Record, as_text, is_checked
from ..tables.table import Table
from ..workbook.cells import split_alternatives
from ..workbook.layout import HEADERS, suggestion_of

_ALTERNATIVES = set(map(fold, HEADERS["alternatives"]))
_SIGNS = {
    fold(name)
    for key in ("alternatives", "score", "suggestion", "checked", "family")
    for name in HEADERS[key]
}


def warn_if_suggested(tables: Iterable[Table]) -> None:
    """Warns if a table has a column that a model's output would have."""
    signs = ((table, name) for table in tables for name in table.columns if fold(name) in _SIGNS)
    if found := next(signs, None):
        table, name = found
        warn(
            gettext(
                '{source} has a column "{column}", so its labels may be a model\'s. They '
                "are read as a person's, and count as checked.",
                source=table.source,
                column=name,
            ),
            gettext(
                "To read them as suggestions, run `dialogic convert {option}` on it first.",
                option=Option("as_suggestions"),
            ),
            gettext("To start from new suggestions, use a file with the texts alone."),
        )


def as_suggestions(record: Record) -> Record:
    """Copies a record, with each label that answers no suggestion turned into one.

    Such a label becomes unchecked, and takes the score that the lab's tool listed for it.
    """
    if all(suggestion_of(span) or not is_checked(span) for span in record.spans):
        return record
    spans = [
        _suggested(span, record.fields) if is_checked(span) and not suggestion_of(span) else span
        for span in record.spans
    ]
    return replace(record, fields=_without_alternatives(record.fields), spans=spans)


def _suggested(span: LabelledSpan, shared: Mapping[str, Any]) -> LabelledSpan:
    cells = {**shared, **span.get("fields", {})}
    listed = "\n".join(as_text(cell) for name, cell in cells.items() if fold(name) in _ALTERNATIVES)
    ranked = split_alternatives(listed, [span["label"] or ""])
    scores = [each["score"] for each in ranked if each["label"] == span["label"]]
    copy: dict[str, Any] = {key: span.get(key) for key in span if key not in ("checked", "fields")}
    copy |= {"score": scores[0]} if scores else {"checked": False}
    if others := [each for each in ranked if each["label"] != span["label"]]:
        copy["alternatives"] = others
    if fields := _without_alternatives(span.get("fields", {})):
        copy["fields"] = fields
    return cast(LabelledSpan, copy)


def _without_alternatives(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: cell for name, cell in fields.items() if fold(name) not in _ALTERNATIVES}
