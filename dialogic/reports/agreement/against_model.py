"""How often a person kept the model's suggestion, which is no agreement between coders."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np

from ...files.workbook.layout import suggestion_of
from ...inference.message import Message, gettext, ngettext, pgettext
from ...inference.spans import LabelledSpan
from ...rendering.numbers import Share
from ...rendering.tables import ReportTable
from ..content.wording import ReportWording, with_interval
from ..statistics.reliability import agreement_share, codes
from .matching import persons_label
from .pairs import (
    ranged,
)

NOT_AGREEMENT = gettext(
    "This share is no agreement between coders: the person saw the suggestion, "
    "and may have chosen which spans to check."
)


def model_against_person(spans: Iterable[tuple[Hashable, LabelledSpan]]) -> dict[str, Any]:
    """How often a checked span kept its suggestion. Empty where none had one."""
    kept = [
        (respondent, suggested == span["label"])
        for respondent, span in spans
        if persons_label(span) and (suggested := suggestion_of(span).get("label"))
    ]
    if not kept:
        return {}
    respondents, same = zip(*kept, strict=True)
    found = agreement_share(np.array(same, float), np.ones(len(same)), codes(respondents))
    return {"count": len(same), "same": sum(same), "share": found.value, "interval": found.interval}


def model_sentence(model: Mapping[str, Any], name: Message | str) -> Message:
    """Puts in words what `model_against_person` found in the coding called `name`."""
    return ngettext(
        "Model against person: in {name}, the suggestion equals the final label for "
        "{same} of {count} checked span ({share}).",
        "Model against person: in {name}, the suggestion equals the final label for "
        "{same} of {count} checked spans ({share}).",
        model["count"],
        name=name,
        same=model["same"],
        share=Share(model["share"]),
    )


def model_table(by_coder: Mapping[str, Mapping[str, Any]], say: ReportWording) -> ReportTable:
    """One row a coder, with what `model_against_person` found in her coding."""
    rows = [
        [name, each["count"], ranged(each["share"], each["interval"], Share)]
        for name, each in by_coder.items()
    ]
    columns = [
        pgettext("report", "Coder"),
        pgettext("report", "Spans checked by a person"),
        with_interval(gettext("Suggestion kept")),
    ]
    return say.table(gettext("Model against person"), columns, rows, NOT_AGREEMENT)
