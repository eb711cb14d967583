"""The random sample on which the machine's coding is measured."""

import random
from collections.abc import Sequence
from dataclasses import replace

from ..inference.errors import InputError
from ..inference.message import gettext, ngettext
from ..records import Audit, Record


def draw_sample(
    candidates: Sequence[int], drawn: Sequence[int], size: int, seed: int = 0
) -> list[int]:
    """The records to add to those `drawn` already, for a simple random sample of `size`.

    `candidates` are the numbers of all records with a text, checked or not: leaving out what the
    analyst chose to check would make the sample one of the rest, and not of the study.
    """
    if size > len(candidates):
        raise InputError(
            ngettext(
                "A sample of {size:,} is more than the {count:,} record that has a text.",
                "A sample of {size:,} is more than the {count:,} records that have a text.",
                len(candidates),
                size=size,
            ),
            gettext("Choose a smaller number."),
        )
    taken = set(drawn)
    others = [number for number in candidates if number not in taken]
    return sorted(random.Random(seed).sample(others, max(0, size - len(taken))))


def in_sample(record: Record) -> Record:
    """Marks a record as drawn, so that nothing is learnt from it.

    `Learner.suggest` then fills in its audit.
    """
    return record if record.audit is not None else replace(record, audit=Audit(spans=[]))


def with_sample(records: Sequence[Record], size: int, seed: int = 0) -> list[Record]:
    """Marks more records at random, until the sample has `size`."""
    candidates = [at for at, record in enumerate(records) if record.text.strip()]
    drawn = [at for at in candidates if records[at].audit is not None]
    added = set(draw_sample(candidates, drawn, size, seed))
    return [in_sample(record) if at in added else record for at, record in enumerate(records)]
