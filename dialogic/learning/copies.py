"""Answers that are repeated word for word under one question."""

from collections.abc import Iterable

from ..records import Record


def copy_key(record: Record) -> tuple[str, str]:
    """Makes a key that is equal for copies of an answer under one question.

    Case and the white space at the end do not count, since they move no offset.
    """
    return record.question.strip(), record.text.rstrip().replace("İ", "I").lower()


def group_copies(records: Iterable[Record]) -> list[list[int]]:
    """The indices of each answer that is given more than once, the most repeated first."""
    groups: dict[tuple[str, str], list[int]] = {}
    for number, record in enumerate(records):
        if record.text.strip():
            groups.setdefault(copy_key(record), []).append(number)
    return sorted((group for group in groups.values() if len(group) > 1), key=len, reverse=True)
