"""What a reader should know before trusting a report's figures."""

from collections.abc import Iterator

from ...inference.message import Message, gettext, ngettext
from ..statistics.analysis import Analysis
from ..statistics.comparing import SMALL_GROUP
from ..statistics.correction import FEWEST_AUDITED
from .wording import ReportWording

_AUDIT_ALONE = {
    "unsuggested": gettext(
        "The corrected shares use the audit alone, since the file does not keep the "
        "model's suggestion for many of the other spans."
    ),
    "unlike": gettext(
        "The model coded the audit very unlike the rest, so the corrected shares use "
        "the audit alone. If texts were added after the draw, it does not stand for "
        "them: draw a new one."
    ),
}


def cautions(analysis: Analysis, say: ReportWording, checked_note: str) -> list[str]:
    """The cautions on unchecked spans, on who answered, and on the audit, in that order."""
    said = [*map(say, (*_on_respondents(analysis, say), *_on_audit(analysis, say)))]
    if not analysis.counts.unchecked:
        return said
    if analysis.correction and analysis.correction.total:
        remedy = gettext("The corrected shares allow for this error; the others do not.")
    else:
        remedy = gettext(
            "Uncorrected intervals and tests do not allow for this error. To correct it, "
            "draw and check a random audit sample."
        )
    return [say(checked_note, remedy), *said]


def _on_respondents(analysis: Analysis, say: ReportWording) -> Iterator[Message]:
    if analysis.total.sizes.respondents < SMALL_GROUP:
        yield gettext(
            "This is a small group, of fewer than {fewest} respondents: the shares are uncertain.",
            fewest=SMALL_GROUP,
        )
    questions = {record.question for record in analysis.table.records}
    if analysis.respondents.column is None and len(questions - {""}) > 1:
        yield gettext(
            "No column says who answered, so each answer counts as a person. If the same "
            "people answered several questions, name the column that identifies them: "
            "otherwise intervals and tests can mislead."
        )
    for comparison in analysis.all_comparisons:
        small = [
            f"{say.quoted(group.name)} ({group.sizes.respondents})"
            for group in comparison.groups
            if group.name and group.sizes.respondents < SMALL_GROUP
        ]
        if small:
            yield gettext(
                "{column} has small groups, of fewer than {fewest} respondents: {groups}. "
                "Their shares are uncertain, and the test can miss a real difference.",
                column=say.quoted_column(comparison.column),
                fewest=SMALL_GROUP,
                groups=say.listed(small, most=6),
            )


def _on_audit(analysis: Analysis, say: ReportWording) -> Iterator[Message]:
    if analysis.filter_divides_audit:
        yield _divided(say.quoted("; ".join(analysis.options.where)))
    if (correction := analysis.correction) is None:
        return
    audited, drawn = int(correction.audited.sum()), int(correction.drawn.sum())
    if correction.total is None:
        if audited < drawn:
            yield ngettext(
                "The audit sample is only partly checked: {count} of {drawn} records. "
                "Correcting the shares takes at least {needed}, read one by one.",
                "The audit sample is only partly checked: {count} of {drawn} records. "
                "Correcting the shares takes at least {needed}, read one by one.",
                audited,
                drawn=drawn,
                needed=correction.needed,
            )
        else:
            yield ngettext(
                "The audit sample has {count} record. Correcting the shares takes at least "
                "{fewest}, from several respondents.",
                "The audit sample has {count} records. Correcting the shares takes at least "
                "{fewest}, from several respondents.",
                drawn,
                fewest=FEWEST_AUDITED,
            )
        return
    if audited < drawn:
        yield ngettext(
            "The audit sample is only partly checked: {count} of {drawn} records. The "
            "corrected shares are provisional, and are biased if the hard records were "
            "skipped.",
            "The audit sample is only partly checked: {count} of {drawn} records. The "
            "corrected shares are provisional, and are biased if the hard records were "
            "skipped.",
            audited,
            drawn=drawn,
        )
    if correction.audit_alone_because:
        yield _AUDIT_ALONE[correction.audit_alone_because]
    for comparison, corrected in zip(analysis.all_comparisons, analysis.corrected, strict=True):
        column = say.quoted_column(comparison.column)
        if corrected is None:
            yield _divided(column)
        elif corrected.left_out:
            yield gettext(
                "In {column}, these groups have fewer than {fewest} records in the audit, and "
                "so no corrected shares: {groups}.",
                column=column,
                fewest=FEWEST_AUDITED,
                groups=say.listed([*map(say.quoted, corrected.left_out)], most=6),
            )


def _divided(column: str) -> Message:
    return gettext(
        "{column} divides the spans of one answer, so it has no corrected shares.", column=column
    )
