"""What to check, so that the figures which have no basis get one."""

from collections.abc import Iterator
from typing import NamedTuple

from ...inference.message import Message, gettext, ngettext
from ...learning.audit import FEWEST_SAMPLED
from ..statistics.analysis import Analysis
from ..statistics.basis import NONE, Shortfall
from ..statistics.comparing import GroupComparison
from .wording import ReportWording

USUAL_SAMPLE = 200  # texts, which put a family's share within about 6 points
_ORDER = gettext("In the workbench, check the texts in the order that it offers.")


class NextCheck(NamedTuple):
    """A figure with no basis, for a page that leads to its texts."""

    by: str | None  # None, like `group`, for the whole report
    group: str | None
    more: int  # the fewest texts that could give it one
    record: int  # the index of one of its unread texts


def next_checks(analysis: Analysis) -> list[NextCheck]:
    """Lists the report itself and each named group, if it has no basis."""
    groups = [(None, analysis.total)]
    named = [
        (comparison.column, group)
        for comparison in analysis.all_comparisons
        for group in comparison.groups
        if group.name
    ]
    return [
        NextCheck(by, group.name or None, short.more, short.record)
        for by, group in (*groups, *named)
        if (short := group.shortfall)
    ]


def for_report(short: Shortfall, has_sample: bool) -> Iterator[Message]:
    """Says that the report is provisional, and what would give it figures."""
    yield gettext(
        "These counts are provisional: they include labels that nobody has checked, or leave out "
        "texts that nobody has coded. So they have no intervals and no tests, and are no findings."
    )
    if short.unfinished:
        yield ngettext(
            "To get figures, finish the random sample: {count} text is still to read, span by "
            "span.",
            "To get figures, finish the random sample: {count} texts are still to read, span by "
            "span.",
            short.unfinished,
        )
    if short.uncovered and has_sample:
        yield ngettext(
            "No large enough sample stands for {count} unchecked text, as happens when texts are "
            "added after a draw. Check it.",
            "No large enough sample stands for {count} unchecked texts, as happens when texts are "
            "added after a draw. Check a random sample of these too.",
            short.uncovered,
        )
    elif not short.unfinished and (short.unread <= USUAL_SAMPLE or has_sample):
        yield ngettext(
            "To get figures, check the {count} text that is left.",
            "To get figures, check the {count} texts that are left, or a random sample with at "
            "least {fewest} of these texts, from two respondents or more.",
            short.unread,
            fewest=FEWEST_SAMPLED,
        )
    elif not short.unfinished:
        yield gettext(
            "To get figures, check a random sample of the texts. About {usual} put each family's "
            "share within some 6 points.",
            usual=USUAL_SAMPLE,
        )
    if short.unread > 1:
        yield _ORDER


def _left_in(group: str, short: Shortfall) -> Message:
    if short.more == short.unread:
        return ngettext(
            "{group} ({count} text)", "{group} ({count} texts)", short.more, group=group
        )
    return ngettext(
        "{group} ({count} more text in the sample, or all the {unread} that are left)",
        "{group} ({count} more texts in the sample, or all the {unread} that are left)",
        short.more,
        group=group,
        unread=short.unread,
    )


def for_comparison(comparison: GroupComparison, say: ReportWording) -> Iterator[Message]:
    """Names the groups that keep a comparison from being tested."""
    short = [
        _left_in(say.quoted(group.name), group.shortfall)
        for group in comparison.groups
        if group.name and group.shortfall
    ]
    if comparison.basis == NONE and short:
        yield gettext(
            "Each group needs all its texts checked, or at least {fewest} in the random sample, "
            "from two respondents or more. Still to check, at least: {groups}.",
            fewest=FEWEST_SAMPLED,
            groups=say.listed(short, most=6),
        )
        if sum(bool(each.name) for each in comparison.groups) - len(short) > 1:
            yield gettext("A filter that leaves these out lets the others be compared.")
