"""More texts for a study that exists."""

from collections.abc import Iterable

from ..records import Record
from .codebook import admit_labels
from .history import Action, acting
from .store import REMOVED, Study


def add_records(study: Study, coder: str, records: Iterable[Record]) -> list[int]:
    """A study's first texts are the study itself, so only later ones can be undone."""
    with acting(study, coder, "add") as action:
        return insert_records(action, records, undoable=bool(study.totals()["texts"]))


def insert_records(action: Action, records: Iterable[Record], undoable: bool = True) -> list[int]:
    numbers = []
    labels: dict[str | None, None] = {}
    for record in records:
        numbers.append(action.study.insert(record))
        labels |= dict.fromkeys(span["label"] for span in record.spans)
        if undoable:
            action.log(numbers[-1], REMOVED, True, None)
    admit_labels(action.study, labels)
    return numbers
