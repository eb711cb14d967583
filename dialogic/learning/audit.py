"""The random sample on which a report's figures rest, and the strata that it was drawn from."""

import math
import random
from collections.abc import Sequence, Sized
from dataclasses import replace
from typing import NamedTuple

from ..inference.errors import InputError
from ..inference.message import gettext, ngettext
from ..records import (
    Audit,
    Record,
    in_stratum,
    is_read,
    stratum_name,
    stratum_of,
    with_named_stratum,
)

FEWEST_SAMPLED = 10  # checked texts of the sample, for the figures of a group
# Of a draw. The texts that are checked first are those that the analyst chose, so a draw that is
# further from its end is no random sample.
MOST_UNFINISHED = 0.05
_FURTHER_DRAW = 30  # the fewest records that a draw takes from a new stratum


class Stratum(NamedTuple):
    """Records that had the same chance of being drawn, as indices in order."""

    name: str
    members: list[int]
    drawn: list[int]  # a simple random sample of the members, checked yet or not
    sample: list[int]  # those of them that a person has read; none while too many are unfinished


def strata(records: Sequence[Record]) -> list[Stratum]:
    """Finds each stratum that was drawn from. No sample stands for a record that is in none.

    Blank texts are in none. A sample that names no stratum stands for all records that name none.
    """
    members: dict[str, list[int]] = {}
    for at, record in enumerate(records):
        if record.text.strip():
            members.setdefault(stratum_of(record), []).append(at)
    found = []
    for name, numbers in members.items():
        if drawn := [at for at in numbers if records[at].audit is not None]:
            read = [at for at in drawn if is_read(records[at])]
            found.append(Stratum(name, numbers, drawn, read if is_finished(read, drawn) else []))
    return found


def is_finished(read: Sized, drawn: Sized) -> bool:
    """Whether so much of a draw has been read that it counts."""
    return len(drawn) - len(read) <= MOST_UNFINISHED * len(drawn)


def needed(members: int, study: int) -> int:
    """The smallest sample that gives figures, for a stratum of `members` in a `study` of texts.

    A wave needs as many as a group, and one of many small files needs two.
    """
    in_proportion = math.ceil(5 * FEWEST_SAMPLED * members / study)
    return min(members, max(2, min(FEWEST_SAMPLED, in_proportion)))


def uncovered(records: Sequence[Record]) -> list[int]:
    """The indices of the texts that no sample stands for."""
    covered = {at for stratum in strata(records) for at in stratum.members}
    return [at for at, record in enumerate(records) if record.text.strip() and at not in covered]


def check_sample_size(size: int, texts: int) -> None:
    """Refuses a sample that is larger than its study."""
    if size > texts:
        raise InputError(
            ngettext(
                "A sample of {size:,} is more than the {count:,} record that has a text.",
                "A sample of {size:,} is more than the {count:,} records that have a text.",
                texts,
                size=size,
            ),
            gettext("Choose a smaller number."),
        )


def sample_sizes(members: Sequence[int], drawn: Sequence[int], size: int) -> list[int]:
    """How many records each stratum's sample should have, for one of `size` in all.

    No sample shrinks, and each record goes to the stratum that is sampled most thinly. A stratum
    with no sample gets one even if the others have `size` already.
    """
    check_sample_size(size, sum(members))
    sizes = [
        taken or min(count, size, _FURTHER_DRAW)
        for count, taken in zip(members, drawn, strict=True)
    ]
    for _ in range(size - sum(sizes)):
        sizes[min(range(len(sizes)), key=lambda at: sizes[at] / members[at])] += 1
    return sizes


def draw_sample(groups: Sequence[Stratum], size: int, seed: int = 0) -> list[int]:
    """Chooses records at random to add to the strata's samples, until they have `size` in all.

    Checked records may be drawn too. Leaving them out would make it a sample of the rest, and not
    of the study.
    """
    counts = [len(group.members) for group in groups]
    sizes = sample_sizes(counts, [len(group.drawn) for group in groups], size)
    # The numbers of the first draw, used again, would favour some records over others.
    before = sum(len(group.drawn) for group in groups)
    generator, added = random.Random(f"{seed} after {before}" if before else seed), []
    for group, wanted in zip(groups, sizes, strict=True):
        taken = set(group.drawn)
        others = [number for number in group.members if number not in taken]
        added += generator.sample(others, wanted - len(taken))
    return sorted(added)


def with_sample(records: Sequence[Record], size: int, seed: int = 0) -> list[Record]:
    """Marks more records at random, until the sample has `size`.

    The texts that no sample stands for yet become a new stratum. `Learner.suggest` then fills in
    the machine's coding of each drawn record.
    """
    marked = with_named_stratum(records)
    groups = strata(marked)
    if rest := uncovered(marked):
        taken = [group.name for group in groups]
        name = stratum_name([str(seed), str(size), *taken, *(marked[at].text for at in rest)])
        groups.append(Stratum(name, rest, [], []))
        for at in rest:
            marked[at] = in_stratum(marked[at], name)
    for at in draw_sample(groups, size, seed):
        marked[at] = replace(marked[at], audit=Audit(spans=[]))
    return marked
