"""The random sample that ordinary coding makes, and the strata that it stands for.

Every text has a random rank, the same in each copy of the study. The queue serves a coder the texts
by rank, from a place of her own, and marks each. Her part of the sample runs from that place to the
last text that she was served, and ends earlier at the first text that nobody has read. No rank
depends on how a text is coded, so these runs together are a simple random sample of each stratum.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple

from ..records import STRATUM_FIELD, Audit, Record, in_stratum, stratum_name
from .index import digest, entry
from .log import coder_key
from .log.entries import TEXT
from .store import AUDIT, Study

SERVED = "served:"  # and a coder's key: the random order brought her to this text
DRAWN_HERE = "sampled"  # its audit mark comes from the random order, and not from a file
GROUP = "group:"  # and a name: it is of a group that was drawn from apart from the rest
_UNOPENED = "SELECT 1 FROM queue WHERE record = ? AND state = 'open' AND NOT touched"
_NAMED_STRATUM = re.compile(entry(STRATUM_FIELD, "(.*?)"))


class StudyStratum(NamedTuple):
    name: str  # empty where its records are to stay as they are
    members: list[int]  # texts' numbers
    drawn: set[int]


class Gap(NamedTuple):
    """An unfinished text at which a coder's sample ends."""

    record: int
    held: int  # texts after it that will count once it is finished


@dataclass
class StudySample:
    """What a study's random order and draws have covered so far."""

    ranks: dict[int, int]  # of each text that is not blank, the lowest first
    read: set[int]
    strata: list[StudyStratum]  # with a sample or not
    gaps: list[Gap]

    def in_order(self, coder: str) -> list[int]:
        """All the texts, in the order in which this coder is served them."""
        return _from_entry(list(self.ranks), self.ranks, coder_key(coder))


def served_layer(coder: str) -> str:
    return SERVED + coder_key(coder)


def entry_rank(coder: str) -> int:
    """Where a coder enters the random order. Each has her own place, so copies share the work."""
    return digest(coder_key(coder))


def has_sample(study: Study, fewest: int) -> bool:
    """Whether there was a draw, or this many texts were served. It takes no time."""
    served = "SELECT 1 FROM layers WHERE name > ? AND name < ? LIMIT 1 OFFSET ?"
    return bool(
        study.rows("SELECT 1 FROM layers WHERE name = ? LIMIT 1", AUDIT)
        or study.rows(served, SERVED, SERVED + "\U0010ffff", fewest - 1)
    )


def count_served(study: Study) -> int:
    """How many of the texts that the random order served have been read."""
    served = "SELECT record FROM layers WHERE name > ? AND name < ?"
    query = f"SELECT count(*) FROM queue WHERE record IN ({served}) AND +state = 'done'"
    return int(study.column(f"{query} AND NOT bulk", SERVED, SERVED + "\U0010ffff")[0])


def count_unread(study: Study) -> int:
    """How many texts have a span that is unchecked, set aside or accepted in bulk."""
    totals = study.totals()
    (bulk,) = study.column("SELECT count(*) FROM queue WHERE bulk > 0 AND +state = 'done'")
    return int(totals["texts"] - totals["done"] + bulk)


def read_sample(study: Study) -> StudySample:
    """Works out the strata and their samples, from the marks and from what has been read."""
    with study.transaction(write=False):
        rows = study.rows(
            "SELECT record, shuffle, import_id, state = 'done' AND NOT bulk FROM queue "
            "WHERE spans > 0 OR state = 'waiting' ORDER BY shuffle, record"
        )
        audited = set(study.having(AUDIT))
        waves = _waves(study, rows, audited.difference(study.having(DRAWN_HERE)))
        served, groups = _marked(study, SERVED), _marked(study, GROUP)
        named = _named_strata(study)
    ranks = {number: rank for number, rank, _, _ in rows}
    read = {number for number, _, _, is_read in rows if is_read}
    strata, gaps = [], []
    for wave, members in waves.items():
        walked: set[int] = set()
        for key, marked in served.items():
            run, gap = _run(_from_entry(members, ranks, key), read, marked - audited)
            walked.update(run)
            # Texts that others waited for came out of turn. The queue leads back by itself.
            if gap and (gap.record in marked or not study.rows(_UNOPENED, gap.record)):
                gaps.append(gap)
        for (name, *in_groups), part in _parts(members, named, groups).items():
            is_changed = in_groups or not walked.isdisjoint(part) or (not name and len(waves) > 1)
            name = stratum_name([str(wave), name, *in_groups]) if is_changed else name
            strata.append(StudyStratum(name, part, (walked | audited).intersection(part)))
    return StudySample(ranks, read, strata, gaps)


