"""Who gave each answer. One person's spans are not independent, so statistics go by person."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...inference.errors import InputError, did_you_mean
from ...inference.message import Message, Option, gettext, ngettext
from ...inference.repertoires import fold
from ...notices import warn
from ...records import Record, as_text


class Respondents(NamedTuple):
    of_record: list[int]  # numbered in an order that does not depend on the file's
    names: list[str]
    column: str | None  # None: each record stands for a respondent


def plain(value: object) -> str:
    """A cell as a name: 7.0 reads as 7, and white space is single."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return " ".join(as_text(value).split())


def find_field(names: Iterable[str], wanted: str) -> str | None:
    """Finds the field called `wanted`, if need be ignoring case and accents."""
    names = list(names)
    alike = (name for name in names if fold(name) == fold(wanted))
    return wanted if wanted in names else next(alike, None)


def no_column(wanted: str, names: Sequence[str]) -> InputError:
    """The error for a column that is not among `names`."""
    listed = [gettext('"{name}"', name=name) for name in names]
    return InputError(
        gettext('There is no column "{column}".', column=wanted),
        gettext("The columns: {columns}.", columns=listed) if names else "",
        did_you_mean(wanted, names),
    )


def name_respondents() -> Message:
    """The remedy for an error that comes of not knowing who gave each answer."""
    return gettext(
        "Name the column that tells who answered with {option}.", option=Option("id_column")
    )


def find_respondents(
    records: Sequence[Record], id_column: str | None = None, across_files: bool = False
) -> Respondents:
    """Tells who gave each answer, from `id_column` or else the respondent or speaker field.

    Tags such as "P1" recur in transcripts, so they name one person only `across_files`.
    """
    fields = list(dict.fromkeys(name for record in records for name in record.fields))
    wanted = [*filter(None, [id_column]), "respondent", "speaker"]
    found = [find_field(fields, name) for name in wanted]
    if id_column and not any(found[:2]):  # the readers copy --id-column to `respondent`
        raise no_column(id_column, fields)
    columns = [name for name in found if name is not None]
    by_file = None if across_files else found[-1]

    keys: list[tuple[str, str, int]] = []
    names: dict[tuple[str, str, int], str] = {}
    for number, record in enumerate(records, 1):
        name = ""
        for column in columns:
            if name := plain(record.fields.get(column)):
                if column == by_file and (file := plain(record.fields.get("file"))):
                    name = f"{file}: {name}"
                break
        keys.append((name.casefold(), "", 0) if name else ("", record.text, number))
        names.setdefault(keys[-1], name or f"#{number}")
    unnamed = sum(not key[0] for key in keys)
    if columns and unnamed:
        warn(
            ngettext(
                '{count:,} record has no "{column}": it counts as a respondent by itself.',
                '{count:,} records have no "{column}": each counts as a respondent by itself.',
                unnamed,
                column=columns[0],
            )
        )
    order = {key: at for at, key in enumerate(sorted(names))}
    column_used = columns[0] if unnamed < len(keys) else None
    return Respondents([order[key] for key in keys], [names[key] for key in order], column_used)
