"""How similar spans were coded, and which checks go against the rest."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...inference.spans import Suggestion
from .features import Design
from .labeller import StudyLabeller

_WORDS_SHARE = 0.5  # of the similarity; the rest is the model's view of the two spans
_OTHER_QUESTION = 0.8  # what the similarity is multiplied by under another question


class CheckedSpan(NamedTuple):
    """A span that a person checked, and where it is."""

    record: int  # its index among the records that were learnt from
    span: int
    text: str
    label: str
    question: str
    earlier: bool  # then `record` counts among the earlier studies' records


class Precedent(NamedTuple):
    """A checked span that is like the one in hand."""

    checked: CheckedSpan
    similarity: float  # 1 for the same words under the same question
    copies: int  # how many checked spans have this text, question and label


class Outlier(NamedTuple):
    """A checked span for which the rest of the study suggests another label."""

    checked: CheckedSpan
    score: float  # of its label, by the rest of the study
    suggestion: Suggestion


def most_similar(
    span: Design,
    question: str,
    labeller: StudyLabeller,
    checks: Sequence[CheckedSpan],
    count: int,
    skip: tuple[int, int] | None,
) -> list[Precedent]:
    """Finds the checked spans most like one span, the closest first.

    `span` has one row. `skip` is its record and place, if it may be among the checks.
    """
    known = labeller.features.checked
    similarity = (1 - _WORDS_SHARE) * (known.meaning @ span.meaning[0]).clip(0)
    similarity += _WORDS_SHARE * (known.words @ span.words.toarray()[0])
    similarity *= np.where([check.question == question for check in checks], 1, _OTHER_QUESTION)
    found: dict[tuple[str, str, str], Precedent] = {}
    last = 1.0
    for at in np.argsort(-similarity, kind="stable").tolist():
        check, near = checks[at], round(min(float(similarity[at]), 1), 3)
        if not check.earlier and (check.record, check.span) == skip:
            continue
        if (key := (check.text.lower(), check.question, check.label)) in found:
            found[key] = found[key]._replace(copies=found[key].copies + 1)
        elif len(found) < count:
            found[key], last = Precedent(check, near, 1), near
        elif near < last:
            break
    return list(found.values())


def most_at_odds(
    labeller: StudyLabeller, checks: Sequence[CheckedSpan], count: int
) -> list[Outlier]:
    """This study's checks for which a fit without their text most firmly prefers another label."""
    chances = labeller.held_out_chances()
    given, best = chances[np.arange(len(checks)), labeller.gold], chances.argmax(axis=1)
    lead = (chances.max(axis=1) - given) * [not check.earlier for check in checks]
    return [
        Outlier(
            checks[at],
            round(float(given[at]), 4),
            Suggestion(label=labeller.labels[best[at]], score=round(float(chances[at].max()), 4)),
        )
        for at in np.argsort(-lead, kind="stable")[:count].tolist()
        if lead[at] > 0
    ]