def with_sample_marks(
    study: Study, records: Iterable[tuple[int, Record]], fewest: int = 10
) -> Iterator[tuple[int, Record]]:
    """Gives the records their stratum and their audit mark, as a draw in a file would.

    Fewer served texts than `fewest` give no figure, and are left unmarked.
    """
    strata = read_sample(study).strata if has_sample(study, fewest) else []
    strata_of = {number: each for each in strata if each.drawn for number in each.members}
    for number, record in records:
        if stratum := strata_of.get(number):
            record = in_stratum(record, stratum.name) if stratum.name else record
            if record.audit is None and number in stratum.drawn:
                record = replace(record, audit=Audit(spans=[]))
        yield number, record


def _run(order: list[int], read: set[int], served: set[int]) -> tuple[list[int], Gap | None]:
    """One coder's sample. It includes the texts on her way that someone had read already."""
    run = list(takewhile(read.__contains__, order))
    held = len((served & read).intersection(order[len(run) :]))
    gap = Gap(order[len(run)], held) if held else None
    while run and run[-1] not in served:
        run.pop()
    return run, gap


def _from_entry(numbers: list[int], ranks: dict[int, int], key: str) -> list[int]:
    start = digest(key)
    return sorted(numbers, key=lambda number: ranks[number] < start)


def _waves(
    study: Study, rows: list[tuple[int, int, int, int]], from_files: set[int]
) -> dict[int, list[int]]:
    """The texts of each import, by rank. Files that came at once are one, unless one had a draw."""
    imports = {import_id: number for number, _, import_id, _ in rows}
    with_draw = {import_id for number, _, import_id, _ in rows if number in from_files}
    first_step = "SELECT min(step) FROM changes WHERE record = ? AND kind = ?"
    together = defaultdict(list)
    for import_id, number in imports.items():
        together[study.column(first_step, number, TEXT)[0]].append(import_id)
    wave_of = {
        import_id: min(added) if with_draw.isdisjoint(added) else import_id
        for added in together.values()
        for import_id in added
    }
    waves = defaultdict(list)
    for number, _, import_id, _ in rows:
        waves[wave_of[import_id]].append(number)
    return waves


def _parts(
    members: list[int], named: dict[int, str], groups: dict[str, set[int]]
) -> dict[tuple[str, ...], list[int]]:
    """Divides a wave by the stratum that its file gave each text, and by its groups."""
    if not (named or groups):
        return {("",): members}
    parts = defaultdict(list)
    for number in members:
        in_groups = (name for name, group in groups.items() if number in group)
        parts[named.get(number, ""), *in_groups].append(number)
    return parts


def _marked(study: Study, prefix: str) -> dict[str, set[int]]:
    layers = sorted(study.layer_names(prefix))
    return {layer.removeprefix(prefix): set(study.having(layer)) for layer in layers}


def _named_strata(study: Study) -> dict[int, str]:
    if not study.rows("SELECT 1 FROM field_values WHERE name = ? LIMIT 1", STRATUM_FIELD):
        return {}
    rows = study.rows("SELECT record, pairs FROM record_fields")
    return {number: found[1] for number, pairs in rows if (found := _NAMED_STRATUM.search(pairs))}
