"""Marks the texts of an audit sample. The learner fills in the machine's coding of each."""

from collections.abc import Iterable

from ..records import Audit
from .history import acting
from .store import AUDIT, Study


def candidates(study: Study) -> list[int]:
    """Every text that is not blank, checked or not."""
    query = "SELECT record FROM queue WHERE spans > 0 OR state = 'waiting' ORDER BY record"
    return study.column(query)


def mark_sample(study: Study, coder: str, numbers: Iterable[int]) -> None:
    with acting(study, coder, "audit") as action:
        for number in numbers:
            action.put(number, AUDIT, Audit(spans=[]))
