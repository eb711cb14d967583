"""What we say of a row that no longer agrees with its record."""

from ...inference.message import Message, gettext
from .rows import ReviewRow


def span_differs(row: ReviewRow) -> Message:
    return gettext(
        "{where}: {span} differs from its text, and the original wording is kept. To change the "
        "text, edit {text} too.",
        **_facts(row),
    )


def text_differs(row: ReviewRow) -> Message:
    return gettext(
        "{where}: {span} differs from the edited {text}, which is the text now. Edit {span} too "
        "before you share this file.",
        **_facts(row),
    )


def text_unheld(row: ReviewRow) -> Message:
    return gettext(
        "{where}: part of the text is in no {span}, and comes back with no label. To remove it, "
        "edit {text} too.",
        **_facts(row),
    )


def row_not_in_text(row: ReviewRow) -> Message:
    return gettext(
        "{where}: this {span} is no longer in {text}, so its row is left out.", **_facts(row)
    )


def row_deleted(row: ReviewRow) -> Message:
    return gettext(
        "{where}: a row of this record was deleted, so its words are left out of the text. They "
        "still stand in {text}: edit that too before you share this file.",
        **_facts(row),
    )


def unclear_end(row: ReviewRow) -> Message:
    return gettext(
        "{where}: {text} goes on after this last {span}, and the file does not say whether a row "
        "was deleted. To remove those words, delete them from {text} too. To keep them, put them "
        "in a {span}.",
        **_facts(row),
    )


def question_gone(row: ReviewRow) -> Message:
    return gettext(
        "{where}: the record's first row was deleted, and its question with it.", **_facts(row)
    )


def sample_unfounded(row: ReviewRow) -> Message:
    return gettext(
        "{where}: the record is marked as in the sample, but the model's coding of it is not "
        "there. It is left out of the sample.",
        **_facts(row),
    )


def in_other_rows(row: ReviewRow) -> Message:
    return gettext(
        '{where}: "{words}" is in other rows too. Correct the span, or delete the row.',
        **_facts(row),
    )


def not_in_record(row: ReviewRow) -> Message:
    return gettext(
        '{where}: "{words}" is not in the text of record {record}. Correct the span, or delete '
        "the row.",
        **_facts(row),
    )


def _facts(row: ReviewRow) -> dict[str, object]:
    where = gettext("{row}, cell {cell}", row=row.where, cell=row.cell)
    headers = {key: row.header(key) for key in ("span", "text")}
    return {"where": where, "words": row.piece[:50], "record": row.record, **headers}
