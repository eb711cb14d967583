"""Changes a field across a whole study: value by value, or from a table of respondents."""

from collections.abc import Mapping
from pathlib import Path

from ..records import as_text, is_blank
from ..study.mending import join_fields
from ..study.store import Study


def values_of(study: Study, name: str) -> dict[int, str]:
    """Each text's value of a field, by the text's number. A missing one is empty."""
    records = study.records(study.numbers())
    return {number: as_text(record.fields.get(name)) for number, record in records}


def change_values(study: Study, coder: str, name: str, changes: Mapping[str, str]) -> int:
    """Replaces values of a field wherever they stand, and tells in how many texts."""
    values = values_of(study, name).items()
    new = {number: {name: changes[old]} for number, old in values if old in changes}
    return join_fields(study, coder, new)


def join_table(study: Study, coder: str, path: Path) -> int:
    """Makes fields of a table's columns, and tells how many texts got new values."""
    from ..files.attributes import Attributes  # slow to import, and a server starts without it

    records = dict(study.records(study.numbers()))
    joined = Attributes(path, records.values()).joined(records.values())
    new = {
        number: {
            name: value
            for name, value in after.fields.items()
            if not is_blank(value) and value != before.fields.get(name)
        }
        for (number, before), after in zip(records.items(), joined, strict=True)
    }
    return join_fields(study, coder, {number: each for number, each in new.items() if each})
