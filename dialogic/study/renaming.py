"""Replaces a name wherever the study holds it, its history included."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..editing.anonymising import Replacements, replace_names
from ..inference.errors import InputError
from ..inference.message import gettext
from ..records import Record, free_name
from .index import forget_record, index_record
from .store import AUDIT, REMOVED, STUDY, Study, bare, decode, encode, holds_spans
from .teams import SETTLED


def count_name(study: Study, name: str) -> int:
    """In texts, fields, notes and themes."""
    names = _replacements(name, name)
    for _, record in study.records(study.numbers()):
        replace_names(record, names)
    return names.counts.total()


def replace_name(study: Study, name: str, replacement: str) -> int:
    """Returns how many texts changed. It cannot be undone: that would mean keeping the name."""
    names, changed = _replacements(name, replacement), 0
    with study.transaction():
        for table, column in (("field_values", "name"), ("field_values", "value")):
            _delete_holding(study, names, table, column)
        _delete_holding(study, names, "questions", "wording")
        _rename_coders(study, names)
        _rewrite_layers(study, names, STUDY, "")
        for number, record in study.records(study.column("SELECT id FROM records")):
            before = names.counts.total()
            renamed = replace_names(replace(record, spans=[], audit=None), names)
            _rewrite_layers(study, names, number, record.text)
            if names.counts.total() > before:
                _rewrite_record(study, number, renamed)
                changed += 1
        study.put(STUDY, "edition", study.edition + 1)
    study.rows("VACUUM")  # so that no free corner of a page keeps the old bytes
    return changed


def _replacements(name: str, replacement: str) -> Replacements:
    if not name.strip() or not replacement.strip():
        raise InputError(gettext('Fill in both "Name" and "Replace with".'), code="name_missing")
    return Replacements({name: replacement.strip()})


def _delete_holding(study: Study, names: Replacements, table: str, column: str) -> None:
    for value in study.column(f"SELECT DISTINCT {column} FROM {table}"):
        if names.edit(value).changes:
            study.rows(f"DELETE FROM {table} WHERE {column} = ?", value)


def _rename_coders(study: Study, names: Replacements) -> None:
    for coder in study.column("SELECT DISTINCT coder FROM actions"):
        study.rows("UPDATE actions SET coder = ? WHERE coder = ?", names.value(coder), coder)
    layers = study.column("SELECT name FROM layers UNION SELECT layer FROM changes")
    for layer in list(layers):
        kind, colon, coder = layer.partition(":")
        if (renamed := kind + colon + names.value(coder)) != layer:
            layers.append(renamed := free_name(renamed, layers))
            study.rows("UPDATE layers SET name = ? WHERE name = ?", renamed, layer)
            study.rows("UPDATE changes SET layer = ? WHERE layer = ?", renamed, layer)


def _rewrite_layers(study: Study, names: Replacements, number: int, text: str) -> None:
    for table, column, row, layer, stored in _stored_values(study, number):
        value = decode(stored)
        if (renamed := _renamed(names, text, layer, value)) != value:
            study.rows(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", encode(renamed), row)


def _stored_values(study: Study, number: int) -> Iterator[tuple[str, str, int, str, bytes]]:
    for table, layer, column in (
        ("layers", "name", "value"),
        ("changes", "layer", "before"),
        ("changes", "layer", "after"),
    ):
        query = (
            f"SELECT rowid, {layer}, {column} FROM {table} WHERE record = ? AND {column} NOTNULL"
        )
        for row, name, stored in study.rows(query, number):
            yield table, column, row, name, stored


def _renamed(names: Replacements, text: str, layer: str, value: Any) -> Any:
    if holds_spans(layer):
        return bare(replace_names(Record(text, spans=value), names).spans)
    if layer == AUDIT:
        return replace_names(Record(text, audit=value), names).audit
    if layer == SETTLED:
        return [place[0] for start in value if (place := names.edit(text).move(start, len(text)))]
    if layer == "codebook":
        return {label: names.value(definition) for label, definition in value.items()}
    return value


def _rewrite_record(study: Study, number: int, renamed: Record) -> None:
    study.rows(
        "UPDATE records SET text = ?, fields = ?, question_field = ? WHERE id = ?",
        renamed.text.encode(errors="surrogatepass"),
        encode(renamed.fields),
        encode(renamed.question_field),
        number,
    )
    forget_record(study.database, number)
    if not study.get(number, REMOVED):
        index_record(study.database, number, study.record(number))
