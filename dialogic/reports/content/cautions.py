"""What a reader should know before trusting a report's figures."""

from collections.abc import Iterator

from ...inference.message import Message, gettext, ngettext
from ..statistics.analysis import Analysis
from ..statistics.basis import CHECKED, NONE
from ..statistics.comparing import SMALL_GROUP, Group
from .wording import ReportWording


def cautions(analysis: Analysis, say: ReportWording) -> list[str]:
    """The cautions on spans that the figures leave out, and on who answered."""
    return [*map(say, (*_on_unread(analysis), *_on_respondents(analysis, say)))]


def _on_unread(analysis: Analysis) -> Iterator[Message]:
    if analysis.basis != CHECKED:
        return
    if unread := len(analysis.table) - len(analysis.counted) + analysis.uncoded:
        yield ngettext(
            "{count} span that nobody has read is left out. The intervals and tests allow for any "
            "label that it may have.",
            "{count} spans that nobody has read are left out. The intervals and tests allow for "
            "any labels that they may have.",
            unread,
        )


def _is_small(group: Group) -> bool:
    return group.basis != NONE and len(group.tally.respondents) < SMALL_GROUP


def _on_respondents(analysis: Analysis, say: ReportWording) -> Iterator[Message]:
    if _is_small(analysis.total):
        yield gettext(
            "This is a small group, of fewer than {fewest} respondents: the shares are uncertain.",
            fewest=SMALL_GROUP,
        )
    questions = (record.question for record in analysis.table.records)
    if analysis.respondents.column is None and len({*questions} - {""}) > 1:
        yield gettext(
            "No column says who answered, so each answer counts as a person. If the same "
            "people answered several questions, name the column that identifies them: "
            "otherwise intervals and tests can mislead."
        )
    for comparison in analysis.all_comparisons:
        small = [
            f"{say.quoted(group.name)} ({len(group.tally.respondents)})"
            for group in comparison.groups
            if group.name and _is_small(group)
        ]
        if small:
            yield gettext(
                "{column} has small groups, with fewer than {fewest} respondents counted: "
                "{groups}. Their shares are uncertain, and the test can miss a real difference.",
                column=say.quoted_column(comparison.column),
                fewest=SMALL_GROUP,
                groups=say.listed(small, most=6),
            )
