"""What a report may say of who answered: neutral codes, and only the columns that she names."""

from collections.abc import Sequence

from ...records import Record
from .columns import field_names
from .respondents import Respondents, find_field, no_column


def respondent_codes(respondents: Respondents, own_ids: bool) -> list[str]:
    """Each respondent's name in the outputs: R1, R2 and so on, or else the study's own id.

    Codes follow the file's order. That of the ids would hint at the names.
    """
    if own_ids:
        return respondents.names
    places = {person: at for at, person in enumerate(dict.fromkeys(respondents.of_record), 1)}
    return [f"R{places[person]}" for person in range(len(places))]


def named_columns(records: Sequence[Record], wanted: Sequence[str]) -> list[str]:
    """Finds the fields that the user has named, as the records spell them."""
    names, found = field_names(records) if wanted else [], []
    for column in wanted:
        if (name := find_field(names, column)) is None:
            raise no_column(column, names)
        found.append(name)
    return list(dict.fromkeys(found))
