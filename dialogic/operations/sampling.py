"""Draws from a study of the workbench, and says how precise its sample is."""

from collections.abc import Collection, Sequence
from itertools import islice
from typing import TypedDict

from ..learning.audit import FEWEST_SAMPLED, MOST_UNFINISHED, check_sample_size, is_finished, needed
from ..records import Audit, stratum_name
from ..study.history import Action, acting
from ..study.sample import (
    DRAWN_HERE,
    GROUP,
    Gap,
    StudySample,
    count_served,
    count_unread,
    has_sample,
    read_sample,
)
from ..study.store import AUDIT, Study

_LARGE_GROUP = 0.25  # of the texts. Such a group is reached soon enough by drawing from all


class Progress(TypedDict):
    """How far a study's sample has come."""

    sampled: int  # texts that count
    unread: int  # texts of the study
    unfinished: int  # drawn texts that must be read first
    lacking: int  # further texts that the strata need before there is any figure
    gap: Gap | None
    widths: dict[str, float]  # of each family's interval, once there are any
    more: int | None  # texts for the wanted width. None if only checking them all would do


def draw(study: Study, coder: str, size: int) -> int:
    """Marks the coder's next texts in the random order, until the sample has `size`.

    A stratum that would still be too thin gets more. Returns how many texts were added.
    """
    with acting(study, coder, "audit") as action:
        sample = read_sample(study)
        check_sample_size(size, len(sample.ranks))
        order, before = sample.in_order(coder), _drawn(sample)
        chosen = _first(order, before, size)
        if len(sample.strata) > 1:
            chosen |= _for_thin_strata(sample, order, before | chosen)
        _mark(study, action, chosen)
    return len(chosen - before)


def draw_group(study: Study, coder: str, group: Collection[int], more: int) -> int:
    """Adds about `more` texts of a group to the sample, so that the group gets figures.

    A small group becomes a stratum of its own, since it is now sampled more densely than the rest.
    """
    with acting(study, coder, "audit") as action:
        sample = read_sample(study)
        order, before, members = sample.in_order(coder), _drawn(sample), set(group)
        size = max(len(before & members) + more, FEWEST_SAMPLED)
        chosen = _first([number for number in order if number in members], before, size)
        if len(members) >= _LARGE_GROUP * len(order):
            last = max((at for at, number in enumerate(order) if number in chosen), default=-1)
            chosen = set(order[: last + 1])
        else:
            layer = GROUP + stratum_name(study.text_ids(sorted(members)))
            for stratum in sample.strata:
                if not members.issuperset(stratum.members):
                    for number in members.intersection(stratum.members):
                        action.put(number, layer, True)
            sample = read_sample(study)
        chosen |= _for_thin_strata(sample, order, before | chosen)
        _mark(study, action, chosen)
    return len(chosen - before)


def early_progress(study: Study) -> Progress | None:
    """The progress while too few texts were served for any figure, which takes no time to tell."""
    if has_sample(study, FEWEST_SAMPLED):
        return None
    return _no_figures(count_served(study), count_unread(study))


def progress(study: Study, width: float) -> Progress:
    """Measures the sample, and how many more texts would narrow every family to `width`."""
    from ..reports.statistics.precision import precision

    with study.transaction(write=False):
        sample = read_sample(study)
        if len(sample.read) == len(sample.ranks):
            return _no_figures(0, 0)
        samples, lacking, unfinished, uncovered = [], 0, 0, 0
        for _, members, drawn in sample.strata:
            counted = drawn & sample.read
            if not (unread := len(set(members) - sample.read)):
                counted = set(members)
            elif (short := needed(len(members), len(sample.ranks)) - len(drawn)) > 0:
                lacking, uncovered = lacking + short, uncovered + unread
                continue
            elif not is_finished(counted, drawn):
                unfinished += len(drawn - counted)
            if counted:
                samples.append((len(members), [x for _, x in study.records(sorted(counted))]))
    sampled = len(_drawn(sample) & sample.read)
    if uncovered <= MOST_UNFINISHED * len(sample.ranks):  # a report allows for so few
        lacking = 0
    found = None if lacking or unfinished else precision(samples)
    return Progress(
        sampled=sampled,
        unread=len(sample.ranks) - len(sample.read),
        unfinished=unfinished,
        lacking=0 if found or unfinished else max(lacking, FEWEST_SAMPLED - sampled, 1),
        gap=max(sample.gaps, key=lambda gap: gap.held, default=None),
        widths=found.widths if found else {},
        more=found.more_for(width) if found else None,
    )


def _no_figures(sampled: int, unread: int) -> Progress:
    lacking = min(unread, FEWEST_SAMPLED - sampled)
    return Progress(
        sampled=sampled,
        unread=unread,
        unfinished=0,
        lacking=lacking,
        gap=None,
        widths={},
        more=None,
    )


def _drawn(sample: StudySample) -> set[int]:
    return {number for stratum in sample.strata for number in stratum.drawn}


def _first(order: Sequence[int], drawn: set[int], size: int) -> set[int]:
    """The start of the order, as far as it takes to have `size` of its texts with those `drawn`."""
    missing = size - len(drawn.intersection(order))
    fresh = (at for at, number in enumerate(order) if number not in drawn)
    return set(order[: max(islice(fresh, max(0, missing)), default=-1) + 1])


def _for_thin_strata(sample: StudySample, order: Sequence[int], drawn: set[int]) -> set[int]:
    places = {number: at for at, number in enumerate(order)}
    chosen: set[int] = set()
    for stratum in sample.strata:
        members = sorted(stratum.members, key=places.__getitem__)
        chosen |= _first(members, drawn, needed(len(members), len(order)))
    return chosen


def _mark(study: Study, action: Action, numbers: set[int]) -> None:
    for number in sorted(numbers.difference(study.having(AUDIT))):
        action.put(number, AUDIT, Audit(spans=[]))
        action.put(number, DRAWN_HERE, True)
